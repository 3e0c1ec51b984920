//! The words that a thread searches for, and which of them may leave this machine.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::evidence::{keywords, terms};
use crate::research::{
    Answer, Gate, Gates, Halt, Key, Node, RequestUpdate, Task, Thread,
    calls::ask::Ask,
    calls::prompt::{Prompt, clipped},
};

const MOST_SEARCH_WORDS: usize = 10;

pub async fn search_terms(task: &Task, thread: &Thread) -> Result<String, Halt> {
    let (state, index) = (task.state(), task.branch_index());
    let planned = state.planning.resolve(index, &thread.question.lookup.terms);
    let Some(feedback) = thread.feedback.as_ref().filter(|text| thread.readings == 0 && !text.is_empty()) else {
        return Ok(planned);
    };
    let history = |prompt: Prompt| prompt.field("Feedback", feedback).field("Tried", thread.searched.join("; "));
    let suggested =
        suggest_searches(&task.child(Key::Rethink), Node::Gatherer, &[state.planning.ask(index)], &history).await?;
    Ok(suggested.into_iter().next().unwrap_or_else(|| keywords(feedback)))
}

/// A model's search, or the sub-question's own words if it gave none, or wrote out an answer in its place.
pub fn search_or(given: &str, ask: &str) -> String {
    if (1..=MOST_SEARCH_WORDS).contains(&given.split_whitespace().count()) {
        clipped(given, 200)
    } else {
        keywords(ask)
    }
}

/// One search for each item, or none at all.
async fn suggest_searches(
    task: &Task,
    agent: Node,
    items: &[String],
    more: &dyn Fn(Prompt) -> Prompt,
) -> Result<Vec<String>, Halt> {
    #[derive(Deserialize, JsonSchema)]
    struct Reply {
        searches: Vec<String>,
    }
    let prompt =
        |prompt| more(prompt).list("Items", (1..).zip(items).map(|(number, item)| format!("({number}) {item}")));
    let reply: Option<Reply> =
        Ask::new(agent, include_str!("searches.txt"), 400, &prompt).json(task, "searches").await?;
    let searches = reply.into_iter().flat_map(|reply| reply.searches).map(|search| clipped(&search, 200));
    let searches: Vec<String> = searches.filter(|search| !search.is_empty()).collect();
    Ok(if searches.len() == items.len() { searches } else { Vec::new() })
}

/// The terms that may leave this machine. Words that may come from a private document wait for the person.
pub fn public_terms(task: &Task, thread: &Thread, wanted: &str) -> Result<String, Halt> {
    let state = task.state();
    if !state.has_seen_private_text(task.branch_index()) {
        return Ok(wanted.to_owned());
    }
    let typed = terms(&format!("{} {}", state.request.question, thread.feedback.as_deref().unwrap_or_default()));
    let (own, private): (Vec<&str>, Vec<&str>) =
        wanted.split_whitespace().partition(|word| terms(word).iter().all(|term| typed.contains(term)));
    if private.is_empty() || state.request.options.gates == Gates::HANDS_OFF {
        return Ok(own.join(" "));
    }
    Ok(match task.gate(Gate::Search(task.branch_index(), wanted.to_owned()))? {
        Answer::Approve => wanted.to_owned(),
        Answer::Edit(edited) => edited,
        answer => {
            if answer == Answer::Reject {
                task.emit(Key::Rejected, RequestUpdate::Rejected);
            }
            String::new()
        }
    })
}
