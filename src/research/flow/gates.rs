//! What each answer at a gate does. Only an [`Answer`] moves a run on: never any text's wording.

use super::answers::{Again, Answer, Gate, edited_plan};
use crate::{
    report::{self, splice},
    research::{
        CalculationsUpdate, ConversationUpdate, Draft, DraftAuthor, DraftsUpdate, EvidenceUpdate, Job, Node, Note,
        NoteChanges, PlanningUpdate, RequestUpdate, Route, Stage, State, Task, Update, VerdictsUpdate,
        agents::planning::plain,
    },
};

pub async fn run(task: Task, gate: Gate) -> Route {
    let answer = task.gate(gate.clone())?;
    let next = match (&gate, &answer) {
        (_, Answer::Reject) => None,
        (Gate::Code, Answer::Approve | Answer::Edit(_)) => Some(Node::Sandbox),
        (_, Answer::Study) => Some(Node::Tutor),
        (_, Answer::Refresh) => Some(Node::Refresher),
        _ => Some(Node::Supervisor),
    };
    let mut updates: Vec<Update> = Vec::new();
    if gate == Gate::Ready || (gate == Gate::Draft && answer != Answer::Approve) {
        updates.push(DraftsUpdate::Requested.into());
    }
    if gate == Gate::Ready {
        updates.push(DraftsUpdate::DraftApproved.into());
    }
    updates.extend(effects(&task, &gate, answer));
    task.emit_all(updates);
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
        (_, Answer::Feedback(text)) => vec![ConversationUpdate::Said(text, String::new()).into()],
        (_, Answer::About(text, passage)) => vec![ConversationUpdate::Said(text, passage).into()],
        (_, Answer::Edit(text)) => edited(task, "Your edit", |_| text),
        (_, Answer::UseDevice) if state.request.job == Job::CheckText => {
            mended(task, "Checked on this device", Draft::markdown)
        }
        (_, Answer::UseDevice) => vec![DraftsUpdate::ReaderWanted(true).into()],
        (_, Answer::Correct(keys)) => mended(task, "Your corrections", |draft| {
            let (markdown, claims) = (draft.markdown(), state.sentences(draft));
            let accepted = claims.iter().filter(|claim| keys.contains(&claim.key));
            splice(
                &markdown,
                accepted.filter_map(|claim| report::reword(&markdown, claim, &claim.check.correction)).collect(),
            )
        }),
        (_, Answer::Undo(key)) => mended(task, "A repair undone", |draft| {
            let repair =
                state.sentences(draft).into_iter().find(|claim| claim.key == key).and_then(|claim| claim.repair);
            repair.map_or(draft.markdown(), |repair| draft.markdown().replacen(&repair.after, &repair.before, 1))
        }),
        (_, Answer::Adopt(version)) => adopted(task, version).into_iter().collect(),
        (_, Answer::Pick(quotes, origin)) => {
            vec![EvidenceUpdate::Added(vec![Note::of_quotes(quotes)], vec![*origin]).into()]
        }
        (_, Answer::LookAgain(key)) => vec![VerdictsUpdate::SecondLook(Some(key)).into()],
        (_, Answer::Restore(version)) => {
            let restored = |draft: &Draft| Draft {
                label: format!("Version {} again", state.drafts.number_of(version)),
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

/// A new version that is the person's own.
fn edited(task: &Task, label: &str, change: impl FnOnce(&Draft) -> String) -> Vec<Update> {
    let state = task.state();
    let old = state.drafts.report_draft().cloned().unwrap_or_default();
    let notes = state.citable_in_an_edit();
    let draft =
        Draft { author: DraftAuthor::Person, parts: vec![change(&old)], notes, ..next_version(task, label, old) };
    vec![DraftsUpdate::Drafted(draft).into()]
}

/// A change to single sentences, after which the others are still signed off.
fn mended(task: &Task, label: &str, change: impl FnOnce(&Draft) -> String) -> Vec<Update> {
    let (state, mut updates) = (task.state(), edited(task, label, change));
    if let (Some(old), Some(Update::Drafts(DraftsUpdate::Drafted(new)))) = (state.drafts.report_draft(), updates.last())
    {
        // Sign-offs are made while this gate waits, so the state that it began with lacks them.
        let keys = task.latest().sign_offs_carried(old, new);
        updates.extend(keys.into_iter().map(|key| Update::from(VerdictsUpdate::SignedOff(key, true))));
    }
    updates
}

fn adopted(task: &Task, version: usize) -> Option<Update> {
    let state = task.state();
    let (old, answer) = (state.drafts.report_draft()?, state.drafts.versions.get(version)?);
    let draft = Draft {
        parts: vec![old.stored_markdown(), answer.markdown()],
        notes: with_kept_notes(state, &[old.notes.as_slice(), &answer.notes].concat()),
        repairs: [old.repairs.as_slice(), &answer.repairs].concat(),
        author: if old.author == DraftAuthor::Quotes { answer.author.clone() } else { old.author.clone() },
        ..next_version(task, "An answer added", old.clone())
    };
    Some(DraftsUpdate::Drafted(draft).into())
}

fn next_version(task: &Task, label: &str, old: Draft) -> Draft {
    let Draft { written, format, .. } = Draft::new(task.context().ports.clock.now());
    Draft { label: label.to_owned(), written, format, stage: Stage::Written, ..old }
}

impl State {
    /// The notes that the person's edit of the report may cite.
    pub fn citable_in_an_edit(&self) -> Vec<u32> {
        let Some(old) = self.drafts.report_draft() else { return Vec::new() };
        // A pasted text has no markers until a writer has worked on it, so its brackets are all its own.
        let is_pasted = self.request.job == Job::CheckText && (old.notes.is_empty() || old.is_format_1());
        if is_pasted { Vec::new() } else { with_kept_notes(self, &old.notes) }
    }
}

fn with_kept_notes(state: &State, notes: &[u32]) -> Vec<u32> {
    let all: std::collections::BTreeSet<u32> = notes.iter().copied().chain(state.evidence.kept_numbers()).collect();
    all.into_iter().collect()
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
                plain::plain_sub_question(state, &state.request.question),
            )
            .into(),
        );
    }
    updates.push(PlanningUpdate::SentBack(threads, again.feedback, again.sources).into());
    updates
}
