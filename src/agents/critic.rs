//! Judges the draft's coverage, balance and structure, and may send it back.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Node, Order, Route, Task, Update,
    ask::Ask,
    prompt::{Prompt, clipped},
    supervisor::{Gap, follow_ups, progress},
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
    let draft = state.report_draft().map(|draft| draft.markdown()).unwrap_or_default();
    let prompt = |prompt: Prompt| {
        let prompt = prompt
            .request(state)
            .language(state)
            .list("Draft", draft.lines().filter(|line| !line.is_empty()).map(str::to_owned));
        progress(prompt, state).notes(state.kept_notes())
    };
    let ask = Ask::new(Node::Critic, include_str!("prompts/critic.txt"), 600, &prompt);
    let mut updates = Vec::new();
    match ask.json::<Reply>(&task.child("call"), "critique").await? {
        None => updates.push(Update::Criticised("The critic gave no review that could be read.".to_owned(), false)),
        Some(reply) => {
            let comments = clipped(&reply.comments, 1_500);
            if reply.verdict == Verdict::Research {
                updates = follow_ups(state, &reply.gaps, &comments);
            }
            let goes_back = reply.verdict != Verdict::Accept && !(comments.is_empty() && updates.is_empty());
            if goes_back {
                let request =
                    if comments.is_empty() { "Work in the notes that it does not use yet." } else { &comments };
                updates.push(Update::Ordered(Order::Revise(request.to_owned())));
            }
            updates.push(Update::Criticised(comments, goes_back));
        }
    }
    updates.into_iter().enumerate().for_each(|(index, update)| task.emit(index, update));
    Ok(Some(Node::Supervisor))
}
