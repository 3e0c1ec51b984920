//! Keeps one run's entries in both stores, one key for each entry.
//!
//! localStorage takes an entry at once but may lose its last minute if the browser is killed;
//! IndexedDB takes it a moment later, for good. Reading merges the two by sequence number.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, VecDeque},
    rc::Rc,
};

use serde::{Deserialize, Serialize};

use crate::ports::{DurableStore, LocalStore, Ports, StoreError, Write};

/// The version of the stored log. `docs/storage.md` describes it.
pub const FORMAT: u32 = 2;

const PREFIX: &str = "run/";

/// A log's first line.
#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error("This browser holds no such run. If it was made in another browser, export it there and import it here.")]
    Missing,
    #[error(
        "A newer release of Footnote saved this run. Reload the page to update. The run is kept, and can be exported."
    )]
    Newer,
    #[error("This run's record is damaged at entry {0}. It is kept as it is, and can be exported.")]
    Damaged(usize),
    #[error("This run could not be read, because {0}. Reload the page and try again.")]
    OutOfReach(StoreError),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Saving {
    #[default]
    Saved,
    /// localStorage refused it; IndexedDB has it all.
    DurableOnly(StoreError),
    /// IndexedDB refused it; localStorage has what resuming needs.
    LocalOnly(StoreError),
    /// The latest steps are only in memory.
    Unsaved(StoreError),
}

pub struct Journal {
    id: String,
    local: Rc<dyn LocalStore>,
    durable: Rc<dyn DurableStore>,
    length: Cell<usize>,
    /// How many of the first lines at least one store holds.
    held: Cell<usize>,
    /// Lines that IndexedDB lacks, with their sequence numbers.
    backlog: RefCell<VecDeque<(usize, String)>>,
    writing: async_lock::Mutex<()>,
    local_error: RefCell<Option<StoreError>>,
    durable_error: RefCell<Option<StoreError>>,
}

impl Journal {
    pub fn new(ports: &Ports, id: &str) -> Self {
        Self {
            id: id.to_owned(),
            local: ports.local.clone(),
            durable: ports.durable.clone(),
            length: Cell::new(0),
            held: Cell::new(0),
            backlog: RefCell::default(),
            writing: async_lock::Mutex::new(()),
            local_error: RefCell::default(),
            durable_error: RefCell::default(),
        }
    }

