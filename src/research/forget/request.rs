//! What the person asked for, at the start and in the conversation.

use super::sieve::{Forget, Sieve};
use crate::research::{ConversationUpdate, Rating, RequestUpdate};

impl Forget for RequestUpdate {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Started(_, text)
            | Self::Guided(text)
            | Self::Reworded(text)
            | Self::Rated(Rating { stars: _, right_agents: _, corrections: text }) => sieve.typed(text),
            // Options are the person's settings.
            Self::Configured(_) | Self::Rejected => {}
        }
    }
}

impl Forget for ConversationUpdate {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Said(words, passage) => {
                sieve.typed(words);
                sieve.written(passage);
            }
            Self::Taken | Self::Cancelled => {}
        }
    }
}
