//! Chooses the next step: by rule where the plan and the notes settle it, and otherwise by asking the model.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    gaps::{Gap, follow_ups, progress},
    requests,
};
use crate::{
    evidence::clipped,
    research::{
        Coverage, Decision, Depth, DraftAuthor, DraftsUpdate, Gates, Halt, Job, Key, Node, Order, Phase,
        PlanningUpdate, Progress, Route, Stage, State, Task, Update,
        agents::{planning::plain, reading::rereader},
        calls::{ask::Ask, prompt::Prompt},
        limits,
    },
};

#[derive(Deserialize, JsonSchema)]
struct Reply {
    next: String,
    #[serde(default)]
    reason: String,
    #[serde(default)]
    gaps: Vec<Gap>,
}

pub async fn run(task: Task) -> Route {
    let mut state = task.state().clone();
    if state.phase == Phase::Ended {
        return Ok(None);
    }
    let outdated = state.planning.outdated_threads();
    let mut updates = if !outdated.is_empty() && !state.spending.wrapping_up {
        vec![PlanningUpdate::Outdated(outdated).into()]
    } else if let Some(turn) = state.conversation.new_turn() {
        requests::take(&task, turn).await?
    } else if has_choice(&state) {
        consult(&task).await?
    } else {
        Vec::new()
    };
    if is_unsearched(&state) {
        let gaps: Vec<Gap> =
            plain::plain_asks(&state).into_iter().map(|ask| Gap { ask, search: String::new() }).collect();
        updates.extend(follow_ups(&state, &gaps, "Code gave no answer, so the sources are searched."));
    }
    updates.iter().for_each(|update| state.apply(update));
    if let Some(why) = reason_to_close(&state) {
        let closed = PlanningUpdate::ResearchClosed(why.to_owned()).into();
        state.apply(&closed);
        updates.push(closed);
    }
    let (next, reason) = rule(&state);
    if !updates
        .iter()
        .any(|update| matches!(update, Update::Planning(PlanningUpdate::Decided(decision)) if decision.next == next))
    {
        updates.push(PlanningUpdate::Decided(Decision { next, reason: reason.to_owned(), consulted: None }).into());
    }
    task.emit_all(updates);
    Ok(Some(next))
}

fn rule(state: &State) -> (Node, &'static str) {
    let gates = state.request.options.gates;
    let is_research = state.request.job == Job::Research;
    if !is_research && state.drafts.versions.is_empty() {
        return (Node::Locator, "The text needs pages to be checked against.");
    }
    if is_research && state.planning.plan.is_none() {
        return (Node::Planner, "There is no plan yet.");
    }
    let is_ambiguous = state.planning.plan.as_ref().is_some_and(|plan| !plan.clarify.is_empty());
    if is_research && state.phase == Phase::Planning && is_ambiguous {
        return (Node::PlanGate, "The question could mean different things.");
    }
    if is_research && state.phase == Phase::Planning && gates.plan && !state.drafts.has_draft() {
        return (Node::PlanGate, "You asked to see the plan first.");
    }
    if !state.planning.queued_threads().is_empty() {
        return if state.planning.rounds() > state.planning.rounds_allowed() {
            (Node::RoundsGate, "The research has used up its rounds, and gaps remain.")
        } else {
            (Node::Research, "Some sub-questions are still open.")
        };
    }
    if rereader::is_due(state) {
        return (Node::Rereader, "The on-device reader may find a better answer.");
    }
    if state.drafts.order.is_some() {
        let has_model = state.request.options.models.is_some() && !state.spending.wrapping_up;
        let has_notes = state.evidence.kept_notes().next().is_some();
        let searched = state.planning.current_threads().next().is_some();
        return if is_research && !has_notes && (searched || !state.calculations.wants(Node::Coder) || !has_model) {
            (Node::ResearchGate, "There is no evidence to write from.")
        } else if has_notes
            && state.request.options.reviews_notes()
            && state.phase < Phase::Writing
            && !state.planning.threads.is_empty()
        {
            (Node::ResearchGate, "The research is in, and waits for your review.")
        } else if state.calculations.wants(Node::Coder) && has_model {
            (Node::Coder, "The question calls for code.")
        } else if state.calculations.wants(Node::Analyst) && has_model {
            (Node::Analyst, "There are figures to compare.")
        } else {
            (Node::Writer, "The notes are ready to be written up.")
        };
    }
    let draft = state.drafts.versions.last();
    let wants_critic = state.drafts.critic.requested
        || (is_research
            && (state.request.options.critic || state.request.options.depth == Depth::Deep)
            && draft.is_some_and(|draft| {
                draft.is_report()
                    && matches!(draft.author, DraftAuthor::Model(_))
                    && state.drafts.progress < Progress::Approved
            }));
    if state.verdicts.second_look.is_some() {
        (Node::Checker, "You asked for another look at a sentence.")
    } else if draft.is_some_and(|draft| draft.stage != Stage::Checked) {
        (Node::Checker, "The text has changed, so its new sentences need checking.")
    } else if wants_critic && !state.drafts.critic.done {
        (Node::Critic, "The checked draft goes to the critic.")
    } else if is_research && gates.draft && state.drafts.progress < Progress::Approved {
        (Node::DraftGate, "You asked to see the draft.")
    } else {
        (Node::Ready, "The report is written and checked.")
    }
}

