//! One call to a model: what is asked, what comes back, and who watches.

use serde::{Deserialize, Serialize};

use crate::ports::{Millis, Pending};

/// What is known of a model. A run keeps a copy, so it never waits for the provider's list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelInfo {
    pub id: String,
    pub name: String,
    pub context_tokens: Option<u32>,
    pub max_output_tokens: Option<u32>,
    pub prices: Option<Prices>,
    /// What the provider may charge instead, once a prompt has this many tokens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub higher_prices: Vec<(u64, Prices)>,
    /// US dollars for a token of the prompt that the provider had cached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cached_price: Option<f64>,
    /// `None` where the provider does not say: the client tries, and does without if refused.
    pub takes_schema: Option<bool>,
    pub takes_tools: Option<bool>,
    pub takes_temperature: Option<bool>,
    /// It thinks before it answers, and the thinking counts toward `max_tokens`.
    pub reasons: bool,
    /// The provider's words for the low efforts that it takes, least first. Empty where the provider does not say.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub efforts: Vec<String>,
    /// Only for Ollama, which is asked to load the model with `context_tokens`: the most that those may be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub most_loadable_context: Option<u32>,
}

impl ModelInfo {
    /// A model known only by the id that the person typed.
    pub fn unlisted(id: &str) -> Self {
        Self { id: id.trim().into(), name: id.trim().into(), ..Self::default() }
    }

    pub fn is_free(&self) -> bool {
        self.is_rationed() || self.prices == Some(Prices::default())
    }

    /// One of OpenRouter's free models, or its router among them, which allow few requests a day.
    pub fn is_rationed(&self) -> bool {
        self.id.ends_with(":free") || self.id == "openrouter/free"
    }
}

/// US dollars for one token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
}

impl Prices {
    pub fn of(&self, input: u64, output: u64) -> f64 {
        input as f64 * self.input + output as f64 * self.output
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chat {
    pub model: ModelInfo,
    pub system: String,
    pub user: String,
    /// Room for the answer. The client adds room for thinking, and continues a plain text that needs more.
    pub max_tokens: u32,
    /// A low one is not sent to a model that thinks.
    pub temperature: Option<f32>,
    pub effort: Effort,
    pub schema: Option<Schema>,
}

/// How much thinking a job is worth, on a model that thinks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// None, if the model allows: for choosing and pointing.
    Least,
    /// For planning, calculating, writing and judging.
    #[default]
    Low,
}

/// The shape of a structured reply.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    pub name: &'static str,
    pub json: serde_json::Value,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// The answer alone, with no reasoning. For a structured reply, its JSON.
    pub text: String,
    /// The model ran out of room before it finished, and could not be given more.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut_off: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub input: u64,
    pub output: u64,
    /// US dollars, search fees included; `None` where the price is unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
}

impl Usage {
    pub const NOTHING: Self = Self { input: 0, output: 0, cost: Some(0.0) };
}

/// One request of a call, once it has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub sent: Millis,
    pub first_token: Option<Millis>,
    pub ended: Millis,
    /// Zero for a request that was refused outright; `None` if the provider never said, as for one cut off.
    pub usage: Option<Usage>,
    pub error: Option<ModelError>,
}

/// Hears of every request of a call. Each `sending` that says yes is followed by one `ended`,
/// unless the call is dropped.
pub trait Watcher {
    /// Asked before each request, with the most that it can cost. `false` ends the call.
    fn sending(&self, worst_case: Usage) -> Pending<'_, bool>;
    /// The answer so far, with no reasoning. A retry starts it afresh.
    fn text(&self, _so_far: &str) {}
    fn ended(&self, attempt: Attempt);
}

/// For a call that no budget covers.
pub struct Unwatched;

impl Watcher for Unwatched {
    fn sending(&self, _worst_case: Usage) -> Pending<'_, bool> {
        Box::pin(std::future::ready(true))
    }

    fn ended(&self, _attempt: Attempt) {}
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct ModelError {
    pub kind: ModelFault,
    /// The cause in the provider's own words, and the next step. Never holds a key.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModelFault {
    Offline,
    Unreachable,
    BadKey,
    NoCredit,
    DailyLimit,
    RateLimited,
    UnknownModel,
    ContextOverflow,
    Refused,
    Empty,
    TimedOut,
    Provider,
    /// The watcher said no.
    Declined,
}
