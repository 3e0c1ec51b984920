//! The supervisor's part in the conversation: whether a request calls for reading, a revision or just an answer.

use schemars::JsonSchema;
use serde::Deserialize;

use super::gaps::{Gap, follow_ups, sources_read};
use crate::{
    evidence::clipped,
    research::{
        ConversationUpdate, Decision, DraftsUpdate, Halt, Key, Node, Order, PlanningUpdate, State, Task, Turn, Update,
        calls::{ask::Ask, prompt::Prompt},
        limits,
    },
};

const TURNS_SHOWN: usize = 6;

#[derive(Deserialize, JsonSchema)]
struct Reply {
    #[serde(default)]
    request: String,
    action: Action,
    #[serde(default)]
    gaps: Vec<Gap>,
    #[serde(default)]
    code: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Answer,
    #[serde(other)]
    Revise,
}

pub async fn take(task: &Task, turn: &Turn) -> Result<Vec<Update>, Halt> {
    let state = task.state();
    let report = state.drafts.report_draft().map(|draft| draft.markdown()).unwrap_or_default();
    let prompt = |prompt: Prompt| {
        let prompt = prompt.request(state).list("The conversation so far", earlier_turns(state));
        sources_read(prompt.field("Selected passage", &turn.about).field("Request", &turn.said), state)
            .field("Most gaps", state.request.options.most_sub_questions())
            .list("Report", report.lines().filter(|line| !line.is_empty()).map(str::to_owned))
            .labels(state, &state.evidence.kept_numbers())
    };
    let ask = Ask::new(Node::Supervisor, include_str!("requests.txt"), 700, &prompt);
    let reply = ask.json::<Reply>(&task.child(Key::Call), "request").await?;
    let Reply { request, action, gaps, code } =
        reply.unwrap_or(Reply { request: String::new(), action: Action::Revise, gaps: Vec::new(), code: false });

    let request = Some(clipped(&request, limits::FEEDBACK))
        .filter(|request| !request.is_empty())
        .unwrap_or_else(|| turn.said.clone());
    let mut updates = follow_ups(state, &gaps, &turn.said);
    if !updates.is_empty() {
        // The person asked for this round, so it needs no leave from them.
        updates.push(PlanningUpdate::Extended.into());
    }
    if code {
        let (reason, consulted) = ("The request needs a calculation.".to_owned(), Some(state.request.guidance_read));
        updates.push(PlanningUpdate::Decided(Decision { next: Node::Coder, reason, consulted }).into());
    }
    let order = match action {
        Action::Answer => Order::Answer(request),
        Action::Revise if turn.about.is_empty() => Order::Revise(request),
        Action::Revise => Order::Revise(format!("{request} (This is about the passage “{}”.)", turn.about)),
    };
    updates.extend([ConversationUpdate::Taken.into(), DraftsUpdate::Ordered(order).into()]);
    Ok(updates)
}

fn earlier_turns(state: &State) -> Vec<String> {
    let mut lines = Vec::new();
    for turn in state.conversation.turns.iter().rev().skip(1).take(TURNS_SHOWN).rev() {
        lines.push(format!("Person: {}", clipped(&turn.said, 400)));
        for (_, draft) in state.versions_of(turn) {
            lines.push(format!(
                "Team: {}",
                if draft.is_answer { clipped(&draft.markdown(), 800) } else { draft.label.clone() }
            ));
        }
    }
    lines
}
