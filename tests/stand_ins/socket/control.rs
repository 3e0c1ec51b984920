//! What tests can see and change, under `/control`. `tests/browser/support/stand-ins.js` is its client.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Pacing;
use crate::stand_ins::{
    StandIns,
    exchange::{Chunk, Reply, Request},
    provider,
};

#[derive(Default)]
pub struct State {
    pub stand_ins: StandIns,
    pub pacing: Pacing,
    pub records: Vec<Record>,
    rules: Vec<Rule>,
}

#[derive(Serialize)]
pub struct Record {
    pub request: String,
    pub headers: BTreeMap<String, String>,
    pub body: String,
    pub status: u16,
    pub tokens: u64,
    pub progress: Progress,
    /// The model's words that have been sent so far.
    pub written: String,
    /// Milliseconds since 1970.
    pub arrived: f64,
    pub ended: Option<f64>,
    #[serde(skip)]
    pub released: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Sending,
    Held,
    Finished,
    Dropped,
}

/// Changes the replies to the requests whose method, address or body hold every string of `matching`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Rule {
    matching: Vec<String>,
    /// Lets this many matches pass first.
    skip: usize,
    /// `None` is every time.
    times: Option<usize>,
    status: Option<u16>,
    headers: BTreeMap<String, String>,
    /// Sent as JSON, or as it is if it is a string.
    body: Option<Value>,
    /// The events of a stream: JSON, or strings such as `[DONE]`.
    events: Option<Vec<Value>>,
    /// What the model says in place of its script.
    say: Option<String>,
    /// Waits for a release once the model has written this many characters; with 0, before the headers.
    pub hold_after: Option<usize>,
    /// Breaks the connection at such a point.
    pub drop_after: Option<usize>,
    pub without_cors: bool,
}

impl State {
    pub fn control(&mut self, request: &Request) -> Reply {
        let outcome = match request.path.as_str() {
            "/control/requests" => return Reply::json(200, &json!(self.records)),
            "/control/rule" => serde_json::from_str(&request.body).map(|rule| self.rules.push(rule)),
            "/control/release" => serde_json::from_str(&request.body).map(|matching: Vec<_>| self.release(&matching)),
            "/control/forget" => serde_json::from_str(&request.body).map(|()| self.rules.clear()),
            "/control/pacing" => serde_json::from_str(&request.body).map(|pacing| self.pacing = pacing),
            "/control/page" => serde_json::from_str(&request.body)
                .map(|(title, text): (String, String)| self.stand_ins.wiki.edit(&title, &text)),
            _ => return provider::error(404, "no such control"),
        };
        outcome.map_or_else(|error| provider::error(400, &error.to_string()), |()| Reply::json(200, &Value::Null))
    }

    /// Lets the held requests that match go on, and ends the holds that name all of `matching`.
    fn release(&mut self, matching: &[String]) {
        self.rules
            .retain(|rule| rule.hold_after.is_none() || !matching.iter().all(|part| rule.matching.contains(part)));
        for record in self.records.iter_mut().filter(|record| record.holds_all(matching)) {
            record.released = true;
        }
    }

    /// The first rule that applies, or one that changes nothing. A preflight meets only rules about CORS.
    pub fn take_rule(&mut self, record: &Record) -> Rule {
        let preflight = record.request.starts_with("OPTIONS");
        for rule in &mut self.rules {
            if rule.times == Some(0) || !record.holds_all(&rule.matching) || (preflight && !rule.without_cors) {
                continue;
            }
            if rule.skip == 0 {
                rule.times = rule.times.map(|times| times - 1);
                return rule.clone();
            }
            rule.skip -= 1;
        }
        Rule::default()
    }
}

impl Record {
    pub fn new(request: &Request, arrived: f64) -> Self {
        let query: Vec<_> = request.parameters().map(|(name, value)| format!("{name}={value}")).collect();
        let joint = if query.is_empty() { "" } else { "?" };
        Self {
            request: format!("{} {}{}{joint}{}", request.method, request.host, request.path, query.join("&")),
            headers: request.headers.iter().cloned().collect(),
            body: request.body.clone(),
            status: 0,
            tokens: 0,
            progress: Progress::Sending,
            written: String::new(),
            arrived,
            ended: None,
            released: false,
        }
    }

    fn holds_all(&self, parts: &[String]) -> bool {
        parts.iter().all(|part| self.request.contains(part) || self.body.contains(part))
    }
}

impl Rule {
    /// The reply that takes the place of the service's own.
    pub fn reply(&self, request: &Request) -> Option<Reply> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let status = self.status.unwrap_or(200);
        let reply = if let Some(words) = &self.say {
            provider::say(&request.json(), words.clone())
        } else if let Some(events) = &self.events {
            let chunks = events.iter().map(|event| Chunk::plain(format!("data: {}\n\n", text(event))));
            Reply::new(status, "text/event-stream", chunks.collect())
        } else if let Some(body) = &self.body {
            Reply::new(status, "application/json", vec![Chunk::plain(text(body))])
        } else {
            provider::error(self.status?, "The test asked for this failure")
        };
        let exposed = self.headers.keys().cloned().collect::<Vec<_>>().join(", ");
        let reply = reply.with_header("Access-Control-Expose-Headers", &exposed);
        Some(self.headers.iter().fold(reply, |reply, (name, value)| reply.with_header(name, value)))
    }
}
