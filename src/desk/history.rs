//! The list of runs. It reads a small index, so that no run's log is opened to show or search it.

use std::collections::{BTreeMap, btree_map::Entry};

use serde::{Deserialize, Serialize};

use super::{Desk, OpenRun, Status};
use crate::{
    evidence::best_matches,
    graph::{Journal, Log, Saving},
    ports::{Millis, StoreError, Write},
    research::{Job, Research, State},
};

pub(super) const ACTIVE: &str = "active/";
pub(super) const SUMMARY: &str = "summary/";
pub(super) const TEXT: &str = "text/";
/// What the person says of a run, apart from its summary so that its driver never overwrites it.
pub(super) const TITLE: &str = "title/";
pub(super) const PINNED: &str = "pinned/";
pub(super) const TRASH: &str = "trash/";
/// When a document was last taken out of a run.
pub(super) const REWRITTEN: &str = "rewritten/";

const TITLE_CHARS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    #[serde(skip)]
    pub id: String,
    /// The question, unless the person has renamed the run.
    pub title: String,
    pub job: Job,
    pub phase: Phase,
    pub started: Millis,

    #[serde(skip)]
    pub pinned: bool,
    /// It holds text from the person's documents.
    pub private: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Working,
    Waiting,
    Finished,
    Rejected,
    Stopped,
    Paused,
    /// Damaged, or from a newer release. It can still be exported.
    #[default]
    Unreadable,
}

impl Summary {
    pub(super) fn of(id: &str, log: &Log<Research>, state: &State, status: &Status) -> Self {
        Self {
            id: id.to_owned(),
            title: state.request.question.chars().take(TITLE_CHARS * 2).collect(),
            job: state.request.job,
            phase: match status {
                Status::Working | Status::Elsewhere => Phase::Working,
                Status::Waiting => Phase::Waiting,
                Status::Finished => Phase::Finished,
                Status::Rejected => Phase::Rejected,
                Status::Stopped => Phase::Stopped,
                Status::Paused(_) | Status::Held(_) => Phase::Paused,
            },
            started: log.entries().first().map_or(0, |entry| entry.0),

            pinned: false,
            private: state.evidence.holds_private_text() || !log.shown().is_empty(),
        }
    }

    /// When it was forked, if it was. A fork keeps its original's start, and an id begins with the time of its making.
    pub fn forked(&self) -> Option<Millis> {
        Millis::from_str_radix(self.id.get(..11)?, 16).ok().filter(|made| (1..*made).contains(&self.started))
    }

    pub(super) fn unreadable(id: &str) -> Self {
        Self { id: id.to_owned(), title: "A run that cannot be read".to_owned(), ..Self::default() }
    }

    pub(super) fn write(&self) -> Write {
        Write::Put(format!("{SUMMARY}{}", self.id), serde_json::to_string(self).unwrap_or_default())
    }
}

impl OpenRun {
    fn summary(&self) -> Summary {
        Summary::of(self.id(), &self.log(), &self.state(), &self.status())
    }
}

fn searchable_text(state: &State) -> String {
    let report = state.drafts.report_draft().map(|draft| draft.markdown());
    let notes = state.evidence.notes.iter().map(|note| note.text.as_str());
    let titles = state.evidence.origins.values().map(|origin| origin.title.as_str());
    let said = state.conversation.turns.iter().map(|turn| turn.said.as_str());
    let texts =
        [state.request.question.as_str()].into_iter().chain(report.as_deref()).chain(said).chain(notes).chain(titles);
    texts.collect::<Vec<_>>().join("\n").to_lowercase()
}

/// Each word, except that words in quotation marks stay together.
fn search_terms(query: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for (place, part) in query.split(['"', '“', '”', '„', '«', '»']).enumerate() {
        let words: Vec<String> = part.split_whitespace().map(str::to_owned).collect();
        if place % 2 == 0 { terms.extend(words) } else { terms.push(words.join(" ")) }
    }
    terms
}

/// The records that list a run, find it by its words and wake it.
pub(super) fn index_of(summary: Summary, state: &State, status: &Status) -> Vec<Write> {
    let active = format!("{ACTIVE}{}", summary.id);
    vec![
        summary.write(),
        Write::Put(format!("{TEXT}{}", summary.id), searchable_text(state)),
        if status.goes_on_by_itself() { Write::Put(active, String::new()) } else { Write::Delete(active) },
    ]
}

impl Desk {
    pub(super) async fn index(&self, run: &OpenRun) {
        // The history must not promise more than storage holds.
        if matches!(run.saving(), Saving::Unsaved(_)) {
            return;
        }
        let batch = index_of(run.summary(), &run.state(), &Status::of(&run.log()));
        self.0.ports.durable.write(batch).await.ok();
    }

    /// The values under a prefix, by run; none if storage cannot be read.
    pub(super) async fn by_run(&self, prefix: &str) -> BTreeMap<String, String> {
        self.try_by_run(prefix).await.unwrap_or_default()
    }

