//! The notes under review, each beside its quotes, and the person's changes to them.

use footnote::{
    agents::{Note, NoteAuthor, NoteChanges, State},
    report::markup::{Element, element},
};
use leptos::prelude::*;

use super::Opening;
use crate::ui::{
    format::grouped,
    run::parts::{Flag, each, focus_soon, group, named_button, still, text_area, when, words},
    widgets::unique_id,
};

#[derive(Clone, Copy)]
struct Row {
    number: u32,
    was_unticked: bool,
    /// The person has changed its tick at this opening.
    toggled: Flag,
    editing: Flag,
    text: RwSignal<String>,
}

impl Row {
    fn is_unticked(self) -> bool {
        self.was_unticked != self.toggled.get()
    }
}

#[derive(Clone, Copy)]
pub struct Sheet {
    opening: Opening,
    rows: StoredValue<Vec<Row>>,
    /// The person's own notes for each thread, one on each line.
    own: StoredValue<Vec<(Option<usize>, RwSignal<String>)>>,
}

impl Sheet {
    pub fn new(opening: Opening) -> Self {
        let row = |(number, note): (u32, &Note)| {
            let draft = |name| opening.draft(&format!("note/{number}/{name}"));
            let (toggled, editing) = (Flag(draft("toggled")), Flag(draft("editing")));
            Row { number, was_unticked: note.unticked, toggled, editing, text: draft("text") }
        };
        let state = opening.live.state();
        let threads = (0..state.threads.len()).map(Some).chain([None]);
        let own =
            threads.map(|thread| (thread, opening.draft(&format!("own/{}", thread.map_or(0, |index| index + 1)))));
        Self {
            opening,
            rows: StoredValue::new(state.numbered_notes().map(row).collect()),
            own: StoredValue::new(own.collect()),
        }
    }

    pub fn changes(self) -> NoteChanges {
        let mut changes = NoteChanges::default();
        for row in self.rows.get_value() {
            if row.is_unticked() {
                changes.unticked.push(row.number);
            } else if row.editing.get() {
                changes.edited.push((row.number, row.text.get()));
            }
        }
        for (thread, text) in self.own.get_value() {
            changes.added.extend(
                text.read().lines().filter(|line| !line.trim().is_empty()).map(|line| (thread, line.to_owned())),
            );
        }
        changes
    }

    pub fn notes(self, thread: Option<usize>) -> Vec<AnyView> {
        let state = self.opening.live.state();
        let notes = self.rows.get_value().into_iter().zip(&state.notes).filter(|(_, note)| note.thread == thread);
        notes.map(|(row, note)| note_view(row, note, &state)).collect()
    }

    pub fn own_notes(self, thread: Option<usize>) -> AnyView {
        let found = self.own.get_value().into_iter().find(|(owner, _)| *owner == thread);
        let Some((_, text)) = found else { return ().into_any() };
        let is_open = RwSignal::new(!text.read().is_empty());
        let (id, place) = (unique_id(), thread.map(|index| format!(" on part {}", index + 1)).unwrap_or_default());
        let field = format!("#{id} textarea");
        let draw = move |shown: &str| {
            if shown == "field" {
                return text_area(
                    &format!("Your own notes{place}"),
                    text,
                    2,
                    "One on each line. The report marks them as yours.",
                );
            }
            let field = field.clone();
            let open = move || {
                is_open.set(true);
                focus_soon(field.clone());
            };
            named_button("Add a note", Some(format!("Add a note{place}")), "quiet small add", Box::new(open))
        };
        let contents = each(move || vec![if is_open.get() { "field" } else { "button" }.to_owned()], draw);
        view! { <div class="own-notes" id=id>{contents}</div> }.into_any()
    }
}

fn note_view(row: Row, note: &Note, state: &State) -> AnyView {
    let Row { number, toggled, editing, text, .. } = row;
    let (id, original) = (unique_id(), StoredValue::new(note.text.clone()));
    let place = StoredValue::new(format!("#{id}"));
    let tool = move |label: &str, to: bool, then: &'static str| {
        let press = move || {
            text.set(if to { original.get_value() } else { String::new() });
            editing.set(to);
            focus_soon(format!("{} {then}", place.get_value()));
        };
        named_button(label, Some(format!("{label} note {number}")), "quiet small", Box::new(press))
    };
    let wording = vec![
        when(
            move || !editing.get(),
            move || {
                group(
                    "wording",
                    vec![still(vec![words("p", "", &original.get_value())]), tool("Edit", true, "textarea")],
                )
            },
        ),
        when(
            move || editing.get(),
            move || {
                group(
                    "editing",
                    vec![text_area(&format!("Note {number}"), text, 3, ""), tool("Restore", false, "button")],
                )
            },
        ),
    ];
    view! {
        <div class="note" class:unticked=move || row.is_unticked() id=id>
            <input
                type="checkbox"
                aria-label=format!("Keep note {number}")
                prop:checked=move || !row.is_unticked()
                on:change=move |_| toggled.set(!toggled.get())
            />
            {wording}
            {group("evidence", vec![still(evidence(state, note))])}
        </div>
    }
    .into_any()
}

/// A note's quotes, each source's under its link.
fn evidence(state: &State, note: &Note) -> Vec<Element> {
    if note.author == NoteAuthor::Person {
        return vec![words("p", "hint", "Your own note, with no source.")];
    }
    let mut lines = Vec::new();
    for footnote in state.footnotes(note) {
        let (origin, first) = (&footnote.origin, footnote.quotes.first().map(|(quote, _)| quote));
        let section = first.map(|quote| quote.section.as_str()).filter(|section| !section.is_empty());
        let name = section.map_or_else(|| origin.title.clone(), |section| format!("{} › {section}", origin.title));
        let source = match first.and_then(|quote| quote.link(origin)) {
            Some(link) => element("a").set("href", &link).set("target", "_blank").set("rel", "noreferrer"),
            None => element("span"),
        };
        let quotes = footnote.quotes.iter().map(|(quote, _)| element("p").text(&quote.text));
        // A note that is its own quote is not shown twice.
        if note.author == NoteAuthor::Researcher || note.edited {
            lines.push(element("blockquote").set("dir", "auto").set("lang", &origin.language).children(quotes));
        }
        let retracted = origin.retracted.then(|| element("span").class("badge bad").text("Retracted"));
        lines.push(
            element("p").class("hint").set("dir", "auto").child(source.text(&name)).text(" ").children(retracted),
        );
    }
    if let Some(table) = note.table {
        let rows = format!("{} of {} table rows read", grouped(table.rows_read as u64), grouped(table.rows as u64));
        lines.push(words("p", if table.rows_read < table.rows { "error" } else { "hint" }, &rows));
    }
    lines
}

/// Notes under the numbers by which a draft or code names them.
pub fn citable(state: &State, numbers: &[u32]) -> Element {
    let note = |number: &u32| {
        let marker = element("b").text(&format!("[{number}] "));
        Some(element("li").set("dir", "auto").child(marker).text(&state.note(*number)?.text))
    };
    let list = element("ul").class("plain-list citable").set("tabindex", "0").set("aria-label", "Numbered notes");
    list.children(numbers.iter().filter_map(note))
}
