//! What the person has asked of the report since it was written.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conversation {
    pub turns: Vec<Turn>,
    /// What the run held when the latest request of any kind began. Cancelling goes back to it.
    pub checkpoint: Option<Checkpoint>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Turn {
    pub said: String,
    /// The passage of the report that the person had selected, if any.
    pub about: String,
    /// The versions from this index up to the next request's are what came of it.
    pub first_version: usize,
    /// One past the last of them. `None` until the next request.
    pub end_version: Option<usize>,
    pub standing: TurnStanding,
    /// Why nothing came of it.
    pub notice: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TurnStanding {
    /// The supervisor has yet to read it.
    #[default]
    New,
    Taken,
    Cancelled,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checkpoint {
    pub versions: usize,
    pub notes: usize,
    pub threads: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ConversationUpdate {
    /// The person's words, and the passage that they are about.
    Said(String, String),
    Taken,
    Cancelled,
}

impl Conversation {
    pub fn new_turn(&self) -> Option<&Turn> {
        self.turns.last().filter(|turn| turn.standing == TurnStanding::New)
    }

    /// The turn that the latest request began, if that request was one.
    fn current_turn(&mut self) -> Option<&mut Turn> {
        self.turns.last_mut().filter(|turn| turn.end_version.is_none())
    }

    pub(super) fn apply(&mut self, update: &ConversationUpdate) {
        let standing = match update.clone() {
            ConversationUpdate::Said(said, about) => {
                let first_version = self.checkpoint.map_or(0, |checkpoint| checkpoint.versions);
                return self.turns.push(Turn { said, about, first_version, ..Turn::default() });
            }
            ConversationUpdate::Taken => TurnStanding::Taken,
            ConversationUpdate::Cancelled => TurnStanding::Cancelled,
        };
        if let Some(turn) = self.current_turn() {
            turn.standing = standing;
        }
    }

    pub(super) fn begin_request(&mut self, checkpoint: Checkpoint) {
        if let Some(turn) = self.current_turn() {
            turn.end_version = Some(checkpoint.versions);
        }
        self.checkpoint = Some(checkpoint);
    }

    pub(super) fn noticed(&mut self, notice: &str) {
        if let Some(turn) = self.current_turn() {
            turn.notice = Some(notice.to_owned());
        }
    }
}
