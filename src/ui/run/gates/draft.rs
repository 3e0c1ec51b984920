//! What the person can ask of a draft, and of a finished report.

use std::sync::Arc;

use footnote::{
    agents::{Answer, Job, Options, fingerprint},
    desk::Brief,
};
use leptos::prelude::*;

use super::{Form, Opening, notes::citable};
use crate::ui::{
    desk,
    report::QuizView,
    route::Route,
    run::{
        parts::{Errand, Flag, button, fold, group, hint, prompt, still, text_area, when, words},
        rating,
    },
    setup::setup,
};

const REWRITES: [(&str, &str); 3] = [
    ("Shorter", "Make it shorter."),
    ("Longer", "Make it longer."),
    ("For a twelve-year-old", "Rewrite it for a twelve-year-old."),
];

pub fn form(opening: Opening) -> Form {
    let feedback = opening.feedback;
    let mut body = Vec::new();
    let mut actions = vec![opening.button("Approve", "primary", || Answer::Approve)];
    if opening.live.state().options.models.is_some() {
        body.push(text_area("Feedback", feedback, 2, "What should the writer change?"));
        actions.push(opening.button("Ask for changes", "", move || Answer::Feedback(feedback.get())));
    }
    body.push(editor(opening));
    let lede = "The checked draft is below. After a change, only the changed sentences are checked again.".to_owned();
    Form { title: "Review the draft".to_owned(), lede, body, actions, changes: None }
}

pub fn requests(opening: Opening) -> AnyView {
    let live = opening.live;
    let feedback = opening.feedback;
    let has_model = move || opening.provision.options().models.is_some();
    let rewriting = move || {
        let send = Callback::new(move |()| opening.send(Answer::Feedback(feedback.get())));
        let rewrite = |(label, request): (&str, &'static str)| {
            opening.button(label, "small", move || Answer::Feedback(request.to_owned()))
        };
        let mut shortcuts = Vec::from(REWRITES.map(rewrite));
        shortcuts.push(opening.button("Ask the critic", "small", || Answer::Critique));
        shortcuts.push(opening.button("Study notes and quiz", "small", || Answer::Study));
        let field = prompt("Ask for changes", "What should the writer change?", feedback, "Rewrite", send);
        group("stack close", vec![field, group("row", shortcuts)])
    };
    let refresh = vec![
        opening.button("Refresh", "small", || Answer::Refresh),
        hint("Reads the sources again, and reworks only what has changed."),
    ];
    let folds = vec![
        editor(opening),
        fold("Rate this run", Flag(live.draft("rating")), move || vec![group("stack narrow", rating::form(live))]),
    ];
    let state = live.state();
    let subject = state.report_version().filter(|_| state.drafts.len() > 1).map(|version| {
        words("p", "hint", &format!("Changes and edits start from version {}, whichever is on show.", version + 1))
    });
    let parts = vec![
        heading("Go further"),
        group(
            "stack narrow",
            vec![
                follow_up(opening),
                still(subject.into_iter().collect()),
                when(has_model, rewriting),
                group("row", refresh),
            ],
        ),
        opening.errand.view(),
        opening.provision.view(true),
        group("folds", folds),
    ];
    let quiz = state.quiz().map(|quiz| {
        let name = fingerprint(quiz.cards.iter().flat_map(|card| &card.choices).map(String::as_str));
        let answers = live.draft(&format!("quiz/{name}"));
        let quiz = view! { <QuizView quiz=Arc::new(quiz) answers title=state.question.clone() /> }.into_any();
        group("stack further", vec![heading("Test yourself"), group("narrow", vec![quiz])])
    });
    group("stack afterwards", quiz.into_iter().chain([group("stack further", parts)]).collect())
}

fn heading(text: &str) -> AnyView {
    still(vec![words("h2", "", text).set("tabindex", "-1")])
}

/// The report's Markdown beside the notes that its markers name.
fn editor(opening: Opening) -> AnyView {
    let text = opening.edit;
    opening.fold("Edit the text yourself", move || {
        let state = opening.live.state();
        if text.read().is_empty() {
            text.set(opening.markdown());
        }
        let numbers = state.report_draft().map(|draft| draft.notes.as_slice()).unwrap_or_default();

        let key = words("p", "hint", "A marker such as [3] cites the note with that number below. The report numbers its footnotes afresh, so do not go by those.");
        let aside = still(vec![key, citable(&state, numbers)]);
        let actions = vec![
            opening.button("Save and check", "", move || Answer::Edit(text.get())),
            button("Discard the edit", "quiet", move || text.set(opening.markdown())),
        ];
        vec![
            group("side-by-side", vec![text_area("Text, in Markdown", text, 16, ""), group("aside", vec![aside])]),
            group("row", actions),
        ]
    })
}

fn follow_up(opening: Opening) -> AnyView {
    let (question, errand) = (opening.live.draft("follow-up"), Errand::default());
    let send = Callback::new(move |()| {
        let Options { caps, instructions, .. } = setup().settings.with_untracked(|settings| settings.options.clone());
        let options = Options { caps, instructions, ..opening.provision.options() };
        let brief = Brief { job: Job::Research, question: question.get(), options, from: Some(opening.live.id()) };
        errand.start(Box::pin(async move {
            let run = desk().start(brief).await?;
            question.try_set(String::new());
            Route::Run(run.id().to_owned()).go();
            Ok(())
        }));
    });
    let field = prompt("Follow up", "Ask more; these notes are reused", question, "Ask", send);
    group("stack close", vec![field, errand.view()])
}
