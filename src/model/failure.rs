//! Why a request failed, whether to try again, and what to tell the person.

use serde_json::Value;

use super::{Endpoint, ModelError, ModelFault};
use crate::{
    net::{
        ApiKey,
        fields::Fields,
        transport::{Fetched, Lost, quotable, report},
    },
    ports::{Http, Millis},
};

const OVERFLOW: &[&str] = &[
    "context length",
    "context_length",
    "context window",
    "context size",
    "prompt is too long",
    "prompt too long",
    "input is too long",
    "too many tokens",
    "maximum number of tokens",
];
/// What comes just before the number, where an error names the model's context or its longest reply.
const BEFORE_CONTEXT: &[&str] = &[
    "context length is",
    "context length of only",
    "context length of",
    "context size (",
    "tokens allowed (",
    "tokens >",
    "for model with",
    "(tpm): limit",
];
const BEFORE_OUTPUT: &[&str] = &["supports at most", "less than or equal to `", "max_tokens is [1,", " >"];
const DAILY: &[&str] = &["per-day", "per day", "daily"];
const NO_MODEL: &[&str] = &[
    "not a valid model",
    "model_not_found",
    "invalid model",
    "unknown model",
    "no models loaded",
    "model not exist",
    "deploymentnotfound",
];
const BAD_KEY: &[&str] =
    &["invalid_api_key", "api key not valid", "invalid api key", "pass a valid api key", "incorrect api key"];
const BROKEN_OFF: &str = "broke off its reply";
const OFFLINE: &str = "cannot be reached, and this device is offline";
const UNREADABLE: &str = "sent a reply that is not in the OpenAI format";

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: ModelFault,
    /// The HTTP status, or the code of an error inside a 200. Zero if there was neither.
    pub status: u16,
    /// The provider's words, with no key in them.
    pub words: String,
    /// The words in lower case, with the error's code and parameter.
    clues: String,
    /// What happened, where the kind alone does not say. Follows the provider's name.
    event: Option<&'static str>,
    pub retry_after: Millis,
    pub retries: usize,
}

impl Failure {
    pub fn new(kind: ModelFault) -> Self {
        let retries = match kind {
            // Enough to outlast a limit counted by the minute.
            ModelFault::RateLimited => 6,
            ModelFault::Provider => 4,
            ModelFault::Unreachable => 3,
            ModelFault::Empty | ModelFault::TimedOut => 2,
            _ => 0,
        };
        Self { kind, status: 0, words: String::new(), clues: String::new(), event: None, retry_after: 0, retries }
    }

    pub fn described(kind: ModelFault, event: &'static str) -> Self {
        Self { event: Some(event), ..Self::new(kind) }
    }

    pub fn broken_off() -> Self {
        Self::described(ModelFault::Provider, BROKEN_OFF)
    }

    pub fn unreadable() -> Self {
        Self { retries: 2, ..Self::described(ModelFault::Provider, UNREADABLE) }
    }

    /// The same failure, where trying again cannot help.
    pub fn for_good(self) -> Self {
        Self { retries: 0, ..self }
    }

    /// Whether a lost connection would explain it.
    pub fn is_connection_trouble(&self) -> bool {
        let silent = matches!(self.kind, ModelFault::Unreachable | ModelFault::TimedOut);
        self.status == 0 && (silent || self.event == Some(BROKEN_OFF))
    }

    pub fn saying(self, words: &str, key: Option<&ApiKey>) -> Self {
        Self { words: quotable(words, key), ..self }
    }

    pub fn of_reply(reply: &Fetched, key: Option<&ApiKey>) -> Self {
        let body = match reply.json() {
            // A proxy's page of markup says no more than its status.
            Value::Null if !reply.body.trim_start().starts_with('<') => Value::from(reply.body.as_str()),
            body => body,
        };
        let failure = Self::of_error(reply.status, body.get(0).unwrap_or(&body), key);
        Self { retry_after: reply.retry_after.unwrap_or(failure.retry_after), ..failure }
    }

