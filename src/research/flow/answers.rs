//! The gates where a run waits for the person, and the answers that each accepts.

use serde::{Deserialize, Serialize};

use crate::{
    evidence::{Origin, Quote, SourceKind, keywords},
    research::{
        EvidenceUpdate, Job, Lookup, MOST_SUB_QUESTIONS, NoteChanges, State, SubQuestion, TableChoice,
        agents::planning::{chain, plain},
        limits,
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gate {
    Plan,
    /// A thread wants to send these words, which may come from private documents, to an outside source.
    Search(usize, String),
    Rounds,
    Research,
    Code,
    Draft,
    Ready,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// Goes on with things as they are shown.
    Approve,
    /// Ends the run and keeps its work.
    Reject,
    /// Goes on without the search, the further rounds or the code.
    Skip,
    /// Sends the plan or the code back, or answers a clarifying question. On a draft it is a request of any kind.
    Feedback(String),
    /// Approves the search terms or the code as edited, or saves the edited draft.
    Edit(String),
    /// Settles or overrules guesses about tables, and keeps the code as it now stands for another review.
    Tables(Vec<TableChoice>, String),
    /// Approves the plan as edited.
    Plan(Vec<PlanLine>),
    /// Changes the notes, then approves them or has some researched again.
    Notes(NoteChanges, Option<Again>),
    /// Plans for a new wording, and keeps the notes that stay ticked.
    Reword(String, Option<NoteChanges>),
    Critique,
    Study,
    Refresh,
    /// Has a model that is now on the device go over what was done without it.
    UseDevice,
    /// Makes a copy of an earlier version the latest, by its index.
    Restore(usize),
    /// A request about a passage of the report that the person selected: their words, then the passage.
    About(String, String),
    /// Adds an answer from the conversation, by its index among the versions, to the end of the report.
    Adopt(usize),
    /// Takes a sentence that the person chose in a source as a note.
    Pick(Vec<Quote>, Box<Origin>),
    /// Puts the judge's corrections in place of the sentences with these keys.
    Correct(Vec<String>),
    /// Brings back the sentence that the one with this key was a repair of.
    Undo(String),
    /// Has the sentence with this key judged afresh, and looked for in other sources.
    LookAgain(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlanLine {
    /// The thread that this line began as; `None` for one that the person added.
    pub thread: Option<usize>,
    pub ask: String,
    pub terms: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Again {
    /// `None` for every sub-question.
    pub thread: Option<usize>,
    pub feedback: String,
    /// Sources to try in place of the last ones.
    pub sources: Vec<SourceKind>,
}

impl Gate {
    /// Whether a checked report waits here for whatever is asked of it.
    pub fn takes_requests(&self) -> bool {
        matches!(self, Self::Draft | Self::Ready)
    }

    /// Says why an answer cannot be taken, before it is logged.
    pub fn accepts(&self, answer: &Answer, state: &State) -> Result<(), String> {
        use {Answer as A, Gate as G};
        let needs_model = || match state.request.options.models {
            Some(_) => Ok(()),
            None => Err("This needs a model, and this run quotes only. Choose a model for it first.".to_owned()),
        };
        if let (G::Code, A::Approve | A::Edit(_)) = (self, answer)
            && let Some(obstacle) = state.calculations.programs.last().and_then(|program| program.obstacle())
        {
            return Err(obstacle);
        }
        match (self, answer) {
            (G::Ready, A::Approve | A::Reject) => Err("The report is already finished.".to_owned()),
            (G::Research, A::Approve) => has_notes(state, None),
            (_, A::Approve | A::Reject)
            | (G::Search(..) | G::Rounds | G::Code, A::Skip)
            | (G::Ready, A::Refresh | A::UseDevice) => Ok(()),
            (G::Plan | G::Code | G::Draft | G::Ready, A::Feedback(text)) => {
                limits::required("The feedback", text, limits::FEEDBACK).and_then(|()| needs_model())
            }
            (G::Search(..), A::Edit(text)) => limits::required("The search", text, limits::FEEDBACK),
            (G::Code, A::Edit(text) | A::Tables(_, text)) => limits::required("The code", text, limits::CODE),
            (G::Draft | G::Ready, A::Edit(text)) => limits::required("The text", text, limits::DRAFT),
            (G::Plan, A::Plan(lines)) => edited_plan(state, lines).map(drop),
            (G::Research, A::Notes(changes, None)) => changes.check().and_then(|()| has_notes(state, Some(changes))),
            (G::Research, A::Notes(changes, Some(again))) => match again.thread {
                Some(thread) if thread >= state.planning.threads.len() => {
                    Err("There is no such sub-question.".to_owned())
                }
                _ => changes.check().and_then(|()| limits::within("The feedback", &again.feedback, limits::FEEDBACK)),
            },
            (G::Plan | G::Rounds | G::Research | G::Code | G::Draft, A::Reword(question, changes))
                if state.request.job == Job::Research =>
            {
                changes.iter().try_for_each(NoteChanges::check)?;
                limits::required("The question", question, limits::QUESTION)
            }
            (G::Draft | G::Ready, A::Restore(version))
                if state.drafts.versions.get(*version).is_some_and(|draft| draft.is_report()) =>
            {
                Ok(())
            }
            (G::Draft | G::Ready, A::About(text, passage)) => {
                limits::required("The request", text, limits::FEEDBACK)?;
                limits::within("The selected passage", passage, limits::FEEDBACK).and_then(|()| needs_model())
            }
            (G::Draft | G::Ready, A::Adopt(version))
                if state.drafts.versions.get(*version).is_some_and(|draft| draft.is_answer) =>
            {
                Ok(())
            }
            (G::Draft | G::Ready, A::Pick(quotes, origin))
                if !quotes.is_empty() && quotes.iter().all(|quote| quote.source == origin.id) =>
            {
                limits::within(
                    "The selection",
                    &quotes.iter().map(|quote| quote.text.as_str()).collect::<String>(),
                    limits::FEEDBACK,
                )
            }
            (G::Draft | G::Ready, A::Correct(keys)) => {
                in_the_report(state, keys, |claim| !claim.check.correction.is_empty())
            }
            (G::Draft | G::Ready, A::Undo(key)) => {
                in_the_report(state, std::slice::from_ref(key), |claim| claim.repair.is_some())
            }
            (G::Draft | G::Ready, A::LookAgain(_)) => needs_model(),
            (G::Ready, A::Critique | A::Study) => needs_model(),
            _ => Err("That is not an answer to this review. Reload the page and try again.".to_owned()),
        }
    }
}

fn in_the_report(state: &State, keys: &[String], is_fit: fn(&crate::report::Claim) -> bool) -> Result<(), String> {
    let claims = state.drafts.report_draft().map(|draft| state.sentences(draft)).unwrap_or_default();
    if !keys.is_empty() && keys.iter().all(|key| claims.iter().any(|claim| claim.key == *key && is_fit(claim))) {
        return Ok(());
    }
    Err("That sentence is not in the latest version as it stands. Open the latest version and try again.".to_owned())
}

impl NoteChanges {
    fn check(&self) -> Result<(), String> {
        if self.added.len() > limits::OWN_NOTES {
            return Err(format!("You can add {} notes at a time. Remove some and try again.", limits::OWN_NOTES));
        }
        let mut texts = self.edited.iter().map(|(_, text)| text).chain(self.added.iter().map(|(_, text)| text));
        texts.try_for_each(|text| limits::required("A note", text, limits::FEEDBACK))
    }
}

fn has_notes(state: &State, changes: Option<&NoteChanges>) -> Result<(), String> {
    let mut state = state.clone();
    if let Some(changes) = changes {
        state.apply(&EvidenceUpdate::NotesChanged(changes.clone()).into());
    }
    if state.evidence.kept_notes().next().is_some() {
        return Ok(());
    }
    Err("There are no notes to write from. Say what to try and research again, or add a note of your own.".to_owned())
}

/// The person's lines as sub-questions, with each `{n}` following its sub-question to its new place.
pub(super) fn edited_plan(state: &State, lines: &[PlanLine]) -> Result<Vec<SubQuestion>, String> {
    if !(1..=MOST_SUB_QUESTIONS).contains(&lines.len()) {
        return Err(format!("A plan has from 1 to {MOST_SUB_QUESTIONS} sub-questions. Add or remove some."));
    }
    let first = state.planning.queued_threads().first().copied().unwrap_or(state.planning.threads.len());
    let mut questions = Vec::new();
    for (place, line) in lines.iter().enumerate() {
        limits::required("A sub-question", &line.ask, limits::QUESTION)?;
        limits::within("A search", &line.terms, limits::QUESTION)?;
        let planned =
            line.thread.and_then(|thread| state.planning.threads.get(thread)).map(|thread| thread.question.clone());
        let planned = planned.unwrap_or_else(|| SubQuestion {
            language: state.language(),
            round: 1,
            sources: plain::planned_sources(state),
            since_year: state.planning.current_threads().find_map(|(_, thread)| thread.question.since_year),
            ..Default::default()
        });
        let moved = |number: usize| {
            let earlier = lines.iter().take(place).position(|line| line.thread == number.checked_sub(1));
            earlier.map(|position| first + position)
        };
        // The search and the sections were chosen for the old wording, so a new wording needs its own.
        let (is_reworded, has_new_terms) = (line.ask.trim() != planned.ask, line.terms.trim() != planned.lookup.terms);
        let terms = if line.terms.trim().is_empty() || (is_reworded && !has_new_terms) {
            keywords(&line.ask)
        } else {
            line.terms.clone()
        };
        let reading = if is_reworded || has_new_terms { Vec::new() } else { planned.reading.clone() };
        let (ask, terms, after) = chain::link(&line.ask, &terms, &moved).ok_or_else(|| {
            format!(
                "Sub-question {} waits for an answer that does not come before it. Move it down, or reword it.",
                place + 1
            )
        })?;
        questions.push(SubQuestion {
            ask,
            after,
            reading,
            lookup: Lookup { terms, page: None, private: planned.lookup.private },
            ..planned
        });
    }
    Ok(questions)
}
