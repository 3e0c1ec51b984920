//! What a provider says of its models and of the key.

use serde_json::Value;

use super::{
    Client, ModelError, ModelInfo, Prices, Provider,
    failure::Failure,
    provider::{LM_STUDIO, OLLAMA},
    thinking::{LOW, OFF},
};
use crate::{
    net::{
        fields::Fields,
        transport::{Timer, fetch},
    },
    ports::Millis,
};

const MAX_LIST_BYTES: usize = 16_000_000;
/// Long enough for the person to answer the browser's question about the local network.
const PATIENCE: Millis = 60_000;
/// Providers cache prompts from this length on, and some charge extra for it.
const CACHED_PROMPT_TOKENS: u64 = 1_024;
/// The owners that Ollama and LM Studio give their models.
const DESKTOP_OWNERS: [(&str, &Provider); 2] = [("library", &OLLAMA), ("organization_owner", &LM_STUDIO)];
/// Each provider's names for the limits of a model.
const CONTEXT_FIELDS: &[&str] = &[
    "context_length",
    "top_provider.context_length",
    "context_window",
    "max_model_len",
    "max_context_length",
    "max_input_tokens",
];
const OUTPUT_FIELDS: &[&str] = &["top_provider.max_completion_tokens", "max_completion_tokens", "max_tokens"];

/// What OpenRouter says of a key, in US dollars.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    /// The key's own cap, if it has one.
    pub limit: Option<f64>,
    pub remaining: Option<f64>,
    /// The account's own credit. OpenRouter promises it only to management keys, and may refuse others.
    pub balance: Option<f64>,
    pub used: f64,
    pub used_today: f64,
    /// No credit was ever bought, so free models allow 50 requests a day.
    pub free_tier: bool,
    /// Requests to free models that are left today, and the day's allowance.
    pub free_requests: Option<(u32, u32)>,
}

impl Client {
    /// The models that write text, in the provider's order.
    pub async fn models(&self) -> Result<Vec<ModelInfo>, ModelError> {
        self.list_models().await.map_err(|failure| self.explain(failure))
    }

    /// OpenRouter only.
    pub async fn account(&self) -> Result<Account, ModelError> {
        let of_key = self.key_report().await?;
        Ok(Account { balance: self.balance().await, ..of_key })
    }

    pub(super) async fn key_report(&self) -> Result<Account, ModelError> {
        let reply = self.ask("key", None).await.map_err(|failure| self.explain(failure))?;
        let key = reply.get("data").ok_or_else(|| self.explain(Failure::unreadable()))?;
        let free = |field| key.at("free_model_daily_requests").amount(field).map(|count| count as u32);
        Ok(Account {
            limit: key.amount("limit"),
            remaining: key.at("limit_remaining").as_f64().map(|remaining| remaining.max(0.0)),
            balance: None,
            used: key.amount("usage").unwrap_or(0.0),
            used_today: key.amount("usage_daily").unwrap_or(0.0),
            free_tier: key.at("is_free_tier") == true,
            free_requests: free("remaining").zip(free("limit")),
        })
    }

    async fn balance(&self) -> Option<f64> {
        let reply = self.ask("credits", None).await.ok()?;
        // Some keys are told zero whatever the account holds.
        let bought = reply.amount("data.total_credits").filter(|bought| *bought > 0.0)?;
        Some((bought - reply.amount("data.total_usage")?).max(0.0))
    }

    pub(super) async fn list_models(&self) -> Result<Vec<ModelInfo>, Failure> {
        let reply = self.ask(self.provider().list_route, None).await?;
        // Ollama with no models gives null for `data`.
        let entries = match reply.get("data") {
            Some(_) => reply.list("data"),
            None => reply.as_array().ok_or_else(Failure::unreadable)?,
        };
        for (owner, provider) in DESKTOP_OWNERS {
            if self.endpoint().is_local() && entries.iter().any(|entry| entry.text("owned_by") == owner) {
                self.recognise(provider);
            }
        }
        self.ports().clock.breathe().await;
        Ok(self.describe_desktop_models(entries.iter().filter_map(read_model).collect()).await)
    }

