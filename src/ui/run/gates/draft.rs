//! What the person can ask of a draft, and of a finished report.

use std::sync::Arc;

use footnote::{
    desk::Brief,
    research::{Answer, Job, Options, fingerprint},
};
use leptos::prelude::*;

use super::{
    notes::NumberedNotes,
    review::{AnswerButton, Decision, Review, ReviewForm},
};
use crate::ui::{
    report::QuizView,
    route::Route,
    run::{
        connection::ConnectionOffer,
        operation::{Failure, Operation},
        rating::RatingForm,
    },
    state::{desk, setup},
    widgets::{Fold, Hint, Prompt, TextArea},
};

const REWRITES: [(&str, &str); 3] = [
    ("Shorter", "Make it shorter."),
    ("Longer", "Make it longer."),
    ("For a twelve-year-old", "Rewrite it for a twelve-year-old."),
];

#[component]
pub fn DraftForm(review: Review) -> impl IntoView {
    let feedback = review.feedback;
    let has_model = review.live.state().request.options.models.is_some();
    let lede = "The checked draft is below. After a change, only the changed sentences are checked again.";
    view! {
        <ReviewForm review title="Review the draft" lede>
            {has_model.then(|| view! { <TextArea label="Feedback" value=feedback rows=2 placeholder="What should the writer change?" /> })}
            <EditorFold review />
            <Decision review>
                <AnswerButton review label="Approve" class="primary" answer=|| Answer::Approve />
                {has_model.then(|| view! { <AnswerButton review label="Ask for changes" answer=move || Answer::Feedback(feedback.get()) /> })}
            </Decision>
        </ReviewForm>
    }
}

/// What can be asked of a finished report.
#[component]
pub fn Requests(review: Review) -> impl IntoView {
    let (live, state) = (review.live, review.live.state());
    let subject = state.drafts.report_version().filter(|_| state.drafts.versions.len() > 1).map(|version| {
        view! { <Hint text=format!("Changes and edits start from version {}, whichever is on show.", version + 1) /> }
    });
    let quiz = state.quiz().map(|quiz| {
        let name = fingerprint(quiz.cards.iter().flat_map(|card| &card.choices).map(String::as_str));
        let answers = live.draft(&format!("quiz/{name}"));
        view! {
            <div class="stack further">
                <h2 tabindex="-1">"Test yourself"</h2>
                <div class="narrow"><QuizView quiz=Arc::new(quiz) answers title=state.request.question.clone() /></div>
            </div>
        }
    });
    view! {
        <div class="stack afterwards">
            {quiz}
            <div class="stack further">
                <h2 tabindex="-1">"Go further"</h2>
                <div class="stack narrow">
                    <FollowUp review />
                    {subject}
                    <Show when=move || review.connection.options().models.is_some()><Rewriting review /></Show>
                    <div class="row">
                        <AnswerButton review label="Refresh" class="small" answer=|| Answer::Refresh />
                        <Hint text="Reads the sources again, and reworks only what has changed." />
                    </div>
                </div>
                <Failure of=review.operation />
                <ConnectionOffer connection=review.connection always=true />
                <div class="folds">
                    <EditorFold review />
                    <Fold summary="Rate this run" open=live.remembered("rating", false)><RatingForm live /></Fold>
                </div>
            </div>
        </div>
    }
}

#[component]
fn Rewriting(review: Review) -> impl IntoView {
    let send = Callback::new(move |()| review.send(Answer::Feedback(review.feedback.get())));
    let shortcut = move |(label, request): (&'static str, &'static str)| {
        view! { <AnswerButton review label class="small" answer=move || Answer::Feedback(request.to_owned()) /> }
    };
    view! {
        <div class="stack close">
            <Prompt label="Ask for changes" placeholder="What should the writer change?" value=review.feedback action="Rewrite" send />
            <div class="row">
                {REWRITES.map(shortcut)}
                <AnswerButton review label="Ask the critic" class="small" answer=|| Answer::Critique />
                <AnswerButton review label="Study notes and quiz" class="small" answer=|| Answer::Study />
            </div>
        </div>
    }
}

#[component]
fn EditorFold(review: Review) -> impl IntoView {
    view! { <Fold summary="Edit the text yourself" open=review.remembered("editor", false)><Editor review /></Fold> }
}

/// The report's Markdown beside the notes that its markers name.
#[component]
fn Editor(review: Review) -> impl IntoView {
    let text = review.edit;
    if text.read_untracked().is_empty() {
        text.set(review.markdown());
    }
    let numbers = review.live.state().drafts.report_draft().map(|draft| draft.notes.clone()).unwrap_or_default();
    view! {
        <div class="side-by-side">
            <TextArea label="Text, in Markdown" value=text rows=16 />
            <div class="aside">
                <Hint text="A marker such as [3] cites the note with that number below. The report numbers its footnotes afresh, so do not go by those." />
                <NumberedNotes live=review.live numbers />
            </div>
        </div>
        <div class="row">
            <AnswerButton review label="Save and check" answer=move || Answer::Edit(text.get()) />
            <button type="button" class="quiet" on:click=move |_| text.set(review.markdown())>"Discard the edit"</button>
        </div>
    }
}

#[component]
fn FollowUp(review: Review) -> impl IntoView {
    let (question, operation) = (review.live.draft("follow-up"), Operation::default());
    let send = Callback::new(move |()| {
        let Options { caps, instructions, .. } = setup().settings.with_untracked(|settings| settings.options.clone());
        let options = Options { caps, instructions, ..review.connection.options() };
        let brief = Brief { job: Job::Research, question: question.get(), options, from: Some(review.live.id()) };
        operation.start(Box::pin(async move {
            let run = desk().start(brief).await?;
            question.try_set(String::new());
            Route::Run(run.id().to_owned()).go();
            Ok(())
        }));
    });
    view! {
        <div class="stack close">
            <Prompt label="Follow up" placeholder="Ask more; these notes are reused" value=question action="Ask" send />
            <Failure of=operation />
        </div>
    }
}
