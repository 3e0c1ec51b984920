//! Where a provider is.

use super::provider::{self, AZURE, GATEWAY, KNOWN, Provider};
use crate::net::address::Address;

pub const DEFAULT_MODEL: &str = "openai/gpt-4o-mini";

/// Two spellings of one endpoint are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    base: Address,
    text: String,
}

impl Endpoint {
    pub const OPENROUTER: &str = provider::OPENROUTER.address;
    pub const OLLAMA: &str = provider::OLLAMA.address;
    pub const LM_STUDIO: &str = provider::LM_STUDIO.address;

    pub fn parse(text: &str) -> Result<Self, String> {
        let refuse = |cause| format!("The endpoint {cause}. Enter an address such as {}.", Self::OPENROUTER);
        let mut base = Address::parse(text).map_err(refuse)?;
        if base.is_within("openrouter.ai") {
            let host = base.host.trim_start_matches("www.").into();
            base = Address { secure: true, host, port: None, path: vec!["api".into()], query: String::new() };
        }
        let provider = provider_at(&base);
        if *provider == AZURE && (base.path.first().is_none_or(|first| first == "openai") || !base.query.is_empty()) {
            // Its portal gives a deployment's dated address. This one serves them all, with no `api-version`.
            base = Address { path: vec!["openai".into(), "v1".into()], query: String::new(), ..base };
        }
        if base.path.is_empty()
            && let Ok(usual) = Address::parse(provider.address)
        {
            base.path = usual.path;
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
        if provider.is_desktop() && base.path.first().is_some_and(|first| first == "api") {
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
        if self.provider().needs_key() { self.provider().name.into() } else { self.base.authority() }
    }

    /// As far as the address tells.
    pub fn provider(&self) -> &'static Provider {
        provider_at(&self.base)
    }

    /// What to tell a person who has given no key.
    pub fn asks_for_key(&self) -> String {
        let way = if self.is_openrouter() { "Enter one, or sign in" } else { "Enter one in Settings" };
        format!("{} needs an API key, and this tab has none. {way}.", self.name())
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

    pub(super) fn route(&self, path: &str) -> String {
        format!("{}/{path}", self.base.without_query())
    }

    /// A route of a desktop server's own API, which lies beside `/v1`.
    pub(super) fn own_route(&self, path: &str) -> String {
        format!("{}/api/{path}", self.base.without_query().trim_end_matches("/v1"))
    }
}

fn provider_at(address: &Address) -> &'static Provider {
    let is_there = |provider: &&Provider| {
        provider.domains.iter().any(|domain| address.is_within(domain))
            || provider.is_desktop() && provider.desktop_port == address.port
    };
    KNOWN.iter().find(is_there).unwrap_or(&GATEWAY)
}

fn is_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
