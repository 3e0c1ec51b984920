//! Calls to one endpoint: their queue, their retries and what they learn.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use async_lock::Semaphore;
use serde_json::Value;

use super::{
    Attempt, Chat, Endpoint, ModelError, ModelFault, ModelInfo, Reply, Unwatched, Watcher, WebSearch,
    attempt::{Outcome, attempt},
    failure::Failure,
    pace::Pace,
    request::{Draft, Quirks},
    stream::Completion,
};
use crate::{
    net::{
        ApiKey,
        transport::{Retries, json_request},
    },
    ports::{Ports, Request},
};

/// Ollama's and LM Studio's default. Ollama silently drops what does not fit.
const DESKTOP_CONTEXT: u32 = 4_096;
const USUAL_CONTEXT: u32 = 32_768;
/// An answer with less room than this is not worth the last of the credit.
const LEAST_USEFUL_OUTPUT: u32 = 256;
const SEARCH_INSTRUCTION: &str = "Search the web once, for exactly the user's words. Then reply only: Done.";

/// Clones share one queue.
#[derive(Clone)]
pub struct Client(Rc<Shared>);

struct Shared {
    ports: Ports,
    endpoint: Endpoint,
    key: Option<ApiKey>,
    slots: Semaphore,
    pace: Pace,
    quirks: RefCell<BTreeMap<String, Quirks>>,
}

/// A result of OpenRouter's web search.
#[derive(Clone, Debug, PartialEq)]
pub struct WebPage {
    pub url: String,
    pub title: String,
    /// The page's own text, with gaps.
    pub excerpts: String,
}

impl Client {
    pub fn new(ports: Ports, endpoint: Endpoint, key: Option<ApiKey>, concurrency: usize) -> Self {
        let slots = Semaphore::new(concurrency.max(1));
        Self(Rc::new(Shared { ports, endpoint, key, slots, pace: Pace::default(), quirks: RefCell::default() }))
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.0.endpoint
    }

    pub async fn chat(&self, chat: &Chat, watcher: &dyn Watcher) -> Result<Reply, ModelError> {
        let completion = self.call(chat, None, watcher).await?;
        Ok(Reply { text: completion.answer.text, cut_off: completion.cut_off })
    }

    /// The pages that OpenRouter's search finds for `terms`. What `model` says of them is dropped.
    pub async fn search_web(
        &self,
        model: &ModelInfo,
        terms: &str,
        search: &WebSearch,
        watcher: &dyn Watcher,
    ) -> Result<Vec<WebPage>, ModelError> {
        let (model, system, user) = (model.clone(), SEARCH_INSTRUCTION.into(), terms.into());
        let chat = Chat { model, system, user, max_tokens: LEAST_USEFUL_OUTPUT, ..Chat::default() };
        Ok(self.call(&chat, Some(search), watcher).await?.pages)
    }

    /// Whether a run should make a few large calls rather than many small ones.
    pub fn prefers_few_calls(&self, model: &ModelInfo) -> bool {
        let pace = self.pace();
        model.id.ends_with(":free") || pace.rate_limited.get() || pace.is_serial() || self.is_desktop_server()
    }

    /// Tokens that the prompt and the answer may take together. It falls if the provider names a lower limit.
    pub fn context_tokens(&self, model: &ModelInfo) -> u32 {
        let known = [model.context_tokens, self.learn(model, |quirks| quirks.context_tokens)];
        known.into_iter().flatten().min().unwrap_or(if self.is_desktop_server() {
            DESKTOP_CONTEXT
        } else {
            USUAL_CONTEXT
        })
    }

    async fn call(
        &self,
        chat: &Chat,
        search: Option<&WebSearch>,
        watcher: &dyn Watcher,
    ) -> Result<Completion, ModelError> {
        let Ports { http, clock, .. } = self.ports();
        let mut retries = Retries::new(self.ports());
        let mut affordable = None;
        loop {
            let slot = self.0.slots.acquire().await;
            if !http.online() && !self.endpoint().is_local() {
                return Err(self.explain(Failure::new(ModelFault::Offline)));
            }
            let draft = Draft { chat, search, quirks: self.learn(&chat.model, |quirks| *quirks), affordable };
            if !watcher.sending(draft.worst_case()).await {
                return Err(self.explain(Failure::new(ModelFault::Declined)));
            }
            let Outcome { completion, failure, sent, first_token, usage, suspended } =
                attempt(self, &draft, watcher).await;
            drop(slot);
            let ended = |error| watcher.ended(Attempt { sent, first_token, ended: clock.now(), usage, error });
            let (failure, adjusted) = match failure {
                Some(failure) => {
                    let adjusted = self.adjust_after_failure(&draft, &failure, &mut affordable);
                    (failure, adjusted)
                }
                None => match self.find_fault(&draft, &completion) {
                    Some(fault) => fault,
                    None => {
                        watcher.text(&completion.answer.text);
                        ended(None);
                        return Ok(completion);
                    }
                },
            };
            let (allowed, at_least) = (failure.retries, failure.retry_after);
            let error = self.explain(failure);
            ended(Some(error.clone()));
            if error.kind == ModelFault::Offline {
                return Err(error);
            }
            if !adjusted {
                clock.sleep(retries.next(allowed, at_least, suspended).ok_or(error)?).await;
            }
        }
    }

