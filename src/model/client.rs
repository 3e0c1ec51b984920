//! Calls to one endpoint: their queue, their retries and what they learn.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

use async_lock::Semaphore;
use serde_json::Value;

use super::{
    Attempt, Chat, Effort, Endpoint, ModelError, ModelFault, ModelInfo, Provider, Reply, Watcher, WebSearch,
    attempt::{Outcome, attempt},
    failure::Failure,
    pace::Pace,
    provider::OLLAMA,
    quirks::Quirks,
    request::Draft,
    stream::Completion,
};
use crate::{
    net::{
        ApiKey,
        transport::{Retries, json_request},
    },
    ports::{Ports, Request},
};

/// An answer with less room than this is not worth the last of the credit.
const LEAST_USEFUL_OUTPUT: u32 = 256;
const SEARCH_INSTRUCTION: &str = "Search the web once, for exactly the user's words. Then reply only: Done.";

/// Clones share one queue.
#[derive(Clone)]
pub struct Client(Rc<Shared>);

struct Shared {
    ports: Ports,
    endpoint: Endpoint,
    /// A desktop server on an unusual port shows what it is only by its replies.
    provider: Cell<&'static Provider>,
    key: Option<ApiKey>,
    slots: Semaphore,
    pace: Pace,
    quirks: RefCell<BTreeMap<String, Quirks>>,
}

