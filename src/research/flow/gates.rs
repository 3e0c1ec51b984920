//! Where the run waits for the person. Only an [`Answer`] moves it on: never any text's wording.

use serde::{Deserialize, Serialize};

use crate::evidence::{SourceKind, keywords};
use crate::research::{
    CalculationsUpdate, Draft, DraftAuthor, DraftsUpdate, EvidenceUpdate, Job, Lookup, MOST_SUB_QUESTIONS, Node,
    NoteChanges, Order, PlanningUpdate, RequestUpdate, Route, Stage, State, SubQuestion, TableChoice, Task, Update,
    agents::planning::planner, limits,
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
    /// Sends the plan, the code or the draft back. At the plan gate it also answers a clarifying question.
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
    /// Makes a copy of an earlier version the latest, by its index.
    Restore(usize),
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
            (_, A::Approve | A::Reject) | (G::Search(..) | G::Rounds | G::Code, A::Skip) | (G::Ready, A::Refresh) => {
                Ok(())
            }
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
                if state.drafts.versions.get(*version).is_some_and(|draft| !draft.is_study_notes) =>
            {
                Ok(())
            }
            (G::Ready, A::Critique | A::Study) => needs_model(),
            _ => Err("That is not an answer to this review. Reload the page and try again.".to_owned()),
        }
    }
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
fn edited_plan(state: &State, lines: &[PlanLine]) -> Result<Vec<SubQuestion>, String> {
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
            sources: planner::planned_sources(state),
            since_year: state.planning.current_threads().find_map(|(_, thread)| thread.question.since_year),
            ..Default::default()
        });
        let moved = |number: usize| {
            let earlier = lines.iter().take(place).position(|line| line.thread == number.checked_sub(1));
            earlier.map(|position| first + position)
        };
        let terms = if line.terms.trim().is_empty() { keywords(&line.ask) } else { line.terms.clone() };
        let (ask, terms, after) = planner::link(&line.ask, &terms, &moved).ok_or_else(|| {
            format!(
                "Sub-question {} waits for an answer that does not come before it. Move it down, or reword it.",
                place + 1
            )
        })?;
        questions.push(SubQuestion {
            ask,
            after,
            lookup: Lookup { terms, page: None, private: planned.lookup.private },
            ..planned
        });
    }
    Ok(questions)
}

pub async fn run(task: Task, gate: Gate) -> Route {
    let answer = task.gate(gate.clone())?;
    let next = match (&gate, &answer) {
        (_, Answer::Reject) => None,
        (Gate::Code, Answer::Approve | Answer::Edit(_)) => Some(Node::Sandbox),
        (_, Answer::Study) => Some(Node::Tutor),
        (_, Answer::Refresh) => Some(Node::Refresher),
        _ => Some(Node::Supervisor),
    };
    let requested =
        (gate == Gate::Ready).then_some([DraftsUpdate::Requested.into(), DraftsUpdate::DraftApproved.into()]);
    task.emit_all(requested.into_iter().flatten().chain(effects(&task, &gate, answer)));
    Ok(next)
}

fn effects(task: &Task, gate: &Gate, answer: Answer) -> Vec<Update> {
    let state = task.state();
    match (gate, answer) {
        (_, Answer::Reject) => vec![RequestUpdate::Rejected.into()],
        (_, Answer::Reword(question, changes)) => changes
            .map(EvidenceUpdate::NotesChanged)
            .map(Update::from)
            .into_iter()
            .chain([RequestUpdate::Reworded(question.trim().to_owned()).into()])
            .collect(),
        (Gate::Plan, Answer::Feedback(text)) => vec![PlanningUpdate::PlanReturned(text).into()],
        (Gate::Plan, Answer::Plan(lines)) => vec![PlanningUpdate::PlanApproved(edited_plan(state, &lines).ok()).into()],
        (Gate::Plan, _) => vec![PlanningUpdate::PlanApproved(None).into()],
        (Gate::Rounds, Answer::Approve) => vec![PlanningUpdate::Extended.into()],
        (Gate::Rounds, _) => {
            vec![PlanningUpdate::ResearchClosed("You chose to write without more research.".to_owned()).into()]
        }
        (Gate::Research, Answer::Notes(changes, None)) => {
            vec![EvidenceUpdate::NotesChanged(changes).into(), EvidenceUpdate::NotesApproved.into()]
        }
        (Gate::Research, Answer::Notes(changes, Some(again))) => send_back(state, changes, again),
        (Gate::Research, _) => vec![EvidenceUpdate::NotesApproved.into()],
        (Gate::Code, Answer::Edit(code)) => vec![CalculationsUpdate::CodeApproved(code).into()],
        (Gate::Code, Answer::Feedback(text)) => vec![CalculationsUpdate::CodeReturned(text).into()],
        (Gate::Code, Answer::Tables(choices, code)) => {
            vec![CalculationsUpdate::CodeApproved(code).into(), CalculationsUpdate::TablesChosen(choices).into()]
        }
        (Gate::Code, Answer::Skip) => vec![CalculationsUpdate::CodeDropped.into()],
        (Gate::Draft, Answer::Approve) => vec![DraftsUpdate::DraftApproved.into()],
        (_, Answer::Feedback(text)) => vec![DraftsUpdate::Ordered(Order::Revise(text)).into()],
        (_, Answer::Edit(text)) => vec![
            DraftsUpdate::Drafted(Draft {
                label: "Your edit".to_owned(),
                author: DraftAuthor::Person,
                parts: vec![text],
                written: task.context().ports.clock.now(),
                stage: Stage::Written,
                ..state.drafts.report_draft().cloned().unwrap_or_default()
            })
            .into(),
        ],
        (_, Answer::Restore(version)) => {
            let restored = |draft: &Draft| Draft {
                label: format!("Version {} again", version + 1),
                stage: Stage::Written,
                ..draft.clone()
            };
            state
                .drafts
                .versions
                .get(version)
                .map(restored)
                .map(DraftsUpdate::Drafted)
                .map(Update::from)
                .into_iter()
                .collect()
        }
        (_, Answer::Critique) => vec![DraftsUpdate::CritiqueRequested.into()],
        _ => Vec::new(),
    }
}

fn send_back(state: &State, changes: NoteChanges, again: Again) -> Vec<Update> {
    let mut updates = vec![EvidenceUpdate::NotesChanged(changes).into()];
    let mut threads: Vec<usize> = match again.thread {
        Some(thread) => vec![thread],
        None => state.planning.current_threads().map(|(index, _)| index).collect(),
    };
    // A follow-up that was planned with no searches has no thread to send back.
    if threads.is_empty() {
        threads.push(state.planning.threads.len());
        updates.push(
            PlanningUpdate::Asked(
                state.planning.threads.len(),
                planner::plain_sub_question(state, &state.request.question),
            )
            .into(),
        );
    }
    // Whatever waited on these answers may now be another question.
    for (index, thread) in state.planning.current_threads() {
        if thread.question.after.iter().any(|waited| threads.contains(waited)) && !threads.contains(&index) {
            threads.push(index);
        }
    }
    updates.push(PlanningUpdate::SentBack(threads, again.feedback, again.sources).into());
    updates
}
