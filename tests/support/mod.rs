//! The ports on a virtual clock. One seed always gives the same run.

// Each test crate uses its own part of this.
#![allow(dead_code, unused_imports)]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::string_slice)]

mod clock;
pub mod device;
mod network;
mod storage;
mod watcher;

use std::{
    cell::RefCell,
    pin::pin,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::{Context, Poll, Wake, Waker},
};

pub use clock::VirtualClock;
use footnote::{
    native::MemoryLocks,
    ports::{Clock, Execution, Millis, Outcome, Pending, Ports, Random, Sandbox},
};
pub use network::{Ending, HttpReply, Network, ORIGIN, Sent, header, parameter};
pub use storage::{Snapshot, Storage, Store};
pub use watcher::Recorder;

/// Work that is still waiting after this much virtual time is taken to wait for ever.
const LONGEST_RUN: Millis = 7 * 24 * 3_600_000;

/// One browser. Each call of [`World::ports`] is a tab of it.
#[derive(Clone)]
pub struct World {
    pub clock: Rc<VirtualClock>,
    pub network: Rc<Network>,
    pub storage: Rc<Storage>,
    pub sandbox: Rc<ScriptedSandbox>,
    locks: Rc<MemoryLocks>,
    random: Rc<SeededRandom>,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let clock = Rc::new(VirtualClock::default());
        Self {
            network: Rc::new(Network::new(clock.clone())),
            storage: Rc::new(Storage::new(clock.clone())),
            sandbox: Rc::default(),
            locks: Rc::default(),
            random: Rc::new(SeededRandom(RefCell::new(fastrand::Rng::with_seed(seed)))),
            clock,
        }
    }

    pub fn ports(&self) -> Ports {
        Ports {
            http: self.network.clone(),
            clock: self.clock.clone(),
            random: self.random.clone(),
            local: Rc::new(storage::Local(self.storage.clone())),
            durable: Rc::new(storage::Durable(self.storage.clone())),
            locks: self.locks.clone(),
            sandbox: self.sandbox.clone(),
        }
    }

    pub fn now(&self) -> Millis {
        self.clock.now()
    }

    pub fn sleep(&self, duration: Millis) -> Pending<'static, ()> {
        self.clock.sleep(duration)
    }

    /// Runs `work` to its end, jumping to the next timer whenever it waits. Panics on a deadlock.
    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.run_until(work, || false).expect("nothing stops the work")
    }

    /// As `run`, but drops `work` and gives `None` once `stop` holds.
    pub fn run_until<T>(&self, work: impl Future<Output = T>, mut stop: impl FnMut() -> bool) -> Option<T> {
        let woken = Arc::new(Woken(AtomicBool::new(false)));
        let waker = Waker::from(woken.clone());
        let mut work = pin!(work);
        let started = self.now();
        loop {
            if let Poll::Ready(output) = work.as_mut().poll(&mut Context::from_waker(&waker)) {
                return Some(output);
            }
            if stop() {
                return None;
            }
            while !woken.0.swap(false, Relaxed) {
                assert!(self.clock.ring_next(), "deadlock: the work waits, and no timer is set");
                assert!(self.now() - started < LONGEST_RUN, "the work is still waiting after a virtual week");
            }
        }
    }

    /// Kills `work` right after its `writes`th write, and gives `None`; storage keeps nothing later.
    pub fn run_and_crash<T>(&self, work: impl Future<Output = T>, writes: usize) -> Option<T> {
        self.storage.freeze_after(Some(writes));
        let output = self.run_until(work, || self.storage.frozen()).filter(|_| !self.storage.frozen());
        self.storage.freeze_after(None);
        output
    }
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

struct SeededRandom(RefCell<fastrand::Rng>);

impl Random for SeededRandom {
    fn fill(&self, bytes: &mut [u8]) {
        self.0.borrow_mut().fill(bytes);
    }
}

type Script = Box<dyn FnMut(&str, &str) -> Result<Execution, String>>;

#[derive(Default)]
pub struct ScriptedSandbox {
    script: RefCell<Option<Script>>,
    /// The code and inputs of each execution.
    pub runs: RefCell<Vec<(String, String)>>,
}

impl ScriptedSandbox {
    pub fn script(&self, script: impl FnMut(&str, &str) -> Result<Execution, String> + 'static) {
        self.script.replace(Some(Box::new(script)));
    }
}

impl Sandbox for ScriptedSandbox {
    fn run(&self, code: &str, inputs_json: &str) -> Pending<'static, Result<Outcome, String>> {
        self.runs.borrow_mut().push((code.into(), inputs_json.into()));
        let outcome = self.script.borrow_mut().as_mut().expect("the test scripts the sandbox")(code, inputs_json);
        // Nothing is interpreted here, so code counts as reading each table that it names by its index.
        let index = |after: &str| after.split(']').next()?.parse().ok();
        let tables = code.split("inputs.tables[").skip(1).filter_map(index).collect();
        Box::pin(std::future::ready(outcome.map(|execution| Outcome { execution, tables, notes: Vec::new() })))
    }
}
