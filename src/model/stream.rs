//! Gathers a completion from its events, or from one unstreamed body.

use serde_json::Value;

use super::{
    ModelFault, Usage, WebPage,
    answer::Answer,
    failure::Failure,
    read_json,
    request::Draft,
    usage::{read_usage, uncounted_thinking},
};
use crate::net::{ApiKey, fields::Fields, transport::Lost};

/// The longest answer, about 50,000 tokens.
pub const MAX_REPLY_BYTES: usize = 200_000;
/// The most read for one request. An event spends about 300 bytes on each token.
pub const MAX_STREAM_BYTES: usize = 32_000_000;
const OUT_OF_ROOM: [&str; 4] = ["length", "max_tokens", "max_output_tokens", "model_length"];

#[derive(Default)]
pub struct Completion {
    pub answer: Answer,
    pub pages: Vec<WebPage>,
    /// The `usage` object, or null.
    pub report: Value,
    /// Read from the report, once the reply has ended.
    pub usage: Option<Usage>,
    pub finished: bool,
    pub cut_off: bool,
    pub from_ollama: bool,
    /// What an error that followed the cut-off said.
    pub last_words: String,
    key: Option<ApiKey>,
    reasoned: bool,
    /// As much of the reasoning field as an answer could be long.
    reasoning: String,
    refusal: Option<String>,
    /// The index of the one tool call that is read.
    tool: Option<u64>,
    received: usize,
}

impl Completion {
    pub fn new(key: Option<&ApiKey>) -> Self {
        Self { answer: Answer::new(key), key: key.cloned(), ..Self::default() }
    }

    pub fn thought(&self) -> bool {
        let counted =
            self.report.amount("completion_tokens_details.reasoning_tokens").is_some_and(|tokens| tokens > 0.0);
        // Some providers neither show thinking nor count it apart, but nothing else uses up a reply that has no text.
        let unexplained = self.cut_off && self.received == 0;
        counted || unexplained || uncounted_thinking(&self.report) > 0 || self.reasoned || self.answer.thought
    }

    /// Whether `event` held anything that the model wrote.
    pub fn add(&mut self, event: &Value) -> Result<bool, Failure> {
        let choice = event.at("choices.0");
        let part = choice.get("delta").unwrap_or_else(|| choice.at("message"));
        if event.has("usage") {
            self.report = event.at("usage").clone();
        }
        self.from_ollama |= event.text("system_fingerprint") == "fp_ollama";
        if let Some(holder) = [event, choice].into_iter().find(|holder| holder.has("error")) {
            let failure = Failure::of_error(200, holder, self.key.as_ref());
            if !self.cut_off {
                return Err(failure);
            }
            self.last_words = failure.words;
        }
        let wrote = self.add_writing(part)?;
        match choice.text("finish_reason") {
            "" => return Ok(wrote),
            "error" => return Err(Failure::new(ModelFault::Provider)),
            "content_filter" => drop(self.refusal.get_or_insert_with(|| "A content filter stopped the reply".into())),
            _ => {}
        }
        self.finished = true;
        let reasons = [choice.text("finish_reason"), choice.text("native_finish_reason")].map(str::to_ascii_lowercase);
        self.cut_off |= reasons.iter().any(|reason| OUT_OF_ROOM.contains(&reason.as_str()));
        Ok(wrote)
    }

    /// Called when the reply has ended.
    pub fn close(&mut self, draft: &Draft<'_>) -> Result<(), Failure> {
        // LM Studio applies a schema to the thinking of some models, which then stop with their answer in that field.
        let is_misplaced = draft.chat.schema.is_some() && self.finished && !self.cut_off && self.received == 0;
        if is_misplaced && self.reasoning.trim_start().starts_with('{') && read_json::<Value>(&self.reasoning).is_ok() {
            self.answer.push(&self.reasoning);
            self.reasoned = false;
        }
        self.answer.finish();
        match &self.refusal {
            Some(refusal) => Err(Failure::new(ModelFault::Refused).saying(refusal, self.key.as_ref())),
            None if self.finished => Ok(()),
            None => Err(Failure::broken_off()),
        }
    }

    pub fn count(&mut self, draft: &Draft<'_>) {
        self.usage = read_usage(&self.report, draft);
    }

    fn add_writing(&mut self, part: &Value) -> Result<bool, Failure> {
        let before = (self.received, self.pages.len());
        let reasoning = part.first_text(&["reasoning", "reasoning_content"]);
        if self.reasoning.len() <= MAX_REPLY_BYTES {
            self.reasoning += reasoning;
        }
        let reasons = !reasoning.is_empty() || part.has("reasoning_details.0") || part.has("content.0.thinking");
        self.reasoned |= reasons;
        let refusal = part.text("refusal");
        if !refusal.is_empty() {
            self.received += refusal.len();
            *self.refusal.get_or_insert_default() += refusal;
        }
        if self.tool.is_none() {
            self.push(part.text("content"));
            part.list("content").iter().for_each(|piece| self.push(piece.text("text")));
        }
        for (position, call) in (0..).zip(part.list("tool_calls")) {
            let index = call.at("index").as_u64().unwrap_or(position);
            if self.tool.is_none() {
                self.answer.restart();
            }
            if *self.tool.get_or_insert(index) == index {
                match call.at("function.arguments") {
                    arguments @ Value::Object(_) => self.push(&arguments.to_string()),
                    arguments => self.push(arguments.as_str().unwrap_or_default()),
                }
            }
        }
        for cited in part.list("annotations").iter().filter_map(|annotation| annotation.get("url_citation")) {
            let [url, title, excerpts] = ["url", "title", "content"].map(|field| match &self.key {
                Some(key) => key.scrub_prose(cited.text(field)),
                None => cited.text(field).into(),
            });
            self.pages.push(WebPage { url, title, excerpts });
        }
        if self.received > MAX_REPLY_BYTES {
            return Err(Lost::TooLarge.into());
        }
        Ok(reasons || before != (self.received, self.pages.len()))
    }

    fn push(&mut self, fragment: &str) {
        self.received = self.received.saturating_add(fragment.len());
        if self.received <= MAX_REPLY_BYTES {
            self.answer.push(fragment);
        }
    }
}
