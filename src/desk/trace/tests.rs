use serde_json::{Value, json};

use super::*;
use crate::graph::{FORMAT, Run};

fn trace(entries: Value) -> Trace {
    let entries = entries.as_array().unwrap().iter().map(Value::to_string);
    let lines: Vec<String> = [json!({ "format": FORMAT }).to_string()].into_iter().chain(entries).collect();
    Trace::of(&Run::<Research>::parse(&lines).unwrap())
}

fn call(agent: &str, model: &str, system: &str, attempts: Value) -> Value {
    let call = json!({ "agent": agent, "model": model, "system": system, "prompt": "Why \"tides\"?", "reply": "The Moon.", "attempts": attempts });
    json!({ "update": { "traced": call } })
}

fn answered(sent: u64, ended: u64, input: u64, output: u64, cost: Option<f64>) -> Value {
    json!({ "sent": sent, "ended": ended, "usage": { "input": input, "output": output, "cost": cost } })
}

fn refused(sent: u64) -> Value {
    let error = json!({ "kind": "rate_limited", "message": "Slow down." });
    json!({ "sent": sent, "ended": sent + 10, "usage": { "input": 0, "output": 0, "cost": 0.0 }, "error": error })
}

/// A planner with one branch, a gate that waits an hour, and a writer that is still at work.
fn sample() -> Trace {
    const HOUR: u64 = 3_600_000;
    trace(json!([
        [1000, "0/~/0", { "update": { "configured": { "endpoint": "https://openrouter.ai/api/v1" } } }],
        [1000, "1", { "began": "planner" }],
        [1300, "1/branch/0/1", { "began": "gatherer" }],
        [1400, "1/branch/0/1/0/trace/~/3", call("gatherer", "Wiki", "", json!([answered(1300, 1400, 0, 0, None)]))],
        [1450, "1/branch/0/1/end", { "ended": null }],
        [1500, "1/call/reply", { "call": [{ "text": "The Moon.", "cut_off": true }, "small"] }],
        [1500, "1/call/trace/~/6", call("planner", "small", "Plan.", json!([refused(1010), answered(1100, 1500, 70, 30, Some(0.25))]))],
        [1600, "1/end", { "ended": "research_gate" }],
        [1600, "2", { "began": "research_gate" }],
        [1600, "2/gate", { "opened": "research" }],
        [HOUR, "2/~/10", { "update": { "guided": "Be brief." } }],
        [HOUR + 1600, "2/gate/answer", { "answered": "approve" }],
        [HOUR + 1600, "2/end", { "ended": "writer" }],
        [HOUR + 1600, "3", { "began": "writer" }],
        [HOUR + 1800, "3/0/trace/~/14", call("writer", "large", "Write.", json!([answered(HOUR + 1600, HOUR + 1800, 5, 7, Some(0.5))]))],
        [HOUR + 2000, "3/1/trace/~/15", call("writer", "large", "Write.", json!([refused(HOUR + 1900)]))],
    ]))
}

#[test]
fn spans_nest_in_the_order_they_began_and_leave_out_waiting() {
    let trace = sample();
    let shape: Vec<_> =
        trace.spans.iter().map(|span| (span.agent, span.depth, span.offset, span.length, span.is_open)).collect();
    let expected = [
        (Node::Planner, 0, 0, 600, false),
        (Node::Planner, 1, 10, 490, false),
        (Node::Gatherer, 1, 300, 150, false),
        (Node::Gatherer, 2, 300, 100, false),
        (Node::ResearchGate, 0, 600, 0, false),
        (Node::Writer, 0, 600, 400, true),
        (Node::Writer, 1, 600, 200, false),
        (Node::Writer, 1, 900, 100, false),
    ];
    assert_eq!(shape, expected);
    assert_eq!(trace.length, 1000);
}

#[test]
fn totals_add_up_by_agent() {
    let trace = sample();
    let agents = trace.by_agent();
    assert_eq!(
        agents[&Node::Planner],
        Totals { calls: 1, retries: 1, input: 70, output: 30, time: 490, cost: Some(0.25) }
    );
    assert_eq!(agents[&Node::Gatherer], Totals { calls: 1, time: 100, ..Totals::default() });
    assert_eq!(trace.totals(), Totals { calls: 4, retries: 1, input: 75, output: 37, time: 890, cost: Some(0.75) });
}

#[test]
fn a_refused_request_does_not_make_an_unpriced_call_free() {
    let attempts = json!([refused(0), answered(20, 30, 9, 9, None)]);
    assert_eq!(trace(json!([[30, "1/trace/~/0", call("writer", "local", "Write.", attempts)]])).totals().cost, None);
}

#[test]
fn a_clock_that_goes_back_gives_no_negative_time() {
    let trace = trace(json!([
        [900, "1", { "began": "writer" }],
        [500, "1/trace/~/1", call("writer", "small", "Write.", json!([answered(950, 400, 1, 1, None)]))],
        [400, "1/end", { "ended": null }],
    ]));
    assert!(trace.spans.iter().all(|span| span.began <= span.ended && span.length == 0));
}

#[test]
fn the_export_is_one_tree_with_the_genai_names() {
    let export: Value = serde_json::from_str(&sample().open_telemetry("abc")).unwrap();
    let spans = export["resourceSpans"][0]["scopeSpans"][0]["spans"].as_array().unwrap();
    let named = |name: &str| spans.iter().rfind(|span| span["name"] == name).unwrap();
    let value = |span: &Value, key: &str| {
        let found = span["attributes"].as_array().unwrap().iter().find(|attribute| attribute["key"] == key);
        found.map_or(Value::Null, |attribute| attribute["value"].clone())
    };
    let ids: std::collections::BTreeSet<&str> = spans.iter().map(|span| span["spanId"].as_str().unwrap()).collect();
    assert_eq!(ids.len(), 9);
    assert!(ids.iter().all(|id| id.len() == 16));
    assert!(
        spans
            .iter()
            .all(|span| span["traceId"] == spans[0]["traceId"] && span["traceId"].as_str().unwrap().len() == 32)
    );
    assert_eq!(named("invoke_agent Planner")["parentSpanId"], named("invoke_workflow Footnote")["spanId"]);
    assert_eq!(named("execute_tool Wiki")["parentSpanId"], named("invoke_agent Search")["spanId"]);

    let chat = named("chat small");
    assert_eq!((&chat["startTimeUnixNano"], &chat["endTimeUnixNano"]), (&json!("1010000000"), &json!("1500000000")));
    assert_eq!(value(chat, "gen_ai.provider.name"), json!({ "stringValue": "openrouter" }));
    assert_eq!(value(chat, "gen_ai.usage.input_tokens"), json!({ "intValue": "70" }));
    let messages = |key| serde_json::from_str::<Value>(value(chat, key)["stringValue"].as_str().unwrap()).unwrap();
    assert_eq!(messages("gen_ai.input.messages")[0]["parts"][0]["content"], "Why \"tides\"?");
    assert_eq!(messages("gen_ai.output.messages")[0]["finish_reason"], "length");
    assert_eq!((chat["events"].as_array().unwrap().len(), &chat["status"]), (1, &json!({})));

    let failed = named("chat large");
    assert_eq!(failed["status"], json!({ "code": 2, "message": "Slow down." }));
    assert_eq!(value(failed, "gen_ai.usage.input_tokens"), Value::Null);
}
