//! Web addresses as people paste them.

use std::net::{IpAddr, Ipv6Addr};

use http::uri::Authority;

pub const MAX_ADDRESS_BYTES: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub secure: bool,
    /// In lower case.
    pub host: String,
    /// `None` for the scheme's own port.
    pub port: Option<u16>,
    /// The path's segments, with none empty.
    pub path: Vec<String>,
    pub query: String,
}

/// Drops the spaces, quotes, brackets and invisible marks that come along with pasted text.
pub fn unwrap_pasted(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c) || "\"'`<>“”‘’,;".contains(c))
}

pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
}

impl Address {
    /// The error completes "This address …". It never repeats the text, which may be a misplaced key.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        if text.len() > MAX_ADDRESS_BYTES {
            return Err("is too long");
        }
        let text = unwrap_pasted(text);
        let text = text.split_once('#').map_or(text, |(before, _)| before);
        let (text, query) = text.split_once('?').unwrap_or((text, ""));
        let (scheme, text) = text.split_once("://").unwrap_or(("", text));
        let mut segments = text.split('/').map(str::trim).filter(|segment| !segment.is_empty());
        let authority = segments.next().ok_or("is empty")?;
        if authority.contains('@') {
            return Err("must not hold a user name or password");
        }
        let authority: Authority = authority.parse().map_err(|_| "has no valid host name")?;
        let (host, port) = (authority.host().to_ascii_lowercase(), authority.port_u16());
        if port.is_none() && authority.as_str().len() > host.len() {
            return Err("has no valid port number");
        }
        let named = host.contains(['.', ':']) || host == "localhost" || port.is_some() || !scheme.is_empty();
        if !named || !is_host(&host) {
            return Err("has no valid host name");
        }
        let path = segments.map(String::from).collect();
        let mut address = Self { secure: true, host, port, path, query: query.into() };
        address.secure = match scheme.to_ascii_lowercase().as_str() {
            "" => port == Some(443) || !address.is_local(),
            "http" => false,
            "https" => true,
            _ => return Err("must start with http:// or https://"),
        };
        address.port = port.filter(|port| *port != if address.secure { 443 } else { 80 });
        Ok(address)
    }

    pub fn origin(&self) -> String {
        format!("{}://{}", if self.secure { "https" } else { "http" }, self.authority())
    }

    pub fn authority(&self) -> String {
        self.port.map_or_else(|| self.host.clone(), |port| format!("{}:{port}", self.host))
    }

    /// The origin and the path, with no slash at the end.
    pub fn without_query(&self) -> String {
        self.path.iter().fold(self.origin(), |url, segment| url + "/" + segment)
    }

    /// Whether the host is `domain` or lies under it.
    pub fn is_within(&self, domain: &str) -> bool {
        self.host.trim_end_matches('.').strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    }

    pub fn is_loopback(&self) -> bool {
        self.is_within("localhost") || self.ip().is_some_and(|ip| ip.is_loopback() || ip.is_unspecified())
    }

    /// On this device or its private network.
    pub fn is_local(&self) -> bool {
        self.is_loopback()
            || match self.ip() {
                Some(IpAddr::V4(ip)) => ip.is_private(),
                Some(IpAddr::V6(ip)) => ip.is_unique_local(),
                None => !self.host.contains('.') || ["local", "lan", "internal"].iter().any(|end| self.is_within(end)),
            }
    }

    fn ip(&self) -> Option<IpAddr> {
        self.host.trim_matches(['[', ']']).parse().ok()
    }
}

fn is_host(host: &str) -> bool {
    match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(ip) => ip.parse::<Ipv6Addr>().is_ok(),
        None => !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)),
    }
}

/// `base` with `parameters` as its query, each one escaped.
pub fn with_query(base: &str, parameters: &[(&str, &str)]) -> String {
    format!("{base}?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish())
}
