//! The sub-questions as the team works through them.

use footnote::{
    graph::Path,
    report::{
        markup::{Element, element},
        with_stop,
    },
    research::{Coverage, Job, Node, State, Thread},
};
use leptos::prelude::*;

use super::{
    live::Live,
    markup::{drawn, notice, words},
};
use crate::ui::format::counted;

#[component]
pub fn Findings(live: Live) -> impl IntoView {
    let card = move || {
        let (state, is_working) = (live.state(), live.is_working());
        let active = if is_working { live.active() } else { Vec::new() };
        if state.planning.threads.is_empty() {
            return vec![words(
                "p",
                "muted",
                if is_working { "The planner is working out what to ask." } else { "There is no plan yet." },
            )];
        }
        vec![progress(&state), list(&state, &active)]
    };
    view! { <div class="card findings">{drawn(card)}</div> }
}

pub fn progress(state: &State) -> Element {
    let total = state.planning.current_threads().count();
    let done = total.saturating_sub(state.planning.queued_threads().len());
    let noun = if state.request.job == Job::CheckText { "passage" } else { "sub-question" };
    let bar = element("progress").set("max", &total.max(1).to_string()).set("value", &done.to_string());
    element("label").class("progress hint").text(&format!("{done} of {} researched", counted(total, noun))).child(bar)
}

/// The sub-question that work at this path is on.
pub fn thread_at(path: &Path) -> Option<usize> {
    path.to_string().split_once("/branch/")?.1.split('/').next()?.parse().ok()
}

/// Each sub-question with how it stands and its notes. `active` is the work in flight.
pub fn list(state: &State, active: &[(Path, Node)]) -> Element {
    list_from(state, active, 0)
}

/// As [`list`], from the sub-question with the index `first` on.
pub fn list_from(state: &State, active: &[(Path, Node)], first: usize) -> Element {
    // While the team works, its notes are on show as they arrive.
    let fold = if active.is_empty() { element("details") } else { element("details").set("open", "") };
    let item = |(index, thread): (usize, &Thread)| {
        let node = active.iter().find(|(path, _)| thread_at(path) == Some(index)).map(|(_, node)| *node);
        let doing = |text| element("span").class("badge info").child(element("span").class("spinner")).text(text);
        let mark = match node {
            Some(Node::Gatherer) => doing("Searching"),
            Some(_) => doing("Reading"),
            None => badge(state, index, state.coverage(index)),
        };
        let notes: Vec<Element> = state.evidence.notes_of(index).map(|(_, note)| words("li", "", &note.text)).collect();
        let summary = element("summary").text(&counted(notes.len(), "note"));
        element("li")
            .child(element("div").class("asked").child(words("p", "", &state.planning.ask(index))).child(mark))
            .children(trail(state, thread))
            .children((!notes.is_empty()).then(|| fold.clone().child(summary).child(element("ul").children(notes))))
    };
    element("ol").class("plain-list threads").children(state.planning.threads.iter().enumerate().skip(first).map(item))
}

pub fn badge(state: &State, thread: usize, coverage: Option<Coverage>) -> Element {
    let (class, text) = match coverage {
        _ if state.planning.threads.get(thread).is_some_and(|thread| thread.earlier) => {
            ("badge", "From earlier research")
        }
        None => ("badge", "To do"),
        Some(Coverage::Answered) => ("badge good", "Answered"),
        Some(Coverage::Partly) if state.request.options.models.is_none() => ("badge warn", "Not sure"),
        Some(Coverage::Partly) => ("badge warn", "Partly answered"),
        Some(Coverage::Unanswered) => ("badge bad", "Unanswered"),
    };
    element("span").class(class).text(text)
}

/// What a sub-question's researcher searched and read, what it missed, and what failed.
pub fn trail(state: &State, thread: &Thread) -> Vec<Element> {
    let mut lines = Vec::new();
    if !thread.searched.is_empty() {
        let searches: Vec<String> = thread.searched.iter().map(|terms| format!("“\u{2068}{terms}\u{2069}”")).collect();
        let titles = thread.read.iter().filter_map(|id| state.evidence.origins.get(id));
        let titles: Vec<String> = titles.map(|origin| format!("\u{2068}{}\u{2069}", origin.title)).collect();
        let read = if titles.is_empty() { String::new() } else { with_stop(&format!(" Read {}", titles.join(", "))) };
        lines.push(element("p").class("hint").text(&format!("Searched for {}.{read}", searches.join(", "))));
    }
    if let Some(outcome) = &thread.outcome {
        if !outcome.missing.is_empty() && outcome.coverage != Coverage::Answered {
            lines.push(words("p", "hint", &format!("Still missing: {}", outcome.missing)));
        }
        lines.extend(notice("warn", &outcome.failure));
    }
    lines.extend(thread.failures.iter().filter_map(|failure| notice("bad", &format!("A source failed. {failure}"))));
    lines
}
