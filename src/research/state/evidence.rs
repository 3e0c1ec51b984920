//! The notes, and the sources that they point into.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use serde::{Deserialize, Serialize};

use super::{Lookup, Outcome, Page, Refresh};
use crate::{
    evidence::{Document, Origin, Passage, Quote, SourceKind, Surroundings, TableRead},
    report::Workings,
    research::limits,
    sources::SourceError,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    /// Note `n` is at index `n - 1`. Notes are never removed, so their numbers never change.
    pub notes: Vec<Note>,
    pub origins: BTreeMap<String, Origin>,
    pub surroundings: BTreeMap<(String, usize), Surroundings>,
    /// How much of each source has been put before a model, or the ranker's choice of it where there is none.
    pub read: BTreeMap<String, SentencesRead>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SentencesRead {
    pub sentences: BTreeSet<usize>,
    pub total: usize,
}

/// What one reading took in of one source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    pub source: String,
    /// The first and last number of each run of sentences.
    pub runs: Vec<(usize, usize)>,
    pub total: usize,
}

impl Extent {
    pub fn of(documents: &[Rc<Document>], passages: &[Passage]) -> Vec<Self> {
        let extent = |document: &Rc<Document>| {
            let own = passages.iter().filter(|passage| passage.source == document.origin.id);
            let numbers: BTreeSet<usize> =
                own.flat_map(|passage| &passage.sentences).map(|(number, _)| *number).collect();
            let numbers = Vec::from_iter(numbers);
            let runs =
                numbers.chunk_by(|one, next| one + 1 == *next).filter_map(|run| Some((*run.first()?, *run.last()?)));
            Self { source: document.origin.id.clone(), runs: runs.collect(), total: document.sentences.len() }
        };
        documents.iter().map(extent).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    /// A label for its quotes, or the person's own words.
    pub text: String,
    pub quotes: Vec<Quote>,
    pub thread: Option<usize>,
    pub author: NoteAuthor,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unticked: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub edited: bool,
    /// It went with a deleted document, and only keeps its number taken.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
    /// With no model to write, it is the one that is shown as the answer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_answer: bool,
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
    #[serde(default)]
    pub extents: Vec<Extent>,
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
    /// The on-device reader has been over a thread. What it chose takes the place of what matching words did.
    Reread(usize, Option<(Vec<Note>, Outcome)>),
    /// Sources that were opened outside any thread, and how much of them was read.
    Read(Vec<Origin>, Vec<Extent>),
    /// Notes that belong to no thread, and their sources.
    Added(Vec<Note>, Vec<Origin>),
    Surrounded(Vec<(String, usize, Surroundings)>),
    NotesChanged(NoteChanges),
    NotesApproved,
    /// With the numbers of the notes that no longer hold, the notes in their place, and new origins.
    Refreshed(Refresh, Vec<u32>, Vec<Note>, Vec<Origin>),
}

impl Note {
    /// Its text, if the person wrote or corrected it.
    pub fn persons_words(&self) -> Option<&str> {
        (self.author == NoteAuthor::Person || self.edited).then_some(&self.text)
    }

    /// What a report may say on its strength: the person's words if there are any, or else the source's.
    pub fn words(&self) -> Vec<&str> {
        self.persons_words()
            .map_or_else(|| self.quotes.iter().map(|quote| quote.text.as_str()).collect(), |words| vec![words])
    }

    pub fn source_text(&self) -> String {
        self.quotes.iter().map(|quote| quote.text.as_str()).collect::<Vec<_>>().join(" ")
    }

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
        (1..).zip(&self.notes).filter(|(_, note)| !note.removed)
    }

    /// The notes that the writer may use.
    pub fn kept_notes(&self) -> impl Iterator<Item = (u32, &Note)> {
        self.numbered_notes().filter(|(_, note)| !note.unticked)
    }

    pub fn kept_numbers(&self) -> Vec<u32> {
        self.kept_notes().map(|(number, _)| number).collect()
    }

    /// What a judge may point at in a note. The person's words stand as a quote with no source, under the note's number.
    pub(in crate::research) fn pointable(&self, number: u32) -> Vec<Quote> {
        let Some(note) = self.note(number) else { return Vec::new() };
        let own = note.persons_words().map(|words| Quote {
            number: number as usize,
            text: words.to_owned(),
            ..Quote::default()
        });
        own.into_iter().chain(note.quotes.iter().cloned()).collect()
    }

    /// The note whose words a quote with no source stands for.
    pub(in crate::research) fn persons_note(&self, quote: &Quote) -> Option<&Note> {
        self.note(quote.number.try_into().ok().filter(|_| quote.source.is_empty())?)
    }

    pub(in crate::research) fn is_calculated(&self, quote: &Quote) -> bool {
        self.origins.get(&quote.source).is_some_and(|origin| origin.kind == SourceKind::Calculation)
    }

    /// False for the person's words and for the output of code.
    pub(in crate::research) fn is_published(&self, quote: &Quote) -> bool {
        !quote.source.is_empty() && !self.is_calculated(quote)
    }

    /// How a calculation was made, if `origin` is one.
    pub fn workings(&self, origin: &Origin) -> Option<&Workings> {
        let notes = self.notes.iter().filter(|_| origin.kind == SourceKind::Calculation);
        notes
            .filter(|note| note.quotes.iter().any(|quote| quote.source == origin.id))
            .find_map(|note| note.workings.as_ref())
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
            EvidenceUpdate::Gathered(_, Gathering { origins, extents, .. })
            | EvidenceUpdate::Read(origins, extents) => {
                self.add(&[], origins);
                for Extent { source, runs, total } in extents {
                    let read = self.read.entry(source.clone()).or_default();
                    read.total = (*total).min(limits::SENTENCES);
                    read.sentences
                        .extend(runs.iter().flat_map(|(first, last)| *first..last.saturating_add(1).min(read.total)));
                }
            }
            EvidenceUpdate::Added(notes, origins) => self.add(notes, origins),
            EvidenceUpdate::Noted(_, notes, _) => self.add(notes, &[]),
            EvidenceUpdate::Reread(_, None) => {}
            EvidenceUpdate::Reread(thread, Some((notes, _))) => {
                for note in self.notes.iter_mut().filter(|note| note.thread == Some(*thread)) {
                    note.unticked |= note.author == NoteAuthor::Ranker && !note.edited;
                }
                self.add(notes, &[]);
            }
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

    pub(super) fn untick_from(&mut self, first: usize) {
        for note in self.notes.iter_mut().skip(first) {
            note.unticked = true;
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
            let Some((_, text)) = edited.iter().find(|(edit, text)| *edit == number && text.trim() != note.text) else {
                continue;
            };
            // The source's own words are no correction, and take an earlier one back.
            let is_correction = text.trim() != note.source_text();
            if is_correction || note.edited {
                (note.text, note.edited) = (text.trim().to_owned(), is_correction);
            }
        }
        for (thread, text) in added {
            let text = text.trim().to_owned();
            self.notes.push(Note { text, thread: *thread, author: NoteAuthor::Person, ..Note::default() });
        }
    }
}
