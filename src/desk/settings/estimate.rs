//! What a run is likely to use, before it starts.

use crate::{
    model::SEARCH_FEE,
    research::{Depth, Node, Options},
};

/// For a run that uses all its sub-questions and needs no retry or revision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub tokens: u64,
    /// US dollars; `None` where a model's price is unknown.
    pub cost: Option<f64>,
}

/// `None` in the quotes-only mode, which calls no model. `pays_for_search` adds OpenRouter's fees.
pub fn estimate(options: &Options, pays_for_search: bool) -> Option<Estimate> {
    let models = options.models.as_ref()?;
    let deep = options.depth == Depth::Deep;
    let readings = options.most_sub_questions() as u64 * if deep { 2 } else { 1 };
    let report = options.depth.words() as u64 * 3 / 2;
    let cited = report * 4;
    let critiques = u64::from(deep || options.critic);
    // Each agent's tokens in and out, as runs on Wikipedia articles have used them.
    let jobs = [
        (Node::Planner, 2_500, 300),
        (Node::Researcher, readings * 4_500, readings * 400),
        (Node::Writer, 3_000 + 3 * cited, report + 300),
        (Node::Checker, 2_000 + report + cited, report / 2),
        (Node::Critic, critiques * (500 + report), critiques * 200),
    ];
    let calls: Option<f64> =
        jobs.iter().map(|(agent, input, output)| Some(models.of(*agent).prices?.of(*input, *output))).sum();
    let searches = if pays_for_search { readings as f64 * SEARCH_FEE } else { 0.0 };
    Some(Estimate {
        tokens: jobs.iter().map(|(_, input, output)| input + output).sum(),
        cost: calls.map(|calls| calls + searches),
    })
}
