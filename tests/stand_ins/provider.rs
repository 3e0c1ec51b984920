//! An OpenAI-compatible provider whose streams and errors are shaped like OpenRouter's.

use serde_json::{Value, json};

use super::{
    baseline,
    exchange::{Chunk, Reply, Request},
    search,
    wiki::Wiki,
};

const CHARACTERS_PER_TOKEN: usize = 4;
const CHARACTERS_PER_CHUNK: usize = 16;
const INPUT_PRICE: f64 = 0.000_000_15;
const OUTPUT_PRICE: f64 = 0.000_000_6;
const SEARCH_FEE: f64 = 0.007;

/// What a model says: text, or the arguments of a call to a tool.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub text: String,
    pub tool: Option<String>,
    /// The results of the provider's own web search.
    pub annotations: Option<Vec<Value>>,
}

pub fn error(status: u16, message: &str) -> Reply {
    Reply::json(status, &json!({ "error": { "message": message, "code": status } }))
}

fn model_ids(request: &Request) -> Vec<&'static str> {
    let default = request.is_for_open_router().then_some("openai/gpt-4o-mini");
    ["stand-in", "stand-in-large", "stand-in:free"].into_iter().chain(default).collect()
}

fn prices(id: &str) -> (f64, f64) {
    if id.ends_with(":free") { (0.0, 0.0) } else { (INPUT_PRICE, OUTPUT_PRICE) }
}

pub fn models(request: &Request) -> Reply {
    let describe = |id| {
        let (input, output) = prices(id);
        json!({
            "id": id,
            "name": format!("Scripted: {id}"),
            "context_length": 128_000,
            "architecture": { "input_modalities": ["text"], "output_modalities": ["text"] },
            "pricing": { "prompt": input.to_string(), "completion": output.to_string() },
            "top_provider": { "context_length": 128_000, "max_completion_tokens": 16_384 },
            "supported_parameters":
                ["max_tokens", "response_format", "structured_outputs", "temperature", "tool_choice", "tools"],
            "expiration_date": null,
        })
    };
    Reply::json(200, &json!({ "data": model_ids(request).into_iter().map(describe).collect::<Vec<_>>() }))
}

/// Only OpenRouter needs a key: under any other name this is a local server.
fn refusal_of_key(request: &Request) -> Option<Reply> {
    (request.is_for_open_router() && request.bearer().is_none()).then(|| error(401, "Missing Authentication header"))
}

pub fn key(request: &Request) -> Reply {
    let data = json!({
        "label": "stand-in", "limit": 5, "limit_remaining": 4.25, "usage": 0.75, "usage_daily": 0.05,
        "is_free_tier": false,
    });
    refusal_of_key(request).unwrap_or_else(|| Reply::json(200, &json!({ "data": data })))
}

pub fn complete(request: &Request, wiki: &Wiki) -> Reply {
    let call = request.json();
    let id = call["model"].as_str().unwrap_or_default();
    if let Some(refusal) = refusal_of_key(request) {
        refusal
    } else if id == baseline::MODEL {
        deliver(&call, baseline::compose(&call))
    } else if !model_ids(request).contains(&id) {
        error(400, &format!("{id} is not a valid model ID"))
    } else if call["tools"][0]["type"] == "openrouter:web_search" {
        let annotations = Some(search::annotations(&call, wiki));
        deliver(&call, Answer { text: "I searched the web.".into(), tool: None, annotations })
    } else {
        say(&call, words_for(&call))
    }
}

/// What the scripted model writes. Asked for the rest of a text, it gives what follows the part that it is shown.
pub fn words_for(call: &Value) -> String {
    let mut first = call.clone();
    let messages = first["messages"].as_array_mut();
    let begun = messages.and_then(|messages| {
        let turn = messages.iter().position(|message| message["role"] == "assistant")?;
        messages.split_off(turn)[0]["content"].as_str().map(str::to_owned)
    });
    if first["messages"][0]["content"].as_str().is_some_and(|system| system.starts_with("You point at sentences by")) {
        return json!({ "sentences": [2] }).to_string();
    }
    let whole = super::model::compose(&first);
    whole.strip_prefix(&begun.unwrap_or_default()).unwrap_or(&whole).to_owned()
}

/// Answers `call` with `text`, as the arguments of its first tool if it offers any.
pub fn say(call: &Value, text: String) -> Reply {
    let tool = call["tools"][0]["function"]["name"].as_str().map(str::to_owned);
    deliver(call, Answer { text, tool, annotations: None })
}