/// Whether a call waits and tries again after a failure that may pass.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    None,
    Usual,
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
        let provider = Cell::new(endpoint.provider());
        Self(Rc::new(Shared {
            ports,
            endpoint,
            provider,
            key,
            slots,
            pace: Pace::default(),
            quirks: RefCell::default(),
        }))
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.0.endpoint
    }

    pub async fn chat(&self, chat: &Chat, watcher: &dyn Watcher) -> Result<Reply, ModelError> {
        let completion = self.call(self.draft(chat), watcher).await?;
        let reply = Reply { text: completion.answer.text, cut_off: completion.cut_off };
        if reply.cut_off && chat.schema.is_none() {
            Box::pin(self.finish_text(chat, reply, watcher)).await
        } else {
            Ok(reply)
        }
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
        let chat =
            Chat { model, system, user, max_tokens: LEAST_USEFUL_OUTPUT, effort: Effort::Least, ..Chat::default() };
        Ok(self.call(Draft { search: Some(search), ..self.draft(&chat) }, watcher).await?.pages)
    }

    /// Whether a run should make a few large calls rather than many small ones.
    pub fn prefers_few_calls(&self, model: &ModelInfo) -> bool {
        let pace = self.pace();
        model.is_rationed() || pace.rate_limited.get() || pace.is_serial() || self.provider().is_desktop()
    }

    /// Tokens that the prompt and the answer may take together. It falls if the provider names a lower limit.
    pub fn context_tokens(&self, model: &ModelInfo) -> u32 {
        let known = [model.context_tokens, self.learn(model, |quirks| quirks.context_tokens)];
        known.into_iter().flatten().min().unwrap_or(self.provider().usual_context)
    }

    pub(super) fn draft<'a>(&self, chat: &'a Chat) -> Draft<'a> {
        Draft { provider: self.provider(), chat, search: None, begun: "", quirks: Quirks::default(), affordable: None }
    }

    pub(super) async fn call(&self, draft: Draft<'_>, watcher: &dyn Watcher) -> Result<Completion, ModelError> {
        self.call_with(Patience::Usual, draft, watcher).await
    }

    pub(super) async fn call_with(
        &self,
        patience: Patience,
        mut draft: Draft<'_>,
        watcher: &dyn Watcher,
    ) -> Result<Completion, ModelError> {
        let Ports { http, clock, .. } = self.ports();
        let mut retries = Retries::new(self.ports());
        loop {
            let slot = self.0.slots.acquire().await;
            if !http.online() && !self.endpoint().is_local() {
                return Err(self.explain(Failure::new(ModelFault::Offline)));
            }
            draft.quirks = self.learn(&draft.chat.model, |quirks| quirks.clone());
            if !watcher.sending(draft.worst_case()).await {
                return Err(self.explain(Failure::new(ModelFault::Declined)));
            }
            let Outcome { completion, failure, sent, first_token, usage, suspended } =
                attempt(self, &draft, watcher).await;
            drop(slot);
            let ended = |error| watcher.ended(Attempt { sent, first_token, ended: clock.now(), usage, error });
            let (failure, adjusted) = match failure {
                Some(failure) => {
                    let failure = self.unmask(failure).await;
                    let adjusted = self.adjust_after_failure(&mut draft, &failure);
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
            if error.kind == ModelFault::Offline || (patience == Patience::None && !adjusted) {
                return Err(error);
            }
            if !adjusted {
                clock.sleep(retries.next(allowed, at_least, suspended).ok_or(error)?).await;
            }
        }
    }

    /// The bad key behind a lost connection, where the list of models shows what a chat request hides.
    async fn unmask(&self, failure: Failure) -> Failure {
        if failure.kind != ModelFault::Unreachable || !self.provider().hides_bad_key {
            return failure;
        }
        let listed = Box::pin(self.ask(self.provider().list_route, None)).await;
        listed.err().filter(|refusal| refusal.kind == ModelFault::BadKey).unwrap_or(failure)
    }

    /// Whether the next request will differ in a way that answers `failure`.
    fn adjust_after_failure(&self, draft: &mut Draft<'_>, failure: &Failure) -> bool {
        let model = &draft.chat.model;
        if matches!(failure.kind, ModelFault::RateLimited | ModelFault::DailyLimit) || failure.passes_minute_limit() {
            self.pace().rate_limited.set(true);
        }
        match failure.kind {
            ModelFault::ContextOverflow => self.learn(model, |quirks| quirks.shrink_context(draft, failure)),
            ModelFault::NoCredit if draft.affordable.is_none() => {
                let useful = LEAST_USEFUL_OUTPUT.min(draft.chat.max_tokens)..draft.max_tokens();
                draft.affordable = failure.number_after("can only afford").filter(|tokens| useful.contains(tokens));
                draft.affordable.is_some()
            }
            _ => self.learn(model, |quirks| quirks.step_down(draft, failure)),
        }
    }

    /// What is wrong with a reply that arrived whole, and whether the next request will differ to mend it.
    fn find_fault(&self, draft: &Draft<'_>, completion: &Completion) -> Option<(Failure, bool)> {
        let (model, text) = (&draft.chat.model, &completion.answer.text);
        if completion.from_ollama {
            self.recognise(&OLLAMA);
        }
        self.learn(model, |quirks| quirks.observe(draft, completion));
        if !completion.pages.is_empty() {
            return None;
        }
        if completion.cut_off && draft.affordable.is_some() {
            return Some((Failure::new(ModelFault::NoCredit), false));
        }
        if completion.cut_off && completion.thought() {
            let adjusted = self.learn(model, |quirks| quirks.make_room_to_think(draft));
            // A plain text that has begun is continued instead.
            if text.is_empty() || (adjusted && draft.chat.schema.is_some()) {
                let failure =
                    Failure::described(ModelFault::Empty, "answered, but the model spent its room on thinking");
                return Some((failure.saying(&completion.last_words, None).for_good(), adjusted));
            }
        }
        if draft.search.is_some() {
            let counts = ["server_tool_use", "server_tool_use_details"].map(|field| completion.report.get(field));
            let searched =
                counts.into_iter().flatten().any(|count| count.get("web_search_requests").is_some_and(|n| n != 0));
            let failure = Failure::described(ModelFault::Empty, "answered, but the model did not search the web");
            return (!searched).then_some((failure, false));
        }
        if text.is_empty() {
            return Some((Failure::new(ModelFault::Empty).saying(&completion.last_words, None), false));
        }
        let ignored_schema = !text.contains('{') && self.learn(model, |quirks| quirks.spell_out_schema(draft));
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

    pub(super) fn request(&self, url: String, body: Option<&Value>) -> Request {
        let (provider, mut request) = (self.provider(), json_request(url, self.key(), body));
        // Each provider gets only its own headers: the preflight of another may refuse them.
        request.headers.extend(provider.headers.iter().map(|(name, value)| (*name, (*value).to_owned())));
        request.headers.extend(provider.key_header.zip(self.key()).map(|(name, key)| key.header_named(name)));
        if self.endpoint().is_openrouter() {
            request.headers.push(("HTTP-Referer", self.ports().http.origin()));
        }
        request
    }

    pub(super) fn provider(&self) -> &'static Provider {
        self.0.provider.get()
    }

    /// Takes an endpoint whose address names no provider to be `provider`.
    pub(super) fn recognise(&self, provider: &'static Provider) {
        if !self.provider().needs_key() {
            self.0.provider.set(provider);
        }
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
