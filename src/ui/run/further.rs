//! What else can be done with a checked report: ready-made requests, the quiz, the editor and a rating.

use std::sync::Arc;

use footnote::{
    desk::Status,
    report::markup::Element,
    research::{Answer, Drafts, fingerprint},
};
use leptos::prelude::*;

use super::{
    connection::ConnectionOffer,
    gates::NumberedNotes,
    live::Live,
    markup::{drawn, notice},
    rating::RatingForm,
    requests::{RequestButton, Requests},
    status::focus_status,
};
use crate::ui::{
    report::QuizView,
    widgets::{Fold, Hint, TextBox},
};

const REWRITES: [(&str, &str); 3] = [
    ("Shorter", "Make it shorter."),
    ("Longer", "Make it longer."),
    ("For a twelve-year-old", "Rewrite it for a twelve-year-old."),
];

#[component]
pub fn Further(requests: Requests) -> impl IntoView {
    let live = requests.live;
    let is_draft = move || requests.is_open() && live.status() != Status::Finished;
    let rewrite = move |(label, request): (&'static str, &'static str)| {
        view! { <RequestButton requests label answer=Answer::Feedback(request.to_owned()) /> }
    };
    let quiz = Memo::new(move |_| live.state().quiz().map(Arc::new));
    let quiz_name = move || {
        let quiz = quiz.get()?;
        Some((fingerprint(quiz.cards.iter().flat_map(|card| &card.choices).map(String::as_str)), quiz))
    };
    let quiz_view = move |(name, quiz)| {
        let (answers, title) = (live.draft(&format!("quiz/{name}")), live.title());
        view! {
            <div class="stack test">
                <h2 tabindex="-1">"Test yourself"</h2>
                <div class="narrow"><QuizView quiz answers title /></div>
            </div>
        }
    };
    view! {
        <For each=quiz_name key=|(name, _)| name.clone() children=quiz_view />
        <div class="stack further">
            <h2 tabindex="-1">"Go further"</h2>
            <Show when=move || requests.has_model()>
                <div class="row">
                    {REWRITES.map(rewrite)}
                    <Show when=move || !is_draft()>
                        <RequestButton requests label="Ask the critic" answer=Answer::Critique />
                        <RequestButton requests label="Study notes and quiz" answer=Answer::Study />
                    </Show>
                </div>
            </Show>
            {drawn(move || critique(&live.state().drafts).into_iter().collect())}
            <Show when=move || !is_draft()>
                <div class="row">
                    <RequestButton requests label="Refresh" answer=Answer::Refresh />
                    <Hint text="Reads the sources again, and reworks only what has changed." />
                </div>
            </Show>
            <Show when=move || live.status() == Status::Finished>
                <ConnectionOffer connection=requests.connection always=true />
            </Show>
            <div class="folds">
                <Fold summary="Edit the text yourself" open=editor_is_open(live)><Editor requests /></Fold>
                <Fold summary="Rate this run" open=live.remembered("rating", false)><RatingForm live /></Fold>
            </div>
        </div>
    }
}

/// What the critic said of the latest report, if it has read that one.
fn critique(drafts: &Drafts) -> Option<Element> {
    let critic = &drafts.critic;
    let text = match critic.comments.as_str() {
        _ if critic.version != drafts.report_version() => return None,
        "" if critic.requested && critic.done => "The critic asked for no changes.".to_owned(),
        "" => return None,
        comments => format!("The critic’s last word: {comments}"),
    };
    notice("info narrow", &text)
}

/// An unsaved edit is never out of sight.
fn editor_is_open(live: Live) -> RwSignal<bool> {
    RwSignal::new(live.edit.read_untracked().is_some())
}

/// The report's Markdown beside the notes that its markers name.
#[component]
fn Editor(requests: Requests) -> impl IntoView {
    let live = requests.live;
    let saved =
        Memo::new(move |_| live.state().drafts.report_draft().map(|draft| draft.markdown()).unwrap_or_default());
    let text = Signal::derive(move || live.edit.get().unwrap_or_else(|| saved.get()));
    let set =
        Callback::new(move |text: String| live.edit.set(Some(text).filter(|text| *text != saved.get_untracked())));
    let numbers = Memo::new(move |_| live.state().citable_in_an_edit());
    let save = move |_| {
        let sent = move || {
            live.edit.try_set(None);
            focus_status();
        };
        requests.send_then(Answer::Edit(text.get_untracked()), Box::new(sent));
    };
    view! {
        <div class="side-by-side">
            <TextBox label="Text, in Markdown" value=text set rows=16 />
            <div class="aside">
                <Hint text="A marker such as [3] cites the note with that number below. The report numbers its footnotes afresh, so do not go by those." />
                <For each=move || [numbers.get()] key=Vec::clone children=move |numbers| view! { <NumberedNotes live numbers /> } />
            </div>
        </div>
        <div class="row">
            <button disabled=move || !requests.is_open() on:click=save>"Save and check"</button>
            <button class="quiet" on:click=move |_| live.edit.set(None)>"Discard the edit"</button>
        </div>
    }
}
