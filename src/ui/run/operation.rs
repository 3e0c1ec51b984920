//! Work that the person asked for, and why it failed, shown in place.

use std::sync::Arc;

use footnote::ports::Pending;
use leptos::{prelude::*, task::spawn_local};

#[derive(Clone, Copy, Default)]
pub struct Operation {
    failure: RwSignal<Option<String>>,
    is_started: StoredValue<bool>,
    turn: StoredValue<Arc<async_lock::Mutex<()>>>,
}

impl Operation {
    /// Does nothing until the work last started has ended, so that a double click acts once. Work that was only queued
    /// is waited for.
    pub fn start(self, work: Pending<'static, Result<(), String>>) {
        if self.is_started.get_value() {
            return;
        }
        self.is_started.set_value(true);
        self.queue(Box::pin(async move {
            let result = work.await;
            self.is_started.try_set_value(false);
            result
        }));
    }

    /// Does the work after any that is underway.
    pub fn queue(self, work: Pending<'static, Result<(), String>>) {
        self.failure.set(None);
        let turn = self.turn.get_value();
        spawn_local(async move {
            let _turn = turn.lock().await;
            self.failure.try_set(work.await.err());
        });
    }

    pub fn clear(self) {
        self.failure.set(None);
    }

    pub fn fail(self, failure: &str) {
        self.failure.set(Some(failure.to_owned()));
    }
}

#[component]
pub fn Failure(of: Operation) -> impl IntoView {
    move || of.failure.get().map(|failure| view! { <p class="notice bad" role="alert" dir="auto">{failure}</p> })
}
