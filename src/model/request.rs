//! The body of a chat request, the most that it can cost, and what to change when it is refused.

use serde_json::{Map, Value, json};

use super::{Chat, ModelFault, ModelInfo, Schema, Usage, failure::Failure};

/// Tokens of room for thinking: at first, and after that proved too few.
const THINKING_ROOM: u32 = 4_096;
const MOST_THINKING_ROOM: u32 = 16_384;
/// Tokens that a chat template adds, and that a provider adds to describe a tool or a schema.
const TEMPLATE_TOKENS: u64 = 128;
const TOOL_TOKENS: u64 = 768;
const SCHEMA_INSTRUCTION: &str = "\n\nReply with one JSON object and nothing else. It must fit this JSON Schema:\n";

/// OpenRouter's fee for one search with Exa, in US dollars.
pub const SEARCH_FEE: f64 = 0.007;
const SEARCH_RESULTS: u64 = 5;
const RESULT_CHARS: u64 = 4_000;
/// A character takes up to three tokens, and each result also has a title and an address.
const RESULT_TOKENS: u64 = 3 * RESULT_CHARS + 1_000;

/// Host names that OpenRouter's web search keeps to, or keeps away from.
#[derive(Clone, Debug, Default)]
pub struct WebSearch {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

/// What a model's replies and refusals have shown, beyond what its provider lists.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quirks {
    no_schema: bool,
    no_tools: bool,
    no_temperature: bool,
    no_stream_options: bool,
    no_system_role: bool,
    renames_max_tokens: bool,
    /// It accepts a schema and then ignores it.
    needs_schema_in_prompt: bool,
    thinking_room: u32,
    most_output: Option<u32>,
    pub context_tokens: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Text,
    Schema,
    Tool,
    Prompt,
}

/// One request of a call.
#[derive(Clone, Copy)]
pub struct Draft<'a> {
    pub chat: &'a Chat,
    pub search: Option<&'a WebSearch>,
    pub quirks: Quirks,
    /// The output tokens that the account can still pay for, once the provider has said.
    pub affordable: Option<u32>,
}

