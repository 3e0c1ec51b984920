//! A run's entries, and all that can be read from them.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{
    Flow, Journal, Path, Rest,
    order::{Rank, ranks},
};
use crate::ports::Millis;

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Entry<F: Flow>(pub Millis, pub Path, pub Record<F>);

#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename_all = "snake_case")]
pub enum Record<F: Flow> {
    Began(F::Node),
    /// At `end` under the node's path, with the route that it took.
    Ended(Option<F::Node>),
    /// The result of a finished call.
    Call(Box<RawValue>),
    Update(F::Update),
    Opened(F::Gate),
    /// At `answer` under the gate's path.
    Answered(F::Answer),
    Rested(Rest<F::Pause>),
    Resumed,
    /// The id and name of each private source that came into view here. Any later entry may have come from them.
    Shown(Vec<(String, String)>),
    /// The entries before this one were rewritten, so a tab that holds them must read them again.
    Rewritten,
    /// Stands for an entry that was deleted or, in the small store, for one that only the large store holds.
    Elsewhere,
}

/// Where a run stands, by its log alone.
pub enum Standing<F: Flow> {
    /// It has work to do, whether or not a tab is doing it.
    Underway,
    Waiting,
    Resting(Rest<F::Pause>),
    Ended,
}

pub struct Log<F: Flow> {
    /// The format that the run began in. Its entries are read alike in all of them.
    pub(super) format: u32,
    entries: Vec<Rc<Entry<F>>>,
    by_path: BTreeMap<Path, Rc<Entry<F>>>,
    /// In the order of folding.
    updates: BTreeMap<Vec<Rank<F::Key>>, Rc<Entry<F>>>,
    /// A step, and the state before it. Steps that have ended never change, so each is folded once.
    settled: RefCell<(usize, F::State)>,
}

impl<F: Flow> Default for Log<F> {
    fn default() -> Self {
        Self {
            format: super::FORMAT,
            entries: Vec::new(),
            by_path: BTreeMap::new(),
            updates: BTreeMap::new(),
            settled: RefCell::default(),
        }
    }
}

impl<F: Flow> Log<F> {
    pub fn push(&mut self, entry: Entry<F>) {
        let entry = Rc::new(entry);
        if !matches!(entry.2, Record::Elsewhere) {
            self.by_path.entry(entry.1.clone()).or_insert_with(|| entry.clone());
        }
        if matches!(entry.2, Record::Update(_)) {
            self.updates.entry(ranks(&entry.1)).or_insert_with(|| entry.clone());
            if entry.1.step() < self.settled.get_mut().0 {
                self.settled.take();
            }
        }
        self.entries.push(entry);
    }

    /// A log of the same format, with no entries.
    pub fn emptied(&self) -> Self {
        Self { format: self.format, ..Self::default() }
    }

    pub fn is_format_1(&self) -> bool {
        self.format == 1
    }

    /// As it is stored.
    pub fn lines(&self) -> Vec<String> {
        std::iter::once(Journal::header(self.format)).chain(self.entries.iter().map(|entry| encode(entry))).collect()
    }

    /// The name of each private source that the run has been shown, by its id.
    pub fn shown(&self) -> BTreeMap<String, String> {
        let mut sources = BTreeMap::new();
        for entry in &self.entries {
            if let Record::Shown(more) = &entry.2 {
                sources.extend(more.iter().cloned());
            }
        }
        sources
    }

    /// In the order in which they were written.
    pub fn entries(&self) -> &[Rc<Entry<F>>] {
        &self.entries
    }

    pub fn at(&self, path: &Path) -> Option<&Record<F>> {
        self.by_path.get(path).map(|entry| &entry.2)
    }

    /// The latest top-level step to have begun.
    pub fn step(&self) -> usize {
        self.by_path.last_key_value().map_or(0, |(path, _)| path.step())
    }

    /// The top-level step that is under way or comes next, and its node. `None` before the first and after the last.
    pub(super) fn step_in_hand(&self) -> Option<(usize, F::Node)> {
        let path = Path::default().join(self.step());
        match (self.at(&path), self.at(&path.join("end"))) {
            (_, Some(Record::Ended(next))) => Some((self.step() + 1, (*next)?)),
            (Some(Record::Began(node)), _) => Some((self.step(), *node)),
            _ => None,
        }
    }

    /// Where the next entry from outside the graph belongs: after all of the current step's own.
    pub fn next_input(&self) -> Path {
        Path::default().join(self.step()).appended(self.entries.len())
    }

    /// The fold of all updates, in the order of their paths, so that the order of arrival changes nothing.
    pub fn state(&self) -> F::State {
        self.state_without(None)
    }

    /// The state without the updates under `left_out`, a path within the latest step.
    pub(super) fn state_without(&self, left_out: Option<&Path>) -> F::State {
        let step = self.step();
        let (folded_to, settled) = &mut *self.settled.borrow_mut();
        self.fold(settled, *folded_to..step, None);
        *folded_to = step;
        let mut state = settled.clone();
        self.fold(&mut state, step..step.saturating_add(1), left_out);
        state
    }

    /// The state as top-level step `step` found it.
    pub fn state_before(&self, step: usize) -> F::State {
        let mut state = F::State::default();
        self.fold(&mut state, 0..step, None);
        state
    }

    fn fold(&self, state: &mut F::State, steps: std::ops::Range<usize>, left_out: Option<&Path>) {
        for (_, entry) in
            self.updates.range(vec![Rank::Item(steps.start)]..vec![Rank::Item(steps.end.max(steps.start))])
        {
            if let Record::Update(update) = &entry.2
                && !left_out.is_some_and(|path| entry.1.is_within(path))
            {
                F::reduce(state, update);
            }
        }
    }

    /// Nodes that have begun and not ended, in path order.
    pub fn active(&self) -> Vec<(Path, F::Node)> {
        self.unclosed("end", |record| if let Record::Began(node) = record { Some(*node) } else { None })
    }

    pub fn open_gates(&self) -> Vec<(Path, F::Gate)> {
        self.unclosed("answer", |record| if let Record::Opened(gate) = record { Some(gate.clone()) } else { None })
    }

    fn unclosed<T>(&self, closer: &str, opened: impl Fn(&Record<F>) -> Option<T>) -> Vec<(Path, T)> {
        let step = Path::default().join(self.step());
        if self.at(&step.join("end")).is_some() {
            return Vec::new();
        }
        self.by_path
            .range(step..)
            .filter_map(|(path, entry)| opened(&entry.2).map(|found| (path.clone(), found)))
            .filter(|(path, _)| self.at(&path.join(closer)).is_none())
            .collect()
    }

    pub fn standing(&self) -> Standing<F> {
        let rest = self.entries.iter().rev().find_map(|entry| match &entry.2 {
            Record::Rested(rest) => Some(Some(rest.clone())),
            Record::Resumed | Record::Answered(_) => Some(None),
            _ => None,
        });
        if let Some(Record::Ended(None)) = self.at(&Path::default().join(self.step()).join("end")) {
            Standing::Ended
        } else if let Some(rest) = rest.flatten() {
            Standing::Resting(rest)
        } else if self.open_gates().is_empty() {
            Standing::Underway
        } else {
            Standing::Waiting
        }
    }
}

pub(super) fn encode<F: Flow>(entry: &Entry<F>) -> String {
    serde_json::to_string(entry).unwrap_or_default()
}
