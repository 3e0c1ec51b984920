//! One request to a model, from sending it to its last byte.

use std::{cell::Cell, io, pin::pin};

use bytes::Bytes;
use futures::{AsyncBufReadExt, Stream, StreamExt, TryStreamExt, stream};
use serde_json::Value;
use sse_stream::SseByteStream;

use super::{
    Client, ModelFault, Usage, Watcher,
    desktop::{ollama_body, ollama_event},
    failure::Failure,
    request::Draft,
    stream::{Completion, MAX_STREAM_BYTES},
};
use crate::{
    net::{
        fields::Fields,
        transport::{Fetched, Lost, TICK, Timer},
    },
    ports::{Millis, Response},
};

/// The silence allowed before the first token, and after it.
const REMOTE_PATIENCE: (Millis, Millis) = (120_000, 60_000);
/// A CPU can take minutes to load a model and read a prompt, and pauses other streams to do so.
const LOCAL_PATIENCE: (Millis, Millis) = (600_000, 180_000);
/// Keep-alives alone hold a request open no longer than this.
const LONGEST_WITHOUT_TOKEN: Millis = 600_000;
const MAX_ERROR_BYTES: usize = 1_000_000;

pub struct Outcome {
    pub completion: Completion,
    pub failure: Option<Failure>,
    pub sent: Millis,
    pub first_token: Option<Millis>,
    pub usage: Option<Usage>,
    pub suspended: bool,
}

struct Exchange<'a> {
    client: &'a Client,
    watcher: &'a dyn Watcher,
    sent: Millis,
    first_token: Cell<Option<Millis>>,
    last_token: Cell<Option<u64>>,
    since_byte: Cell<Millis>,
    since_token: Cell<Millis>,
    received: Cell<usize>,
}

pub async fn attempt(client: &Client, draft: &Draft<'_>, watcher: &dyn Watcher) -> Outcome {
    let clock = &*client.ports().clock;
    let exchange = Exchange {
        client,
        watcher,
        sent: clock.now(),
        first_token: Cell::new(None),
        last_token: Cell::new(None),
        since_byte: Cell::new(0),
        since_token: Cell::new(0),
        received: Cell::new(0),
    };
    let mut completion = Completion::new(client.key());
    let timer = Timer::new(clock);
    let mut tokens_seen = client.pace().tokens();
    let ended = timer.watch(exchange.run(draft, &mut completion), &mut || exchange.expired(&mut tokens_seen)).await;
    let failure = match ended.unwrap_or_else(|lost| Err(lost.into())) {
        // The answer is whole. Only the count of its tokens was lost.
        Err(failure) if completion.finished && failure.is_connection_trouble() => completion.close(draft).err(),
        Err(failure) => Some(failure),
        Ok(()) => completion.close(draft).err(),
    };
    let first_token = exchange.first_token.get();
    let refused =
        failure.as_ref().is_some_and(|failure| failure.status != 0 || failure.kind == ModelFault::Unreachable);
    completion.count(draft);
    let usage = completion.usage.or((refused && first_token.is_none()).then_some(Usage::NOTHING));
    Outcome { completion, failure, sent: exchange.sent, first_token, usage, suspended: timer.was_suspended() }
}

