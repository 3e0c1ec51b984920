//! The scripted model behind each provider's own address, with the habits that its docs and its users report.

mod desktop;
mod hosted;

use serde_json::{Value, json};

use super::{
    exchange::{Chunk, Reply, Request},
    provider::words_for,
};

/// What a model spends on thinking when nobody turns it down, and when asked for little.
const FULL_THOUGHT: u64 = 20_000;
const LOW_THOUGHT: u64 = 1_500;

/// `None` if the request is for no provider that has a profile, or for the plain scripted model.
pub fn answer(request: &Request) -> Option<Reply> {
    let profile = match request.host.as_str() {
        "api.openai.com" => hosted::open_ai,
        "api.anthropic.com" => hosted::anthropic,
        "generativelanguage.googleapis.com" => hosted::gemini,
        "api.groq.com" => hosted::groq,
        "api.mistral.ai" => hosted::mistral,
        "api.deepseek.com" => hosted::deep_seek,
        "example.openai.azure.com" => hosted::azure,
        "localhost:11434" => desktop::ollama,
        "localhost:1234" => desktop::lm_studio,
        _ => return None,
    };
    let call = request.json();
    (call["model"] != "stand-in").then(|| profile(request, &call))
}

/// A model's turn: it thinks, and then writes as much as there is room left for.
struct Turn {
    read: u64,
    thought: u64,
    text: String,
    is_cut_off: bool,
}

impl Turn {
    fn take(call: &Value, thought: u64, room: &Value) -> Self {
        let room = room.as_u64().unwrap_or(u64::MAX / 8);
        let whole = words_for(call);
        let text: String = whole.chars().take(4 * room.saturating_sub(thought) as usize).collect();
        Self { read: prompt_tokens(call), thought: thought.min(room), is_cut_off: text != whole, text }
    }

    fn written(&self) -> u64 {
        tokens(&self.text)
    }

    fn usage(&self) -> Value {
        let output = self.written() + self.thought;
        json!({ "prompt_tokens": self.read, "completion_tokens": output, "total_tokens": self.read + output })
    }

    fn stream(&self, call: &Value) -> Reply {
        let delta = match call["tools"][0]["function"]["name"].as_str() {
            Some(name) => {
                json!({ "tool_calls": [{ "index": 0, "function": { "name": name, "arguments": self.text } }] })
            }
            None => json!({ "content": self.text }),
        };
        self.stream_as(delta, self.usage())
    }

    fn stream_as(&self, delta: Value, usage: Value) -> Reply {
        let reason = if self.is_cut_off { "length" } else { "stop" };
        let words = json!({ "choices": [{ "index": 0, "delta": delta }] });
        let end = json!({ "choices": [{ "index": 0, "delta": {}, "finish_reason": reason }], "usage": usage });
        self.reply("text/event-stream", format!("data: {words}\n\n"), format!("data: {end}\n\ndata: [DONE]\n\n"))
    }

    fn reply(&self, content_type: &str, words: String, end: String) -> Reply {
        let chunks = vec![Chunk { bytes: words, written: self.text.clone() }, Chunk::plain(end)];
        Reply { tokens: self.read + self.thought + self.written(), ..Reply::new(200, content_type, chunks) }
    }
}

fn tokens(text: &str) -> u64 {
    text.chars().count().div_ceil(4) as u64
}

fn prompt_tokens(call: &Value) -> u64 {
    tokens(&call["messages"].to_string())
}

fn list(entries: Value) -> Reply {
    Reply::json(200, &json!({ "object": "list", "data": entries }))
}
