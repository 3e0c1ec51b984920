//! Follows a log from its first entry to its last, and says of each text whether it stays.

use std::collections::BTreeSet;

use crate::{
    evidence::{Origin, Quote, SourceKind, keywords},
    research::State,
};

/// Stands where an empty text would puzzle.
pub const REMOVED: &str = "(Removed with a deleted document.)";

/// Something that a log stores. Each of its texts goes through one of the sieve's methods.
pub trait Forget {
    fn forget(&mut self, sieve: &mut Sieve);
}

impl<T: Forget> Forget for Vec<T> {
    fn forget(&mut self, sieve: &mut Sieve) {
        self.iter_mut().for_each(|item| item.forget(sieve));
    }
}

impl<T: Forget> Forget for Option<T> {
    fn forget(&mut self, sieve: &mut Sieve) {
        self.iter_mut().for_each(|item| item.forget(sieve));
    }
}

pub struct Sieve<'a> {
    source: &'a str,
    /// The run's last state, with the document and without it.
    pub before: &'a State,
    pub left: &'a State,
    pub spares_reports: bool,

    /// The run had been shown the document by the entry in hand.
    pub has_been_shown: bool,
    /// The entry in hand answers a gate at which the report can be edited.
    pub is_at_report: bool,
    /// Set while the latest draft is one that gives way to quotes.
    pub is_replacing_draft: bool,
    /// The notes that the latest draft may cite.
    pub citable: Vec<u32>,
    /// Texts that the person typed, or that the run held before it was shown the document. A copy of one is as safe.
    independent: BTreeSet<String>,
    /// The ids of the calculations that go with the document.
    lost_calculations: BTreeSet<String>,

    pub was_named: bool,
    /// A note, a verdict or a calculation rests on the document.
    pub was_relied_on: bool,
    pub has_lost_a_draft: bool,
    pub calls_lost: usize,
}

impl<'a> Sieve<'a> {
    pub fn new(source: &'a str, before: &'a State, left: &'a State) -> Self {
        Self {
            source,
            before,
            left,
            spares_reports: false,
            has_been_shown: false,
            is_at_report: false,
            is_replacing_draft: false,
            citable: Vec::new(),
            independent: BTreeSet::new(),
            lost_calculations: BTreeSet::new(),
            was_named: false,
            was_relied_on: false,
            has_lost_a_draft: false,
            calls_lost: 0,
        }
    }

    pub fn sifted<T: Forget + Clone>(&mut self, stored: &T) -> T {
        let mut copy = stored.clone();
        copy.forget(self);
        copy
    }

    /// The person typed it, so it stays.
    pub fn typed(&mut self, text: &str) {
        self.independent.extend([text, text.trim()].map(str::to_owned));
    }

    /// Whether a text stays that a model or code wrote, or that the person made by editing such a text.
    pub fn keeps_written(&mut self, text: &str) -> bool {
        if !self.has_been_shown {
            self.independent.insert(text.to_owned());
        }
        text.is_empty() || self.independent.contains(text)
    }

    /// A written text that leaves nothing behind.
    pub fn written(&mut self, text: &mut String) {
        self.written_or(text, "");
    }

    pub fn written_or(&mut self, text: &mut String, replacement: &str) {
        if !self.keeps_written(text) {
            replacement.clone_into(text);
        }
    }

    pub fn written_lines(&mut self, lines: &mut Vec<String>) {
        lines.retain(|line| self.keeps_written(line));
    }

    /// A written question gives way to the person's own, so that research on it can go on.
    pub fn written_question(&mut self, question: &mut String) {
        let own = &self.before.request.question;
        self.written_or(question, own);
    }

    pub fn written_search(&mut self, terms: &mut String) {
        if !self.keeps_written(terms) {
            *terms = keywords(&self.before.request.question);
        }
    }

    /// Whether the text of the source with this id stays. A document's locator is its id too.
    pub fn keeps_source(&mut self, id: &str) -> bool {
        self.was_named |= id == self.source;
        id != self.source && !self.lost_calculations.contains(id)
    }

    /// A calculation is a source that was written. Its origin must come here before any quote of it does.
    pub fn keeps_origin(&mut self, origin: &Origin) -> bool {
        if origin.kind == SourceKind::Calculation && !self.keeps_written(&origin.id) {
            self.lost_calculations.insert(origin.id.clone());
        }
        self.keeps_source(&origin.id)
    }

    /// For a quote that something rests on. One with no source stands for the words of a note.
    pub fn keeps_quote(&mut self, quote: &Quote) -> bool {
        if quote.source.is_empty() {
            return self.keeps_written(&quote.text);
        }
        let stays = self.keeps_source(&quote.source);
        self.was_relied_on |= !stays;
        stays
    }
}
