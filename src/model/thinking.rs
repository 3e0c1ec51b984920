//! How much a model is asked to think, and what else in a request follows from that.

use serde_json::{Value, json};

use super::{Effort, provider::Dial, request::Draft};

/// Tokens of room for thinking: at first, and after that proved too few.
pub const USUAL_ROOM: u32 = 4_096;
pub const MOST_ROOM: u32 = 16_384;
pub const OFF: &str = "none";
pub const LOW: &str = "low";
/// The makers of thinking models tune them at this temperature, and warn that lower ones make them loop.
const THINKING_TEMPERATURE: f32 = 1.0;

impl Draft<'_> {
    /// The provider's word for the effort to ask for. `None` leaves it to the model.
    pub fn effort(&self) -> Option<&str> {
        let listed = &self.chat.model.efforts;
        let mut levels: Vec<&str> = match self.provider.dial {
            _ if !self.is_known_to_think() && !self.provider.may_think => return None,
            Dial::Absent => return None,
            Dial::Switch => vec![OFF],
            _ if listed.is_empty() => vec![OFF, LOW],
            _ => listed.iter().map(String::as_str).collect(),
        };
        // On the person's own machine, even a little thinking takes minutes.
        if self.chat.effort == Effort::Low && !self.provider.is_desktop() {
            levels.reverse();
        }
        levels.into_iter().find(|level| self.quirks.refused_efforts.iter().all(|refused| refused != level))
    }

    /// The field of the request that asks for that effort.
    pub fn effort_field(&self) -> Option<(&'static str, Value)> {
        let effort = self.effort()?;
        match self.provider.dial {
            Dial::Absent => None,
            Dial::Effort => Some(("reasoning_effort", effort.into())),
            Dial::NestedEffort => Some(("reasoning", json!({"effort": effort}))),
            Dial::Switch => Some(("thinking", json!({"type": "disabled"}))),
        }
    }

    pub fn thinking_room(&self) -> u32 {
        let room = self.quirks.thinking_room.max(if self.is_expected_to_think() { USUAL_ROOM } else { 0 });
        self.known_context().map_or(room, |context| room.min(context / 4))
    }

    pub fn temperature(&self) -> Option<f32> {
        if self.chat.model.takes_temperature == Some(false) || self.quirks.no_temperature {
            return None;
        }
        let may_be_low = self.provider.takes_low_temperature && !self.is_expected_to_think();
        self.chat.temperature.filter(|temperature| may_be_low || *temperature >= THINKING_TEMPERATURE)
    }

    fn is_known_to_think(&self) -> bool {
        self.chat.model.reasons || self.quirks.thinking_room > 0
    }

    fn is_expected_to_think(&self) -> bool {
        match self.effort() {
            Some(effort) => effort != OFF,
            // A model that refuses to be switched off thinks; one that refuses every effort does not.
            None => self.is_known_to_think() || self.provider.dial == Dial::Switch,
        }
    }
}