    async fn try_by_run(&self, prefix: &str) -> Result<BTreeMap<String, String>, StoreError> {
        let records = self.0.ports.durable.scan(prefix).await?;
        Ok(records.into_iter().filter_map(|(key, value)| Some((key.strip_prefix(prefix)?.to_owned(), value))).collect())
    }

    /// Pinned runs first, then the newest.
    pub async fn history(&self) -> Vec<Summary> {
        self.history_from(self.by_run(SUMMARY).await, false).await
    }

    /// The runs that were deleted and are not yet erased.
    pub async fn bin(&self) -> Vec<Summary> {
        self.history_from(self.by_run(SUMMARY).await, true).await
    }

    /// As [`Self::history`], for work that must not pass over a run.
    pub(super) async fn whole_history(&self) -> Result<Vec<Summary>, StoreError> {
        Ok(self.history_from(self.try_by_run(SUMMARY).await?, false).await)
    }

    /// How one run stands, by the index.
    pub async fn phase(&self, id: &str) -> Option<Phase> {
        let json = self.0.ports.durable.get(&format!("{SUMMARY}{id}")).await.ok()??;
        serde_json::from_str::<Summary>(&json).ok().map(|summary| summary.phase)
    }

    async fn history_from(&self, index: BTreeMap<String, String>, deleted: bool) -> Vec<Summary> {
        let read = |(id, json): (String, String)| {
            let summary = serde_json::from_str(&json)
                .map_or_else(|_| Summary::unreadable(&id), |read| Summary { id: id.clone(), ..read });
            (id, summary)
        };
        let mut runs: BTreeMap<String, Summary> = index.into_iter().map(read).collect();
        // The index may lag a crash, or be out of reach.
        for id in Journal::local_ids(self.0.ports.local.as_ref()) {
            if let Entry::Vacant(place) = runs.entry(id.clone()) {
                place.insert(self.load(&id).await.map_or_else(|_| Summary::unreadable(&id), |run| run.summary()));
            }
        }
        runs.extend(
            self.open_runs()
                .iter()
                .filter(|run| run.is_driving() || self.0.unsaved.borrow().contains_key(run.id()))
                .map(|run| (run.id().to_owned(), run.summary())),
        );
        let (titles, pinned, trash) = futures::join!(self.by_run(TITLE), self.by_run(PINNED), self.by_run(TRASH));
        let kept = runs.into_values().rev().filter(|summary| trash.contains_key(&summary.id) == deleted);
        let marked = |summary: Summary| Summary {
            pinned: pinned.contains_key(&summary.id),
            title: titles.get(&summary.id).cloned().unwrap_or(summary.title),
            ..summary
        };
        let (mut first, rest): (Vec<_>, Vec<_>) = kept.map(marked).partition(|summary| summary.pinned);
        first.extend(rest);
        first
    }

    /// The runs whose title, question, report, conversation, notes or sources hold every word and quoted phrase of `query`.
    pub async fn search(&self, query: &str) -> Vec<Summary> {
        let terms = search_terms(&query.to_lowercase());
        let (mut runs, texts) = futures::join!(self.history(), self.by_run(TEXT));
        runs.retain(|run| {
            let (title, text) = (run.title.to_lowercase(), texts.get(&run.id).map_or("", String::as_str));
            terms.iter().all(|term| title.contains(term) || text.contains(term))
        });
        runs
    }

    /// The finished run that best overlaps a new question, whose notes are worth offering.
    pub async fn similar(&self, question: &str) -> Option<Summary> {
        let mut runs = self.history().await;
        runs.retain(|run| run.phase == Phase::Finished && run.job == Job::Research);
        let titles: Vec<&str> = runs.iter().map(|run| run.title.as_str()).collect();
        let (best, _) = best_matches(question, &titles).into_iter().next().filter(|(_, share)| *share >= 0.4)?;
        runs.into_iter().nth(best)
    }

    /// The name that the person gave a run, if any.
    pub async fn title(&self, id: &str) -> Option<String> {
        self.0.ports.durable.get(&format!("{TITLE}{id}")).await.ok()?
    }

    /// An empty title goes back to the question.
    pub async fn rename(&self, id: &str, title: &str) -> Result<(), String> {
        crate::research::limits::within("The name", title, TITLE_CHARS)?;
        self.mark(TITLE, id, Some(title.trim().to_owned()).filter(|title| !title.is_empty())).await.map_err(not_saved)
    }

    pub async fn pin(&self, id: &str, pinned: bool) -> Result<(), String> {
        self.mark(PINNED, id, pinned.then(String::new)).await.map_err(not_saved)
    }

    pub(super) async fn mark(&self, prefix: &str, id: &str, value: Option<String>) -> Result<(), StoreError> {
        let key = format!("{prefix}{id}");
        let write = value.map_or(Write::Delete(key.clone()), |value| Write::Put(key, value));
        self.0.ports.durable.write(vec![write]).await?;
        self.changed(id);
        Ok(())
    }
}

pub(super) fn not_saved(error: StoreError) -> String {
    format!("That could not be saved: {error}.")
}
