//! Ollama's and LM Studio's own APIs, for what the OpenAI format cannot do: telling and setting a model's context.

use futures::future::join_all;
use serde_json::{Value, json};

use super::{
    Client, ModelInfo,
    provider::{LM_STUDIO, OLLAMA},
    request::{Draft, Format},
    thinking::OFF,
};
use crate::net::fields::Fields;

/// Room for several whole sections, in about 2 GB beside a model of 8 billion weights.
const OLLAMA_CONTEXT: u32 = 16_384;

impl Client {
    /// `listed` with what a desktop server's own API adds. A server that does not answer it leaves them as they are.
    pub(super) async fn describe_desktop_models(&self, listed: Vec<ModelInfo>) -> Vec<ModelInfo> {
        if *self.provider() == OLLAMA {
            let shown = listed.into_iter().map(async |model| {
                let reply = self.ask_at(self.endpoint().own_route("show"), Some(&json!({"model": model.id}))).await;
                with_ollama_facts(model, &reply.unwrap_or_default())
            });
            return join_all(shown).await.into_iter().flatten().collect();
        }
        if *self.provider() == LM_STUDIO {
            let reply = self.ask_at(self.endpoint().own_route("v1/models"), None).await.unwrap_or_default();
            return listed.into_iter().filter_map(|model| with_lm_studio_facts(model, reply.list("models"))).collect();
        }
        listed
    }
}

/// `None` for a model that does not chat.
fn with_ollama_facts(model: ModelInfo, shown: &Value) -> Option<ModelInfo> {
    let can = |what: &str| shown.list("capabilities").iter().any(|capability| capability == what);
    if shown.has("capabilities") && !can("completion") {
        return None;
    }
    let mut facts = shown.at("model_info").as_object().into_iter().flatten();
    let most = facts.find(|(name, _)| name.split_once('.').is_some_and(|(_, fact)| fact == "context_length"));
    let Some(most) = most.and_then(|(_, tokens)| u32::try_from(tokens.as_u64()?).ok()) else { return Some(model) };
    let in_modelfile =
        shown.text("parameters").lines().find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok());
    Some(ModelInfo {
        context_tokens: Some(most.min(in_modelfile.unwrap_or(OLLAMA_CONTEXT))),
        most_loadable_context: Some(most),
        takes_tools: Some(false),
        reasons: can("thinking"),
        ..model
    })
}

/// `None` for a model that does not chat. One that is not loaded has no context yet.
fn with_lm_studio_facts(model: ModelInfo, entries: &[Value]) -> Option<ModelInfo> {
    let is_named = |instance: &&Value| instance.text("id") == model.id;
    let mut instances = entries.iter().flat_map(|entry| entry.list("loaded_instances"));
    let loaded = instances.find(is_named).and_then(|instance| instance.amount("config.context_length"));
    let entry = entries.iter().find(|entry| entry.text("key") == model.id).unwrap_or(&Value::Null);
    (entry.text("type") != "embedding").then(|| ModelInfo {
        context_tokens: loaded.map(|tokens| tokens as u32).or(model.context_tokens),
        reasons: !["", "off"].contains(&entry.text("capabilities.reasoning.default")),
        ..model
    })
}

/// The request for Ollama's `/api/chat`, which loads the model with `context` tokens.
pub fn ollama_body(draft: &Draft<'_>, context: u32) -> Value {
    let schema = draft.chat.schema.as_ref().filter(|_| draft.format() == Format::Schema);
    json!({
        "model": draft.chat.model.id,
        "messages": draft.messages(),
        "format": schema.map(|schema| &schema.json),
        "think": draft.effort().map(|effort| if effort == OFF { Value::from(false) } else { effort.into() }),
        // Otherwise it drops what does not fit, and says nothing.
        "truncate": false,
        "shift": false,
        "options": {"num_ctx": context, "num_predict": draft.max_tokens(), "temperature": draft.rounded_temperature()},
    })
}

/// A line of Ollama's reply as an event of the OpenAI format.
pub fn ollama_event(line: &Value) -> Value {
    let is_done = line.at("done") == true;
    let count = |field| line.amount(field).unwrap_or(0.0);
    let reason = line.at("done_reason").as_str().unwrap_or("stop");
    json!({
        "choices": [{
            "delta": {"content": line.at("message.content"), "reasoning": line.at("message.thinking")},
            "finish_reason": is_done.then_some(reason),
        }],
        "usage": is_done.then(|| json!({"prompt_tokens": count("prompt_eval_count"), "completion_tokens": count("eval_count")})),
        "error": line.at("error"),
    })
}