    pub(super) async fn ask(&self, route: &str, body: Option<&Value>) -> Result<Value, Failure> {
        self.ask_at(self.endpoint().route(route), body).await
    }

    /// One request with no retry, because the person is watching.
    pub(super) async fn ask_at(&self, url: String, body: Option<&Value>) -> Result<Value, Failure> {
        let timer = Timer::new(&*self.ports().clock);
        let reply = fetch(self.ports(), &timer, self.request(url, body), MAX_LIST_BYTES, PATIENCE).await?;
        let json = reply.json();
        if reply.is_success() && !json.has("error") { Ok(json) } else { Err(Failure::of_reply(&reply, self.key())) }
    }
}

fn read_model(entry: &Value) -> Option<ModelInfo> {
    // Gemini lists its models under this folder, and takes their ids without it.
    let id = entry.text("id");
    let id = id.strip_prefix("models/").filter(|_| entry.text("owned_by") == "google").unwrap_or(id);
    let outputs = entry.list("architecture.output_modalities");
    let writes_text = outputs.is_empty() || outputs.iter().any(|output| output == "text");
    // A batch model is listed, but takes no chat calls.
    if id.is_empty() || id.ends_with(":batch") || !writes_text || entry.at("capabilities.completion_chat") == false {
        return None;
    }
    let listed = entry.at("supported_parameters").as_array();
    let takes = |name: &str| listed.map(|listed| listed.iter().any(|parameter| parameter == name));
    let least =
        |paths: &[&str]| paths.iter().filter_map(|path| entry.amount(path)).map(|n| n as u32).filter(|n| *n > 0).min();
    let pricing = entry.at("pricing");
    let prices =
        pricing.amount("prompt").zip(pricing.amount("completion")).map(|(input, output)| Prices { input, output });
    Some(ModelInfo {
        id: id.into(),
        name: entry.first_text(&["name", "display_name", "id"]).into(),
        context_tokens: least(CONTEXT_FIELDS),
        max_output_tokens: least(OUTPUT_FIELDS),
        prices,
        higher_prices: prices.map(|usual| higher_prices(pricing, usual)).unwrap_or_default(),
        cached_price: pricing.amount("input_cache_read"),
        takes_schema: takes("structured_outputs"),
        takes_tools: takes("tools").zip(takes("tool_choice")).map(|(tools, choice)| tools && choice),
        takes_temperature: takes("temperature"),
        reasons: entry.at("reasoning.mandatory") == true
            || entry.has("reasoning") && entry.at("reasoning.default_enabled") != false,
        efforts: low_efforts(entry.at("reasoning")),
        most_loadable_context: None,
    })
}

/// From OpenRouter's description of a model's thinking, which lists efforts from the highest down.
fn low_efforts(reasoning: &Value) -> Vec<String> {
    if !reasoning.is_object() {
        return Vec::new();
    }
    let listed: Vec<&str> = reasoning.list("supported_efforts").iter().rev().filter_map(Value::as_str).collect();
    let mut efforts: Vec<&str> = listed.iter().copied().filter(|effort| ["minimal", LOW].contains(effort)).collect();
    if reasoning.at("mandatory") != true {
        efforts.insert(0, OFF);
    }
    if efforts.is_empty() {
        efforts.push(listed.first().unwrap_or(&LOW));
    }
    efforts.into_iter().map(String::from).collect()
}

fn higher_prices(pricing: &Value, usual: Prices) -> Vec<(u64, Prices)> {
    let dearest = |tier: &Value, fields: [&str; 2], usual| {
        fields.iter().filter_map(|field| tier.amount(field)).fold(usual, f64::max)
    };
    let overrides =
        pricing.list("overrides").iter().map(|tier| (tier.amount("min_prompt_tokens").unwrap_or(0.0) as u64, tier));
    let tiers = [(CACHED_PROMPT_TOKENS, pricing)].into_iter().chain(overrides).map(|(from, tier)| {
        let input = dearest(tier, ["prompt", "input_cache_write"], usual.input);
        (from, Prices { input, output: dearest(tier, ["completion", "internal_reasoning"], usual.output) })
    });
    tiers.filter(|(_, prices)| *prices != usual).collect()
}
