//! The code gate: nothing runs until the person has seen it.

use footnote::{ports::Execution, research::Answer};
use leptos::prelude::*;

use super::{
    notes::NumberedNotes,
    review::{AnswerButton, Decision, Review, ReviewForm},
    tables::Tables,
};
use crate::ui::{
    format::counted,
    widgets::{TextArea, unique_id},
};

const LEDE: &str = "It runs only once you approve it, with no access to the network, your storage or this page.";

#[component]
pub fn CodeForm(review: Review) -> impl IntoView {
    let state = review.live.state();
    let program = state.calculations.programs.last().cloned().unwrap_or_default();
    let (code, feedback) = (review.prefilled("code", &program.code), review.feedback);
    let last_error =
        match state.calculations.programs.iter().rev().nth(1).and_then(|earlier| earlier.execution.as_ref()) {
            Some(Execution::Failed(error)) => Some(format!("The last code failed, so the coder wrote this. {error}")),
            _ => None,
        };
    let account = if program.review.is_empty() { "The coder gave no account of it." } else { &program.review };
    let account = account.to_owned();
    let numbers = program.notes.clone();
    let inputs = (!numbers.is_empty()).then(|| {
        let summary = format!("The {} that it draws on", counted(numbers.len(), "note"));
        view! { <details><summary>{summary}</summary><NumberedNotes live=review.live numbers /></details> }
    });
    let (tables, obstacle) = (program.tables.clone(), program.obstacle());
    let choices = review.remembered("tables", Vec::new());
    let is_edited = Signal::derive(move || *code.read() != program.code);
    let approve = move || if is_edited.get() { Answer::Edit(code.get()) } else { Answer::Approve };
    let id = unique_id();
    view! {
        <ReviewForm review title="Run this code?" lede=LEDE>
            <div class="stack close narrow">
                <h3>"What the coder says it does"</h3>
                <p dir="auto">{account}</p>
                <Show when=move || is_edited.get()>
                    <p class="notice info">"This describes the code as it was before your edit."</p>
                </Show>
                {last_error.map(|error| view! { <p class="notice warn" dir="auto">{error}</p> })}
                {inputs}
            </div>
            <Tables tables choices />
            <div class="field">
                <label for=id.clone()>"JavaScript"</label>
                <textarea
                    id=id
                    class="source"
                    dir="ltr"
                    rows="12"
                    spellcheck="false"
                    autocapitalize="none"
                    prop:value=code
                    on:input=move |event| code.set(event_target_value(&event))
                />
            </div>
            <TextArea label="Feedback" value=feedback rows=2 placeholder="Or tell the coder what to change" />
            {obstacle.map(|obstacle| view! { <p class="notice warn" dir="auto">{obstacle}</p> })}
            <Decision review>
                <Show
                    when=move || !choices.read().is_empty()
                    fallback=move || view! { <AnswerButton review label="Approve" class="primary" answer=approve /> }
                >
                    <AnswerButton
                        review
                        label="Read the tables this way"
                        class="primary"
                        answer=move || Answer::Tables(choices.get(), code.get())
                    />
                </Show>
                <AnswerButton review label="Send it back" answer=move || Answer::Feedback(feedback.get()) />
                <AnswerButton review label="Go on without code" answer=|| Answer::Skip />
            </Decision>
        </ReviewForm>
    }
}
