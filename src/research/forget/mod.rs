//! Takes a private document out of a run's log, by where each stored text came from and never by its words.
//!
//! A stored text is one of three things. A source's own text names its source, and goes with it. What the person typed
//! stays. All else is written by a model or by code, and comes from every document that the run had been shown by then.
//!
//! Nothing here has a wildcard or a `..`, so a new update, answer or field does not compile until it is given its kind.

#![deny(clippy::wildcard_enum_match_arm)]

mod calculations;
mod drafts;
mod evidence;
mod gates;
mod loss;
mod planning;
mod request;
mod sieve;
mod spending;
mod verdicts;

use std::collections::BTreeMap;

pub use self::loss::Loss;
use self::sieve::{Forget, Sieve};
use super::{DraftAuthor, DraftsUpdate, Gate, Job, NoteAuthor, Research, State, Update, VerdictsUpdate};
use crate::{
    evidence::SourceKind,
    graph::{Entry, Log, Path, Record},
    ports::Millis,
    report::{Check, Verdict},
};

const NOTICE: &str = "A document that this run had been shown was deleted, and with it what was written from it.";

/// What is to be forgotten.
#[derive(Clone, Copy)]
pub struct Forgetting<'a> {
    /// The document's id.
    pub source: &'a str,
    /// A report stays if nothing in its run rests on the document, though its plan was made with the document in view.
    pub spares_reports: bool,
}

/// A log without the document.
pub struct Forgotten {
    pub log: Log<Research>,
    pub loss: Loss,
}

/// The name of each private document that a run has been shown, by its id. A follow-up may know the id alone.
pub fn documents_shown(log: &Log<Research>) -> BTreeMap<String, String> {
    let mut documents = log.shown();
    for origin in log.state().evidence.origins.values().filter(|origin| origin.kind == SourceKind::Documents) {
        documents.insert(origin.id.clone(), origin.title.clone());
    }
    documents
}

/// The documents that a follow-up's notes may hold words of without quoting them. Their names are not handed on.
pub fn documents_behind_notes(log: &Log<Research>) -> Vec<(String, String)> {
    let state = log.state();
    let is_written = state.evidence.kept_notes().any(|(_, note)| match note.author {
        NoteAuthor::Researcher | NoteAuthor::Calculation => true,
        NoteAuthor::Ranker | NoteAuthor::Person => note.edited,
    });
    documents_shown(log).into_keys().filter(|_| is_written).map(|id| (id, String::new())).collect()
}

impl Forgetting<'_> {
    /// `None` if the run was never shown the document. `follows_one_that_was` stands in for the link that a follow-up
    /// in format 1 lacks.
    pub fn apply(self, log: &Log<Research>, follows_one_that_was: bool, now: Millis) -> Option<Forgotten> {
        let before = log.state();
        let shown_at = self.shown_at(log, &before, follows_one_that_was)?;
        // A draft gives way to the quotes that are left, which only a first sifting can tell.
        let nothing = State::default();
        let mut trial = Sieve::new(self.source, &before, &nothing);
        let left = sift(log, &mut trial, shown_at).state();
        let can_spare = !trial.was_relied_on && !log.is_format_1() && before.request.job == Job::Research;

        let mut sieve = Sieve::new(self.source, &before, &left);
        sieve.spares_reports = self.spares_reports && can_spare;
        let mut sifted = sift(log, &mut sieve, shown_at);
        let after = sifted.state();
        let mut loss = Loss::between(&before, &after, sieve.calls_lost);
        loss.old_runs = usize::from(log.is_format_1());
        loss.uncited_reports = usize::from(can_spare && (loss.versions > 0 || sieve.spares_reports));

        if sieve.has_lost_a_draft {
            // Under the step before, since what is filed under a waiting gate is folded after that gate's answer.
            let step = Path::default().join(sifted.step().saturating_sub(1));
            let updates: [Update; 2] = [
                VerdictsUpdate::Checked(verdicts_on_quotes(&after)).into(),
                DraftsUpdate::Noticed(NOTICE.to_owned()).into(),
            ];
            for update in updates {
                let path = step.appended(sifted.entries().len());
                sifted.push(Entry(now, path, Record::Update(update)));
            }
        }
        sifted.push(Entry(now, sifted.next_input(), Record::Rewritten));
        Some(Forgotten { log: sifted, loss })
    }

    /// The index of the first entry that may come from the document.
    fn shown_at(self, log: &Log<Research>, state: &State, follows_one_that_was: bool) -> Option<usize> {
        let mut sieve = Sieve::new(self.source, state, state);
        let first = log.entries().iter().position(|entry| {
            sifted_record(log, entry, &mut sieve);
            sieve.was_named
        });
        if !log.is_format_1() {
            return first;
        }
        // Format 1 did not record when a document was shown, and a search's hits are the only sign of some.
        let id = format!("\"{}\"", self.source);
        let is_hit = |entry: &Entry<Research>| matches!(&entry.2, Record::Call(result) if result.get().contains(&id));
        (first.is_some() || follows_one_that_was || log.entries().iter().any(|entry| is_hit(entry))).then_some(0)
    }
}

