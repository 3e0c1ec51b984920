//! Plans the checking of a pasted text.

use crate::research::{
    Halt, Key, Node, Plan, PlanningUpdate, Task, agents::planning::planner::plain_sub_question,
    agents::reading::search_terms::suggest_searches, calls::prompt::clipped, limits,
};
use crate::{report, verify::states_fact};

/// Each claim gets a thread; past the limit of threads, neighbours share one, a line each.
pub async fn run(task: &Task) -> Result<(), Halt> {
    let state = task.state();
    let blocks = report::parse(&state.request.question);
    let claims: Vec<_> = report::claims(&blocks).into_iter().filter(|claim| states_fact(&claim.text)).collect();
    let lines = |group: &[&report::Claim]| group.iter().map(|claim| clipped(&claim.text, usize::MAX) + "\n").collect();
    let groups: Vec<String> = claims.chunks(claims.len().div_ceil(limits::THREADS).max(1)).map(lines).collect();
    let mut thread = state.planning.threads.len();
    for (batch, groups) in groups.chunks(12).enumerate() {
        let searches = suggest_searches(&task.child(batch), Node::Planner, groups, &|prompt| prompt).await?;
        let mut searches = searches.into_iter();
        for group in groups {
            let mut question = plain_sub_question(state, group.trim());
            question.lookup.terms = searches.next().unwrap_or(question.lookup.terms);
            task.child(Key::Ask).emit(thread, PlanningUpdate::Asked(thread, question));
            thread += 1;
        }
    }
    task.emit(Key::Plan, PlanningUpdate::Planned(Plan::default(), Vec::new()));
    Ok(())
}
