//! The notes under review, each beside its quotes, and the person's changes to them.

use footnote::{
    report::markup::{Element, element},
    research::{Note, NoteAuthor, NoteChanges, State},
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::review::Review;
use crate::ui::{
    format::grouped,
    run::{
        live::Live,
        markup::{drawn_once, words},
    },
    widgets::{TextBox, focus_soon, unique_id},
};

/// What the person has changed in this form, and not yet sent.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct NoteEdits {
    /// The numbers of the notes that are left out.
    unticked: Vec<u32>,
    /// New wording, by the note's number.
    reworded: Vec<(u32, String)>,
    /// The person's own notes, one on each line, by their sub-question.
    own: Vec<(Option<usize>, String)>,
}

impl NoteEdits {
    pub fn remembered(review: Review) -> RwSignal<Self> {
        let state = review.live.state();
        let unticked =
            state.evidence.numbered_notes().filter(|(_, note)| note.unticked).map(|(number, _)| number).collect();
        let threads = (0..state.planning.threads.len()).map(Some).chain([None]);
        let own = threads.map(|thread| (thread, String::new())).collect();
        review.remembered("notes", Self { unticked, reworded: Vec::new(), own })
    }

    pub fn changes(&self) -> NoteChanges {
        let mut changes = NoteChanges { unticked: self.unticked.clone(), ..NoteChanges::default() };
        changes.edited.extend(self.reworded.iter().filter(|(number, _)| !self.unticked.contains(number)).cloned());
        for (thread, text) in &self.own {
            for line in text.lines().filter(|line| !line.trim().is_empty()) {
                changes.added.push((*thread, line.to_owned()));
            }
        }
        changes
    }

    fn set_kept(&mut self, number: u32, is_kept: bool) {
        self.unticked.retain(|unticked| *unticked != number);
        if !is_kept {
            self.unticked.push(number);
        }
    }

    fn wording(&self, number: u32) -> Option<String> {
        self.reworded.iter().find(|(reworded, _)| *reworded == number).map(|(_, text)| text.clone())
    }

    /// `None` restores the researcher's wording.
    fn set_wording(&mut self, number: u32, text: Option<String>) {
        self.reworded.retain(|(reworded, _)| *reworded != number);
        self.reworded.extend(text.map(|text| (number, text)));
    }

    fn own(&self, thread: Option<usize>) -> String {
        self.own.iter().find(|(owner, _)| *owner == thread).map(|(_, text)| text.clone()).unwrap_or_default()
    }

    fn set_own(&mut self, thread: Option<usize>, text: String) {
        if let Some((_, own)) = self.own.iter_mut().find(|(owner, _)| *owner == thread) {
            *own = text;
        }
    }
}

/// The notes of one sub-question, or those of none.
#[component]
pub fn Notes(live: Live, edits: RwSignal<NoteEdits>, thread: Option<usize>) -> impl IntoView {
    let state = live.state();
    let row = |(number, note): (u32, &Note)| {
        view! { <NoteRow edits number text=note.text.clone() evidence=evidence(&state, note) /> }
    };
    state.evidence.numbered_notes().filter(|(_, note)| note.thread == thread).map(row).collect_view()
}

#[component]
fn NoteRow(edits: RwSignal<NoteEdits>, number: u32, text: String, evidence: Vec<Element>) -> impl IntoView {
    let id = unique_id();
    let (selector, original) = (StoredValue::new(format!("#{id}")), StoredValue::new(text));
    let is_kept = Memo::new(move |_| !edits.read().unticked.contains(&number));
    let wording = Memo::new(move |_| edits.read().wording(number));
    let reword = Callback::new(move |text| edits.write().set_wording(number, Some(text)));
    let edit = move |_| {
        reword.run(original.get_value());
        focus_soon(format!("{} textarea", selector.get_value()));
    };
    let restore = move |_| {
        edits.write().set_wording(number, None);
        focus_soon(format!("{} button", selector.get_value()));
    };
    let as_written = move || {
        view! {
            <div class="wording">
                <p dir="auto">{original.get_value()}</p>
                <button type="button" class="quiet small" aria-label=format!("Edit note {number}") on:click=edit>"Edit"</button>
            </div>
        }
    };
    view! {
        <div class="note" class:unticked=move || !is_kept.get() id=id>
            <input
                type="checkbox"
                aria-label=format!("Keep note {number}")
                prop:checked=is_kept
                on:change=move |event| edits.write().set_kept(number, event_target_checked(&event))
            />
            <Show when=move || wording.read().is_some() fallback=as_written>
                <div class="editing">
                    <TextBox label=format!("Note {number}") value=Signal::derive(move || wording.get().unwrap_or_default()) set=reword />
                    <button type="button" class="quiet small" aria-label=format!("Restore note {number}") on:click=restore>"Restore"</button>
                </div>
            </Show>
            <div class="evidence">{drawn_once(evidence)}</div>
        </div>
    }
}

/// Where the person adds notes of their own to a sub-question, or to none.
#[component]
pub fn OwnNotes(edits: RwSignal<NoteEdits>, thread: Option<usize>) -> impl IntoView {
    let text = Memo::new(move |_| edits.read().own(thread));
    let set = Callback::new(move |text| edits.write().set_own(thread, text));
    let is_open = RwSignal::new(!text.read_untracked().is_empty());
    let id = unique_id();
    let field = StoredValue::new(format!("#{id} textarea"));
    let place = move || thread.map(|index| format!(" on part {}", index + 1)).unwrap_or_default();
    let open = move |_| {
        is_open.set(true);
        focus_soon(field.get_value());
    };
    let opener = move || {
        view! { <button type="button" class="quiet small add" aria-label=format!("Add a note{}", place()) on:click=open>"Add a note"</button> }
    };
    view! {
        <div class="own-notes" id=id>
            <Show when=move || is_open.get() fallback=opener>
                <TextBox
                    label=format!("Your own notes{}", place())
                    value=text.into()
                    set
                    rows=2
                    placeholder="One on each line. The report marks them as yours."
                />
            </Show>
        </div>
    }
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
#[component]
pub fn NumberedNotes(live: Live, numbers: Vec<u32>) -> impl IntoView {
    let state = live.state();
    let note = |number: u32| {
        let text = state.evidence.note(number)?.text.clone();
        Some(view! { <li dir="auto"><b>{format!("[{number}] ")}</b>{text}</li> })
    };
    let notes = numbers.into_iter().filter_map(note).collect_view();
    view! { <ul class="plain-list citable" tabindex="0" aria-label="Numbered notes">{notes}</ul> }
}
