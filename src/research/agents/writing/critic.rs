//! Judges the draft's coverage, balance and structure, and may send it back.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::research::{
    DraftsUpdate, Key, Node, Order, Route, Task,
    calls::ask::Ask,
    calls::prompt::{Prompt, clipped},
    flow::gaps::{Gap, follow_ups, progress},
};

#[derive(Deserialize, JsonSchema)]
struct Reply {
    verdict: Verdict,
    #[serde(default)]
    comments: String,
    #[serde(default)]
    gaps: Vec<Gap>,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Accept,
    Revise,
    Research,
}

pub async fn run(task: Task) -> Route {
    let state = task.state();
    let draft = state.drafts.report_draft().map(|draft| draft.markdown()).unwrap_or_default();
    let prompt = |prompt: Prompt| {
        let prompt = prompt
            .request(state)
            .language(state)
            .list("Draft", draft.lines().filter(|line| !line.is_empty()).map(str::to_owned));
        progress(prompt, state).labels(state, &state.evidence.kept_numbers())
    };
    let ask = Ask::new(Node::Critic, include_str!("critic.txt"), 600, &prompt);
    let mut updates = Vec::new();
    match ask.json::<Reply>(&task.child(Key::Call), "critique").await? {
        None => updates
            .push(DraftsUpdate::Criticised("The critic gave no review that could be read.".to_owned(), false).into()),
        Some(reply) => {
            let comments = clipped(&reply.comments, 1_500);
            if reply.verdict == Verdict::Research {
                updates = follow_ups(state, &reply.gaps, &comments);
            }
            let goes_back = reply.verdict != Verdict::Accept && !(comments.is_empty() && updates.is_empty());
            if goes_back {
                let request =
                    if comments.is_empty() { "Work in the notes that it does not use yet." } else { &comments };
                updates.push(DraftsUpdate::Ordered(Order::Revise(format!("The critic advises: {request}"))).into());
            }
            updates.push(DraftsUpdate::Criticised(comments, goes_back).into());
        }
    }
    task.emit_all(updates);
    Ok(Some(Node::Supervisor))
}
