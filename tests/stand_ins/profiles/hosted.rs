//! Providers that need a key. Each has one model, which thinks unless it is told not to.

use serde_json::{Value, json};

use super::{
    super::{
        exchange::{Reply, Request},
        provider::error,
    },
    FULL_THOUGHT, LOW_THOUGHT, Turn, list, prompt_tokens,
};

/// Groq's free plan.
const TOKENS_A_MINUTE: u64 = 8_000;

fn thought(call: &Value) -> u64 {
    if call["reasoning_effort"] == "low" { LOW_THOUGHT } else { FULL_THOUGHT }
}

pub fn open_ai(request: &Request, call: &Value) -> Reply {
    if request.path.ends_with("/v1/models") {
        return list(json!([{ "id": "o-stand-in", "owned_by": "system" }]));
    }
    if call.get("max_tokens").is_some() {
        return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    }
    if call["reasoning_effort"] == "none" {
        return error(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model.");
    }
    if call.get("temperature").is_some_and(|temperature| temperature != 1.0) {
        return error(400, "Unsupported value: 'temperature' takes only the default (1) with this model.");
    }
    Turn::take(call, thought(call), &call["max_completion_tokens"]).stream(call)
}

pub fn azure(request: &Request, call: &Value) -> Reply {
    if request.path.starts_with("/openai/v1/") { open_ai(request, call) } else { error(404, "Resource not found") }
}

pub fn anthropic(request: &Request, call: &Value) -> Reply {
    if request.header("anthropic-dangerous-direct-browser-access") != Some("true") {
        return error(401, "CORS requests must set 'anthropic-dangerous-direct-browser-access' header");
    }
    if request.path == "/v1/models" {
        if request.header("x-api-key").is_none() || request.header("anthropic-version").is_none() {
            return error(401, "Invalid bearer token");
        }
        return list(json!([{ "id": "claude-stand-in", "max_input_tokens": 200_000, "max_tokens": 64_000 }]));
    }
    let thinks = call["thinking"]["type"] != "disabled";
    if thinks && call["tool_choice"] == "required" {
        return error(400, "Thinking may not be enabled when tool_choice forces tool use.");
    }
    let mut turn = Turn::take(call, if thinks { FULL_THOUGHT } else { 0 }, &call["max_tokens"]);
    if call.get("response_format").is_some() {
        // The field is ignored, so the model never learns of the schema.
        turn.text = "Here is what I found, in my own words.".into();
    }
    turn.stream(call)
}

pub fn gemini(request: &Request, call: &Value) -> Reply {
    let refuse = |message| Reply::json(400, &json!([{ "error": { "code": 400, "message": message } }]));
    if request.path == "/v1beta/openai/models" {
        return list(json!([{ "id": "models/gemini-stand-in", "owned_by": "google" }]));
    }
    if call["response_format"].to_string().contains(r#""type":["#) {
        return refuse("Unknown name \"type\" at 'response_schema': Proto field is not repeating, cannot start list.");
    }
    if call["reasoning_effort"] == "none" {
        return refuse("Budget 0 is invalid. This model only works in thinking mode.");
    }
    let turn = Turn::take(call, thought(call), &call["max_tokens"]);
    let mut usage = turn.usage();
    usage["completion_tokens"] = json!(turn.written());
    turn.stream_as(json!({ "content": turn.text }), usage)
}

pub fn groq(request: &Request, call: &Value) -> Reply {
    if request.path == "/openai/v1/models" {
        return list(json!([{ "id": "open-stand-in", "context_window": 131_072, "max_completion_tokens": 65_536 }]));
    }
    if call["reasoning_effort"] == "none" {
        return error(400, "`reasoning_effort` must be one of `low`, `medium`, or `high`");
    }
    let requested = prompt_tokens(call) + call["max_tokens"].as_u64().unwrap_or_default();
    if requested > TOKENS_A_MINUTE {
        let message =
            format!("Request too large on tokens per minute (TPM): Limit {TOKENS_A_MINUTE}, Requested {requested}.");
        return Reply::json(413, &json!({ "error": { "message": message, "code": "rate_limit_exceeded" } }));
    }
    let turn = Turn::take(call, thought(call), &call["max_tokens"]);
    turn.stream_as(json!({ "reasoning": "Let me see.", "content": turn.text }), turn.usage())
}

pub fn mistral(request: &Request, call: &Value) -> Reply {
    const KNOWN: [&str; 6] = ["model", "messages", "stream", "max_tokens", "temperature", "response_format"];
    if request.path == "/v1/models" {
        let entry = |id, chats| json!({ "id": id, "max_context_length": 131_072, "capabilities": { "completion_chat": chats } });
        return list(json!([entry("mistral-embed", false), entry("magistral-stand-in", true)]));
    }
    if let Some(field) = call.as_object().unwrap().keys().find(|field| !KNOWN.contains(&field.as_str())) {
        let fault =
            json!({ "type": "extra_forbidden", "loc": ["body", field], "msg": "Extra inputs are not permitted" });
        return Reply::json(422, &json!({ "object": "error", "message": { "detail": [fault] } }));
    }
    let turn = Turn::take(call, LOW_THOUGHT, &call["max_tokens"]);
    let thinking = json!({ "type": "thinking", "thinking": [{ "type": "text", "text": "Let me see." }] });
    turn.stream_as(json!({ "content": [thinking, { "type": "text", "text": turn.text }] }), turn.usage())
}

pub fn deep_seek(request: &Request, call: &Value) -> Reply {
    if request.path == "/v1/models" {
        return list(json!([{ "id": "deepseek-stand-in", "owned_by": "deepseek" }]));
    }
    if call["response_format"]["type"] == "json_schema" {
        return error(400, "This response_format type is unavailable now");
    }
    let thinks = call["thinking"]["type"] != "disabled";
    if thinks && call["tool_choice"] == "required" {
        return error(400, "Thinking mode does not support this tool_choice");
    }
    Turn::take(call, if thinks { FULL_THOUGHT } else { 0 }, &call["max_tokens"]).stream(call)
}
