//! Synthetic replies of a provider, and a client to send them to.

use footnote::{
    model::{Chat, Client, Endpoint, ModelError, ModelInfo, Prices, Reply},
    net::ApiKey,
};
use serde_json::{Value, json};

use crate::support::{HttpReply, Recorder, World};

pub const KEY: &str = "sk-or-v1-7c1f09a2b64e48d3905e";

pub struct Bench {
    pub world: World,
    pub client: Client,
    pub heard: Recorder,
}

impl Bench {
    pub fn new(replies: impl IntoIterator<Item = HttpReply>) -> Self {
        Self::at(Endpoint::OPENROUTER, replies)
    }

    pub fn at(endpoint: &str, replies: impl IntoIterator<Item = HttpReply>) -> Self {
        let world = World::new(1);
        world.network.serve_in_turn(replies);
        let client = Client::new(world.ports(), Endpoint::parse(endpoint).unwrap(), ApiKey::parse(KEY).ok(), 3);
        Self { world, client, heard: Recorder::default() }
    }

    pub fn ask(&self, chat: &Chat) -> Result<Reply, ModelError> {
        let reply = self.world.run(self.client.chat(chat, &self.heard));
        assert_eq!(self.world.network.in_flight(), 0);
        reply
    }

    pub fn text(&self) -> String {
        self.ask(&chat()).unwrap().text
    }

    pub fn error(&self) -> ModelError {
        self.ask(&chat()).unwrap_err()
    }

    pub fn requests(&self) -> usize {
        self.world.network.count()
    }

    pub fn body(&self, request: usize) -> Value {
        self.world.network.sent()[request].json()
    }
}

pub fn chat() -> Chat {
    let model = ModelInfo { prices: Some(Prices { input: 1e-6, output: 4e-6 }), ..ModelInfo::unlisted("maker/model") };
    let (system, user) = ("Be brief.".into(), "Why are there tides?".into());
    Chat { model, system, user, max_tokens: 1_000, temperature: Some(0.3), ..Chat::default() }
}

pub fn delta(delta: Value) -> Value {
    json!({"choices": [{"delta": delta}]})
}

/// A stream of `deltas`, `gap` apart, that ends for `reason` having used 20 and 10 tokens.
pub fn stream(gap: u64, deltas: impl IntoIterator<Item = Value>, reason: &str) -> HttpReply {
    let mut reply = HttpReply::events(gap, deltas.into_iter().map(delta));
    let finish = json!({"choices": [{"delta": {}, "finish_reason": reason}]}).to_string();
    let usage = json!({"choices": [], "usage": {"prompt_tokens": 20, "completion_tokens": 10}}).to_string();
    reply.chunks.extend(HttpReply::events(0, [finish, usage, "[DONE]".into()]).chunks);
    reply
}

pub fn says(fragments: &[&str]) -> HttpReply {
    says_slowly(10, fragments)
}

pub fn says_slowly(gap: u64, fragments: &[&str]) -> HttpReply {
    stream(gap, fragments.iter().map(|fragment| json!({"content": fragment})), "stop")
}

pub fn fails(status: u16, message: &str) -> HttpReply {
    HttpReply::json(status, &json!({"error": {"code": status, "message": message}, "user_id": "user_4711"}))
}