    /// Whether the model takes `chat` at all, whatever it writes. It does not wait to retry.
    pub(super) async fn probe(&self, chat: &Chat) -> Result<(), ModelError> {
        loop {
            let draft =
                Draft { chat, search: None, quirks: self.learn(&chat.model, |quirks| *quirks), affordable: None };
            let Some(failure) = attempt(self, &draft, &Unwatched).await.failure else { return Ok(()) };
            if !self.learn(&chat.model, |quirks| draft.step_down(&failure, quirks)) {
                return Err(self.explain(failure));
            }
        }
    }

    /// Whether the next request will differ in a way that answers `failure`.
    fn adjust_after_failure(&self, draft: &Draft<'_>, failure: &Failure, affordable: &mut Option<u32>) -> bool {
        let model = &draft.chat.model;
        match failure.kind {
            ModelFault::RateLimited | ModelFault::DailyLimit => self.pace().rate_limited.set(true),
            ModelFault::ContextOverflow => {
                let phrases = ["context length is", "context length of only", "context length of", "context size ("];
                let named = phrases.iter().find_map(|phrase| failure.number_after(phrase)).filter(|limit| *limit > 0);
                self.learn(model, |quirks| quirks.context_tokens = named.or(quirks.context_tokens));
            }
            ModelFault::NoCredit if affordable.is_none() => {
                let useful = LEAST_USEFUL_OUTPUT.min(draft.chat.max_tokens)..draft.max_tokens();
                *affordable = failure.number_after("can only afford").filter(|tokens| useful.contains(tokens));
                return affordable.is_some();
            }
            _ => {}
        }
        self.learn(model, |quirks| draft.step_down(failure, quirks))
    }

    /// What is wrong with a reply that arrived whole, and whether the next request will differ to mend it.
    fn find_fault(&self, draft: &Draft<'_>, completion: &Completion) -> Option<(Failure, bool)> {
        let (model, text) = (&draft.chat.model, &completion.answer.text);
        if completion.from_ollama {
            self.pace().desktop_server.set(true);
        }
        if !completion.pages.is_empty() {
            return None;
        }
        if completion.cut_off && draft.affordable.is_some() {
            return Some((Failure::new(ModelFault::NoCredit), false));
        }
        if completion.cut_off && completion.thought() {
            let adjusted = self.learn(model, |quirks| draft.make_room_to_think(quirks));
            if adjusted || text.is_empty() {
                let failure =
                    Failure::described(ModelFault::Empty, "answered, but the model spent its room on thinking");
                return Some((failure.saying(&completion.last_words, None).for_good(), adjusted));
            }
        }
        if draft.search.is_some() {
            let counts = ["server_tool_use", "server_tool_use_details"].map(|field| completion.usage.get(field));
            let searched =
                counts.into_iter().flatten().any(|count| count.get("web_search_requests").is_some_and(|n| n != 0));
            let failure = Failure::described(ModelFault::Empty, "answered, but the model did not search the web");
            return (!searched).then_some((failure, false));
        }
        if text.is_empty() {
            return Some((Failure::new(ModelFault::Empty).saying(&completion.last_words, None), false));
        }
        let ignored_schema = !text.contains('{') && self.learn(model, |quirks| draft.spell_out_schema(quirks));
        ignored_schema.then(|| (Failure::described(ModelFault::Provider, "ignored the shape asked for"), true))
    }

    fn learn<T>(&self, model: &ModelInfo, change: impl FnOnce(&mut Quirks) -> T) -> T {
        change(self.0.quirks.borrow_mut().entry(model.id.clone()).or_default())
    }

    pub(super) fn explain(&self, mut failure: Failure) -> ModelError {
        let http = &*self.ports().http;
        if failure.is_connection_trouble() && !http.online() {
            failure = Failure::new(ModelFault::Offline);
        }
        failure.explain(self.endpoint(), http)
    }

    pub(super) fn request(&self, route: &str, body: Option<&Value>) -> Request {
        let mut request = json_request(self.endpoint().route(route), self.key(), body);
        // Ollama's preflight refuses these.
        if self.endpoint().is_openrouter() {
            request
                .headers
                .extend([("HTTP-Referer", self.ports().http.origin()), ("X-OpenRouter-Title", "Footnote".into())]);
        }
        request
    }

    pub(super) fn is_desktop_server(&self) -> bool {
        self.endpoint().is_desktop_server() || self.pace().desktop_server.get()
    }

    pub(super) fn ports(&self) -> &Ports {
        &self.0.ports
    }

    pub(super) fn key(&self) -> Option<&ApiKey> {
        self.0.key.as_ref()
    }

    pub(super) fn pace(&self) -> &Pace {
        &self.0.pace
    }
}
