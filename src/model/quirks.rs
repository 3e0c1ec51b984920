//! What a model's replies and refusals show, beyond what its provider lists, and how the next request answers that.

use super::{
    ModelFault,
    failure::Failure,
    provider::Dial,
    request::{Draft, Format},
    stream::Completion,
    thinking::{MOST_ROOM, OFF, USUAL_ROOM},
};
use crate::evidence::estimate_tokens;

const SCHEMA_WORDS: &[&str] = &["response_format", "response format", "schema", "structured", "json mode", "grammar"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quirks {
    pub no_schema: bool,
    pub no_tools: bool,
    pub no_temperature: bool,
    pub no_stream_options: bool,
    pub no_system_role: bool,
    pub renames_max_tokens: bool,
    /// It accepts a schema and then ignores it.
    pub needs_schema_in_prompt: bool,
    pub refused_efforts: Vec<String>,
    /// Zero until it is seen to think.
    pub thinking_room: u32,
    pub most_output: Option<u32>,
    pub context_tokens: Option<u32>,
    /// It once counted more tokens in a prompt than were reserved.
    pub counts_more: bool,
}

impl Quirks {
    /// Does without whatever `failure` objects to in `draft`. False if that would change nothing.
    pub fn step_down(&mut self, draft: &Draft<'_>, failure: &Failure) -> bool {
        let about_the_request = matches!(failure.kind, ModelFault::Provider | ModelFault::UnknownModel);
        if !about_the_request || !matches!(failure.status, 400 | 404 | 422 | 501) {
            return false;
        }
        let sent = &draft.quirks;
        let most_output = failure.output_limit().filter(|most| *most < draft.max_tokens());
        if sent.most_output.is_none() && most_output.is_some() {
            self.most_output = most_output;
        } else if draft.max_tokens_field() == "max_tokens" && failure.mentions(&["max_completion_tokens"]) {
            self.renames_max_tokens = true;
        } else if !sent.no_stream_options && failure.mentions(&["stream_options", "include_usage"]) {
            self.no_stream_options = true;
        } else if draft.temperature().is_some() && failure.mentions(&["temperature"]) {
            self.no_temperature = true;
        } else if draft.format() == Format::Schema && failure.mentions(SCHEMA_WORDS) {
            self.no_schema = true;
        } else if draft.format() == Format::Tool && failure.mentions(&["tool", "function"]) {
            self.no_tools = true;
        } else if let Some(effort) = draft.effort().filter(|_| failure.mentions(&["reasoning", "think", "effort"])) {
            self.refused_efforts.push(effort.into());
        } else if !sent.no_system_role && failure.mentions(&["system role", "'system'", "developer instruction"]) {
            self.no_system_role = true;
        } else {
            return false;
        }
        true
    }

    /// After an overflow. True if the same prompt now fits, because less room is asked for the reply.
    pub fn shrink_context(&mut self, draft: &Draft<'_>, failure: &Failure) -> bool {
        let halved = draft.load_with().map(|context| context / 2);
        let halved = halved.filter(|context| failure.is_short_of_memory() && *context >= draft.provider.usual_context);
        let Some(context) = failure.context_limit().or(halved) else { return false };
        self.context_tokens = Some(context);
        let next = Draft { quirks: self.clone(), ..*draft };
        let is_changed = next.max_tokens() < draft.max_tokens() || halved.is_some();
        let prompt: usize = draft.texts().map(estimate_tokens).iter().sum();
        is_changed && prompt + next.max_tokens() as usize <= context as usize
    }

    /// Learns from a reply that arrived whole.
    pub fn observe(&mut self, draft: &Draft<'_>, completion: &Completion) {
        if completion.usage.is_some_and(|usage| usage.input > draft.worst_case().input) {
            self.counts_more = true;
        }
        if !completion.thought() {
            return;
        }
        self.thinking_room = self.thinking_room.max(USUAL_ROOM);
        // A model that cannot stop thinking may ignore being told to, and then thinks less only if given a level.
        if draft.effort() == Some(OFF) && draft.provider.dial != Dial::Switch {
            self.refused_efforts.push(OFF.into());
        }
    }

    /// After thinking crowded out the answer. False if there is no more room to give.
    pub fn make_room_to_think(&mut self, draft: &Draft<'_>) -> bool {
        let room = if draft.thinking_room() == 0 { USUAL_ROOM } else { MOST_ROOM };
        self.thinking_room = self.thinking_room.max(room);
        Draft { quirks: self.clone(), ..*draft }.max_tokens() > draft.max_tokens()
    }

    /// After a reply with no JSON in it. False if the prompt already held the schema.
    pub fn spell_out_schema(&mut self, draft: &Draft<'_>) -> bool {
        let helps = draft.format() != Format::Text && !draft.schema_in_prompt();
        self.needs_schema_in_prompt |= helps;
        helps
    }
}
