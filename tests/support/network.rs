//! A network whose every reply the test writes.

use std::{
    cell::{Cell, RefCell},
    future::{pending, ready},
    rc::Rc,
};

use footnote::ports::{Clock, Http, Millis, NetworkError, Pending, Request, Response};
use futures::{StreamExt, stream};
use serde_json::Value;

use super::VirtualClock;

pub const ORIGIN: &str = "https://desk.example";

#[derive(Clone, Debug, Default)]
pub struct HttpReply {
    /// `None` if no head ever comes: the request goes straight to its `ending`.
    pub status: Option<u16>,
    pub retry_after: Option<String>,
    /// The wait before the head.
    pub delay: Millis,
    /// Each chunk of the body, after its own wait.
    pub chunks: Vec<(Millis, Vec<u8>)>,
    pub ending: Ending,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ending {
    #[default]
    Close,
    Drop,
    Stall,
}

impl HttpReply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status: Some(status), chunks: vec![(0, body.into())], ..Self::default() }
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::new(status, body.to_string())
    }

    /// A 200 of server-sent events, `gap` apart. It adds no `[DONE]`.
    pub fn events(gap: Millis, events: impl IntoIterator<Item = impl ToString>) -> Self {
        let chunks = events.into_iter().map(|data| (gap, format!("data: {}\n\n", data.to_string()).into_bytes()));
        Self { status: Some(200), chunks: chunks.collect(), ..Self::default() }
    }

    /// A stopped server, or one that refuses the page's origin.
    pub fn unreachable() -> Self {
        Self::default().ending(Ending::Drop)
    }

    pub fn silent() -> Self {
        Self::default().ending(Ending::Stall)
    }

    pub fn after(self, delay: Millis) -> Self {
        Self { delay, ..self }
    }

    pub fn retry_after(self, header: &str) -> Self {
        Self { retry_after: Some(header.into()), ..self }
    }

    pub fn ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }

    /// Keeps only the first `chunks` chunks.
    pub fn cut(mut self, chunks: usize, ending: Ending) -> Self {
        self.chunks.truncate(chunks);
        self.ending(ending)
    }

    /// The same bytes, in chunks of 1 to `longest` bytes chosen by `seed`.
    pub fn split(self, seed: u64, longest: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut chunks = Vec::new();
        for (mut wait, bytes) in self.chunks {
            let mut rest = &bytes[..];
            while !rest.is_empty() {
                let (chunk, later) = rest.split_at(random.usize(1..=longest).min(rest.len()));
                chunks.push((std::mem::take(&mut wait), chunk.to_vec()));
                rest = later;
            }
        }
        Self { chunks, ..self }
    }
}

#[derive(Clone)]
pub struct Sent {
    /// Time since the world began.
    pub at: Millis,
    pub request: Request,
}

impl Sent {
    pub fn json(&self) -> Value {
        serde_json::from_str(self.request.body.as_deref().expect("a POST")).expect("a JSON body")
    }
}

pub fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers.iter().find(|(given, _)| given.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

pub fn parameter(url: &str, name: &str) -> Option<String> {
    let mut parameters = form_urlencoded::parse(url.split_once('?')?.1.as_bytes());
    parameters.find(|(given, _)| given == name).map(|(_, value)| value.into_owned())
}

type Handler = Box<dyn FnMut(&Request) -> HttpReply>;

pub struct Network {
    clock: Rc<VirtualClock>,
    handler: RefCell<Handler>,
    sent: RefCell<Vec<Sent>>,
    offline: Rc<Cell<bool>>,
    /// Loopback works on a device that has no network, though not in a browser's emulation of one.
    pub reachable_offline: Cell<bool>,
    /// Each request in flight holds a clone.
    in_flight: Rc<()>,
    most_in_flight: Cell<usize>,
}

impl Network {
    pub(super) fn new(clock: Rc<VirtualClock>) -> Self {
        Self {
            clock,
            handler: RefCell::new(Box::new(|request| panic!("the test expects no request, but got {}", request.url))),
            sent: RefCell::default(),
            offline: Rc::default(),
            reachable_offline: Cell::new(false),
            in_flight: Rc::new(()),
            most_in_flight: Cell::new(0),
        }
    }

    pub fn serve(&self, handler: impl FnMut(&Request) -> HttpReply + 'static) {
        *self.handler.borrow_mut() = Box::new(handler);
    }

    /// Gives `replies` in turn, and the last one from then on.
    pub fn serve_in_turn(&self, replies: impl IntoIterator<Item = HttpReply>) {
        let mut replies: Vec<_> = replies.into_iter().collect();
        self.serve(move |_| if replies.len() > 1 { replies.remove(0) } else { replies[0].clone() });
    }

    /// Going offline also breaks each reply in flight, at its next chunk.
    pub fn set_online(&self, online: bool) {
        self.offline.set(!online);
    }

    /// Every request that reached the handler.
    pub fn sent(&self) -> Vec<Sent> {
        self.sent.borrow().clone()
    }

    pub fn count(&self) -> usize {
        self.sent.borrow().len()
    }

    pub fn in_flight(&self) -> usize {
        Rc::strong_count(&self.in_flight) - 1
    }

    pub fn most_in_flight(&self) -> usize {
        self.most_in_flight.get()
    }
}

impl Http for Network {
    fn send(&self, request: Request) -> Pending<'static, Result<Response, NetworkError>> {
        let cut_off = if self.reachable_offline.get() { Rc::default() } else { self.offline.clone() };
        if cut_off.get() {
            return Box::pin(ready(Err(NetworkError)));
        }
        let flight = self.in_flight.clone();
        self.most_in_flight.set(self.most_in_flight().max(self.in_flight()));
        let reply = self.handler.borrow_mut()(&request);
        self.sent.borrow_mut().push(Sent { at: self.clock.elapsed(), request });
        let clock = self.clock.clone();
        Box::pin(async move {
            clock.sleep(reply.delay).await;
            let status = match reply.status {
                Some(status) if !cut_off.get() => status,
                None if reply.ending == Ending::Stall => pending().await,
                _ => return Err(NetworkError),
            };
            let chunks = stream::iter(reply.chunks).then(move |(wait, bytes)| {
                let (waited, cut_off) = (clock.sleep(wait), cut_off.clone());
                async move {
                    waited.await;
                    if cut_off.get() { Err(NetworkError) } else { Ok(bytes) }
                }
            });
            let ending = match reply.ending {
                Ending::Close => stream::empty().boxed_local(),
                Ending::Drop => stream::iter([Err(NetworkError)]).boxed_local(),
                Ending::Stall => stream::pending().boxed_local(),
            };
            let body = chunks.chain(ending).inspect(move |_| {
                let _held_until_dropped = &flight;
            });
            Ok(Response { status, retry_after: reply.retry_after, body: body.boxed_local() })
        })
    }

    fn online(&self) -> bool {
        !self.offline.get()
    }

    fn origin(&self) -> String {
        ORIGIN.into()
    }
}
