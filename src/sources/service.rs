//! Requests to an online source: their retries, and what to say when they fail.

use std::hash::{Hash, Hasher};

use fnv::FnvHasher;
use serde_json::Value;

use super::{SourceError, SourceFault};
use crate::{
    net::{
        ApiKey,
        address::Address,
        fields::Fields,
        transport::{Fetched, Lost, Retries, Timer, fetch, quotable, report},
    },
    ports::{Millis, Pending, Ports, Request},
};

/// The largest reply that is read from a source.
pub const MAX_PAGE_BYTES: usize = 12_000_000;
const PATIENCE: Millis = 30_000;
/// Wikipedia asks for this wait when it names none.
pub const RATE_LIMIT_WAIT: Millis = 5_000;
const RETRIES: usize = 3;

pub struct Service<'a> {
    pub ports: &'a Ports,
    pub name: &'a str,
    pub key: Option<&'a ApiKey>,
}

/// One failed request.
pub struct Setback {
    pub error: SourceError,
    /// `None` if no reply came.
    pub status: Option<u16>,
    pub retries: usize,
    pub wait: Millis,
    suspended: bool,
}

impl From<SourceError> for Setback {
    fn from(error: SourceError) -> Self {
        Self { error, status: None, retries: 0, wait: 0, suspended: false }
    }
}

impl Service<'_> {
    pub async fn get(&self, request: &Request) -> Result<Value, SourceError> {
        self.retry(&|| Box::pin(self.send(request.clone()))).await
    }

    pub async fn retry<'a>(
        &self,
        attempt: &dyn Fn() -> Pending<'a, Result<Value, Setback>>,
    ) -> Result<Value, SourceError> {
        let mut retries = Retries::new(self.ports);
        loop {
            let setback = match attempt().await {
                Ok(reply) => return Ok(reply),
                Err(setback) => setback,
            };
            let wait = retries.next(setback.retries, setback.wait, setback.suspended).ok_or(setback.error)?;
            self.ports.clock.sleep(wait).await;
        }
    }

    /// One request, for a JSON object.
    pub async fn send(&self, request: Request) -> Result<Value, Setback> {
        let Ports { http, clock, .. } = self.ports;
        let offline = || {
            self.error(SourceFault::Offline, "cannot be reached, and this device is offline", "", "Reconnect to go on.")
        };
        if !http.online()
            && !Address::parse(request.url.split('?').next().unwrap_or_default()).is_ok_and(|to| to.is_local())
        {
            return Err(offline().into());
        }
        let timer = Timer::new(&**clock);
        let (event, advice, retries) = match fetch(self.ports, &timer, request, MAX_PAGE_BYTES, PATIENCE).await {
            Ok(reply) => {
                clock.breathe().await;
                return self.read(&reply);
            }
            Err(Lost::TooLarge) => ("sent a reply past the size limit", "Try another page or source.", 0),
            Err(_) if !http.online() => return Err(offline().into()),
            Err(Lost::Silence) => ("took too long to answer", "Try again later.", 1),
            Err(Lost::Connection) => {
                ("cannot be reached", "It may be down, busy or refusing this page (CORS). Try again later.", 2)
            }
        };
        Err(Setback {
            retries,
            suspended: timer.was_suspended(),
            ..self.error(SourceFault::Failed, event, "", advice).into()
        })
    }

    fn read(&self, reply: &Fetched) -> Result<Value, Setback> {
        let body = reply.json();
        if reply.is_success() && body.is_object() {
            return Ok(body);
        }
        let words = body.first_text(&["detail.error", "detail.0.msg", "error.info", "message", "error", "detail"]);
        let (kind, event, advice) = match reply.status {
            429 => return Err(self.rate_limited(words, reply.retry_after)),
            401 if self.key.is_some() => {
                (SourceFault::Failed, "did not accept the API key", "Enter a valid key in Settings.")
            }
            432 | 433 => (
                SourceFault::Failed,
                "says that the plan's credits are used up",
                "Raise the limit, or use another source.",
            ),
            404 => (SourceFault::Missing, "has nothing at this address", "Check the address."),
            200..300 => (SourceFault::Failed, "sent a reply that cannot be read", "Check the address."),
            _ => (SourceFault::Failed, "reported an error", "Try again later, or use another source."),
        };
        let error = self.error(kind, &format!("{event} ({})", reply.status), words, advice);
        let retries = if reply.status == 408 || reply.status >= 500 { RETRIES } else { 0 };
        let wait = reply.retry_after.unwrap_or(if reply.status == 503 { RATE_LIMIT_WAIT } else { 0 });
        Err(Setback { status: Some(reply.status), retries, wait, ..error.into() })
    }

    pub fn rate_limited(&self, words: &str, retry_after: Option<Millis>) -> Setback {
        let wait = retry_after.unwrap_or(RATE_LIMIT_WAIT);
        let advice = match wait.div_ceil(60_000) {
            0..=2 => "Wait a minute, then try again.".into(),
            minutes @ ..=120 => format!("Try again in {minutes} minutes, or use another source."),
            minutes => format!("Try again in {} hours, or use another source.", minutes.div_ceil(60)),
        };
        let error = self.error(SourceFault::RateLimited, "is limiting the rate of requests", words, &advice);
        Setback { status: Some(429), retries: RETRIES, wait, ..error.into() }
    }

    /// The `results` of a search. A reply without them is a failure, not a search that found nothing.
    pub fn results<'v>(&self, reply: &'v Value) -> Result<&'v Vec<Value>, SourceError> {
        reply.at("results").as_array().ok_or_else(|| self.unreadable())
    }

    pub fn unreadable(&self) -> SourceError {
        self.error(
            SourceFault::Failed,
            "sent a reply that cannot be read",
            "",
            "Try again later, or use another source.",
        )
    }

    pub fn error(&self, kind: SourceFault, event: &str, words: &str, advice: &str) -> SourceError {
        SourceError { kind, message: report(self.name, event, &quotable(words, self.key), advice) }
    }
}

/// An `Origin::id` for the text that `parts` identify.
pub fn short_id(parts: &[&str]) -> String {
    let mut hasher = FnvHasher::default();
    parts.iter().for_each(|part| part.hash(&mut hasher));
    let hash = hasher.finish();
    format!("{:012x}", (hash ^ hash >> 48) & 0xffff_ffff_ffff)
}

/// `url` if it is safe to link to.
pub fn linkable(url: &str) -> Option<Address> {
    let plain = !url.contains(|c: char| c.is_whitespace() || c.is_control());
    Address::parse(url).ok().filter(|_| plain && (url.starts_with("https://") || url.starts_with("http://")))
}