impl Draft<'_> {
    pub fn body(&self) -> Value {
        let (Chat { model, user, .. }, quirks) = (self.chat, self.quirks);
        let mut system = self.chat.system.clone();
        let mut body = Map::new();
        let mut set = |name: &str, value: Value| drop(body.insert(name.into(), value));
        set("model", model.id.as_str().into());
        set("stream", true.into());
        set(if quirks.renames_max_tokens { "max_completion_tokens" } else { "max_tokens" }, self.max_tokens().into());
        if !quirks.no_stream_options {
            set("stream_options", json!({"include_usage": true}));
        }
        if let Some(temperature) = self.temperature() {
            set("temperature", ((f64::from(temperature) * 100.0).round() / 100.0).into());
        }
        if let Some(Schema { name, json }) = &self.chat.schema {
            if self.format() == Format::Schema {
                let schema = json!({"name": name, "strict": true, "schema": json});
                set("response_format", json!({"type": "json_schema", "json_schema": schema}));
            }
            if self.format() == Format::Tool {
                set("tools", json!([{"type": "function", "function": {"name": name, "parameters": json}}]));
                // LM Studio cannot be told a tool's name; with one tool, this forces it just as well.
                set("tool_choice", "required".into());
            }
            if self.schema_in_prompt() {
                system = format!("{system}{SCHEMA_INSTRUCTION}{json}");
            }
        }
        if let Some(search) = self.search {
            set("tools", json!([{"type": "openrouter:web_search", "parameters": search.parameters()}]));
        }
        let message = |role: &str, content: &str| json!({"role": role, "content": content});
        let messages = if quirks.no_system_role || system.is_empty() {
            vec![message("user", format!("{system}\n\n{user}").trim_start())]
        } else {
            vec![message("system", &system), message("user", user)]
        };
        set("messages", messages.into());
        body.into()
    }

    pub fn max_tokens(&self) -> u32 {
        let wanted = self.chat.max_tokens.saturating_add(self.thinking_room());
        let limits = [self.chat.model.max_output_tokens, self.quirks.most_output, self.affordable];
        limits.into_iter().flatten().fold(wanted, u32::min).max(1)
    }

    /// The most that the request can use. No token is shorter than a byte.
    pub fn worst_case(&self) -> Usage {
        let Chat { model, system, user, schema, .. } = self.chat;
        // A provider may show the model the schema, and the prompt may hold it again.
        let schema = schema.as_ref().map_or(0, |schema| TOOL_TOKENS + 2 * schema.json.to_string().len() as u64);
        let mut input = TEMPLATE_TOKENS + system.len() as u64 + user.len() as u64 + schema;
        let mut output = u64::from(self.max_tokens());
        if self.search.is_some() {
            // The model is run twice: to ask for the search, and to read its results.
            input = 2 * (input + TOOL_TOKENS) + output + SEARCH_RESULTS * RESULT_TOKENS;
            output *= 2;
        }
        let higher = model.higher_prices.iter().filter(|(from, _)| input >= *from);
        let dearest = |listed| higher.map(|(_, prices)| prices.of(input, output)).fold(listed, f64::max);
        let cost = model.prices.map(|prices| dearest(prices.of(input, output)) + self.fee());
        Usage { input, output, cost }
    }

    pub fn fee(&self) -> f64 {
        self.search.map_or(0.0, |_| SEARCH_FEE)
    }

    /// Changes `quirks` to do without whatever `failure` objects to. False if that would change nothing.
    pub fn step_down(&self, failure: &Failure, quirks: &mut Quirks) -> bool {
        let about_the_request = matches!(failure.kind, ModelFault::Provider | ModelFault::UnknownModel);
        if !about_the_request || !matches!(failure.status, 400 | 404 | 422 | 501) {
            return false;
        }
        let most_output = failure.number_after("supports at most").filter(|most| (1..self.max_tokens()).contains(most));
        let schema_words = ["response_format", "response format", "schema", "structured", "json mode", "grammar"];
        if self.quirks.most_output.is_none() && most_output.is_some() {
            quirks.most_output = most_output;
        } else if !self.quirks.renames_max_tokens && failure.mentions(&["max_completion_tokens"]) {
            quirks.renames_max_tokens = true;
        } else if !self.quirks.no_stream_options && failure.mentions(&["stream_options", "include_usage"]) {
            quirks.no_stream_options = true;
        } else if self.temperature().is_some() && failure.mentions(&["temperature"]) {
            quirks.no_temperature = true;
        } else if self.format() == Format::Schema && failure.mentions(&schema_words) {
            quirks.no_schema = true;
        } else if self.format() == Format::Tool && failure.mentions(&["tool", "function"]) {
            quirks.no_tools = true;
        } else if !self.quirks.no_system_role && failure.mentions(&["system role", "'system'", "developer instruction"])
        {
            quirks.no_system_role = true;
        } else {
            return false;
        }
        true
    }

    /// After thinking crowded out the answer. False if there is no more room to give.
    pub fn make_room_to_think(&self, quirks: &mut Quirks) -> bool {
        let room =
            if self.quirks.thinking_room == 0 && !self.chat.model.reasons { THINKING_ROOM } else { MOST_THINKING_ROOM };
        quirks.thinking_room = quirks.thinking_room.max(room);
        Draft { quirks: *quirks, ..*self }.max_tokens() > self.max_tokens()
    }

    /// After a reply with no JSON in it. False if the prompt already held the schema.
    pub fn spell_out_schema(&self, quirks: &mut Quirks) -> bool {
        let helps = self.format() != Format::Text && !self.schema_in_prompt();
        quirks.needs_schema_in_prompt |= helps;
        helps
    }

    fn schema_in_prompt(&self) -> bool {
        self.format() == Format::Prompt || self.quirks.needs_schema_in_prompt
    }

    fn format(&self) -> Format {
        let ModelInfo { takes_schema, takes_tools, .. } = self.chat.model;
        match self.chat.schema {
            None => Format::Text,
            Some(_) if takes_schema != Some(false) && !self.quirks.no_schema => Format::Schema,
            Some(_) if takes_tools != Some(false) && !self.quirks.no_tools => Format::Tool,
            Some(_) => Format::Prompt,
        }
    }

    fn temperature(&self) -> Option<f32> {
        self.chat
            .temperature
            .filter(|_| self.chat.model.takes_temperature != Some(false) && !self.quirks.no_temperature)
    }

    fn thinking_room(&self) -> u32 {
        let model = &self.chat.model;
        let room = self.quirks.thinking_room.max(if model.reasons { THINKING_ROOM } else { 0 });
        self.quirks.context_tokens.or(model.context_tokens).map_or(room, |context| room.min(context / 4))
    }
}

impl WebSearch {
    fn parameters(&self) -> Value {
        // Only Exa is known to keep to these limits and to return the pages' text.
        let mut parameters =
            json!({"engine": "exa", "max_results": SEARCH_RESULTS, "max_uses": 1, "max_characters": RESULT_CHARS});
        // The two lists cannot be sent together.
        let lists = [("allowed_domains", &self.include), ("excluded_domains", &self.exclude)];
        if let Some((name, hosts)) = lists.into_iter().find(|(_, hosts)| !hosts.is_empty())
            && let Some(parameters) = parameters.as_object_mut()
        {
            parameters.insert(name.into(), hosts.as_slice().into());
        }
        parameters
    }
}
