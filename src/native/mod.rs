//! The ports for command-line tools: real HTTP and time, with storage that lasts as long as the process.

mod device;
mod http;
mod memory;

use std::{
    hash::{BuildHasher, RandomState},
    pin::pin,
    rc::Rc,
    sync::{Arc, mpsc},
    task::{Context, Poll, Wake, Waker},
    thread::{self, Thread},
    time::{Duration, SystemTime},
};

pub use device::device;
use futures::{channel::oneshot, future::ready};
pub use memory::{MemoryLocks, MemoryStore};

use crate::ports::{Clock, Millis, Outcome, Pending, Ports, Random, Sandbox};

pub fn ports() -> Ports {
    Ports {
        http: Rc::new(http::ThreadedHttp::default()),
        clock: Rc::new(System),
        random: Rc::new(System),
        local: Rc::new(MemoryStore::default()),
        durable: Rc::new(MemoryStore::default()),
        locks: Rc::new(MemoryLocks::default()),
        sandbox: Rc::new(System),
    }
}

/// Runs `work` to its end on this thread.
pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    struct Unpark(Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let waker = Waker::from(Arc::new(Unpark(thread::current())));
    let mut work = pin!(work);
    loop {
        match work.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => thread::park(),
        }
    }
}

struct System;

impl Clock for System {
    fn now(&self) -> Millis {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as Millis
    }

    fn sleep(&self, duration: Millis) -> Pending<'static, ()> {
        let (ring, rung) = oneshot::channel();
        // Dropping `wanted` ends the thread early.
        let (wanted, unwanted) = mpsc::channel::<()>();
        thread::spawn(move || ring.send(unwanted.recv_timeout(Duration::from_millis(duration))));
        Box::pin(async move {
            let _wanted = wanted;
            let _ = rung.await;
        })
    }

    fn breathe(&self) -> Pending<'static, ()> {
        Box::pin(ready(()))
    }
}

impl Random for System {
    fn fill(&self, bytes: &mut [u8]) {
        // The system's generator keys this hash.
        let keyed = RandomState::new();
        for (position, byte) in bytes.iter_mut().enumerate() {
            *byte = keyed.hash_one(position) as u8;
        }
    }
}

impl Sandbox for System {
    fn run(&self, _code: &str, _inputs_json: &str) -> Pending<'static, Result<Outcome, String>> {
        Box::pin(ready(Err("code runs only in the page".into())))
    }
}
