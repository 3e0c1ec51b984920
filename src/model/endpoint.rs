//! Where a provider is.

use crate::net::address::Address;

pub const DEFAULT_MODEL: &str = "openai/gpt-4o-mini";

const OLLAMA_PORT: u16 = 11434;
const LM_STUDIO_PORT: u16 = 1234;

/// Two spellings of one endpoint are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    base: Address,
    text: String,
}

impl Endpoint {
    pub const OPENROUTER: &str = "https://openrouter.ai/api/v1";
    pub const OLLAMA: &str = "http://localhost:11434/v1";
    pub const LM_STUDIO: &str = "http://localhost:1234/v1";

    pub fn parse(text: &str) -> Result<Self, String> {
        let refuse = |cause| format!("The endpoint {cause}. Enter an address such as {}.", Self::OPENROUTER);
        let mut base = Address::parse(text).map_err(refuse)?;
        if base.is_within("openrouter.ai") {
            let host = base.host.trim_start_matches("www.").into();
            base = Address { secure: true, host, port: None, path: vec!["api".into()], query: String::new() };
        }
        if !base.query.is_empty() {
            return Err(refuse("must not have a part after \"?\"; a key goes in its own field"));
        }
        if !base
            .path
            .iter()
            .flat_map(|segment| segment.chars())
            .all(|c| c.is_ascii_alphanumeric() || "-._~%@:+=".contains(c))
        {
            return Err(refuse("has a space or an unusual character in it"));
        }
        let names_the_route = base.path.last().is_some_and(|last| last == "completions");
        while base.path.pop_if(|last| ["chat", "completions", "models", "responses"].contains(&last.as_str())).is_some()
        {
        }
        if is_desktop_port(base.port) && base.path.first().is_some_and(|first| first == "api") {
            // These servers keep their own, different API there.
            base.path.clear();
        }
        base.path.dedup_by(|second, first| second == first && is_version(first));
        let unversioned = !base.path.iter().any(|segment| is_version(segment));
        // A gateway with no version in its path is reached by giving its whole route.
        if unversioned && names_the_route && !base.path.is_empty() && !base.is_within("openrouter.ai") {
            return Ok(Self { text: base.without_query() + "/chat/completions", base });
        }
        if unversioned {
            base.path.push("v1".into());
        }
        Ok(Self { text: base.without_query(), base })
    }

    /// The clean spelling, which parses to this endpoint again.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn origin(&self) -> String {
        self.base.origin()
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        if self.is_openrouter() { "OpenRouter".into() } else { self.base.authority() }
    }

    pub fn is_openrouter(&self) -> bool {
        self.base.is_within("openrouter.ai")
    }

    /// On this device or its private network.
    pub fn is_local(&self) -> bool {
        self.base.is_local()
    }

    /// On this device, so that prompts do not leave it.
    pub fn is_loopback(&self) -> bool {
        self.base.is_loopback()
    }

    /// On the port that Ollama or LM Studio uses.
    pub(super) fn is_desktop_server(&self) -> bool {
        is_desktop_port(self.base.port)
    }

    pub(super) fn route(&self, path: &str) -> String {
        format!("{}/{path}", self.base.without_query())
    }
}

fn is_desktop_port(port: Option<u16>) -> bool {
    matches!(port, Some(OLLAMA_PORT | LM_STUDIO_PORT))
}

fn is_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
