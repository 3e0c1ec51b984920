//! Plans the checking of a pasted text.

use super::{
    Halt, Node, Plan, Task, Update, limits, planner::plain_sub_question, prompt::clipped,
    search_terms::suggest_searches,
};
use crate::{evidence::states_fact, report};

/// Each claim gets a thread; past the limit of threads, neighbours share one, a line each.
pub async fn run(task: &Task) -> Result<(), Halt> {
    let state = task.state();
    let blocks = report::parse(&state.question);
    let claims: Vec<_> = report::claims(&blocks).into_iter().filter(|claim| states_fact(&claim.text)).collect();
    let lines = |group: &[&report::Claim]| group.iter().map(|claim| clipped(&claim.text, usize::MAX) + "\n").collect();
    let groups: Vec<String> = claims.chunks(claims.len().div_ceil(limits::THREADS).max(1)).map(lines).collect();
    let mut thread = state.threads.len();
    for (batch, groups) in groups.chunks(12).enumerate() {
        let searches = suggest_searches(&task.child(batch), Node::Planner, groups, &|prompt| prompt).await?;
        let mut searches = searches.into_iter();
        for group in groups {
            let mut question = plain_sub_question(state, group.trim());
            question.lead.terms = searches.next().unwrap_or(question.lead.terms);
            task.emit(format!("ask/{thread}"), Update::Asked(thread, question));
            thread += 1;
        }
    }
    task.emit("plan", Update::Planned(Plan::default(), Vec::new()));
    Ok(())
}
