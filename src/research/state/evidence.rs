//! The notes, and the sources that they point into.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use serde::{Deserialize, Serialize};

use super::{Lookup, Outcome, Page, Refresh};
use crate::{
    evidence::{Origin, Passage, Quote, SourceKind, Surroundings, TableRead},
    report::Workings,
    sources::SourceError,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    /// Note `n` is at index `n - 1`. Notes are never removed, so their numbers never change.
    pub notes: Vec<Note>,
    pub origins: BTreeMap<String, Origin>,
    pub surroundings: BTreeMap<(String, usize), Surroundings>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    pub text: String,
    pub quotes: Vec<Quote>,
    pub thread: Option<usize>,
    pub author: NoteAuthor,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unticked: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub edited: bool,
    /// Set when it comes from a table that was read as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<TableRead>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workings: Option<Workings>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoteAuthor {
    #[default]
    Researcher,
    /// Chosen by word match, with no model: the note is its quote.
    Ranker,
    Person,
    Calculation,
}

/// Approved notes that one run hands to another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inheritance {
    pub run: String,
    pub question: String,
    pub notes: Vec<Note>,
    pub origins: Vec<Origin>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gathering {
    pub origins: Vec<Origin>,
    pub passages: Rc<Vec<Passage>>,
    pub offered: Vec<Page>,
    pub failures: Vec<SourceError>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NoteChanges {
    /// Every note that is to be left out, by number.
    pub unticked: Vec<u32>,
    pub edited: Vec<(u32, String)>,
    /// The person's own notes, each with its thread.
    pub added: Vec<(Option<usize>, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EvidenceUpdate {
    Inherited(Inheritance),
    Gathered(usize, Gathering),
    /// The thread's new notes, and either its outcome or where it looks next.
    Noted(usize, Vec<Note>, Result<Outcome, Lookup>),
    Surrounded(Vec<(String, usize, Surroundings)>),
    NotesChanged(NoteChanges),
    NotesApproved,
    /// With the numbers of the notes that no longer hold, the notes in their place, and new origins.
    Refreshed(Refresh, Vec<u32>, Vec<Note>, Vec<Origin>),
}

impl Note {
    pub(in crate::research) fn of_quotes(quotes: Vec<Quote>) -> Self {
        let text = quotes.iter().map(|quote| quote.text.as_str()).collect::<Vec<_>>().join(" ");
        Self { text, quotes, author: NoteAuthor::Ranker, ..Self::default() }
    }
}

impl Evidence {
    pub fn note(&self, number: u32) -> Option<&Note> {
        self.notes.get((number as usize).checked_sub(1)?)
    }

    pub fn numbered_notes(&self) -> impl Iterator<Item = (u32, &Note)> {
        (1..).zip(&self.notes)
    }

    /// The notes that the writer may use.
    pub fn kept_notes(&self) -> impl Iterator<Item = (u32, &Note)> {
        self.numbered_notes().filter(|(_, note)| !note.unticked)
    }

    pub fn notes_of(&self, thread: usize) -> impl Iterator<Item = (u32, &Note)> {
        self.kept_notes().filter(move |(_, note)| note.thread == Some(thread))
    }

    pub fn is_private(&self, source: &str) -> bool {
        self.origins.get(source).is_some_and(|origin| origin.kind == SourceKind::Documents)
    }

    /// True once any of the person's documents has been read into the run.
    pub fn holds_private_text(&self) -> bool {
        self.origins.keys().any(|source| self.is_private(source))
    }

    /// `next_thread` is the thread that inherited notes are filed under.
    pub(super) fn apply(&mut self, update: &EvidenceUpdate, next_thread: usize) {
        match update {
            EvidenceUpdate::Inherited(Inheritance { notes, origins, .. }) => {
                self.notes.extend(notes.iter().map(|note| Note { thread: Some(next_thread), ..note.clone() }));
                self.add(&[], origins);
            }
            EvidenceUpdate::Gathered(_, found) => self.add(&[], &found.origins),
            EvidenceUpdate::Noted(_, notes, _) => self.add(notes, &[]),
            EvidenceUpdate::Surrounded(found) => {
                for (source, number, around) in found.iter().cloned() {
                    self.surroundings.insert((source, number), around);
                }
            }
            EvidenceUpdate::NotesChanged(changes) => self.change_notes(changes),
            EvidenceUpdate::NotesApproved => {}
            EvidenceUpdate::Refreshed(_, stale, notes, origins) => {
                for (number, note) in (1..).zip(&mut self.notes) {
                    note.unticked |= stale.contains(&number);
                }
                self.add(notes, origins);
            }
        }
    }

    pub(super) fn add(&mut self, notes: &[Note], origins: &[Origin]) {
        self.notes.extend_from_slice(notes);
        for origin in origins {
            self.origins.entry(origin.id.clone()).or_insert_with(|| origin.clone());
        }
    }

    /// The person's own notes stay.
    pub(super) fn untick_thread(&mut self, thread: usize) {
        for note in &mut self.notes {
            note.unticked |= note.thread == Some(thread) && note.author != NoteAuthor::Person;
        }
    }

    /// The source and number of each sentence that a thread's notes point at.
    pub(super) fn quoted_by(&self, thread: usize) -> BTreeSet<(String, usize)> {
        let notes = self.notes.iter().filter(|note| note.thread == Some(thread));
        notes.flat_map(|note| &note.quotes).map(|quote| (quote.source.clone(), quote.number)).collect()
    }

    fn change_notes(&mut self, NoteChanges { unticked, edited, added }: &NoteChanges) {
        for (number, note) in (1..).zip(&mut self.notes) {
            note.unticked = unticked.contains(&number);
            if let Some((_, text)) = edited.iter().find(|(edit, text)| *edit == number && text.trim() != note.text) {
                (note.text, note.edited) = (text.trim().to_owned(), true);
            }
        }
        for (thread, text) in added {
            let text = text.trim().to_owned();
            self.notes.push(Note { text, thread: *thread, author: NoteAuthor::Person, ..Note::default() });
        }
    }
}
