//! Work that the person asked for, and why it failed, shown in place.

use std::sync::Arc;

use footnote::ports::Pending;
use leptos::{prelude::*, task::spawn_local};

#[derive(Clone, Copy, Default)]
pub struct Operation {
    failure: RwSignal<Option<String>>,
    underway: StoredValue<usize>,
    turn: StoredValue<Arc<async_lock::Mutex<()>>>,
}

impl Operation {
    /// Does nothing while earlier work is underway, so that a double click acts once.
    pub fn start(self, work: Pending<'static, Result<(), String>>) {
        if self.underway.get_value() == 0 {
            self.queue(work);
        }
    }

    /// Does the work after any that is underway.
    pub fn queue(self, work: Pending<'static, Result<(), String>>) {
        *self.underway.write_value() += 1;
        self.failure.set(None);
        let turn = self.turn.get_value();
        spawn_local(async move {
            let _turn = turn.lock().await;
            let result = work.await;
            self.underway.try_update_value(|underway| *underway -= 1);
            self.failure.try_set(result.err());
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
