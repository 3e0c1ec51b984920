//! Files on their way into the library. The queue outlives the screen on which they were chosen.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
};

use footnote::{
    browser::{
        platform::Channel,
        reader::{Importer, Stage},
    },
    sources::documents::Addition,
};
use futures::future::{AbortHandle, abortable};
use leptos::{prelude::*, task::spawn_local};
use web_sys::File;

use crate::ui::state::{app, setup};

#[derive(Clone, PartialEq)]
pub struct Progress {
    pub name: String,
    pub stage: Stage,
}

#[derive(Clone, Default, PartialEq)]
pub struct AddReport {
    pub added: usize,
    pub cancelled: bool,
    /// A file's name, what there is to say of it, and whether it was refused.
    pub messages: Vec<(String, String, bool)>,
}

struct Queue {
    waiting: RefCell<VecDeque<File>>,
    running: Cell<Option<AbortHandle>>,
    /// Held while files are being added.
    busy: async_lock::Mutex<()>,
    progress: ArcRwSignal<Option<Progress>>,
    outcome: ArcRwSignal<AddReport>,
    changed: ArcTrigger,
    other_tabs: Channel,
}

thread_local! {
    static QUEUE: &'static Queue = Box::leak(Box::new(Queue {
        waiting: RefCell::default(),
        running: Cell::default(),
busy: async_lock::Mutex::new(()),
        progress: ArcRwSignal::default(),
        outcome: ArcRwSignal::default(),
        changed: ArcTrigger::new(),
        other_tabs: Channel::open("library", |_| queue().changed.notify()),
    }));
}

fn queue() -> &'static Queue {
    QUEUE.with(|queue| *queue)
}

pub fn progress() -> Option<Progress> {
    queue().progress.get()
}

/// What has become of the files chosen since the queue was last idle.
pub fn outcome() -> AddReport {
    queue().outcome.get()
}

pub fn waiting() -> usize {
    queue().waiting.borrow().len()
}

/// Runs `load` now, whenever the library changes in any tab, and whenever a signal that it reads does.
/// Each start drops the load before, so a slow one cannot overwrite a later one.
pub fn on_change<Load: Future<Output = ()> + 'static>(load: impl Fn() -> Load + 'static) {
    Effect::new(move |earlier: Option<AbortHandle>| {
        earlier.inspect(AbortHandle::abort);
        queue().changed.track();
        let (load, handle) = abortable(load());
        spawn_local(async { load.await.unwrap_or_default() });
        handle
    });
}

pub fn announce_change() {
    queue().changed.notify();
    queue().other_tabs.post("changed");
}

pub fn forget_outcome() {
    queue().outcome.set(AddReport::default());
}

pub fn add(files: Vec<File>) {
    queue().waiting.borrow_mut().extend(files);
    let running = queue().running.take().unwrap_or_else(|| {
        forget_outcome();
        let (work, handle) = abortable(add_waiting());
        spawn_local(async {
            let busy = queue().busy.lock().await;
            let cancelled = work.await.is_err();
            drop(busy);
            queue().running.take();
            queue().waiting.take();
            queue().progress.set(None);
            queue().outcome.update(|outcome| outcome.cancelled = cancelled);
            // What this cannot remove now is unlisted, and goes the next time.
            let _ = setup().connections.library.remove_unfinished().await;
        });
        handle
    });
    queue().running.set(Some(running));
}

/// Waits until every chosen file is in the library, or has been refused or cancelled.
pub async fn all_added() {
    queue().busy.lock().await;
}

pub fn cancel() {
    let running = queue().running.take();
    running.inspect(AbortHandle::abort);
}

async fn add_waiting() {
    let mut importer = Importer::default();
    let next = || queue().waiting.borrow_mut().pop_front();
    while let Some(file) = next() {
        let name = file.name();
        let report = |stage| queue().progress.set(Some(Progress { name: name.clone(), stage }));
        let result = importer.add(&setup().connections.library, &file, &report).await;
        queue().outcome.update(|outcome| match result {
            Ok(Addition::New(entry)) => {
                outcome.added += 1;
                outcome.messages.extend(entry.remarks.into_iter().map(|remark| (name.clone(), remark, false)));
            }
            Ok(Addition::Known(entry)) => {
                outcome.messages.push((name, format!("Already in your library, as {}.", entry.origin.title), false));
            }
            Err(error) => outcome.messages.push((name, error.to_string(), true)),
        });
        announce_change();
        app().ports.clock.breathe().await;
    }
}
