//! Ollama and LM Studio, each with a model that thinks and one that only embeds.

use serde_json::{Value, json};

use super::{
    super::exchange::{Reply, Request},
    FULL_THOUGHT, LOW_THOUGHT, Turn, list, prompt_tokens,
};

const LOADED_IN_LM_STUDIO: u64 = 12_000;

pub fn ollama(request: &Request, call: &Value) -> Reply {
    let refuse = |status, message| Reply::json(status, &json!({ "error": message }));
    let (options, entry) = (&call["options"], |id| json!({ "id": id, "owned_by": "library" }));
    match request.path.as_str() {
        "/v1/models" => list(json!([entry("embedder:latest"), entry("thinker:latest")])),
        "/api/show" => {
            let can =
                if call["model"] == "thinker:latest" { vec!["completion", "thinking"] } else { vec!["embedding"] };
            let facts = json!({ "qwen3.rope.scaling.original_context_length": 8_192, "qwen3.context_length": 40_960 });
            Reply::json(200, &json!({ "capabilities": can, "model_info": facts }))
        }
        "/api/chat" if prompt_tokens(call) > options["num_ctx"].as_u64().unwrap_or(4_096) => {
            refuse(400, "the input length exceeds the context length")
        }
        "/api/chat" => {
            let turn = Turn::take(call, if call["think"] == false { 0 } else { FULL_THOUGHT }, &options["num_predict"]);
            let words = json!({ "message": { "role": "assistant", "content": turn.text }, "done": false });
            let end = json!({
                "message": { "role": "assistant", "content": "" }, "done": true,
                "done_reason": if turn.is_cut_off { "length" } else { "stop" },
                "prompt_eval_count": turn.read, "eval_count": turn.thought + turn.written(),
            });
            turn.reply("application/x-ndjson", format!("{words}\n"), format!("{end}\n"))
        }
        _ => refuse(404, "this stand-in chats only through Ollama's own API"),
    }
}

pub fn lm_studio(request: &Request, call: &Value) -> Reply {
    let entry = |id| json!({ "id": id, "owned_by": "organization_owner" });
    match request.path.as_str() {
        "/v1/models" => list(json!([entry("embedder"), entry("qwen/thinker")])),
        "/api/v1/models" => {
            let thinker = json!({
                "type": "llm", "key": "qwen/thinker", "max_context_length": 262_144,
                "loaded_instances": [{ "id": "qwen/thinker", "config": { "context_length": LOADED_IN_LM_STUDIO } }],
                "capabilities": { "reasoning": { "allowed_options": ["off", "on"], "default": "on" } },
            });
            Reply::json(200, &json!({ "models": [{ "type": "embedding", "key": "embedder" }, thinker] }))
        }
        _ if prompt_tokens(call) > LOADED_IN_LM_STUDIO => {
            Reply::json(400, &json!({ "error": "The prompt is greater than the context length." }))
        }
        // The schema binds the thinking, and the model stops there.
        _ if call.get("response_format").is_some() => {
            let turn = Turn::take(call, 0, &call["max_tokens"]);
            turn.stream_as(json!({ "content": "", "reasoning_content": turn.text }), turn.usage())
        }
        _ => {
            let turn = Turn::take(call, LOW_THOUGHT, &call["max_tokens"]);
            turn.stream_as(json!({ "content": turn.text, "reasoning_content": "Let me see." }), turn.usage())
        }
    }
}
