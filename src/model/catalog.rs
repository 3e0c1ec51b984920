//! What a provider says of its models and of the key, and the connection test.

use serde_json::Value;

use super::{Chat, Client, ModelError, ModelFault, ModelInfo, Prices, failure::Failure};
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
const DESKTOP_OWNERS: [&str; 2] = ["library", "organization_owner"];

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

    async fn key_report(&self) -> Result<Account, ModelError> {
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

    /// Tries the address, the key and the model, ending with one tiny call. Says what works, or what is wrong.
    pub async fn test(&self, model_id: &str) -> Result<String, ModelError> {
        let (name, id) = (self.endpoint().name(), model_id.trim());
        let mut credit = String::new();
        if self.endpoint().is_openrouter() {
            if self.key().is_none() {
                let message = "OpenRouter needs an API key. Enter one, or sign in.".into();
                return Err(ModelError { kind: ModelFault::BadKey, message });
            }
            // Its list of models ignores the key.
            if let Some(remaining) = self.key_report().await?.remaining {
                let cents = (remaining * 100.0) as u64;
                credit = format!(" The key may spend ${}.{:02} more.", cents / 100, cents % 100);
            }
        }
        let models = match self.list_models().await {
            Ok(models) => models,
            // Some gateways have no list, and some keys may not read it.
            Err(failure) if matches!(failure.status, 403..=405) => Vec::new(),
            Err(failure) => return Err(self.explain(failure)),
        };
        let examples: Vec<_> = models.iter().take(3).map(|model| model.id.as_str()).collect();
        let offer = if examples.is_empty() { String::new() } else { format!(" It lists {}.", examples.join(", ")) };
        if id.is_empty() {
            let message = format!("{name} answers, but no model is chosen.{offer}");
            return Err(ModelError { kind: ModelFault::UnknownModel, message });
        }
        let model = models.iter().find(|model| model.id == id).cloned().unwrap_or_else(|| ModelInfo::unlisted(id));
        let chat = Chat { model, user: "Reply with the word OK.".into(), max_tokens: 16, ..Chat::default() };
        match self.probe(&chat).await {
            Ok(()) => Ok(format!("Connected to {name}, and {id} answers.{credit}")),
            Err(error) if error.kind == ModelFault::UnknownModel => {
                Err(ModelError { message: error.message + &offer, ..error })
            }
            Err(error) => Err(error),
        }
    }

    async fn list_models(&self) -> Result<Vec<ModelInfo>, Failure> {
        let reply = self.ask("models", None).await?;
        // Ollama with no models gives null for `data`.
        let entries = match reply.get("data") {
            Some(_) => reply.list("data"),
            None => reply.as_array().ok_or_else(Failure::unreadable)?,
        };
        if self.endpoint().is_local() && entries.iter().any(|entry| DESKTOP_OWNERS.contains(&entry.text("owned_by"))) {
            self.pace().desktop_server.set(true);
        }
        self.ports().clock.breathe().await;
        Ok(entries.iter().filter_map(read_model).collect())
    }

    /// One request with no retry, because the person is watching.
    pub(super) async fn ask(&self, route: &str, body: Option<&Value>) -> Result<Value, Failure> {
        let timer = Timer::new(&*self.ports().clock);
        let reply = fetch(self.ports(), &timer, self.request(route, body), MAX_LIST_BYTES, PATIENCE).await?;
        let json = reply.json();
        if reply.is_success() && !json.has("error") { Ok(json) } else { Err(Failure::of_reply(&reply, self.key())) }
    }
}

fn read_model(entry: &Value) -> Option<ModelInfo> {
    let id = entry.text("id");
    let outputs = entry.list("architecture.output_modalities");
    // A batch model is listed, but takes no chat calls.
    if id.is_empty() || id.ends_with(":batch") || !(outputs.is_empty() || outputs.iter().any(|output| output == "text"))
    {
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
        name: entry.first_text(&["name", "id"]).into(),
        context_tokens: least(&["context_length", "top_provider.context_length", "context_window", "max_model_len"]),
        max_output_tokens: least(&["top_provider.max_completion_tokens", "max_completion_tokens"]),
        prices,
        higher_prices: prices.map(|usual| higher_prices(pricing, usual)).unwrap_or_default(),
        takes_schema: takes("structured_outputs"),
        takes_tools: takes("tools").zip(takes("tool_choice")).map(|(tools, choice)| tools && choice),
        takes_temperature: takes("temperature"),
        reasons: entry.at("reasoning.mandatory") == true
            || entry.has("reasoning") && entry.at("reasoning.default_enabled") != false,
    })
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