    /// Reads only the fields that explain the error: others identify the account.
    pub fn of_error(status: u16, body: &Value, key: Option<&ApiKey>) -> Self {
        let error = body.get("error").filter(|error| error.is_object()).unwrap_or(body);
        let raw = error.text("metadata.raw");
        let upstream: Value = serde_json::from_str(raw).unwrap_or_default();
        let invalid = invalid_fields(error);
        let said = [
            upstream.first_text(&["error.message", "message"]),
            raw,
            &invalid,
            error.first_text(&["message", "error", "detail"]),
            error.as_str().unwrap_or_default(),
        ];
        let words = quotable(said.iter().find(|words| !words.is_empty()).unwrap_or(&""), key);
        let labels =
            ["code", "type", "param", "metadata.error_type", "metadata.limit_source"].map(|path| error.text(path));
        let clues = format!("{words} {}", labels.join(" ")).to_ascii_lowercase();
        let status = if status == 200 { error.amount("code").map_or(0, |code| code as u16) } else { status };
        let mut failure = Self { status, words, clues, ..Self::new(ModelFault::Provider) };
        failure.kind = failure.classify();
        let hopeless = failure.kind == ModelFault::Provider && matches!(status, 400..=499 | 501);
        let hopeless = hopeless || error.at("availability.retryable") == false;
        failure.retries = if hopeless { 0 } else { Self::new(failure.kind).retries };
        failure.retry_after = (error.amount("availability.retry_after").unwrap_or(0.0) * 1_000.0) as Millis;
        failure
    }

    pub fn mentions(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.clues.contains(phrase))
    }

    /// The whole number that follows `phrase` in the provider's words.
    pub fn number_after(&self, phrase: &str) -> Option<u32> {
        let digits = self.clues.split_once(phrase)?.1.trim_start().chars().filter(|c| *c != ',');
        digits.take_while(char::is_ascii_digit).collect::<String>().parse().ok()
    }

    /// The most tokens that a request may have, if the error says.
    pub fn context_limit(&self) -> Option<u32> {
        self.limit_after(BEFORE_CONTEXT)
    }

    /// The most tokens that a reply may have, if the error says.
    pub fn output_limit(&self) -> Option<u32> {
        self.limit_after(BEFORE_OUTPUT)
            .filter(|_| self.mentions(&["max_tokens", "completion tokens", "max_completion_tokens"]))
    }

    fn limit_after(&self, phrases: &[&str]) -> Option<u32> {
        phrases.iter().find_map(|phrase| self.number_after(phrase)).filter(|limit| *limit > 0)
    }

    /// This one request is larger than all that the account may use in a minute, so no wait helps.
    pub fn passes_minute_limit(&self) -> bool {
        self.mentions(&["request too large"]) && self.mentions(&["tokens per min"])
    }

    /// Ollama cannot load the model with so much context.
    pub fn is_short_of_memory(&self) -> bool {
        self.mentions(&["requires more system memory"])
    }

    fn classify(&self) -> ModelFault {
        let rate_limited = self.status == 429 || self.status == 0 && self.mentions(&["rate limit", "rate_limit"]);
        match self.status {
            401 => ModelFault::BadKey,
            // Too many calls at once for a low balance: it passes as they end.
            402 if self.mentions(&["openrouter_in_flight_budget"]) => ModelFault::RateLimited,
            402 => ModelFault::NoCredit,
            _ if self.mentions(&["insufficient_quota", "key limit exceeded", "credit balance"]) => ModelFault::NoCredit,
            _ if self.passes_minute_limit() || self.is_short_of_memory() => ModelFault::ContextOverflow,
            _ if rate_limited && self.mentions(DAILY) => ModelFault::DailyLimit,
            _ if rate_limited => ModelFault::RateLimited,
            413 => ModelFault::ContextOverflow,
            _ if self.mentions(OVERFLOW) => ModelFault::ContextOverflow,
            _ if self.mentions(BAD_KEY) => ModelFault::BadKey,
            _ if self.mentions(NO_MODEL) => ModelFault::UnknownModel,
            404 if self.mentions(&["model", "endpoints", "provider"]) => ModelFault::UnknownModel,
            403 => ModelFault::Refused,
            408 => ModelFault::TimedOut,
            _ => ModelFault::Provider,
        }
    }

    pub fn explain(&self, endpoint: &Endpoint, http: &dyn Http) -> ModelError {
        let wrong_route = self.event == Some(UNREADABLE) || matches!(self.status, 404 | 405 | 501);
        let (event, advice) = match self.kind {
            ModelFault::Offline if endpoint.is_loopback() => (
                OFFLINE,
                "Reconnect to go on, or check that the server on this device is running and allows this page.",
            ),
            ModelFault::Offline => (OFFLINE, "Reconnect to go on."),
            ModelFault::Unreachable => ("cannot be reached", ""),
            ModelFault::BadKey => ("did not accept the API key", "Enter a valid key in Settings."),
            ModelFault::NoCredit => ("needs more credit", "Add credit, raise the key's limit or choose a free model."),
            ModelFault::DailyLimit if self.mentions(&["free-models-per-day"]) => (
                "has a daily limit that is used up",
                "It covers every free model. Go on tomorrow, or choose a paid one.",
            ),
            ModelFault::DailyLimit => ("has a daily limit that is used up", "Go on tomorrow, or choose another model."),
            ModelFault::RateLimited => ("is limiting the rate of requests", "Wait a little, or choose another model."),
            ModelFault::UnknownModel => ("does not serve this model", "Choose another model in Settings."),
            ModelFault::ContextOverflow if self.passes_minute_limit() => (
                "allows this account fewer tokens a minute than the request needs",
                "Choose a model or a plan with a higher limit.",
            ),
            ModelFault::ContextOverflow if self.is_short_of_memory() => {
                ("has too little memory for this model", "Lower Context size in Settings, or choose a smaller model.")
            }
            ModelFault::ContextOverflow => ("found the prompt too long", "Choose a model with a larger context."),
            ModelFault::Refused => ("refused the request", "Reword the question, or choose another model."),
            ModelFault::Empty => ("answered, but the model returned nothing", "Try again, or choose another model."),
            ModelFault::TimedOut => ("took too long to answer", "Try again, or choose a faster model."),
            ModelFault::Provider if wrong_route => {
                ("has no model service at this address", "Check the endpoint in Settings.")
            }
            ModelFault::Provider => ("reported an error", "Try again, or choose another model."),
            ModelFault::Declined => ("was not asked, because the call could pass a limit", "Raise the limit to go on."),
        };
        let event = self.event.unwrap_or(event);
        let event = if self.status == 0 { event.into() } else { format!("{event} ({})", self.status) };
        let advice = if self.kind == ModelFault::Unreachable { how_to_reach(endpoint, http) } else { advice.into() };
        ModelError { kind: self.kind, message: report(&endpoint.name(), &event, &self.words, &advice) }
    }
}