impl Exchange<'_> {
    async fn run(&self, draft: &Draft<'_>, completion: &mut Completion) -> Result<(), Failure> {
        let endpoint = self.client.endpoint();
        let request = match draft.load_with() {
            Some(context) => self.client.request(endpoint.own_route("chat"), Some(&ollama_body(draft, context))),
            None => self.client.request(endpoint.route("chat/completions"), Some(&draft.body())),
        };
        let mut response = self.client.ports().http.send(request).await.map_err(|_| Lost::Connection)?;
        let heard = || self.since_byte.set(0);
        if !(200..300).contains(&response.status) {
            let cut_short = Fetched { status: response.status, retry_after: None, body: String::new() };
            let reply = Fetched::read(response, MAX_ERROR_BYTES, &heard).await.unwrap_or(cut_short);
            return Err(Failure::of_reply(&reply, self.client.key()));
        }
        if draft.load_with().is_some() {
            return self.read_ollama_lines(response, completion).await;
        }
        // Some servers ignore `stream`. The first byte after any padding tells which kind of body this is.
        let (first, opening) = loop {
            let Some(Ok(chunk)) = response.body.next().await else { return Err(Failure::broken_off()) };
            heard();
            if let Some(first) = chunk.trim_ascii_start().first() {
                break (*first, chunk);
            }
        };
        response.body = Box::pin(stream::iter([Ok(opening)]).chain(response.body));
        if !b"{[<".contains(&first) {
            return self.read_events(response, completion).await;
        }
        let reply = Fetched::read(response, MAX_STREAM_BYTES, &heard).await;
        let body =
            reply.map_err(|lost| if lost == Lost::Connection { Failure::broken_off() } else { lost.into() })?.json();
        if !body.has("choices") && !body.has("error") {
            return Err(Failure::unreadable());
        }
        self.add(&body, completion)?;
        completion.finished = true;
        Ok(())
    }

    async fn read_events(&self, response: Response, completion: &mut Completion) -> Result<(), Failure> {
        let mut events = SseByteStream::new(self.chunks(response));
        while let Some(event) = events.next().await {
            let event = event.map_err(|_| self.broken())?;
            match event.data.as_deref().unwrap_or_default().trim() {
                "" => {}
                "[DONE]" => {
                    completion.finished = true;
                    break;
                }
                // Skipping a damaged event would leave a silent hole in the answer.
                data => self.add(&serde_json::from_str(data).map_err(|_| Failure::broken_off())?, completion)?,
            }
            self.client.ports().clock.breathe().await;
        }
        Ok(())
    }

    async fn read_ollama_lines(&self, response: Response, completion: &mut Completion) -> Result<(), Failure> {
        let mut lines = pin!(self.chunks(response).into_async_read().lines());
        while let Some(line) = lines.next().await {
            let line = line.map_err(|_| self.broken())?;
            if !line.is_empty() {
                let line = serde_json::from_str(&line).map_err(|_| Failure::broken_off())?;
                self.add(&ollama_event(&line), completion)?;
            }
            self.client.ports().clock.breathe().await;
        }
        Ok(())
    }

    /// The body, up to the size limit. A blank line is added, to end a last event that the server left open.
    fn chunks(&self, response: Response) -> impl Stream<Item = io::Result<Bytes>> + Unpin {
        response.body.chain(stream::iter([Ok(b"\n\n".to_vec())])).map(|chunk| {
            let chunk = chunk.map_err(|_| io::ErrorKind::ConnectionReset)?;
            self.since_byte.set(0);
            self.received.set(self.received.get().saturating_add(chunk.len()));
            if self.received.get() > MAX_STREAM_BYTES {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            Ok(Bytes::from(chunk))
        })
    }

    fn broken(&self) -> Failure {
        if self.received.get() > MAX_STREAM_BYTES { Lost::TooLarge.into() } else { Failure::broken_off() }
    }

    fn add(&self, event: &Value, completion: &mut Completion) -> Result<(), Failure> {
        let shown = completion.answer.text.len();
        if completion.add(event)? {
            let now = self.client.ports().clock.now();
            self.first_token.set(self.first_token.get().or(Some(now)));
            self.last_token.set(Some(self.client.pace().hear(self.sent, now, self.last_token.get())));
            self.since_token.set(0);
        }
        if completion.answer.text.len() != shown {
            self.watcher.text(&completion.answer.text);
        }
        Ok(())
    }

    fn expired(&self, tokens_seen: &mut u64) -> bool {
        let local = self.client.endpoint().is_local();
        let (before, after) =
            if local || self.client.provider().is_desktop() { LOCAL_PATIENCE } else { REMOTE_PATIENCE };
        let started = self.first_token.get().is_some();
        let tokens = self.client.pace().tokens();
        // The server may be taking requests one at a time.
        if std::mem::replace(tokens_seen, tokens) != tokens && !started {
            self.since_byte.set(0);
            self.since_token.set(0);
        }
        let [silent, tokenless] = [&self.since_byte, &self.since_token].map(|since| since.replace(since.get() + TICK));
        let cut_off = silent > 0 && !local && !self.client.ports().http.online();
        cut_off || silent >= if started { after } else { before } || tokenless >= LONGEST_WITHOUT_TOKEN
    }
}
