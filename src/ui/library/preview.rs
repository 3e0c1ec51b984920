//! How a document was read, so that a misreading shows before a run relies on it.

use footnote::evidence::{Document, Origin};
use leptos::{prelude::*, task::spawn_local};

use crate::ui::state::setup;

const SENTENCES: usize = 12;

pub fn preview(origin: Origin) -> AnyView {
    let lines = RwSignal::new(Vec::new());
    let load = move |_| {
        // Closing is a toggle too, and a document never changes.
        if lines.read_untracked().iter().any(|(class, _)| *class != "error") {
            return;
        }
        let origin = origin.clone();
        spawn_local(async move {
            let opening = setup().connections.library.opening(origin).await;
            lines.try_set(opening.map_or_else(|error| vec![("error", error.message)], |document| lines_of(&document)));
        });
    };
    let line = |(class, text): (&'static str, String)| view! { <p class=class dir="auto">{text}</p> };
    view! {
        <details class="document-opening" on:toggle=load>
            <summary>"How it begins"</summary>
            {move || lines.get().into_iter().map(line).collect_view()}
        </details>
    }
    .into_any()
}

/// The first sentences under their places, each line with its class.
fn lines_of(document: &Document) -> Vec<(&'static str, String)> {
    let (mut lines, mut last_place) = (Vec::new(), "");
    for sentence in document.sentences.iter().take(SENTENCES) {
        let place = document.sections.get(sentence.section).map_or("", |section| &section.heading);
        if std::mem::replace(&mut last_place, place) != place {
            lines.push(("eyebrow", place.to_owned()));
        }
        lines.push(("", sentence.text.clone()));
    }
    lines
}
