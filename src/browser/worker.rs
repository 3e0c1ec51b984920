//! Both ends of a conversation with a worker.
//!
//! The page posts `[text, bytes]`. A worker posts `[kind, text, bytes]`: `ready` once, then for each request any
//! number of `progress` and one `done` or `failed`. The workers written in JavaScript speak the same way.

use futures::{
    StreamExt,
    channel::mpsc::{UnboundedReceiver, unbounded},
};
use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent, WorkerOptions, WorkerType};

/// The bytes stay outside wasm memory, so that a large file passes through the page without being copied.
pub struct Reply {
    pub text: String,
    pub bytes: Uint8Array,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WorkerError {
    #[error("A part of Footnote could not be loaded. Check the connection and try again.")]
    Load,
    /// A trap or an uncaught error. The worker must not be used again.
    #[error("The work stopped unexpectedly, perhaps for lack of memory.")]
    Crashed,
    /// The worker's own message.
    #[error("{0}")]
    Failed(String),
}

enum Event {
    Ready,
    Progress(String),
    Finished(Result<Reply, WorkerError>),
}

/// A running worker. Dropping it ends the worker at once, whatever it is doing.
pub struct Worker {
    worker: web_sys::Worker,
    events: UnboundedReceiver<Event>,
    _listeners: [EventListener; 2],
}

impl Worker {
    /// Starts one of this package's binaries, such as "reader".
    pub async fn binary(name: &str) -> Result<Self, WorkerError> {
        let options = WorkerOptions::new();
        options.set_name(name);
        Self::start("worker.js", &options).await
    }

    /// Starts a script, given by its address relative to the page.
    pub async fn script(address: &str, kind: WorkerType) -> Result<Self, WorkerError> {
        let options = WorkerOptions::new();
        options.set_type(kind);
        Self::start(address, &options).await
    }

    async fn start(address: &str, options: &WorkerOptions) -> Result<Self, WorkerError> {
        let worker = web_sys::Worker::new_with_options(address, options).map_err(|_| WorkerError::Load)?;
        let (messages, events) = unbounded();
        let errors = messages.clone();
        let on_message = EventListener::new(&worker, "message", move |event| {
            if let Some(event) = parts(event).and_then(|parts| decode(&parts)) {
                let _ = messages.unbounded_send(event);
            }
        });
        let on_error = EventListener::new_with_options(
            &worker,
            "error",
            gloo_events::EventListenerOptions::enable_prevent_default(),
            move |event| {
                // The caller reports it, so it is not the page's uncaught error.
                event.prevent_default();
                let _ = errors.unbounded_send(Event::Finished(Err(WorkerError::Crashed)));
            },
        );
        let mut started = Self { worker, events, _listeners: [on_message, on_error] };
        match started.events.next().await {
            Some(Event::Ready) => Ok(started),
            _ => Err(WorkerError::Load),
        }
    }

    /// Sends one request and waits for its result. `bytes` are handed over: the caller's array is left empty.
    pub async fn call(
        &mut self,
        text: &str,
        bytes: Option<Uint8Array>,
        progress: &mut dyn FnMut(String),
    ) -> Result<Reply, WorkerError> {
        let bytes = bytes.unwrap_or_else(|| Uint8Array::new_with_length(0));
        self.worker
            .post_message_with_transfer(&Array::of2(&text.into(), &bytes), &Array::of1(&bytes.buffer()))
            .map_err(|_| WorkerError::Crashed)?;
        loop {
            match self.events.next().await {
                Some(Event::Progress(text)) => progress(text),
                Some(Event::Finished(result)) => return result,
                Some(Event::Ready) | None => return Err(WorkerError::Crashed),
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

fn parts(event: &web_sys::Event) -> Option<Array> {
    event.dyn_ref::<MessageEvent>()?.data().dyn_into().ok()
}

fn decode(parts: &Array) -> Option<Event> {
    let text = parts.get(1).as_string().unwrap_or_default();
    Some(match parts.get(0).as_string()?.as_str() {
        "ready" => Event::Ready,
        "progress" => Event::Progress(text),
        "done" => Event::Finished(Ok(Reply { text, bytes: Uint8Array::new(&parts.get(2)) })),
        "failed" => Event::Finished(Err(WorkerError::Failed(text))),
        _ => return None,
    })
}

/// What a worker makes of a request: text and bytes, or a message for the person.
pub type Answer = Result<(String, Vec<u8>), String>;

/// The `main` of a worker. `handle` gets each request's text and bytes, and a function that reports progress.
pub fn serve(handle: impl Fn(&str, Vec<u8>, &dyn Fn(&str)) -> Answer + 'static) {
    console_error_panic_hook::set_once();
    EventListener::new(&scope(), "message", move |event| {
        let Some(parts) = parts(event) else { return };
        let text = parts.get(0).as_string().unwrap_or_default();
        let bytes = parts.get(1).unchecked_into::<Uint8Array>().to_vec();
        match handle(&text, bytes, &|progress| post("progress", progress, &[])) {
            Ok((text, bytes)) => post("done", &text, &bytes),
            Err(message) => post("failed", &message, &[]),
        }
    })
    .forget();
    post("ready", "", &[]);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(kind: &str, text: &str, bytes: &[u8]) {
    let buffer: JsValue = Uint8Array::from(bytes).buffer().into();
    let message = Array::of3(&kind.into(), &text.into(), &buffer);
    if let Err(error) = scope().post_message_with_transfer(&message, &Array::of1(&buffer)) {
        wasm_bindgen::throw_val(error);
    }
}
