//! Time that passes only when everything waits.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use footnote::ports::{Clock, Millis, Pending};

/// 1 January 2026.
const START: Millis = 1_767_225_600_000;

#[derive(Default)]
pub struct VirtualClock(Rc<Timers>);

#[derive(Default)]
struct Timers {
    elapsed: Cell<Millis>,
    made: Cell<u64>,
    waiting: RefCell<BTreeMap<(Millis, u64), Waker>>,
}

impl VirtualClock {
    /// Time since the world began.
    pub fn elapsed(&self) -> Millis {
        self.0.elapsed.get()
    }

    /// Lets time pass with nothing running, as in a suspended or closed tab. Timers that fell due ring late.
    pub fn skip(&self, duration: Millis) {
        self.0.elapsed.set(self.elapsed() + duration);
    }

    pub(super) fn ring_next(&self) -> bool {
        let Some(((due, _), waker)) = self.0.waiting.borrow_mut().pop_first() else { return false };
        self.0.elapsed.set(self.elapsed().max(due));
        waker.wake();
        true
    }
}

impl Clock for VirtualClock {
    fn now(&self) -> Millis {
        START + self.elapsed()
    }

    fn sleep(&self, duration: Millis) -> Pending<'static, ()> {
        let number = self.0.made.replace(self.0.made.get() + 1);
        Box::pin(Sleep { timers: self.0.clone(), key: (self.elapsed().saturating_add(duration), number) })
    }

    fn breathe(&self) -> Pending<'static, ()> {
        Box::pin(std::future::ready(()))
    }
}

struct Sleep {
    timers: Rc<Timers>,
    key: (Millis, u64),
}

impl Future for Sleep {
    type Output = ();

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        if self.timers.elapsed.get() >= self.key.0 {
            return Poll::Ready(());
        }
        self.timers.waiting.borrow_mut().insert(self.key, context.waker().clone());
        Poll::Pending
    }
}

impl Drop for Sleep {
    fn drop(&mut self) {
        self.timers.waiting.borrow_mut().remove(&self.key);
    }
}
