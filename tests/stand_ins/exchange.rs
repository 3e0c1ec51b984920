//! A request and a reply, with no socket behind them.

use serde_json::Value;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub method: String,
    pub host: String,
    pub path: String,
    pub query: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Request {
    pub fn new(method: &str, url: &str, headers: Vec<(String, String)>, body: String) -> Self {
        let uri: http::Uri = url.parse().unwrap_or_default();
        Self {
            method: method.to_owned(),
            host: uri.authority().map(ToString::to_string).unwrap_or_default(),
            path: uri.path().to_owned(),
            query: uri.query().unwrap_or_default().to_owned(),
            headers: headers.into_iter().map(|(name, value)| (name.to_ascii_lowercase(), value)).collect(),
            body,
        }
    }

    /// The path without the `/api` that OpenRouter puts first.
    pub fn route(&self) -> &str {
        self.path.strip_prefix("/api").filter(|_| self.is_for_open_router()).unwrap_or(&self.path)
    }

    pub fn is_for_open_router(&self) -> bool {
        self.host == "openrouter.ai"
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn bearer(&self) -> Option<&str> {
        self.header("authorization")?.strip_prefix("Bearer ")
    }

    pub fn parameters(&self) -> form_urlencoded::Parse<'_> {
        form_urlencoded::parse(self.query.as_bytes())
    }

    pub fn parameter(&self, name: &str) -> Option<String> {
        self.parameters().find(|(known, _)| known == name).map(|(_, value)| value.into_owned())
    }

    /// `Null` if the body is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub chunks: Vec<Chunk>,
    /// What a model's call used, in and out.
    pub tokens: u64,
    /// The part of `tokens` that the model had to read.
    pub prompt_tokens: u64,
}

#[derive(Clone, Debug)]
pub struct Chunk {
    pub bytes: String,
    /// The model's own words in this chunk, whose length sets the pace.
    pub written: String,
}

impl Chunk {
    pub fn plain(bytes: impl Into<String>) -> Self {
        Self { bytes: bytes.into(), written: String::new() }
    }
}

impl Reply {
    pub fn new(status: u16, content_type: &str, chunks: Vec<Chunk>) -> Self {
        Self { status, headers: Vec::new(), chunks, tokens: 0, prompt_tokens: 0 }
            .with_header("Content-Type", content_type)
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::new(status, "application/json; charset=utf-8", vec![Chunk::plain(body.to_string())])
    }

    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }
}
