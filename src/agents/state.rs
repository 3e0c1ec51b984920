//! All that a run knows: the fold of its updates.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Ledger, Options, limits};
use crate::{
    evidence::{Origin, Passage, Quote, SourceKind, Surroundings, TableRead, guess_language},
    ports::{Execution, Millis},
    report::{self, Card, Chart, Check, Workings},
    sources::SourceError,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// The question, or for [`Job::CheckText`] the text.
    pub question: String,
    pub job: Job,
    pub options: Options,
    /// The run that this one follows up or took notes from, and its question.
    pub earlier: Option<(String, String)>,
    pub plan: Option<Plan>,
    pub plan_approved: bool,
    /// What the person said about the plan, for the next planning.
    pub plan_feedback: Vec<String>,
    pub threads: Vec<Thread>,
    /// Note `n` is at index `n - 1`. Notes are never removed, so their numbers never change.
    pub notes: Vec<Note>,
    pub origins: BTreeMap<String, Origin>,
    pub surroundings: BTreeMap<(String, usize), Surroundings>,
    /// The person has approved the notes as they stand.
    pub reviewed: bool,
    /// The supervisor has called the research done.
    pub enough: bool,
    /// Times that the person has let the research go on past its rounds.
    pub extensions: usize,
    pub guidance: Vec<String>,
    pub guidance_read: usize,
    pub wants_code: bool,
    pub wants_analysis: bool,
    pub programs: Vec<Program>,
    pub analysis: Option<Analysis>,
    /// What the writer is to do next.
    pub order: Option<Order>,
    /// Every version, oldest first.
    pub drafts: Vec<Draft>,
    /// The question as it is now worded has a draft.
    pub drafted: bool,
    /// By the key of the very sentence and evidence that were checked.
    pub checks: BTreeMap<String, Check>,
    pub critic: CriticState,
    pub draft_approved: bool,
    pub cards: Vec<Card>,
    pub refresh: Option<Refresh>,
    /// Why the latest request on a finished report came to nothing.
    pub notice: Option<String>,
    /// Why a request is waiting to be tried again.
    pub setback: Option<String>,
    pub rating: Option<Rating>,
    pub ledger: Ledger,
    /// At the cap, the person chose to write from what there is.
    pub wrapping_up: bool,
    pub rejected: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    #[default]
    Research,
    CheckText,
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
#[serde(default)]
pub struct Plan {
    pub language: String,
    /// Asked when the question could mean very different things.
    pub clarify: String,
    /// The length that the request asks for, or 0.
    pub words: usize,
    /// What the request demands of sources, dates and form.
    pub constraints: Vec<String>,
    /// Sub-questions that were planned past the ceiling, and so never researched.
    pub left_out: Vec<String>,
    pub needs_code: bool,
    pub needs_analysis: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SubQuestion {
    pub ask: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub why: String,
    pub lead: Lead,
    /// The threads whose answers it waits for. `{n}` in its text stands for thread `n - 1`'s answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<usize>,
    /// Empty for all of the run's sources.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceKind>,
    pub language: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since_year: Option<i32>,
    pub round: usize,
}

/// Where a researcher looks next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lead {
    pub terms: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<Page>,
    /// Its author had read the person's documents, so its words may be private.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub source: SourceKind,
    pub title: String,
    pub locator: String,
}

/// One sub-question and the work on it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thread {
    pub question: SubQuestion,
    /// It served an earlier question: its notes can be used, but it owes no answer.
    pub earlier: bool,
    /// `None` until its researcher has finished.
    pub outcome: Option<Outcome>,
    /// What the person said when sending it back.
    pub feedback: Option<String>,
    /// Readings since it was last sent out.
    pub readings: usize,
    pub searched: Vec<String>,
    /// The ids of the origins that it read.
    pub read: Vec<String>,
    pub seen: BTreeSet<(String, usize)>,
    /// What its researcher has in front of it.
    pub passages: Vec<Passage>,
    /// Pages that it could open next.
    pub offered: Vec<Page>,
    pub failures: Vec<SourceError>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub coverage: Coverage,
    /// In a few words, for the sub-questions that wait on it.
    pub answer: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub missing: String,
    /// Why the researcher could not do its work.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub failure: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Coverage {
    #[default]
    Unanswered,
    Partly,
    Answered,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Program {
    pub code: String,
    /// What it does, in plain words.
    pub review: String,
    /// The notes that it calculates on.
    pub notes: Vec<u32>,
    pub edited: bool,
    /// What the person said when sending it back.
    pub feedback: Option<String>,
    pub execution: Option<Execution>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// Markdown with note markers; it joins the draft and is checked with it.
    pub text: String,
    pub chart: Option<Chart>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Report,
    Revise(String),
    StudyNotes,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    /// How this version came about, for the list of versions.
    pub label: String,
    pub title: String,
    pub author: DraftAuthor,
    pub is_study_notes: bool,
    /// Markdown whose `[n]` markers name notes. One part for each writer while they stream.
    pub parts: Vec<String>,
    /// The notes that it may cite.
    pub notes: Vec<u32>,
    pub chart: Option<Chart>,
    pub unmet: Vec<String>,
    pub language: String,
    pub written: Millis,
    pub stage: Stage,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DraftAuthor {
    Model(String),
    #[default]
    Quotes,
    /// The checker marks the person's sentences, and never rewrites them.
    Person,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    Writing,
    Written,
    Checked,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CriticState {
    pub requested: bool,
    pub done: bool,
    pub returns: usize,
    /// The index of the version that it last read.
    pub version: Option<usize>,
    pub comments: String,
}

/// What reading the sources again showed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Refresh {
    pub sources_read: usize,
    /// Sentences of the report whose evidence has changed.
    pub sentences: Vec<String>,
    pub failures: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rating {
    /// From 1 to 5.
    pub stars: Option<u8>,
    pub right_agents: Option<bool>,
    pub corrections: String,
}

impl State {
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

    /// The sub-questions of the question as it is now worded.
    pub fn current_threads(&self) -> impl Iterator<Item = (usize, &Thread)> {
        self.threads.iter().enumerate().filter(|(_, thread)| !thread.earlier)
    }

    pub fn queued_threads(&self) -> Vec<usize> {
        self.current_threads().filter(|(_, thread)| thread.outcome.is_none()).map(|(index, _)| index).collect()
    }

    /// How far a finished thread is answered by the notes that are still ticked.
    pub fn coverage(&self, thread: usize) -> Option<Coverage> {
        let found = self.threads.get(thread)?.outcome.as_ref()?.coverage;
        Some(if self.notes_of(thread).next().is_some() { found.max(Coverage::Partly) } else { Coverage::Unanswered })
    }

    /// A thread's text with the answers that it waited for in place of `{1}`.
    pub fn resolve(&self, thread: usize, text: &str) -> String {
        let after = self.threads.get(thread).map(|thread| thread.question.after.as_slice()).unwrap_or_default();
        after.iter().fold(text.to_owned(), |text, index| {
            let answer = self.threads.get(*index).and_then(|thread| thread.outcome.as_ref());
            let answer = answer.map(|outcome| outcome.answer.as_str()).filter(|answer| !answer.is_empty());
            text.replace(&format!("{{{}}}", index.saturating_add(1)), answer.unwrap_or("…"))
        })
    }

    /// A thread's sub-question as a person reads it.
    pub fn ask(&self, thread: usize) -> String {
        self.threads.get(thread).map(|found| self.resolve(thread, &found.question.ask)).unwrap_or_default()
    }

    pub fn rounds(&self) -> usize {
        self.current_threads().map(|(_, thread)| thread.question.round).max().unwrap_or(0)
    }

    pub fn rounds_allowed(&self) -> usize {
        limits::ROUNDS * (self.extensions + 1)
    }

    /// The code of the report's language.
    pub fn language(&self) -> String {
        let planned = || self.plan.as_ref().map(|plan| plan.language.clone()).filter(|code| !code.is_empty());
        self.options.language.clone().or_else(planned).unwrap_or_else(|| guess_language(&self.question).to_owned())
    }

    /// The index of the latest version of the report proper.
    pub fn report_version(&self) -> Option<usize> {
        self.drafts.iter().rposition(|draft| !draft.is_study_notes)
    }

    pub fn report_draft(&self) -> Option<&Draft> {
        self.drafts.get(self.report_version()?)
    }

    pub fn is_private(&self, source: &str) -> bool {
        self.origins.get(source).is_some_and(|origin| origin.kind == SourceKind::Documents)
    }

    /// True if a thread, or any that it waited on however far back, has been shown the person's documents.
    pub fn has_seen_private_text(&self, thread: usize) -> bool {
        let mut chain = BTreeSet::from([thread]);
        self.threads.iter().enumerate().rev().any(|(index, thread)| {
            chain.contains(&index) && {
                chain.extend(&thread.question.after);
                thread.question.lead.private || thread.read.iter().any(|source| self.is_private(source))
            }
        })
    }

    /// True once any of the person's documents has been read into the run.
    pub fn holds_private_text(&self) -> bool {
        self.origins.keys().any(|source| self.is_private(source))
    }

    pub fn inheritance(&self, run: &str) -> Inheritance {
        let notes: Vec<Note> = self.kept_notes().map(|(_, note)| note.clone()).collect();
        let cited: BTreeSet<&String> = notes.iter().flat_map(|note| &note.quotes).map(|quote| &quote.source).collect();
        let origins = cited.into_iter().filter_map(|source| self.origins.get(source)).cloned().collect();
        Inheritance { run: run.to_owned(), question: self.question.clone(), notes, origins }
    }
}

impl Analysis {
    pub(super) fn cites_any(&self, notes: &[u32]) -> bool {
        let blocks = report::parse(&self.text);
        let cited = report::claims(&blocks).into_iter().flat_map(|claim| &claim.notes);
        let plotted = self.chart.iter().flat_map(|chart| &chart.points).map(|point| &point.note);
        cited.chain(plotted).any(|note| notes.contains(note))
    }
}

impl Draft {
    pub fn markdown(&self) -> String {
        let parts = self.parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join("\n\n")
    }
}