impl From<Lost> for Failure {
    fn from(lost: Lost) -> Self {
        match lost {
            Lost::Connection => Self::new(ModelFault::Unreachable),
            Lost::Silence => Self::new(ModelFault::TimedOut),
            Lost::TooLarge => Self::described(ModelFault::Provider, "sent a reply past the size limit").for_good(),
        }
    }
}

/// The fields that a validator refused, each with why. Mistral nests the list in one of several ways.
fn invalid_fields(error: &Value) -> String {
    let faults = ["detail", "message.detail", "message"].into_iter().flat_map(|path| error.list(path));
    let describe = |fault: &Value| {
        let place: Vec<&str> =
            fault.list("loc").iter().filter_map(Value::as_str).filter(|step| *step != "body").collect();
        format!("{}: {}", place.join("."), fault.text("msg")).trim_start_matches(": ").to_owned()
    };
    faults.map(describe).collect::<Vec<_>>().join("; ")
}

/// A browser hides why a request failed, so this names every cause that it could be, the likeliest first.
fn how_to_reach(endpoint: &Endpoint, http: &dyn Http) -> String {
    let (origin, provider) = (http.origin(), endpoint.provider());
    if provider.needs_key() {
        let doubt = if provider.hides_bad_key { "the API key, " } else { "" };
        return format!("Check {doubt}the connection, and that no extension or firewall blocks {}.", endpoint.origin());
    }
    let mut advice = String::from(
        "The server is either down or refusing this page. First check that it is running, at this address and port. ",
    );
    if endpoint.is_local() || provider.is_desktop() {
        advice +=
            &format!("For Ollama, set OLLAMA_ORIGINS={origin} and restart it. For LM Studio, turn on Enable CORS.");
    } else {
        advice += &format!("It must allow the origin {origin} (CORS).");
    }
    if origin.starts_with("https:") && endpoint.is_local() {
        advice += " If the browser asks to reach your local network, allow it.";
    }
    if origin.starts_with("https:") && endpoint.as_str().starts_with("http:") {
        advice += if endpoint.is_loopback() { " Safari blocks" } else { " Browsers block" };
        advice += " an http address from an https page.";
    }
    advice
}