/// The plan relied on code alone, and nothing came of it.
fn is_unsearched(state: &State) -> bool {
    state.planning.threads.is_empty()
        && state.evidence.notes.is_empty()
        && !state.spending.wrapping_up
        && rule(state).0 == Node::ResearchGate
}

fn reason_to_close(state: &State) -> Option<&'static str> {
    if state.planning.queued_threads().is_empty() {
        None
    } else if state.spending.wrapping_up {
        Some("The run reached its cap before this was researched.")
    } else {
        let is_over = state.planning.rounds() > state.planning.rounds_allowed()
            && state.request.options.gates == Gates::HANDS_OFF;
        is_over.then_some("The research reached its limit of rounds.")
    }
}

fn has_choice(state: &State) -> bool {
    let is_settled =
        !matches!(rule(state).0, Node::Planner | Node::PlanGate | Node::Research | Node::RoundsGate | Node::Checker);
    let has_gaps = state.planning.current_threads().any(|(index, _)| state.coverage(index) != Some(Coverage::Answered));
    let may_go_on = match state.request.options.depth {
        Depth::Deep => true,
        // With the review form on, the person sees the gaps and decides.
        Depth::Standard => has_gaps && state.planning.rounds() == 1 && !state.request.options.gates.research,
        Depth::Quick => false,
    };
    let is_open = may_go_on
        && state.phase < Phase::Reviewing
        && !state.drafts.has_draft()
        && state.evidence.kept_notes().next().is_some();
    let has_model =
        state.request.options.models.is_some() && !state.spending.wrapping_up && state.request.job == Job::Research;
    has_model && is_settled && (is_open || state.request.guidance_read < state.request.guidance.len())
}

async fn consult(task: &Task) -> Result<Vec<Update>, Halt> {
    let state = task.state();
    let guidance = state.request.guidance.get(state.request.guidance_read..).unwrap_or_default().join(" ");
    let choices = [
        ("research", Node::Research, state.planning.threads.len() < limits::THREADS),
        ("coder", Node::Coder, state.calculations.programs.is_empty() || !guidance.is_empty()),
        ("analyst", Node::Analyst, state.calculations.analysis.is_none() || !guidance.is_empty()),
        ("writer", Node::Writer, true),
    ];
    let legal = || choices.iter().filter(|(.., is_legal)| *is_legal);
    let prompt = |prompt: Prompt| {
        let names: Vec<&str> = legal().map(|(name, ..)| *name).collect();
        progress(prompt.request(state).language(state).field("Choices", names.join(", ")), state)
            .labels(state, &state.evidence.kept_numbers())
    };
    let ask = Ask::new(Node::Supervisor, include_str!("supervisor.txt"), 600, &prompt);
    let chosen = ask.json::<Reply>(&task.child(Key::Call), "decision").await?.and_then(|reply| {
        let (_, next, _) = legal().find(|(name, ..)| reply.next.trim().eq_ignore_ascii_case(name))?;
        let asked = if *next == Node::Research { follow_ups(state, &reply.gaps, &reply.reason) } else { Vec::new() };
        (*next != Node::Research || !asked.is_empty()).then(|| (*next, clipped(&reply.reason, 300), asked))
    });
    let fallback =
        || (Node::Writer, "The model named no usable next step, so the research ends here.".to_owned(), Vec::new());
    let (next, reason, mut updates) = chosen.unwrap_or_else(fallback);
    updates
        .push(PlanningUpdate::Decided(Decision { next, reason, consulted: Some(state.request.guidance.len()) }).into());
    if state.drafts.order.is_none() {
        updates.push(
            DraftsUpdate::Ordered(if next == Node::Analyst { Order::Report } else { Order::Revise(guidance) }).into(),
        );
    }
    Ok(updates)
}
