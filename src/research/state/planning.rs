//! The plan, its sub-questions, and how far the work on each has come.

use std::{collections::BTreeSet, rc::Rc};

use serde::{Deserialize, Serialize};

use super::Gathering;
use crate::{
    evidence::{Origin, Passage, SourceKind},
    research::{Node, limits},
    sources::SourceError,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Planning {
    pub plan: Option<Plan>,
    /// What the person said about the plan, for the next planning.
    pub feedback: Vec<String>,
    pub threads: Vec<Thread>,
    /// Times that the person has let the research go on past its rounds.
    pub extensions: usize,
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
    #[serde(rename = "lead")]
    pub lookup: Lookup,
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
    /// The sections that the planner chose for it. With none, its pages are searched for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reading: Vec<Reading>,
    /// The length that the request asks of the whole report, or 0.
    pub words: usize,
}

/// Some sections of one page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub page: Page,
    /// The id of the revision whose sections these are.
    pub source: String,
    pub sections: Vec<usize>,
}

/// Where a researcher looks next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lookup {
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

impl From<&Origin> for Page {
    fn from(origin: &Origin) -> Self {
        Self { source: origin.kind, title: origin.title.clone(), locator: origin.locator.clone() }
    }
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
    pub passages: Rc<Vec<Passage>>,
    /// Pages that it could open next.
    pub offered: Vec<Page>,
    pub failures: Vec<SourceError>,
    /// Its answer before it was sent back.
    pub last_answer: String,
    /// The answers that it waited for, as they were when it finished.
    pub built_on: Vec<String>,
    pub reread: Reread,
}

/// Whether the on-device reader has been over a thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reread {
    #[default]
    NotTried,
    Failed,
    Done,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub next: Node,
    pub reason: String,
    /// Set when the model was asked: how much of the person's guidance it had read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub consulted: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlanningUpdate {
    Decided(Decision),
    Asked(usize, SubQuestion),
    /// With a reason for each sub-question, by thread.
    Planned(Plan, Vec<(usize, String)>),
    Searching(usize, String),
    /// With the sub-questions that replace the planned ones, if the person changed them.
    PlanApproved(Option<Vec<SubQuestion>>),
    PlanReturned(String),
    /// The threads, the feedback, and sources to add.
    SentBack(Vec<usize>, String, Vec<SourceKind>),
    /// An answer that these threads waited for has changed, so their notes no longer hold.
    Outdated(Vec<usize>),
    Extended,
    /// Ends the research, and says why the queued sub-questions stay open.
    ResearchClosed(String),
}

impl Planning {
    /// The sub-questions of the question as it is now worded.
    pub fn current_threads(&self) -> impl Iterator<Item = (usize, &Thread)> {
        self.threads.iter().enumerate().filter(|(_, thread)| !thread.earlier)
    }

    pub fn queued_threads(&self) -> Vec<usize> {
        self.current_threads().filter(|(_, thread)| thread.outcome.is_none()).map(|(index, _)| index).collect()
    }

