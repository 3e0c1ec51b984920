//! The record of each call keeps its times, tokens and cost, and loses its words.

use super::sieve::{Forget, REMOVED, Sieve};
use crate::{
    evidence::SourceKind,
    model::{Attempt, ModelError},
    research::{CallTrace, SpendingUpdate},
    sources::SourceError,
};

impl Forget for SpendingUpdate {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Traced(trace) => trace.forget(sieve),
            Self::Retrying(cause) => sieve.written(cause),
            Self::Reserved(_) | Self::Settled(_, _) | Self::Refused(_) | Self::Overflowed | Self::WrapUp => {}
        }
    }
}

impl Forget for CallTrace {
    fn forget(&mut self, sieve: &mut Sieve) {
        // `system` is one of the page's own prompts, and is empty for a search.
        let Self { agent: _, model, system, prompt, reply, attempts } = self;
        if !sieve.has_been_shown {
            return;
        }
        let is_search_elsewhere = system.is_empty() && *model != format!("{:?}", SourceKind::Documents);
        if is_search_elsewhere && sieve.keeps_written(prompt) {
            return;
        }
        sieve.calls_lost += usize::from(!system.is_empty() && prompt != REMOVED);
        (*prompt, *reply) = (REMOVED.to_owned(), REMOVED.to_owned());
        for Attempt { sent: _, first_token: _, ended: _, usage: _, error } in attempts {
            error.forget(sieve);
        }
    }
}

/// A service's error may repeat what it was sent.
impl Forget for ModelError {
    fn forget(&mut self, sieve: &mut Sieve) {
        let Self { kind: _, message } = self;
        sieve.written_or(message, REMOVED);
    }
}

impl Forget for SourceError {
    fn forget(&mut self, sieve: &mut Sieve) {
        let Self { kind: _, message } = self;
        sieve.written_or(message, REMOVED);
    }
}
