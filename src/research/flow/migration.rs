//! Lets a run that format 1 left in the middle of a step go on. Every other step of that format means the same today.

use crate::research::{DraftsUpdate, Job, Node, Order, PlanningUpdate, State, Update};

/// The updates that undo the step, if today's graph cannot finish it. The supervisor then chooses again.
pub fn undo_step(node: Node, before: &State, now: &State) -> Option<Vec<Update>> {
    let began = now.drafts.versions.get(before.drafts.versions.len()).filter(|draft| draft.is_format_1());
    let is_pasted = now.request.job == Job::CheckText;
    let mut updates: Vec<Update> = Vec::new();
    if node == Node::Writer && began.is_some() {
        updates.push(DraftsUpdate::Withdrawn.into());
        updates.push(DraftsUpdate::Ordered(before.drafts.order.clone().unwrap_or(Order::Report)).into());
    } else if !(is_pasted
        && now.drafts.versions.is_empty()
        && [Node::Planner, Node::Research, Node::Writer].contains(&node))
    {
        return None;
    }
    // A pasted text had a sub-question for each sentence.
    updates.extend(is_pasted.then(|| PlanningUpdate::ResearchClosed(String::new()).into()));
    Some(updates)
}
