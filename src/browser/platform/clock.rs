//! Time, and a way for long work to let the page paint.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
};

use futures::{channel::oneshot, future::ready};
use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use wasm_bindgen::{JsValue, UnwrapThrowExt};
use web_sys::{MessageChannel, MessagePort};

use crate::ports::{Clock, Millis, Pending};

/// How long work may hold the thread between breaths.
const SLICE: Millis = 10;
/// A longer delay overflows `setTimeout`, which then fires at once.
const LONGEST_SLEEP: Millis = i32::MAX as Millis;

/// Breathes through a message, since timers are slowed to one a second in a hidden tab.
pub struct PageClock {
    turns: Rc<Turns>,
    port: MessagePort,
    _listener: EventListener,
}

#[derive(Default)]
struct Turns {
    began: Cell<Millis>,
    waiting: RefCell<VecDeque<oneshot::Sender<()>>>,
}

impl PageClock {
    pub fn new() -> Self {
        let channel = MessageChannel::new().unwrap_throw();
        let turns = Rc::<Turns>::default();
        let heard = turns.clone();
        let listener = EventListener::new(&channel.port1(), "message", move |_| {
            heard.began.set(now());
            if let Some(next) = heard.waiting.borrow_mut().pop_front() {
                let _ = next.send(());
            }
        });
        channel.port1().start();
        Self { turns, port: channel.port2(), _listener: listener }
    }
}

impl Clock for PageClock {
    fn now(&self) -> Millis {
        now()
    }

    fn sleep(&self, duration: Millis) -> Pending<'static, ()> {
        Box::pin(TimeoutFuture::new(duration.min(LONGEST_SLEEP) as u32))
    }

    fn breathe(&self) -> Pending<'static, ()> {
        if now().abs_diff(self.turns.began.get()) < SLICE || self.port.post_message(&JsValue::NULL).is_err() {
            return Box::pin(ready(()));
        }
        let (wake, woken) = oneshot::channel();
        self.turns.waiting.borrow_mut().push_back(wake);
        Box::pin(async move {
            let _ = woken.await;
        })
    }
}

fn now() -> Millis {
    js_sys::Date::now() as Millis
}
