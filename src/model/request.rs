//! The body of a chat request, and the most that it can cost.

use serde_json::{Map, Value, json};

use super::{
    Chat, ModelInfo, Provider, Schema, Usage, continuation, most_tokens, provider::Schemas, quirks::Quirks,
    schema::with_nullable,
};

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

/// How the shape of the reply is asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Schema,
    Tool,
    Prompt,
}

/// One request of a call.
pub struct Draft<'a> {
    pub provider: &'static Provider,
    pub chat: &'a Chat,
    pub search: Option<&'a WebSearch>,
    /// The start of the answer, if this request is for its rest.
    pub begun: &'a str,
    pub quirks: Quirks,
    /// The output tokens that the account can still pay for, once the provider has said.
    pub affordable: Option<u32>,
}

impl Draft<'_> {
    pub fn body(&self) -> Value {
        let mut body = Map::new();
        let mut set = |name: &str, value: Value| drop(body.insert(name.into(), value));
        set("model", self.chat.model.id.as_str().into());
        set("stream", true.into());
        set(self.max_tokens_field(), self.max_tokens().into());
        if self.provider.takes_stream_options && !self.quirks.no_stream_options {
            set("stream_options", json!({"include_usage": true}));
        }
        if let Some(temperature) = self.rounded_temperature() {
            set("temperature", temperature.into());
        }
        if let Some((name, effort)) = self.effort_field() {
            set(name, effort);
        }
        if let Some(Schema { name, json }) = &self.chat.schema {
            let json = if self.provider.schemas == Schemas::OpenApi { &with_nullable(json) } else { json };
            if self.format() == Format::Schema {
                let schema = json!({"name": name, "strict": true, "schema": json});
                set("response_format", json!({"type": "json_schema", "json_schema": schema}));
            }
            if self.format() == Format::Tool {
                set("tools", json!([{"type": "function", "function": {"name": name, "parameters": json}}]));
                // LM Studio cannot be told a tool's name; with one tool, this forces it just as well.
                set("tool_choice", "required".into());
            }
        }
        if let Some(search) = self.search {
            set("tools", json!([{"type": "openrouter:web_search", "parameters": search.parameters()}]));
        }
        set("messages", self.messages().into());
        body.into()
    }

    pub fn messages(&self) -> Vec<Value> {
        let Chat { system, user, schema, .. } = self.chat;
        let system = match schema {
            Some(schema) if self.schema_in_prompt() => &format!("{system}{SCHEMA_INSTRUCTION}{}", schema.json),
            _ => system,
        };
        let message = |role: &str, content: &str| json!({"role": role, "content": content});
        let mut messages = if self.quirks.no_system_role || system.is_empty() {
            vec![message("user", format!("{system}\n\n{user}").trim_start())]
        } else {
            vec![message("system", system), message("user", user)]
        };
        if !self.begun.is_empty() {
            messages.extend([message("assistant", self.begun), message("user", continuation::INSTRUCTION)]);
        }
        messages
    }

    /// What the model reads, but for the schema and the chat template.
    pub fn texts(&self) -> [&str; 4] {
        let instruction = if self.begun.is_empty() { "" } else { continuation::INSTRUCTION };
        [&self.chat.system, &self.chat.user, self.begun, instruction]
    }

    pub fn max_tokens(&self) -> u32 {
        let wanted = self.chat.max_tokens.saturating_add(self.thinking_room());
        // A provider that names a limit counts all of `max_tokens` against it.
        let share_of_limit = self.quirks.context_tokens.map(|context| context / 2);
        let limits = [self.chat.model.max_output_tokens, self.quirks.most_output, self.affordable, share_of_limit];
        limits.into_iter().flatten().fold(wanted, u32::min).max(1)
    }

    pub fn max_tokens_field(&self) -> &'static str {
        if self.quirks.renames_max_tokens { "max_completion_tokens" } else { self.provider.max_tokens_field }
    }

    pub fn rounded_temperature(&self) -> Option<f64> {
        self.temperature().map(|temperature| (f64::from(temperature) * 100.0).round() / 100.0)
    }

    pub fn known_context(&self) -> Option<u32> {
        [self.chat.model.context_tokens, self.quirks.context_tokens].into_iter().flatten().min()
    }

    /// The context that Ollama is to load the model with. `None` for any other server.
    pub fn load_with(&self) -> Option<u32> {
        self.chat.model.most_loadable_context.and(self.known_context())
    }

    /// The most that the request can use.
    pub fn worst_case(&self) -> Usage {
        let Chat { model, schema, .. } = self.chat;
        let count = |text: &str| if self.quirks.counts_more { text.len() as u64 } else { most_tokens(text) };
        // A provider may show the model the schema, and the prompt may hold it again.
        let schema = schema.as_ref().map_or(0, |schema| TOOL_TOKENS + 2 * count(&schema.json.to_string()));
        let mut input = TEMPLATE_TOKENS + self.texts().map(count).iter().sum::<u64>() + schema;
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

    pub fn schema_in_prompt(&self) -> bool {
        self.format() == Format::Prompt || self.quirks.needs_schema_in_prompt
    }

    pub fn format(&self) -> Format {
        let ModelInfo { takes_schema, takes_tools, .. } = self.chat.model;
        let takes_schema = takes_schema.unwrap_or(self.provider.schemas != Schemas::Unsupported);
        match self.chat.schema {
            None => Format::Text,
            Some(_) if takes_schema && !self.quirks.no_schema => Format::Schema,
            Some(_) if takes_tools != Some(false) && !self.quirks.no_tools => Format::Tool,
            Some(_) => Format::Prompt,
        }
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
