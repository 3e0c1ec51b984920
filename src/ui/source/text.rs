//! The whole text of a source, with the passage marked, to search and to select from.

use std::{ops::Range, rc::Rc};

use footnote::{evidence::Document, report::markup::Marks};
use leptos::{ev, prelude::*};

use super::{
    cursor::Cursor,
    picking::{Notebook, Picking},
    search::Search,
};
use crate::ui::{
    format::grouped,
    report::{Formulas, Viewer, closest, fill},
};

#[component]
pub fn Text(viewer: Viewer, notebook: Notebook, formulas: Formulas, document: Rc<Document>) -> impl IntoView {
    let (total, language) =
        (document.sentences.len(), Some(document.origin.language.clone()).filter(|code| !code.is_empty()));
    let (cursor, marks) = (Cursor::new(document), RwSignal::new(Marks::default()));
    Effect::new(move || {
        let (Some(place), document) = (viewer.place.get(), cursor.document()) else { return };
        let mut marks = marks.write();
        marks.passage = place.footnote.quotes.iter().filter_map(|(quote, _)| document.locate(quote)).collect();
        marks.cited = place.cited.iter().filter_map(|quote| document.locate(quote)).collect();
        cursor.go_to(marks.passage.first().copied().unwrap_or(0), false);
    });

    // One sentence is selected or let go. A drag selects all that it passes over.
    let select = move |from: usize, to: usize| {
        cursor.rest_on(to);
        if !notebook.is_open() {
            return;
        }
        let (numbers, mut marks) = (from.min(to)..cursor.document().shown_with(from.max(to)).end, marks.write());
        if from == to && marks.selected.contains(&to) {
            marks.selected.retain(|number| !numbers.contains(number));
        } else {
            marks.selected.extend(numbers);
        }
    };
    let pressed_on = StoredValue::new(None);
    let released = move |event: ev::PointerEvent| {
        if let Some((from, to)) = pressed_on.get_value().zip(sentence_at(&event)).filter(|_| event.button() == 0) {
            select(from, to);
        }
    };
    let key = move |event: ev::KeyboardEvent| {
        let on = sentence_at(&event);
        // A table or a formula that has the focus scrolls by these keys.
        let is_scrolling = on.is_none() && closest(&event, ".scrolls").is_some();
        if is_scrolling || event.alt_key() || event.ctrl_key() || event.meta_key() || event.shift_key() {
            return;
        }
        let is_forward = (event.key() == "ArrowRight") != closest(&event, "[data-sentence]:dir(rtl)").is_some();
        match (event.key().as_str(), on) {
            ("ArrowLeft" | "ArrowRight", None) => cursor.go_to(cursor.at(), true),
            ("ArrowLeft" | "ArrowRight", Some(on)) if is_forward => {
                cursor.go_to(cursor.document().shown_with(on).end, true)
            }
            ("ArrowLeft" | "ArrowRight", Some(on)) => cursor.go_to(on.saturating_sub(1), true),
            ("Enter" | " ", Some(on)) => select(on, on),
            _ => return,
        }
        event.prevent_default();
    };

    // Each section is drawn by itself, so that a formula's arrival redraws little.
    let section = move |numbers: Range<usize>| {
        let drawn =
            fill(move || formulas.set(&|setting| setting.source(&cursor.document(), numbers.clone(), &marks.read())));
        view! { <div class="source-section" node_ref=drawn /> }
    };
    let more = move |count: usize, side: &str, next: usize| {
        let label = format!("Show more ({} sentences {side})", grouped(count as u64));
        (count > 0).then(|| view! { <button on:click=move |_| cursor.go_to(next, true)>{label}</button> })
    };
    view! {
        <Search cursor marks />
        <div
            class="source-text"
            class:selectable=move || notebook.is_open()
            role="group"
            aria-label="Text of the source"
            tabindex="0"
            lang=language
            on:pointerdown=move |event| pressed_on.set_value(sentence_at(&event))
            on:pointerup=released
            on:keydown=key
        >
            {move || more(cursor.drawn.get().start, "before", cursor.drawn.get().start.saturating_sub(1))}
            <For each=move || sections(&cursor.document(), cursor.drawn.get()) key=Range::clone children=section />
            {move || more(total - cursor.drawn.get().end, "after", cursor.drawn.get().end)}
        </div>
        <Picking notebook cursor marks />
    }
}

fn sentence_at(event: &web_sys::Event) -> Option<usize> {
    closest(event, "[data-sentence]")?.get_attribute("data-sentence")?.parse().ok()
}

/// The drawn sentences, cut wherever a section ends.
fn sections(document: &Document, drawn: Range<usize>) -> Vec<Range<usize>> {
    let mut end = drawn.start;
    let sentences = document.sentences.get(drawn).unwrap_or_default();
    let mut sections = Vec::new();
    for section in sentences.chunk_by(|one, next| one.section == next.section) {
        sections.push(end..end + section.len());
        end += section.len();
    }
    sections
}
