//! What an endpoint's behaviour shows about how much it can do at once.

use std::cell::Cell;

use crate::ports::Millis;

/// How long one call must wait behind another before that means anything.
const TELLING_WAIT: Millis = 1_000;

#[derive(Default)]
pub struct Pace {
    /// Tokens heard on all streams together.
    tokens: Cell<u64>,
    last_token_at: Cell<Millis>,
    quickest_start: Cell<Option<Millis>>,
    took_turns: Cell<bool>,
    interleaved: Cell<bool>,
    pub rate_limited: Cell<bool>,
}

impl Pace {
    pub fn tokens(&self) -> u64 {
        self.tokens.get()
    }

    /// Notes a token of a request made at `sent`, and gives its number. `previous` is that of the request's last one.
    pub fn hear(&self, sent: Millis, now: Millis, previous: Option<u64>) -> u64 {
        match previous {
            Some(previous) if previous != self.tokens() => self.interleaved.set(true),
            Some(_) => {}
            None => {
                let wait = now.saturating_sub(sent);
                let quickest = self.quickest_start.get().map_or(wait, |quickest| quickest.min(wait));
                self.quickest_start.set(Some(quickest));
                // A provider that is merely slow to start is as slow for every call.
                if self.last_token_at.get().saturating_sub(sent) > TELLING_WAIT && wait - quickest > TELLING_WAIT {
                    self.took_turns.set(true);
                }
            }
        }
        self.last_token_at.set(now);
        self.tokens.set(self.tokens() + 1);
        self.tokens()
    }

    pub fn is_serial(&self) -> bool {
        self.took_turns.get() && !self.interleaved.get()
    }
}
