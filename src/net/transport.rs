//! What every request needs, to a model or to a source: a time-out, a size limit and waits between tries.

use std::{cell::Cell, pin::pin, time::Duration};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use futures::{
    StreamExt,
    future::{Either, select},
};
use serde_json::Value;

use super::ApiKey;
use crate::ports::{Clock, Millis, Ports, Request, Response};

/// How often a wait is looked at.
pub const TICK: Millis = 5_000;
/// A tick this late means that the tab was suspended.
const LATE: Millis = 10_000;
/// A service that asks for a longer wait is reported instead.
const LONGEST_WAIT: Millis = 120_000;
/// Timers in a hidden tab are always late, so even retries that are not counted must end.
const MAX_UNCOUNTED_RETRIES: usize = 10;
const MAX_QUOTED_CHARS: usize = 400;

/// Why no whole reply came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lost {
    Connection,
    Silence,
    TooLarge,
}

/// Times a request in ticks, so that time spent suspended is not held against it.
pub struct Timer<'a> {
    clock: &'a dyn Clock,
    ticked: Cell<Millis>,
    ticked_late: Cell<bool>,
}

impl<'a> Timer<'a> {
    pub fn new(clock: &'a dyn Clock) -> Self {
        Self { clock, ticked: Cell::new(clock.now()), ticked_late: Cell::new(false) }
    }

    /// Runs `work`, unless `expired`, which is asked at each tick, says to give up.
    pub async fn watch<T>(&self, work: impl Future<Output = T>, expired: &mut dyn FnMut() -> bool) -> Result<T, Lost> {
        match select(pin!(work), pin!(self.tick_until(expired))).await {
            Either::Left((output, _)) => Ok(output),
            Either::Right(_) => Err(Lost::Silence),
        }
    }

    pub fn was_suspended(&self) -> bool {
        self.ticked_late.get() || self.clock.now().saturating_sub(self.ticked.get()) > TICK + LATE
    }

    async fn tick_until(&self, expired: &mut dyn FnMut() -> bool) {
        loop {
            self.clock.sleep(TICK).await;
            self.ticked_late.set(self.was_suspended());
            self.ticked.set(self.clock.now());
            if expired() {
                return;
            }
        }
    }
}

/// The waits between the tries of one call.
pub struct Retries {
    waits: ExponentialBackoff,
    counted: usize,
    uncounted: usize,
}

impl Retries {
    pub fn new(ports: &Ports) -> Self {
        let mut seed = [0; 8];
        ports.random.fill(&mut seed);
        let waits = ExponentialBuilder::new().with_max_delay(Duration::from_secs(30)).without_max_times();
        Self { waits: waits.with_jitter().with_jitter_seed(u64::from_le_bytes(seed)).build(), counted: 0, uncounted: 0 }
    }

    /// The wait before another try, or `None` once `allowed` retries are used. A suspended tab uses none.
    pub fn next(&mut self, allowed: usize, at_least: Millis, suspended: bool) -> Option<Millis> {
        if allowed == 0 || at_least > LONGEST_WAIT {
            return None;
        }
        if suspended && self.uncounted < MAX_UNCOUNTED_RETRIES {
            self.uncounted += 1;
            return Some(at_least.max(1_000));
        }
        self.counted += 1;
        self.waits.next().filter(|_| self.counted <= allowed).map(|wait| at_least.max(wait.as_millis() as Millis))
    }
}

/// A whole reply.
pub struct Fetched {
    pub status: u16,
    pub retry_after: Option<Millis>,
    pub body: String,
}

impl Fetched {
    /// `heard` is called at each chunk.
    pub async fn read(mut response: Response, max_bytes: usize, heard: &dyn Fn()) -> Result<Self, Lost> {
        let mut body = Vec::new();
        while let Some(chunk) = response.body.next().await {
            body.extend(chunk.map_err(|_| Lost::Connection)?);
            if body.len() > max_bytes {
                return Err(Lost::TooLarge);
            }
            heard();
        }
        let seconds = response.retry_after.and_then(|header| header.trim().parse::<Millis>().ok());
        let retry_after = seconds.map(|seconds| seconds.saturating_mul(1_000));
        Ok(Self { status: response.status, retry_after, body: String::from_utf8_lossy(&body).into_owned() })
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Null if the body is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

/// One request, given up after `patience` with nothing heard.
pub async fn fetch(
    ports: &Ports,
    timer: &Timer<'_>,
    request: Request,
    max_bytes: usize,
    patience: Millis,
) -> Result<Fetched, Lost> {
    let quiet = Cell::new(0);
    let work = async {
        let response = ports.http.send(request).await.map_err(|_| Lost::Connection)?;
        Fetched::read(response, max_bytes, &|| quiet.set(0)).await
    };
    timer.watch(work, &mut || quiet.replace(quiet.get() + TICK) >= patience).await?
}

/// A GET, or a POST of `body`. With no key and no body it needs no preflight.
pub fn json_request(url: String, key: Option<&ApiKey>, body: Option<&Value>) -> Request {
    let content_type = body.map(|_| ("Content-Type", "application/json".into()));
    let headers = key.map(ApiKey::header).into_iter().chain(content_type).collect();
    Request { url, headers, body: body.map(Value::to_string) }
}

/// What a service said, made fit for a message: one short line, with no key.
pub fn quotable(words: &str, key: Option<&ApiKey>) -> String {
    let words = key.map_or_else(|| words.into(), |key| key.scrub(words));
    let line: String =
        words.split_whitespace().flat_map(|word| word.chars().chain([' '])).take(MAX_QUOTED_CHARS).collect();
    line.trim_end().into()
}

/// A message that says who failed and how, what they said, and what to do.
pub fn report(name: &str, event: &str, words: &str, advice: &str) -> String {
    match words.trim_end_matches('.') {
        "" => format!("{name} {event}. {advice}"),
        words => format!("{name} {event}: “{words}”. {advice}"),
    }
}