fn deliver(call: &Value, mut answer: Answer) -> Reply {
    let room = call["max_tokens"].as_u64().map_or(usize::MAX, |tokens| tokens as usize * CHARACTERS_PER_TOKEN);
    let cut = answer.text.char_indices().nth(room).map(|(end, _)| answer.text.truncate(end));
    let reason = match (&answer.tool, cut) {
        (Some(_), _) => "tool_calls",
        (None, Some(())) => "length",
        (None, None) => "stop",
    };
    let reply = if call["stream"] == true { streamed(call, &answer, reason) } else { whole(call, &answer, reason) };
    let usage = usage(call, &answer);
    let count = |name: &str| usage[name].as_u64().unwrap_or_default();
    Reply { tokens: count("total_tokens"), prompt_tokens: count("prompt_tokens"), ..reply }
}

fn whole(call: &Value, answer: &Answer, reason: &str) -> Reply {
    let mut message = opening(answer, &answer.text);
    if answer.tool.is_none() {
        message["content"] = json!(answer.text);
    }
    let mut body = envelope(call, "chat.completion", "message", message, Some(reason));
    body["usage"] = usage(call, answer);
    Reply::new(200, "application/json", vec![Chunk { bytes: body.to_string(), written: answer.text.clone() }])
}

fn streamed(call: &Value, answer: &Answer, reason: &str) -> Reply {
    let delta = |delta, reason| envelope(call, "chat.completion.chunk", "delta", delta, reason);
    let event = |body: &Value| format!("data: {body}\n\n");
    let mut chunks =
        vec![Chunk::plain(": OPENROUTER PROCESSING\n\n"), Chunk::plain(event(&delta(opening(answer, ""), None)))];
    for piece in answer.text.chars().collect::<Vec<_>>().chunks(CHARACTERS_PER_CHUNK) {
        let written: String = piece.iter().collect();
        let words = match answer.tool {
            Some(_) => json!({ "content": null, "tool_calls": [{ "index": 0, "function": { "arguments": written } }] }),
            None => json!({ "content": written, "role": "assistant" }),
        };
        chunks.push(Chunk { bytes: event(&delta(words, None)), written });
    }
    let mut last = delta(json!({ "content": "", "role": "assistant" }), Some(reason));
    let finish = event(&last);
    last["usage"] = usage(call, answer);
    chunks.push(Chunk::plain(format!("{finish}{}data: [DONE]\n\n", event(&last))));
    Reply::new(200, "text/event-stream", chunks)
}

fn opening(answer: &Answer, arguments: &str) -> Value {
    let mut message = json!({ "role": "assistant", "content": "" });
    if let Some(name) = &answer.tool {
        let function = json!({ "name": name, "arguments": arguments });
        message["tool_calls"] = json!([{ "index": 0, "id": "call_1", "type": "function", "function": function }]);
    }
    if let Some(annotations) = &answer.annotations {
        message["annotations"] = json!(annotations);
    }
    message
}

fn envelope(call: &Value, object: &str, field: &str, message: Value, reason: Option<&str>) -> Value {
    json!({
        "id": "gen-stand-in", "object": object, "created": 1_767_225_600, "model": call["model"], "provider": "Stand-in",
        "choices": [{ "index": 0, field: message, "finish_reason": reason, "native_finish_reason": reason }],
    })
}

/// Counts all that a model reads: the messages, the schema and the tools.
fn usage(call: &Value, answer: &Answer) -> Value {
    let messages = call["messages"].as_array().into_iter().flatten().map(|message| &message["content"]);
    let length = |part: &Value| match part {
        Value::Null => 0,
        Value::String(text) => text.chars().count(),
        other => other.to_string().chars().count(),
    };
    let read: usize = messages.chain([&call["response_format"], &call["tools"]]).map(length).sum();
    let input = read.div_ceil(CHARACTERS_PER_TOKEN);
    let output = answer.text.chars().count().div_ceil(CHARACTERS_PER_TOKEN);
    let (input_price, output_price) = prices(call["model"].as_str().unwrap_or_default());
    let cost = input as f64 * input_price + output as f64 * output_price;
    let mut usage =
        json!({ "prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output, "cost": cost });
    if answer.annotations.is_some() {
        usage["cost"] = json!(cost + SEARCH_FEE);
        usage["server_tool_use_details"] = json!({ "web_search_requests": 1 });
    }
    usage
}
