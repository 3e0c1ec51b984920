//! The notes under review, by section and with their quotes folded, and the person's changes to them.

use footnote::{
    report::{
        Footnote,
        markup::{Element, element},
    },
    research::{Note, NoteAuthor, NoteChanges, NoteGroup},
};
use leptos::{ev::MouseEvent, prelude::*};
use serde::{Deserialize, Serialize};

use super::review::Review;
use crate::ui::{
    format::{counted, grouped},
    report::{Formulas, Viewer, fill},
    run::{
        live::Live,
        markup::{drawn, words},
    },
    widgets::{Hint, TextBox, focus_soon, unique_id},
};

/// Up to this many notes, their quotes start unfolded.
const FEW_NOTES: usize = 5;
/// Drawing and laying out hundreds of notes at once would stall the page.
const NOTES_IN_A_FRAME: usize = 25;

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
    fn remembered(review: Review) -> RwSignal<Self> {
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

    fn is_kept(&self, number: u32) -> bool {
        !self.unticked.contains(&number)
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

    /// `None` leaves the note as it was.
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

/// What all the notes of one review share.
#[derive(Clone, Copy)]
pub struct NoteList {
    live: Live,
    pub edits: RwSignal<NoteEdits>,
    pub shows_all_quotes: RwSignal<bool>,
    /// The highest number of a note that is drawn so far.
    drawn_up_to: RwSignal<usize>,
    formulas: Formulas,
}

impl NoteList {
    pub fn new(review: Review) -> Self {
        let count = review.live.state().evidence.notes.len();
        let drawn_up_to = RwSignal::new(NOTES_IN_A_FRAME);
        Effect::new(move || {
            if drawn_up_to.get() < count {
                request_animation_frame(move || _ = drawn_up_to.try_update(|number| *number += NOTES_IN_A_FRAME));
            }
        });
        Self {
            live: review.live,
            edits: NoteEdits::remembered(review),
            shows_all_quotes: review.remembered("all quotes", count <= FEW_NOTES),
            drawn_up_to,
            formulas: Formulas::new(),
        }
    }
}

/// The notes of one sub-question, or those of none, under the sections that they come from.
#[component]
pub fn Notes(list: NoteList, thread: Option<usize>) -> impl IntoView {
    list.live.state().note_groups(thread).into_iter().map(|group| view! { <Group list group /> }).collect_view()
}

#[component]
fn Group(list: NoteList, group: NoteGroup) -> impl IntoView {
    let NoteGroup { name, numbers } = group;
    let (count, edits) = (numbers.len(), list.edits);
    let row = |number: u32| {
        view! { <Show when=move || { number as usize <= list.drawn_up_to.get() }><NoteRow list number /></Show> }
    };
    let rows = numbers.iter().copied().map(row).collect_view();
    let numbers = StoredValue::new(numbers);
    let kept = Memo::new(move |_| numbers.read_value().iter().filter(|number| edits.read().is_kept(**number)).count());
    let keep_all = move |event| {
        let (mut edits, is_kept) = (edits.write(), event_target_checked(&event));
        numbers.read_value().iter().for_each(|number| edits.set_kept(*number, is_kept));
    };
    let all = (count > 1).then(|| {
        view! {
            <input
                type="checkbox"
                aria-label=format!("Keep all {count} notes from {name}")
                prop:checked=move || kept.get() == count
                prop:indeterminate=move || (1..count).contains(&kept.get())
                on:change=keep_all
            />
        }
    });
    view! {
        <div class="note-group">
            <label class="group-name">{all} <span dir="auto">{name}</span></label>
            <div>{rows}</div>
        </div>
    }
}

#[component]
fn NoteRow(list: NoteList, number: u32) -> impl IntoView {
    let NoteList { live, edits, shows_all_quotes, formulas, .. } = list;
    let state = live.state();
    let note = state.evidence.note(number).cloned().unwrap_or_default();
    let id = unique_id();
    let selector = StoredValue::new(format!("#{id}"));
    let is_kept = Memo::new(move |_| edits.read().is_kept(number));

    // The writer reads the source's words and not the label, so those are what a correction starts from.
    let original = StoredValue::new(note.words().join(" "));
    let wording = Signal::derive(move || edits.read().wording(number).unwrap_or_else(|| original.get_value()));
    let is_editing = RwSignal::new(edits.read_untracked().wording(number).is_some());
    let reword = Callback::new(move |text: String| {
        edits.write().set_wording(number, Some(text).filter(|text| *text != *original.read_value()));
    });
    let edit = move |_| {
        is_editing.set(true);
        focus_soon(format!("{} textarea", selector.get_value()));
    };
    let restore = move |_| {
        edits.write().set_wording(number, None);
        is_editing.set(false);
        focus_soon(format!("{} .edit", selector.get_value()));
    };

    let sources: Vec<Footnote> =
        state.footnotes(&note).into_iter().filter(|found| !found.origin.id.is_empty()).collect();
    let is_unfolded = RwSignal::new(shows_all_quotes.get_untracked());
    Effect::new(move || is_unfolded.set(shows_all_quotes.get()));
    let is_own_quote = note.author != NoteAuthor::Researcher && !note.edited;
    let fold_name = if is_own_quote { "Source".to_owned() } else { counted(note.quotes.len(), "quote") };
    let fold = (!sources.is_empty()).then(|| {
        view! {
            <button
                type="button"
                class="quiet small unfold"
                aria-label=format!("{fold_name} of note {number}")
                aria-expanded=move || is_unfolded.get().to_string()
                on:click=move |_| is_unfolded.update(|is_unfolded| *is_unfolded = !*is_unfolded)
            >{fold_name.clone()}</button>
        }
    });
    let cautions = cautions(&note, &sources);
    let label = drawn(move || {
        formulas.set(&|setting| {
            let label = setting.quoted(element("p").set("dir", "auto"), &note.text);
            [label].into_iter().chain(cautions.clone()).collect()
        })
    });
    let evidence = move || {
        let shows_words = !is_own_quote || is_editing.get();
        let quoted = |source: &Footnote| view! { <Quoted formulas source=source.clone() shows_words /> };
        (is_unfolded.get() || is_editing.get()).then(|| sources.iter().map(quoted).collect_view())
    };
    view! {
        <div class="note" class:unticked=move || !is_kept.get() id=id>
            <input
                type="checkbox"
                aria-label=format!("Keep note {number}")
                prop:checked=is_kept
                on:change=move |event| edits.write().set_kept(number, event_target_checked(&event))
            />
            <div class="wording">
                {label}
                <span class="note-tools" hidden=is_editing>
                    {fold}
                    <button type="button" class="quiet small edit" aria-label=format!("Edit note {number}") on:click=edit>"Edit"</button>
                </span>
            </div>
            <Show when=move || is_editing.get()>
                <div class="editing">
                    <TextBox label=format!("Note {number}") value=wording set=reword />
                    <div class="row spread">
                        <Hint text="The writer is told this. If you change it, the report marks it as yours." />
                        <button type="button" class="quiet small" aria-label=format!("Restore note {number}") on:click=restore>"Restore"</button>
                    </div>
                </div>
            </Show>
            {evidence}
        </div>
    }
}

/// What must be seen of a note even while its quotes are folded.
fn cautions(note: &Note, sources: &[Footnote]) -> Vec<Element> {
    let mut badges = Vec::new();
    if note.edited {
        badges.push(words("span", "badge info", "Your wording"));
    }
    if sources.iter().any(|source| source.origin.retracted) {
        badges.push(words("span", "badge bad", "Retracted"));
    }
    if let Some(table) = note.table {
        let rows = format!("{} of {} table rows read", grouped(table.rows_read as u64), grouped(table.rows as u64));
        badges.push(words("span", if table.rows_read < table.rows { "badge bad" } else { "badge" }, &rows));
    }
    badges
}

/// A note's quotes from one source, and the ways to that source.
#[component]
fn Quoted(formulas: Formulas, source: Footnote, shows_words: bool) -> impl IntoView {
    let link =
        source.link().map(|link| view! { <a href=link target="_blank" rel="noreferrer">"Open this passage"</a> });
    let viewer = Viewer::here().filter(|_| source.origin.kind.is_published());
    let source = StoredValue::new(source);
    let quotes = drawn(move || {
        let source = source.read_value();
        formulas.set(&|setting| {
            let quotes = source.quotes.iter().map(|(quote, _)| setting.quoted(element("p"), &quote.text));
            let block = element("blockquote").set("dir", "auto").set("lang", &source.origin.language);
            shows_words.then(|| block.children(quotes)).into_iter().collect()
        })
    });
    let show = viewer.map(|viewer| {
        let show = move |event: MouseEvent| viewer.show(source.get_value(), &[], Some(event_target(&event)));
        view! { <button type="button" class="link" on:click=show>"Show in the source"</button> }
    });
    view! { <div class="evidence">{quotes} <div class="row hint">{show} {link}</div></div> }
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

/// Notes under the numbers by which a draft or code names them.
#[component]
pub fn NumberedNotes(live: Live, numbers: Vec<u32>) -> impl IntoView {
    let (state, formulas) = (live.state(), Formulas::new());
    let notes = fill(move || {
        formulas.set(&|setting| {
            let item = |number: &u32| {
                let item = element("li").set("dir", "auto").child(element("b").text(&format!("[{number}] ")));
                Some(setting.quoted(item, &state.evidence.note(*number)?.words().join(" ")))
            };
            numbers.iter().filter_map(item).collect()
        })
    });
    view! { <ul class="plain-list citable" tabindex="0" aria-label="Numbered notes" node_ref=notes /> }
}
