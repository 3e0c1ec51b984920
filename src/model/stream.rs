//! Gathers a completion from its events, or from one unstreamed body.

use serde_json::Value;

use super::{ModelFault, WebPage, answer::Answer, failure::Failure};
use crate::net::{ApiKey, fields::Fields, transport::Lost};

/// The longest answer, about 50,000 tokens.
pub const MAX_REPLY_BYTES: usize = 200_000;
/// The most read for one request. An event spends about 300 bytes on each token.
pub const MAX_STREAM_BYTES: usize = 32_000_000;

#[derive(Default)]
pub struct Completion {
    pub answer: Answer,
    pub pages: Vec<WebPage>,
    /// The `usage` object, or null.
    pub usage: Value,
    pub finished: bool,
    pub cut_off: bool,
    pub from_ollama: bool,
    /// What an error that followed the cut-off said.
    pub last_words: String,
    key: Option<ApiKey>,
    reasoned: bool,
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
        let hidden = self.usage.amount("completion_tokens_details.reasoning_tokens").is_some_and(|tokens| tokens > 0.0);
        hidden || self.reasoned || self.answer.thought
    }

    /// Whether `event` held anything that the model wrote.
    pub fn add(&mut self, event: &Value) -> Result<bool, Failure> {
        let choice = event.at("choices.0");
        let part = choice.get("delta").unwrap_or_else(|| choice.at("message"));
        if event.has("usage") {
            self.usage = event.at("usage").clone();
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
        self.cut_off |= reasons.iter().any(|reason| ["length", "max_tokens", "max_output_tokens"].contains(&&**reason));
        Ok(wrote)
    }

    /// Called when the reply has ended.
    pub fn close(&mut self) -> Result<(), Failure> {
        self.answer.finish();
        match &self.refusal {
            Some(refusal) => Err(Failure::new(ModelFault::Refused).saying(refusal, self.key.as_ref())),
            None if self.finished => Ok(()),
            None => Err(Failure::broken_off()),
        }
    }

    fn add_writing(&mut self, part: &Value) -> Result<bool, Failure> {
        let before = (self.received, self.pages.len());
        let reasons =
            !part.first_text(&["reasoning", "reasoning_content"]).is_empty() || part.has("reasoning_details.0");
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
