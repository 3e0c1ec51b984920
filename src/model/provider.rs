//! What differs between providers, as data. Whatever is not here is learnt from a provider's refusals.

use super::DEFAULT_MODEL;

#[derive(Debug, PartialEq, Eq)]
pub struct Provider {
    pub name: &'static str,
    /// Empty where each customer has their own.
    pub address: &'static str,
    /// A cheap model to begin with. Empty where there is none that everybody has.
    pub first_model: &'static str,
    /// The domains that it serves from. Every request to one needs a key.
    pub(super) domains: &'static [&'static str],
    /// The port of a server on the person's own machine.
    pub(super) desktop_port: Option<u16>,
    pub(super) headers: &'static [(&'static str, &'static str)],
    /// A header that must hold the key, besides `Authorization`.
    pub(super) key_header: Option<&'static str>,
    pub(super) list_route: &'static str,
    /// Tokens of context, for a model whose own is not listed.
    pub(super) usual_context: u32,
    pub(super) max_tokens_field: &'static str,
    pub(super) dial: Dial,
    /// Its list does not say which models think, so any may.
    pub(super) may_think: bool,
    pub(super) schemas: Schemas,
    pub(super) takes_stream_options: bool,
    pub(super) takes_low_temperature: bool,
    /// Its 401 to a chat request has no CORS header, so a page sees only a lost connection.
    pub(super) hides_bad_key: bool,
}

/// How a provider is told to think less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dial {
    Absent,
    /// `"reasoning_effort": "low"`
    Effort,
    /// `"reasoning": {"effort": "low"}`
    NestedEffort,
    /// `"thinking": {"type": "disabled"}`
    Switch,
}

/// What a provider makes of a `json_schema` response format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schemas {
    Standard,
    /// A type cannot be a list, and `nullable` stands for null.
    OpenApi,
    Unsupported,
}

/// Any other endpoint.
pub const GATEWAY: Provider = Provider {
    name: "",
    address: "",
    first_model: "",
    domains: &[],
    desktop_port: None,
    headers: &[],
    key_header: None,
    list_route: "models",
    usual_context: 32_768,
    max_tokens_field: "max_tokens",
    dial: Dial::Effort,
    may_think: false,
    schemas: Schemas::Standard,
    takes_stream_options: true,
    takes_low_temperature: true,
    hides_bad_key: false,
};

const HOSTED: Provider = Provider { usual_context: 128_000, may_think: true, ..GATEWAY };
/// Both desktop servers load a model with this much context unless told otherwise.
const DESKTOP: Provider = Provider { usual_context: 4_096, ..GATEWAY };

pub const OPENROUTER: Provider = Provider {
    name: "OpenRouter",
    address: "https://openrouter.ai/api/v1",
    first_model: DEFAULT_MODEL,
    domains: &["openrouter.ai"],
    headers: &[("X-OpenRouter-Title", "Footnote")],
    dial: Dial::NestedEffort,
    ..GATEWAY
};

const OPENAI: Provider = Provider {
    name: "OpenAI",
    address: "https://api.openai.com/v1",
    first_model: "gpt-4o-mini",
    domains: &["api.openai.com"],
    max_tokens_field: "max_completion_tokens",
    hides_bad_key: true,
    ..HOSTED
};

const ANTHROPIC: Provider = Provider {
    name: "Anthropic",
    address: "https://api.anthropic.com/v1",
    first_model: "claude-haiku-4-5-20251001",
    domains: &["api.anthropic.com"],
    headers: &[("anthropic-dangerous-direct-browser-access", "true"), ("anthropic-version", "2023-06-01")],
    // The list of models belongs to its own API, which takes no bearer key.
    key_header: Some("x-api-key"),
    list_route: "models?limit=1000",
    dial: Dial::Switch,
    schemas: Schemas::Unsupported,
    ..HOSTED
};

const GEMINI: Provider = Provider {
    name: "Gemini",
    address: "https://generativelanguage.googleapis.com/v1beta/openai",
    first_model: "gemini-flash-latest",
    domains: &["generativelanguage.googleapis.com"],
    schemas: Schemas::OpenApi,
    takes_low_temperature: false,
    ..HOSTED
};

const GROQ: Provider = Provider {
    name: "Groq",
    address: "https://api.groq.com/openai/v1",
    first_model: "openai/gpt-oss-120b",
    domains: &["api.groq.com"],
    ..HOSTED
};

const MISTRAL: Provider = Provider {
    name: "Mistral",
    address: "https://api.mistral.ai/v1",
    first_model: "mistral-small-latest",
    domains: &["api.mistral.ai"],
    dial: Dial::Absent,
    may_think: false,
    // It refuses any field that it does not know, and reports usage unasked.
    takes_stream_options: false,
    ..HOSTED
};

const DEEPSEEK: Provider = Provider {
    name: "DeepSeek",
    address: "https://api.deepseek.com/v1",
    first_model: "deepseek-v4-flash",
    domains: &["api.deepseek.com"],
    dial: Dial::Switch,
    schemas: Schemas::Unsupported,
    ..HOSTED
};

pub const AZURE: Provider = Provider {
    name: "Azure",
    domains: &["openai.azure.com", "cognitiveservices.azure.com", "services.ai.azure.com"],
    ..HOSTED
};

pub const OLLAMA: Provider =
    Provider { name: "Ollama", address: "http://localhost:11434/v1", desktop_port: Some(11434), ..DESKTOP };

pub const LM_STUDIO: Provider =
    Provider { name: "LM Studio", address: "http://localhost:1234/v1", desktop_port: Some(1234), ..DESKTOP };

pub(super) const KNOWN: &[Provider] =
    &[OPENROUTER, OPENAI, ANTHROPIC, GEMINI, GROQ, MISTRAL, DEEPSEEK, AZURE, OLLAMA, LM_STUDIO];

impl Provider {
    /// Those that a person can pick by name.
    pub fn offered() -> impl Iterator<Item = &'static Self> {
        KNOWN.iter().filter(|provider| !provider.address.is_empty())
    }

    /// False also where it is not known.
    pub fn needs_key(&self) -> bool {
        !self.domains.is_empty()
    }

    pub(super) fn is_desktop(&self) -> bool {
        self.desktop_port.is_some()
    }
}
