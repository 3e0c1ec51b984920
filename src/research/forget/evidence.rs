//! Quotes, passages and origins go with their source. A note on another source keeps its quotes and loses its label.

use std::rc::Rc;

use super::sieve::{Forget, Sieve};
use crate::{
    report::Workings,
    research::{EvidenceUpdate, Extent, Gathering, Inheritance, Note, NoteAuthor, NoteChanges, Refresh},
};

impl Forget for EvidenceUpdate {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Inherited(Inheritance { run: _, question, notes, origins }) => {
                sieve.typed(question);
                origins.retain(|origin| sieve.keeps_origin(origin));
                notes.forget(sieve);
            }
            Self::Gathered(_, Gathering { origins, passages, offered, failures, extents }) => {
                origins.retain(|origin| sieve.keeps_origin(origin));
                if !passages.iter().all(|passage| sieve.keeps_source(&passage.source)) {
                    Rc::make_mut(passages).retain(|passage| sieve.keeps_source(&passage.source));
                }
                offered.retain(|page| sieve.keeps_page(page));
                failures.forget(sieve);
                extents.retain(|extent| sieve.keeps_extent(extent));
            }
            Self::Noted(_, notes, next) => {
                notes.forget(sieve);
                match next {
                    Ok(outcome) => outcome.forget(sieve),
                    Err(lookup) => lookup.forget(sieve),
                }
            }
            Self::Reread(_, chosen) => {
                if let Some((notes, outcome)) = chosen {
                    notes.forget(sieve);
                    outcome.forget(sieve);
                }
            }
            Self::Read(origins, extents) => {
                origins.retain(|origin| sieve.keeps_origin(origin));
                extents.retain(|extent| sieve.keeps_extent(extent));
            }
            Self::Added(notes, origins) => {
                origins.retain(|origin| sieve.keeps_origin(origin));
                notes.forget(sieve);
            }
            Self::Surrounded(found) => found.retain(|(source, _, _)| sieve.keeps_source(source)),
            Self::NotesChanged(changes) => changes.forget(sieve),
            Self::NotesApproved => {}
            Self::Refreshed(Refresh { sources_read: _, sentences, failures }, _, notes, origins) => {
                sieve.written_lines(sentences);
                sieve.written_lines(failures);
                origins.retain(|origin| sieve.keeps_origin(origin));
                notes.forget(sieve);
            }
        }
    }
}

impl Forget for Note {
    fn forget(&mut self, sieve: &mut Sieve) {
        let has_own_words = sieve.has_own_words(self);
        let Self { text, quotes, thread, author: _, unticked, edited: _, removed: _, is_answer: _, table, workings } =
            self;
        let count = quotes.len();
        quotes.retain(|quote| sieve.keeps_quote(quote));
        // The code and the inputs go with the result, which is the note's one quote.
        for Workings { code: _, inputs } in workings.iter() {
            for (_, origin) in inputs {
                sieve.keeps_origin(origin);
            }
        }
        if has_own_words {
            sieve.typed(text);
        }
        if quotes.len() == count && sieve.keeps_written(text) {
            return;
        }
        *self = if quotes.is_empty() {
            Self { thread: *thread, removed: true, ..Self::default() }
        } else {
            Self { thread: *thread, unticked: *unticked, table: *table, ..Self::of_quotes(quotes.clone()) }
        };
    }
}

impl Forget for NoteChanges {
    fn forget(&mut self, sieve: &mut Sieve) {
        let Self { unticked: _, edited, added } = self;
        let notes = &sieve.before.evidence;
        edited.retain(|(number, text)| {
            if notes.note(*number).is_some_and(|note| sieve.has_own_words(note)) {
                sieve.typed(text);
            }
            sieve.keeps_written(text)
        });
        added.iter().for_each(|(_, text)| sieve.typed(text));
    }
}

impl Sieve<'_> {
    fn keeps_extent(&mut self, Extent { source, runs: _, total: _ }: &Extent) -> bool {
        self.keeps_source(source)
    }

    /// Whether a note's text, edited or not, holds only the person's words and those of sources that stay.
    fn has_own_words(&mut self, note: &Note) -> bool {
        match note.author {
            NoteAuthor::Person => true,
            NoteAuthor::Ranker => note.quotes.iter().all(|quote| self.keeps_quote(quote)),
            NoteAuthor::Researcher | NoteAuthor::Calculation => false,
        }
    }
}
