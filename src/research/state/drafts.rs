//! Every version of the text, and what is to be written next.

use serde::{Deserialize, Serialize};

use crate::{
    graph::FORMAT,
    ports::Millis,
    report::{self, Card, Chart, Repair},
    research::limits,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drafts {
    /// Oldest first.
    pub versions: Vec<Draft>,
    /// What the writer is to do next.
    pub order: Option<Order>,
    /// The person has asked for the on-device reader, which has yet to report.
    pub wants_reader: bool,
    pub progress: Progress,
    pub critic: CriticState,
    pub cards: Vec<Card>,
    pub refresh: Option<Refresh>,
    /// Why the latest request on a finished report came to nothing.
    pub notice: Option<String>,
}

/// How far the report on the question, as it is now worded, has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    #[default]
    Unwritten,
    Drafted,
    Approved,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Report,
    Revise(String),
    /// A reply in the conversation, to this question.
    Answer(String),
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
    pub is_answer: bool,
    /// Markdown whose `[n]` markers name notes. One part for each writer while they stream.
    pub parts: Vec<String>,
    /// The notes that it may cite.
    pub notes: Vec<u32>,
    pub chart: Option<Chart>,
    pub unmet: Vec<String>,
    pub language: String,
    pub written: Millis,
    pub stage: Stage,
    /// The main thing that was asked is among what it leaves unmet.
    pub is_unanswered: bool,
    pub repairs: Vec<Repair>,
    /// The stored format that it was written in. Format 1 did not say, and reads as 0.
    pub format: u32,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "an update is made once, and then lives behind an Rc")]
pub enum DraftsUpdate {
    Ordered(Order),
    Drafted(Draft),
    /// A part of the draft goes on from this byte.
    Streamed(usize, usize, String),
    /// The draft is not by the model that was to write it.
    Reauthored(DraftAuthor),
    /// The draft's whole text, and more that it leaves unmet.
    Written(String, Vec<String>),
    Unanswered,
    /// The draft's whole text after some repairs, and all of its repairs so far.
    Repaired(String, Vec<Repair>),
    /// Nothing came of the latest version.
    Withdrawn,
    CheckEnded,
    DraftApproved,
    CritiqueRequested,
    /// The critic's comments, and whether the draft goes back.
    Criticised(String, bool),
    Quizzed(Vec<Card>),
    /// The person asked something of a finished report.
    Requested,
    Noticed(String),
    ReaderWanted(bool),
}

impl Drafts {
    /// The index of the latest version of the report proper.
    pub fn report_version(&self) -> Option<usize> {
        self.versions.iter().rposition(|draft| draft.is_report())
    }

    pub fn report_draft(&self) -> Option<&Draft> {
        self.versions.get(self.report_version()?)
    }

    /// What a version is called. Answers in the conversation are not counted.
    pub fn number_of(&self, version: usize) -> usize {
        self.versions.iter().take(version).filter(|draft| !draft.is_answer).count() + 1
    }

    pub fn has_draft(&self) -> bool {
        self.progress > Progress::Unwritten
    }

    pub(super) fn apply(&mut self, update: &DraftsUpdate) {
        match update.clone() {
            DraftsUpdate::Ordered(order) => self.order = Some(order),
            DraftsUpdate::Drafted(draft) => {
                self.order = None;
                self.progress = self.progress.max(Progress::Drafted);
                self.versions.push(draft);
            }
            DraftsUpdate::Streamed(part, from, text) => self.with_latest(|draft| {
                if (draft.parts.len()..limits::PARTS).contains(&part) && draft.stage == Stage::Writing {
                    draft.parts.resize(part + 1, String::new());
                }
                if let Some(part) = draft.parts.get_mut(part).filter(|_| draft.stage == Stage::Writing) {
                    part.truncate(part.floor_char_boundary(from));
                    part.push_str(&text);
                }
            }),
            DraftsUpdate::Reauthored(author) => self.with_latest(|draft| draft.author = author),
            DraftsUpdate::Written(text, unmet) => self.with_latest(|draft| {
                (draft.parts, draft.stage) = (vec![text], Stage::Written);
                draft.unmet.extend(unmet);
            }),
            DraftsUpdate::Unanswered => self.with_latest(|draft| draft.is_unanswered = true),
            DraftsUpdate::Repaired(text, repairs) => {
                self.with_latest(|draft| (draft.parts, draft.repairs) = (vec![text], repairs))
            }
            DraftsUpdate::Withdrawn => {
                self.versions.pop();
                if self.versions.is_empty() {
                    self.progress = Progress::Unwritten;
                }
            }
            DraftsUpdate::CheckEnded => self.with_latest(|draft| draft.stage = Stage::Checked),
            DraftsUpdate::DraftApproved => self.progress = Progress::Approved,
            DraftsUpdate::CritiqueRequested => self.critic = CriticState { requested: true, ..CriticState::default() },
            DraftsUpdate::Criticised(comments, returned) => {
                self.critic.returns += usize::from(returned);
                // A second pass adds little for what it costs, so only a person who asked for the critic pays for one.
                let most = if self.critic.requested { limits::RETURNS } else { 1 };
                self.critic.done = !returned || self.critic.returns >= most;
                (self.critic.comments, self.critic.version) = (comments, self.report_version());
            }
            DraftsUpdate::Quizzed(cards) => self.cards = cards,
            DraftsUpdate::Requested => (self.notice, self.refresh) = (None, None),
            DraftsUpdate::Noticed(notice) => self.notice = Some(notice),
            DraftsUpdate::ReaderWanted(is_wanted) => self.wants_reader = is_wanted,
        }
    }

    pub(super) fn go_back_to(&mut self, versions: usize) {
        self.versions.truncate(versions);
        (self.order, self.wants_reader) = (None, false);
        self.critic.done = true;
    }

    /// A new question, or a new wording of it, calls for a new report.
    pub(super) fn begin_question(&mut self) {
        self.order = Some(Order::Report);
        self.progress = Progress::Unwritten;
        self.critic = CriticState::default();
    }

    fn with_latest(&mut self, change: impl FnOnce(&mut Draft)) {
        if let Some(draft) = self.versions.last_mut() {
            change(draft);
        }
    }
}

impl Draft {
    pub fn new(written: Millis) -> Self {
        Self { written, format: FORMAT, ..Self::default() }
    }

    pub fn is_report(&self) -> bool {
        !self.is_study_notes && !self.is_answer
    }

    pub fn is_format_1(&self) -> bool {
        self.format < 2
    }

    /// Its text with every marker in the form that today's drafts have, for a new version to start from.
    pub fn stored_markdown(&self) -> String {
        match self.author {
            DraftAuthor::Model(_) if self.is_format_1() => report::tidy(&self.markdown(), &self.notes),
            _ => self.markdown(),
        }
    }

    pub fn markdown(&self) -> String {
        let parts = self.parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join("\n\n")
    }
}
