//! The trace in OTLP's JSON encoding, with the attribute names of the GenAI semantic conventions.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Span, Totals, Trace};
use crate::{
    model::{Endpoint, ModelError},
    ports::Millis,
    research::CallTrace,
};

const INTERNAL: u8 = 1;
const CLIENT: u8 = 3;
const ERROR: u8 = 2;

/// What one exported span says, apart from its place and time.
struct Operation {
    name: String,
    kind: u8,
    attributes: Vec<Value>,
}

impl Operation {
    fn new(operation: &str, subject_key: &str, subject: &str, kind: u8) -> Self {
        let attributes = vec![text("gen_ai.operation.name", operation), text(subject_key, subject)];
        Self { name: format!("{operation} {subject}"), kind, attributes }
    }
}

impl Trace {
    pub fn open_telemetry(&self, run: &str) -> String {
        let began = self.spans.iter().map(|span| span.began).min().unwrap_or(0);
        let ended = self.spans.iter().map(|span| span.ended).max().unwrap_or(0);
        let whole = Operation::new("invoke_workflow", "gen_ai.workflow.name", "Footnote", INTERNAL);
        let mut spans = vec![encode(run, "", None, (began, ended), whole, None, Vec::new())];
        for span in &self.spans {
            let operation = match span.call() {
                None => Operation::new("invoke_agent", "gen_ai.agent.name", span.agent.label(), INTERNAL),
                // Only a model is given instructions.
                Some(call) if call.system.is_empty() => search(span, call),
                Some(call) => chat(span, call),
            };
            let parent = span.parent.as_ref().map(ToString::to_string).unwrap_or_default();
            let attempts = span.call().map(|call| call.attempts.as_slice()).unwrap_or_default();
            let events = attempts.iter().filter_map(|attempt| Some(exception(attempt.ended, attempt.error.as_ref()?)));
            let times = (span.began, span.ended);
            spans.push(encode(
                run,
                &span.path.to_string(),
                Some(&parent),
                times,
                operation,
                span.failure(),
                events.collect(),
            ));
        }
        let scope = json!({ "scope": { "name": "footnote", "version": env!("CARGO_PKG_VERSION") }, "spans": spans });
        let resource = json!({ "attributes": [text("service.name", "footnote")] });
        json!({ "resourceSpans": [{ "resource": resource, "scopeSpans": [scope] }] }).to_string()
    }
}

fn encode(
    run: &str,
    path: &str,
    parent: Option<&str>,
    (began, ended): (Millis, Millis),
    Operation { name, kind, mut attributes }: Operation,
    failure: Option<&ModelError>,
    events: Vec<Value>,
) -> Value {
    attributes.push(text("gen_ai.conversation.id", run));
    attributes.extend(failure.map(|error| text("error.type", &kind_of(error))));
    let span_id = |path: &str| id(&format!("{run}/{path}"), 8);
    json!({
        "traceId": id(run, 16),
        "spanId": span_id(path),
        "parentSpanId": parent.map(span_id).unwrap_or_default(),
        "name": name,
        "kind": kind,
        "startTimeUnixNano": nanoseconds(began),
        "endTimeUnixNano": nanoseconds(ended),
        "attributes": attributes,
        "events": events,
        "status": failure.map_or(json!({}), |error| json!({ "code": ERROR, "message": error.message })),
    })
}

fn chat(span: &Span, call: &CallTrace) -> Operation {
    let parts = |content: &str| json!([{ "type": "text", "content": content }]);
    let provider = match Endpoint::parse(&span.endpoint) {
        Ok(endpoint) if endpoint.is_openrouter() => "openrouter",
        _ => "openai_compatible",
    };
    let mut operation = Operation::new("chat", "gen_ai.request.model", &call.model, CLIENT);
    operation.attributes.extend([
        text("gen_ai.provider.name", provider),
        text("gen_ai.agent.name", call.agent.label()),
        text("gen_ai.system_instructions", &parts(&call.system).to_string()),
        text("gen_ai.input.messages", &json!([{ "role": "user", "parts": parts(&call.prompt) }]).to_string()),
    ]);
    if !call.reply.is_empty() {
        let reason = if span.is_cut_off { "length" } else { "stop" };
        let reply = json!([{ "role": "assistant", "parts": parts(&call.reply), "finish_reason": reason }]);
        operation.attributes.push(text("gen_ai.output.messages", &reply.to_string()));
    }
    operation.attributes.extend(usage(span));
    operation
}

fn search(span: &Span, call: &CallTrace) -> Operation {
    let mut operation = Operation::new("execute_tool", "gen_ai.tool.name", &call.model, INTERNAL);
    operation.attributes.extend([
        text("gen_ai.tool.call.arguments", &json!({ "terms": call.prompt }).to_string()),
        text("gen_ai.tool.call.result", &call.reply),
    ]);
    operation.attributes.extend(usage(span));
    operation
}

/// Nothing is said of tokens or cost that the provider did not report.
fn usage(span: &Span) -> Vec<Value> {
    let Totals { input, output, cost, .. } = Totals::of([span]);
    let count = |key, count: u64| attribute(key, "intValue", count.to_string().into());
    let mut attributes = Vec::new();
    if input > 0 {
        attributes.extend([count("gen_ai.usage.input_tokens", input), count("gen_ai.usage.output_tokens", output)]);
    }
    attributes.extend(cost.map(|cost| attribute("footnote.cost_usd", "doubleValue", cost.into())));
    attributes
}

fn exception(at: Millis, error: &ModelError) -> Value {
    let attributes = [text("exception.type", &kind_of(error)), text("exception.message", &error.message)];
    json!({ "timeUnixNano": nanoseconds(at), "name": "exception", "attributes": Vec::from(attributes) })
}

fn kind_of(error: &ModelError) -> String {
    format!("{:?}", error.kind)
}

fn text(key: &str, value: &str) -> Value {
    attribute(key, "stringValue", value.into())
}

fn attribute(key: &str, kind: &str, value: Value) -> Value {
    json!({ "key": key, "value": { kind: value } })
}

/// OTLP writes 64-bit numbers as strings.
fn nanoseconds(at: Millis) -> String {
    at.saturating_mul(1_000_000).to_string()
}

/// The same for every export of a run, in hexadecimal.
fn id(name: &str, bytes: usize) -> String {
    Sha256::digest(name).iter().take(bytes).map(|byte| format!("{byte:02x}")).collect()
}
