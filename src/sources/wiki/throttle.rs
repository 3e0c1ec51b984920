//! Keeps requests inside Wikimedia's limits for browsers.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
};

use async_lock::{Semaphore, SemaphoreGuard};

use crate::ports::{Clock, Millis};

const IN_FLIGHT: usize = 3;
/// Requests, and the time that they may be made in.
const MINUTE: (usize, Millis) = (200, 60_000);
/// Wikimedia's robot policy asks for no more than five a second.
const BURST: (usize, Millis) = (10, 2_000);

pub struct Throttle {
    slots: Semaphore,
    /// Newest first.
    sent: RefCell<VecDeque<Millis>>,
    paused_until: Cell<Millis>,
}

impl Default for Throttle {
    fn default() -> Self {
        Self { slots: Semaphore::new(IN_FLIGHT), sent: RefCell::default(), paused_until: Cell::new(0) }
    }
}

impl Throttle {
    /// Waits until a request may be sent. Hold the result until it ends.
    pub async fn admit(&self, clock: &dyn Clock, wikimedia: bool) -> SemaphoreGuard<'_> {
        let slot = self.slots.acquire().await;
        loop {
            let opens =
                |(count, span): (usize, Millis)| self.sent.borrow().get(count - 1).map_or(0, |sent| sent + span);
            let opens = opens(MINUTE).max(if wikimedia { opens(BURST) } else { 0 }).max(self.paused_until.get());
            match opens.saturating_sub(clock.now()) {
                // Only a clock that was set back gives a longer wait.
                wait @ 1..=60_000 => clock.sleep(wait).await,
                _ => break,
            }
        }
        let mut sent = self.sent.borrow_mut();
        sent.push_front(clock.now());
        sent.truncate(MINUTE.0);
        slot
    }

    /// Holds back every request, for up to a minute, because one was told to wait.
    pub fn pause(&self, clock: &dyn Clock, wait: Millis) {
        self.paused_until.set(self.paused_until.get().max(clock.now() + wait.min(MINUTE.1)));
    }
}