/// Every entry keeps its place, since the paths of later ones are numbered by it.
fn sift(log: &Log<Research>, sieve: &mut Sieve, shown_at: usize) -> Log<Research> {
    let mut sifted = log.emptied();
    for (index, entry) in log.entries().iter().enumerate() {
        sieve.has_been_shown = index >= shown_at;
        sifted.push(match sifted_record(log, entry, sieve) {
            Some(record) => Entry(entry.0, entry.1.clone(), record),
            None => Entry(entry.0, Path::default(), Record::Elsewhere),
        });
    }
    sifted
}

/// `None` if nothing is left of the entry. A step that is still to be finished does that part of its work again.
fn sifted_record(log: &Log<Research>, entry: &Entry<Research>, sieve: &mut Sieve) -> Option<Record<Research>> {
    let Entry(_, path, record) = entry;
    Some(match record {
        Record::Began(node) => Record::Began(*node),
        Record::Ended(next) => Record::Ended(*next),
        Record::Resumed => Record::Resumed,
        Record::Rewritten => Record::Rewritten,
        Record::Elsewhere => Record::Elsewhere,
        Record::Shown(documents) => {
            Record::Shown(documents.iter().filter(|(id, _)| sieve.keeps_source(id)).cloned().collect())
        }
        Record::Call(_) if sieve.has_been_shown => return None,
        Record::Call(result) => Record::Call(result.clone()),
        Record::Update(Update::Drafts(_)) if sieve.has_been_shown && is_unfinished(log, path) => return None,
        Record::Update(update) => Record::Update(sieve.sifted(update)),
        Record::Opened(gate) => Record::Opened(sieve.sifted(gate)),
        Record::Answered(answer) => {
            sieve.is_at_report = matches!(log.at(&path.parent()), Some(Record::Opened(Gate::Draft | Gate::Ready)));
            Record::Answered(sieve.sifted(answer))
        }
        Record::Rested(rest) => Record::Rested(sieve.sifted(rest)),
    })
}

fn is_unfinished(log: &Log<Research>, path: &Path) -> bool {
    log.at(&Path::default().join(path.step()).join("end")).is_none()
}

/// The quotes that took a draft's place are checked as any report of quotes is.
fn verdicts_on_quotes(state: &State) -> Vec<(String, Check)> {
    let mut checks = BTreeMap::new();
    for draft in state.drafts.versions.iter().filter(|draft| draft.author == DraftAuthor::Quotes) {
        for claim in state.sentences(draft).into_iter().filter(|claim| claim.check.verdict == Verdict::Unchecked) {
            if let Some(verdict) = state.verdict_on_quotation(&claim) {
                checks.insert(claim.key, Check { verdict, ..Check::default() });
            }
        }
    }
    checks.into_iter().collect()
}

impl Forget for Update {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Spending(update) => update.forget(sieve),
            Self::Request(update) => update.forget(sieve),
            Self::Planning(update) => update.forget(sieve),
            Self::Evidence(update) => update.forget(sieve),
            Self::Calculations(update) => update.forget(sieve),
            Self::Drafts(update) => update.forget(sieve),
            Self::Verdicts(update) => update.forget(sieve),
            Self::Conversation(update) => update.forget(sieve),
        }
    }
}