    /// The runs that localStorage holds a part of, oldest first.
    pub fn local_ids(local: &dyn LocalStore) -> Vec<String> {
        let id_of = |key: &String| Some(key.strip_prefix(PREFIX)?.split_once('/')?.0.to_owned());
        let ids: std::collections::BTreeSet<String> = local.keys(PREFIX).iter().filter_map(id_of).collect();
        ids.into_iter().collect()
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    fn prefix(&self) -> String {
        format!("{PREFIX}{}/", self.id)
    }

    fn key(&self, sequence: usize) -> String {
        format!("{}{sequence}", self.prefix())
    }

    pub(super) fn header(format: u32) -> String {
        serde_json::to_string(&Header { format }).unwrap_or_default()
    }

    pub(super) fn read_header(line: &str) -> Result<u32, LoadError> {
        match serde_json::from_str::<Header>(line) {
            Ok(Header { format: format @ 1..=FORMAT }) => Ok(format),
            Ok(Header { format }) if format > FORMAT => Err(LoadError::Newer),
            _ => Err(LoadError::Damaged(0)),
        }
    }

    /// Every stored line by its sequence number, and whether IndexedDB holds it. A failed read is never taken for no run.
    async fn merged(&self) -> Result<BTreeMap<usize, (String, bool)>, StoreError> {
        let prefix = self.prefix();
        let durable = self.durable.scan(&prefix).await;
        let local = self.local.keys(&prefix).into_iter().filter_map(|key| Some((self.local.get(&key)?, key)));
        let number = |key: &str| key.strip_prefix(&prefix)?.parse().ok();
        let mut lines = BTreeMap::new();
        lines.extend(local.filter_map(|(line, key)| Some((number(&key)?, (line, false)))));
        for (key, line) in if lines.is_empty() { durable? } else { durable.unwrap_or_default() } {
            lines.extend(number(&key).map(|sequence| (sequence, (line, true))));
        }
        Ok(lines)
    }

    /// The stored lines as they are, readable or not.
    pub async fn raw(&self) -> Result<Vec<String>, StoreError> {
        Ok(self.merged().await?.into_values().map(|(line, _)| line).collect())
    }

    /// Reads the whole log, and forgets anything of this tab's that was never stored.
    pub(super) async fn read(&self) -> Result<Vec<String>, LoadError> {
        let mut lines = Vec::new();
        let mut backlog = VecDeque::new();
        for (sequence, (line, is_durable)) in self.merged().await.map_err(LoadError::OutOfReach)? {
            if sequence != lines.len() {
                return Err(LoadError::Damaged(lines.len()));
            }
            if !is_durable {
                backlog.push_back((sequence, line.clone()));
            }
            lines.push(line);
        }
        self.length.set(lines.len());
        self.held.set(lines.len());
        self.backlog.replace(backlog);
        self.durable_error.take();
        Ok(lines)
    }

    /// The next line, if another tab has stored one.
    pub(super) async fn read_next(&self) -> Option<String> {
        let sequence = self.length.get();
        let line = self.durable.get(&self.key(sequence)).await.ok()??;
        (self.length.get() == sequence).then(|| {
            self.length.set(sequence + 1);
            self.held.set(sequence + 1);
            line
        })
    }

    /// True if localStorage has a line that this tab has not read.
    pub(super) fn is_behind(&self) -> bool {
        self.local.get(&self.key(self.length.get())).is_some()
    }

    /// `local_line` is what localStorage takes in place of `line`.
    pub(super) fn append(&self, line: String, local_line: Option<String>) {
        let sequence = self.length.replace(self.length.get() + 1);
        // A line stored past a gap could not be read back, so a refused one holds up the rest.
        if self.held.get() == sequence && !self.is_displaced() {
            match self.local.set(&self.key(sequence), local_line.as_ref().unwrap_or(&line)) {
                Ok(()) => self.held.set(sequence + 1),
                Err(error) => drop(self.local_error.replace(Some(error))),
            }
        }
        self.backlog.borrow_mut().push_back((sequence, line));
    }

    /// Commits the backlog. Adding, never replacing, is what stops a tab that has lost the run.
    pub(super) async fn flush(&self) {
        let _turn = self.writing.lock().await;
        let backlog = self.backlog.borrow().clone();
        let Some(&(last, _)) = backlog.back() else { return };
        let batch = backlog.iter().map(|(sequence, line)| Write::Add(self.key(*sequence), line.clone()));
        let mut outcome = self.durable.write(batch.collect()).await;
        if outcome == Err(StoreError::Taken) {
            outcome = self.add_missing(&backlog).await;
        }
        if outcome.is_ok() {
            self.backlog.borrow_mut().retain(|(sequence, _)| *sequence > last);
            self.held.set(self.held.get().max(last + 1));
        }
        self.durable_error.replace(outcome.err());
    }

    /// A line that is already stored as we have it is no conflict: its commit outran its tab.
    async fn add_missing(&self, backlog: &VecDeque<(usize, String)>) -> Result<(), StoreError> {
        let mut batch = Vec::new();
        for (sequence, line) in backlog {
            match self.durable.get(&self.key(*sequence)).await? {
                None => batch.push(Write::Add(self.key(*sequence), line.clone())),
                Some(stored) if stored == *line => {}
                Some(_) => return Err(StoreError::Taken),
            }
        }
        self.durable.write(batch).await
    }

    /// How many of the first lines IndexedDB holds.
    pub(super) fn committed(&self) -> usize {
        self.backlog.borrow().front().map_or(self.length.get(), |(sequence, _)| *sequence)
    }

    /// Shortens localStorage's copy of a committed line.
    pub(super) fn thin(&self, sequence: usize, line: &str) {
        if self.local.get(&self.key(sequence)).is_some_and(|stored| stored.len() > line.len()) {
            self.local.set(&self.key(sequence), line).ok();
        }
    }

    pub(super) fn is_displaced(&self) -> bool {
        *self.durable_error.borrow() == Some(StoreError::Taken)
    }

    pub fn saving(&self) -> Saving {
        match (self.durable_error.borrow().clone(), self.local_error.borrow().clone()) {
            (Some(error), _) if self.held.get() < self.length.get() => Saving::Unsaved(error),
            (Some(error), _) => Saving::LocalOnly(error),
            (None, Some(error)) => Saving::DurableOnly(error),
            (None, None) => Saving::Saved,
        }
    }

    /// Frees localStorage of this run, if IndexedDB holds every line of it.
    pub async fn archive(&self) {
        if self.merged().await.is_ok_and(|lines| lines.values().all(|(_, is_durable)| *is_durable)) {
            self.remove_local();
        }
    }

    /// Replaces the stored log whole, in one commit with `also`. With no lines, erases it.
    pub async fn replace(&self, lines: Vec<String>, also: Vec<Write>) -> Result<(), StoreError> {
        let erasing = lines.is_empty();
        let puts = lines.into_iter().enumerate().map(|(sequence, line)| Write::Put(self.key(sequence), line));
        let outcome = self
            .durable
            .write(std::iter::once(Write::DeletePrefix(self.prefix())).chain(puts).chain(also).collect())
            .await;
        if outcome.is_ok() || erasing {
            self.remove_local();
        }
        outcome
    }

    fn remove_local(&self) {
        self.local.keys(&self.prefix()).iter().for_each(|key| self.local.remove(key));
    }
}
