//! What a request used, from the provider's report.

use serde_json::Value;

use super::{Usage, request::Draft};
use crate::net::fields::Fields;

/// Tokens of thinking that the report leaves out of `completion_tokens`, as Gemini's does. They are billed all the same.
pub fn uncounted_thinking(report: &Value) -> u64 {
    let count = |field| tokens(report, field).unwrap_or(0);
    count("total_tokens").saturating_sub(count("prompt_tokens") + count("completion_tokens"))
}

pub fn read_usage(report: &Value, draft: &Draft<'_>) -> Option<Usage> {
    let (model, input) = (&draft.chat.model, tokens(report, "prompt_tokens")?);
    // A reply that was all thinking may have a total and no count of its own.
    let written = tokens(report, "completion_tokens").or(report.has("total_tokens").then_some(0))?;
    let output = written + uncounted_thinking(report);
    let cached = tokens(report, "prompt_tokens_details.cached_tokens").unwrap_or(0).min(input);
    let from_prices = model.prices.map(|prices| {
        prices.of(input - cached, output) + cached as f64 * model.cached_price.unwrap_or(prices.input) + draft.fee()
    });
    // With the person's own upstream key, `cost` is only OpenRouter's fee.
    let upstream = report.amount("cost_details.upstream_inference_cost").filter(|_| report.at("is_byok") == true);
    let cost = report.amount("cost").map(|cost| cost + upstream.unwrap_or(0.0)).or(from_prices);
    Some(Usage { input, output, cost })
}

fn tokens(report: &Value, field: &str) -> Option<u64> {
    report.amount(field).map(|tokens| u64::from(tokens as u32))
}
