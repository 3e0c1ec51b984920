//! The research gate: approve the notes, or say what to research again.

use footnote::{
    agents::{Again, Answer, Coverage, Research, State, Update},
    evidence::SourceKind,
    graph::Flow,
};
use leptos::prelude::*;

use super::{Form, Opening, notes::Sheet};
use crate::ui::{
    app,
    format::counted,
    run::{
        findings::{badge, trail},
        parts::{button, drawn, group, named_button, opening_words, select, still, text_area, when, words},
    },
    setup::setup,
    widgets::focus,
};

/// How the notes stand with the person's changes.
#[derive(PartialEq)]
struct Standing {
    coverage: Vec<Option<Coverage>>,
    kept: usize,
    notes: usize,
}

pub fn form(opening: Opening) -> Form {
    let state = opening.live.state();
    let sheet = Sheet::new(opening);
    let changes = Signal::derive(move || sheet.changes());
    let standing = Memo::new(move |_| {
        let mut state = State::clone(&opening.live.state());
        Research::reduce(&mut state, &Update::NotesChanged(changes.get()));
        let coverage = (0..state.threads.len()).map(|index| state.coverage(index)).collect();
        Standing { coverage, kept: state.kept_notes().count(), notes: state.notes.len() }
    });
    let (feedback, redo) = (opening.feedback, opening.draft("redo"));
    let again =
        move |thread, sources| Answer::Notes(changes.get(), Some(Again { thread, feedback: feedback.get(), sources }));

    let section = |index: usize| {
        let heading = drawn(move || {
            let (state, coverage) = (opening.live.state(), standing.read().coverage.get(index).copied().flatten());
            let mark = state.threads.get(index).map(|thread| badge(thread, coverage));
            [words("h3", "", &state.ask(index))].into_iter().chain(mark).collect()
        });
        let mut parts = vec![group("asked", vec![heading])];
        parts.extend(state.threads.get(index).map(|thread| still(trail(&state, thread))));
        parts.extend(sheet.notes(Some(index)));
        let mut tools = vec![sheet.own_notes(Some(index))];
        for (source, label) in untried_sources(&state, index) {
            let try_it = move || {
                let name = format!("{label} for sub-question {}", index + 1);
                named_button(
                    label,
                    Some(name),
                    "small",
                    Box::new(move || opening.send(again(Some(index), vec![source]))),
                )
            };
            let is_set_up = move || {
                setup().keys_changed.track();
                let services = setup().connections.services(&opening.provision.options());
                services.is_ok_and(|services| services.sources.contains_key(&source))
            };
            tools.push(when(is_set_up, try_it));
        }
        parts.push(group("row thread-tools", tools));
        group("thread", parts)
    };
    let has_notes = |index: &usize| state.notes.iter().any(|note| note.thread == Some(*index));
    let is_current = |index: &usize| state.threads.get(*index).is_some_and(|thread| !thread.earlier);
    let current: Vec<usize> = (0..state.threads.len()).filter(is_current).collect();
    let earlier = (0..state.threads.len()).filter(|index| !is_current(index) && has_notes(index));
    let mut body: Vec<AnyView> = current.iter().copied().chain(earlier).map(section).collect();
    let loose = sheet.notes(None);
    if !loose.is_empty() || body.is_empty() {
        let heading = still(vec![words("h3", "", "Other notes")]);
        body.push(group("thread", [heading].into_iter().chain(loose).chain([sheet.own_notes(None)]).collect()));
    }

    let is_empty = state.kept_notes().next().is_none();
    if is_empty && state.options.sources == [SourceKind::Samples] {
        let covered = "Only the sample library was searched. It has eight articles: on tides, the Moon, Lord Kelvin and five American cities.";
        body.insert(0, still(vec![words("p", "notice info narrow", covered)]));
    }
    let placeholder = if is_empty { "Other words, names or spellings" } else { "What should be researched again?" };
    let mut steer = vec![text_area("Feedback", feedback, 1, placeholder)];
    if current.len() > 1 {
        let mut choices = vec![(String::new(), "All of them".to_owned())];
        choices.extend(current.iter().map(|index| (index.to_string(), opening_words(&state.ask(*index), 70))));
        steer.push(select("Which part to redo", redo, Box::new(move || choices.clone())));
    }
    if !is_empty {
        body.insert(0, button("Go to the decision", "small skip", || focus(".steer textarea")));
    }

    let (approving, redoing) = if is_empty { ("", "primary") } else { ("primary", "") };
    let kept = drawn(move || {
        let Standing { kept, notes, .. } = *standing.read();
        let count = format!("{kept} of {} kept", counted(notes, "note"));
        (notes > 0).then(|| words("p", "hint", &count)).into_iter().collect()
    });
    let mut actions = vec![
        group("steer", steer),
        opening.button("Approve", approving, move || Answer::Notes(changes.get(), None)),
        opening.button("Research again", redoing, move || again(redo.read().parse().ok(), Vec::new())),
        kept,
    ];
    if state.current_threads().any(|(_, thread)| !thread.failures.is_empty()) {
        actions.push(button("Check the sources", "", || app().settings_open.set(true)));
    }
    let (title, lede) = introduction(&state, is_empty);
    Form { title: title.to_owned(), lede: lede.to_owned(), body, actions, changes: Some(changes) }
}

fn introduction(state: &State, is_empty: bool) -> (&'static str, &'static str) {
    const WHAT_TO_TRY: &str =
        "Nothing is written without evidence. Below is what was searched. What should the team try?";
    let threads = || state.current_threads().map(|(_, thread)| thread);
    if !is_empty && state.options.models.is_none() {
        (
            "Review the research",
            "With no model to read them, these are the sentences closest to the question's words. Keep those that answer it.",
        )
    } else if !is_empty {
        (
            "Review the research",
            "The report will use only the notes that you keep. Each stands beside the words it rests on.",
        )
    } else if threads().any(|thread| !thread.failures.is_empty()) {
        ("A source failed, so there are no notes", WHAT_TO_TRY)
    } else if threads().all(|thread| thread.read.is_empty()) {
        ("No sources were found", WHAT_TO_TRY)
    } else {
        ("No sources were found that answer this", WHAT_TO_TRY)
    }
}

/// Where else a sub-question that has no full answer could be looked up.
fn untried_sources(state: &State, index: usize) -> Vec<(SourceKind, &'static str)> {
    let Some(thread) = state.threads.get(index).filter(|thread| !thread.earlier) else { return Vec::new() };
    let tried = if thread.question.sources.is_empty() { &state.options.sources } else { &thread.question.sources };
    let wiki = if state.options.wiki.trim().is_empty() { "Try Wikipedia" } else { "Try the wiki" };
    let mut sources =
        vec![(SourceKind::Wiki, wiki), (SourceKind::Web, "Try the web"), (SourceKind::Papers, "Try papers")];
    sources.retain(|(source, _)| !tried.contains(source) && state.coverage(index) != Some(Coverage::Answered));
    sources
}
