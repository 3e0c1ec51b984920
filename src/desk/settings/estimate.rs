//! What a run is likely to use, before it starts.

use crate::{
    model::{ModelInfo, SEARCH_FEE},
    research::{Depth, Options},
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
    let notes = readings * 200;
    let critiques = u64::from(deep || options.critic);
    // Each job's model, and its tokens in and out.
    let jobs: [(&Option<ModelInfo>, u64, u64); 5] = [
        (&None, 700, 250),
        (&models.reader, readings * 1_900, notes),
        (&models.writer, 3 * (500 + notes), report),
        (&models.checker, 1_000 + 3 * report, report / 3),
        (&None, critiques * (500 + report), critiques * 200),
    ];
    let calls: Option<f64> = jobs
        .iter()
        .map(|(model, input, output)| {
            let prices = model.as_ref().unwrap_or(&models.main).prices?;
            Some(prices.of(*input, *output))
        })
        .sum();
    let searches = if pays_for_search { readings as f64 * SEARCH_FEE } else { 0.0 };
    Some(Estimate {
        tokens: jobs.iter().map(|(_, input, output)| input + output).sum(),
        cost: calls.map(|calls| calls + searches),
    })
}
