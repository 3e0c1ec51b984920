//! How much goes with a document, for the person to weigh before they agree.

use crate::{
    evidence::estimate_words,
    research::{DraftAuthor, NoteAuthor, State},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Loss {
    pub runs: usize,
    /// Notes of which nothing is left, calculations aside.
    pub notes: usize,
    /// Versions of a report, answers and study notes that a model wrote or the person edited, and their words.
    pub versions: usize,
    pub words: usize,
    pub calculations: usize,
    pub cards: usize,
    /// Calls to a model whose prompt and reply go.
    pub calls: usize,
    /// Runs whose reports can be spared, since nothing in them rests on the document.
    pub uncited_reports: usize,
    /// Runs from format 1, which lose what was written in them from their first step on.
    pub old_runs: usize,
    /// Runs that name the document but are damaged or from a newer release, and so stay as they are.
    pub unreadable_runs: usize,
}

impl Loss {
    pub(super) fn between(before: &State, after: &State, calls: usize) -> Self {
        let cards = before.drafts.cards.len().saturating_sub(after.drafts.cards.len());
        let mut loss = Self { runs: 1, calls, cards, ..Self::default() };
        for (old, new) in before.evidence.notes.iter().zip(&after.evidence.notes) {
            let count = if old.author == NoteAuthor::Calculation { &mut loss.calculations } else { &mut loss.notes };
            *count += usize::from(new.removed && !old.removed);
        }
        for (index, old) in before.drafts.versions.iter().enumerate() {
            let text = old.markdown();
            let is_lost = after.drafts.versions.get(index).is_none_or(|new| new.markdown() != text);
            if is_lost && old.author != DraftAuthor::Quotes {
                loss.versions += 1;
                loss.words += estimate_words(&text);
            }
        }
        loss
    }

    pub fn add(&mut self, other: Self) {
        self.runs += other.runs;
        self.notes += other.notes;
        self.versions += other.versions;
        self.words += other.words;
        self.calculations += other.calculations;
        self.cards += other.cards;
        self.calls += other.calls;
        self.uncited_reports += other.uncited_reports;
        self.old_runs += other.old_runs;
        self.unreadable_runs += other.unreadable_runs;
    }
}