    /// A thread's text with the answers that it waited for in place of `{1}`.
    pub fn resolve(&self, thread: usize, text: &str) -> String {
        let mut text = text.to_owned();
        for waited in self.threads.get(thread).iter().flat_map(|thread| &thread.question.after) {
            let outcome = self.threads.get(*waited).and_then(|thread| thread.outcome.as_ref());
            let answer = outcome.map(|outcome| outcome.answer.as_str()).filter(|answer| !answer.is_empty());
            text = text.replace(&format!("{{{}}}", waited.saturating_add(1)), answer.unwrap_or("…"));
        }
        text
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

    pub(in crate::research) fn waits_for_any(&self, thread: usize, others: &[usize]) -> bool {
        self.threads
            .get(thread)
            .is_some_and(|thread| thread.question.after.iter().any(|waited| others.contains(waited)))
    }

    /// The finished threads that waited for an answer which has changed since.
    pub(in crate::research) fn outdated_threads(&self) -> Vec<usize> {
        let is_outdated = |(index, thread): &(usize, &Thread)| {
            let has_read = thread.outcome.is_some() && thread.built_on.len() == thread.question.after.len();
            has_read && self.answers_for(*index).is_some_and(|now| now != thread.built_on)
        };
        self.current_threads().filter(is_outdated).map(|(index, _)| index).collect()
    }

    /// The words of each answer that a thread waits for. `None` while one is being researched.
    fn answers_for(&self, index: usize) -> Option<Vec<String>> {
        let answer = |waited: &usize| {
            Some(crate::evidence::terms(&self.threads.get(*waited)?.outcome.as_ref()?.answer).join(" "))
        };
        self.threads.get(index)?.question.after.iter().map(answer).collect()
    }

    pub(super) fn apply(&mut self, update: &PlanningUpdate) {
        match update.clone() {
            PlanningUpdate::Decided(_) => {}
            PlanningUpdate::Asked(index, question) => self.with_thread(index, |thread| thread.question = question),
            PlanningUpdate::Planned(plan, reasons) => {
                self.plan = Some(plan);
                for (index, why) in reasons {
                    self.with_thread(index, |thread| thread.question.why = why);
                }
            }
            PlanningUpdate::Searching(index, terms) => self.with_thread(index, |thread| thread.searched.push(terms)),
            PlanningUpdate::PlanApproved(None) => {}
            PlanningUpdate::PlanApproved(Some(questions)) => {
                if let Some(plan) = &mut self.plan {
                    plan.left_out.clear();
                }
                self.drop_unstarted_threads();
                self.threads.extend(questions.into_iter().map(|question| Thread { question, ..Thread::default() }));
            }
            PlanningUpdate::PlanReturned(feedback) => {
                self.drop_unstarted_threads();
                self.plan = None;
                self.feedback.push(feedback);
            }
            PlanningUpdate::SentBack(threads, feedback, sources) => {
                for index in threads {
                    self.with_thread(index, |thread| thread.send_back(&feedback, &sources));
                }
            }
            PlanningUpdate::Outdated(threads) => {
                for index in threads {
                    self.with_thread(index, |thread| {
                        thread.send_back("", &[]);
                        thread.seen.clear();
                        thread.last_answer.clear();
                    });
                }
            }
            PlanningUpdate::Extended => self.extensions += 1,
            PlanningUpdate::ResearchClosed(failure) => {
                for thread in &mut self.threads {
                    thread.outcome.get_or_insert_with(|| Outcome { failure: failure.clone(), ..Outcome::default() });
                }
            }
        }
    }

    /// The question has been reworded: what was researched stays, and the rest is planned again.
    pub(super) fn begin_question(&mut self) {
        self.drop_unstarted_threads();
        for thread in &mut self.threads {
            thread.earlier = true;
        }
        self.feedback.clear();
        self.plan = None;
    }

    /// Adds the thread that notes from an earlier run are filed under.
    pub(super) fn inherit(&mut self, question: &str) {
        self.threads.push(Thread {
            question: SubQuestion { ask: question.to_owned(), ..SubQuestion::default() },
            earlier: true,
            outcome: Some(Outcome { coverage: Coverage::Answered, ..Outcome::default() }),
            ..Thread::default()
        });
    }

    pub(super) fn gathered(&mut self, index: usize, found: &Gathering) {
        self.with_thread(index, |thread| {
            thread.readings += 1;
            for origin in &found.origins {
                if !thread.read.contains(&origin.id) {
                    thread.read.push(origin.id.clone());
                }
            }
            for passage in found.passages.iter() {
                thread.seen.extend(passage.sentences.iter().map(|(number, _)| (passage.source.clone(), *number)));
            }
            thread.failures.retain(|known| !found.failures.contains(known));
            thread.failures.extend(found.failures.iter().cloned());
            thread.passages = found.passages.clone();
            thread.offered.clone_from(&found.offered);
        });
    }

    /// Gives up the threads from this index on.
    pub(super) fn retire_from(&mut self, first: usize) {
        for thread in self.threads.iter_mut().skip(first) {
            thread.earlier = true;
            thread.outcome.get_or_insert_default();
        }
    }

    pub(super) fn noted(&mut self, index: usize, next: &Result<Outcome, Lookup>) {
        let built_on = self.answers_for(index);
        self.with_thread(index, |thread| {
            thread.built_on = built_on.unwrap_or_default();
            thread.passages = Rc::default();
            match next.clone() {
                Ok(outcome) => thread.outcome = Some(outcome),
                Err(lookup) => thread.question.lookup = lookup,
            }
        });
    }

    pub(super) fn reread(&mut self, index: usize, outcome: Option<&Outcome>) {
        self.with_thread(index, |thread| {
            thread.reread = if outcome.is_some() { Reread::Done } else { Reread::Failed };
            thread.outcome = outcome.cloned().or(thread.outcome.take());
        });
    }

    /// Lets a thread read everything again, except the sentences in `skip`.
    pub(super) fn forget_reading(&mut self, index: usize, skip: BTreeSet<(String, usize)>) {
        self.with_thread(index, |thread| thread.seen = skip);
    }

    fn with_thread(&mut self, index: usize, change: impl FnOnce(&mut Thread)) {
        if (self.threads.len()..limits::THREADS).contains(&index) {
            self.threads.resize_with(index + 1, Thread::default);
        }
        if let Some(thread) = self.threads.get_mut(index) {
            change(thread);
        }
    }

    fn drop_unstarted_threads(&mut self) {
        let started = self.threads.iter().rposition(|thread| thread.outcome.is_some());
        self.threads.truncate(started.map_or(0, |last| last + 1));
    }
}

impl Thread {
    /// The plan's sections are for its first reading only.
    pub fn planned_reading(&self) -> &[Reading] {
        if self.readings == 0 && self.feedback.is_none() { &self.question.reading } else { &[] }
    }

    fn send_back(&mut self, feedback: &str, sources: &[SourceKind]) {
        self.last_answer = self.outcome.take().map(|outcome| outcome.answer).unwrap_or_default();
        (self.earlier, self.readings) = (false, 0);
        self.feedback = Some(feedback.trim().to_owned());
        self.failures.clear();
        self.question.lookup.page = None;
        if !sources.is_empty() {
            self.question.sources = sources.to_vec();
        }
    }
}
