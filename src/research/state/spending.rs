//! What the run has spent, and the record of each call.

use serde::{Deserialize, Serialize};

use super::Caps;
use crate::{
    model::{Attempt, Usage},
    research::Node,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spending {
    pub ledger: Ledger,
    /// The highest that each cap had to be for a request that it refused. Zero for one that refused none.
    pub wanted: Amount,
    /// At the cap, the person chose to write from what there is.
    pub wrapping_up: bool,
    /// Why a request is waiting to be tried again.
    pub setback: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpendingUpdate {
    Reserved(Amount),
    /// What was reserved, and what was used.
    Settled(Amount, Amount),
    /// What each cap that refused a request would have had to be.
    Refused(Amount),
    Traced(Box<CallTrace>),
    /// A prompt was too long for its model, and is not to be sent again.
    Overflowed,
    /// Shown while a failed request waits for its next try, and never logged.
    Retrying(String),
    WrapUp,
}

impl Spending {
    pub(super) fn apply(&mut self, update: &SpendingUpdate) {
        match update {
            SpendingUpdate::Reserved(amount) => self.ledger.reserve(*amount),
            SpendingUpdate::Settled(reserved, used) => self.ledger.settle(*reserved, *used),
            SpendingUpdate::Refused(wanted) => {
                self.wanted = Amount(self.wanted.0.max(wanted.0), self.wanted.1.max(wanted.1));
            }
            SpendingUpdate::Traced(_) | SpendingUpdate::Overflowed => {}
            SpendingUpdate::Retrying(cause) => self.setback = Some(cause.clone()),
            SpendingUpdate::WrapUp => self.wrapping_up = true,
        }
    }

    /// `caps` with only those raised that stand in the way: to what is wanted and a quarter more, in round figures.
    pub fn sufficient(&self, caps: Caps) -> Caps {
        let tokens =
            self.wanted.tokens().saturating_add(self.wanted.tokens() / 4).div_ceil(1_000).saturating_mul(1_000);
        let cost = (self.wanted.dollars() * 125.0).ceil() / 100.0;
        Caps {
            tokens: if self.wanted.tokens() > caps.tokens { tokens } else { caps.tokens },
            cost: if self.wanted.dollars() > caps.cost { cost } else { caps.cost },
        }
    }
}

/// A call as the trace shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallTrace {
    pub agent: Node,
    /// A model's id, or the name of a source.
    pub model: String,
    pub system: String,
    pub prompt: String,
    pub reply: String,
    pub attempts: Vec<Attempt>,
}

pub(in crate::research) const NANO: f64 = 1e9;

/// Tokens, and billionths of a US dollar: whole numbers add up the same in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Amount(pub u64, pub u64);

impl Amount {
    pub fn tokens(self) -> u64 {
        self.0
    }

    pub fn dollars(self) -> f64 {
        self.1 as f64 / NANO
    }

    pub(in crate::research) fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0), self.1.saturating_add(other.1))
    }
}

impl From<Usage> for Amount {
    fn from(usage: Usage) -> Self {
        Self(usage.input.saturating_add(usage.output), (usage.cost.unwrap_or(0.0) * NANO).ceil() as u64)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ledger {
    /// As the provider reported it.
    pub used: Amount,
    /// The worst case of requests in flight, and of those cut off with no usage reported.
    pub held: Amount,
    pub requests: usize,
}

impl Ledger {
    /// What counts against the cap.
    pub fn spent(&self) -> Amount {
        self.used.plus(self.held)
    }

    fn reserve(&mut self, amount: Amount) {
        self.held = self.held.plus(amount);
        self.requests += 1;
    }

    fn settle(&mut self, reserved: Amount, used: Amount) {
        self.held = Amount(self.held.0.saturating_sub(reserved.0), self.held.1.saturating_sub(reserved.1));
        self.used = self.used.plus(used);
    }
}
