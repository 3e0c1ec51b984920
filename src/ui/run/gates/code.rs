//! The code gate: nothing runs until the person has seen it.

use footnote::{agents::Answer, ports::Execution, report::markup::element};
use leptos::prelude::*;

use super::{Form, Opening, notes::citable};
use crate::ui::{
    format::counted,
    run::parts::{drawn, group, notice, still, text_area, words},
    widgets::unique_id,
};

pub fn form(opening: Opening) -> Form {
    let state = opening.live.state();
    let program = state.programs.last().cloned().unwrap_or_default();
    let (code, feedback) = (opening.prefilled("code", &program.code), opening.feedback);
    let last_error = match state.programs.iter().rev().nth(1).and_then(|earlier| earlier.execution.as_ref()) {
        Some(Execution::Failed(error)) => format!("The last code failed, so the coder wrote this. {error}"),
        _ => String::new(),
    };
    let inputs = (!program.notes.is_empty()).then(|| {
        let summary =
            element("summary").text(&format!("The {} that it draws on", counted(program.notes.len(), "note")));
        element("details").child(summary).child(citable(&state, &program.notes))
    });
    let proposed = program.code.clone();
    let review = drawn(move || {
        let caveat =
            if *code.read() == program.code { "" } else { "This describes the code as it was before your edit." };
        let review = if program.review.is_empty() { "The coder gave no account of it." } else { &program.review };
        let mut lines = vec![element("h3").text("What the coder says it does"), words("p", "", review)];
        lines.extend(notice("info", caveat).into_iter().chain(notice("warn", &last_error)));
        lines
    });
    let id = unique_id();
    let editor = view! {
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
    };
    let approve = move || Some(code.get()).filter(|code| *code != proposed).map_or(Answer::Approve, Answer::Edit);
    Form {
        title: "Run this code?".to_owned(),
        lede: "It runs only once you approve it, with no access to the network, your storage or this page.".to_owned(),
        body: vec![
            group("stack close narrow", vec![review, still(inputs.into_iter().collect())]),
            editor.into_any(),
            text_area("Feedback", feedback, 2, "Or tell the coder what to change"),
        ],
        actions: vec![
            opening.button("Approve", "primary", approve),
            opening.button("Send it back", "", move || Answer::Feedback(feedback.get())),
            opening.button("Go on without code", "", || Answer::Skip),
        ],
        changes: None,
    }
}
