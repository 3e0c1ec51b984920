//! "Forget everything", in this tab and in every other.

use std::time::Duration;

use footnote::{
    browser::platform::{Channel, seal},
    ports::{LocalStore, Millis, StoreError},
};
use leptos::prelude::{location, set_timeout};

use super::{app, desk, workbench};

const STOP: &str = "stop";
const DONE: &str = "done";
/// Time for the other tabs to stop writing.
const GRACE: Millis = 500;
/// A tab that was told to stop starts again after this, even if the tab that told it has gone.
const PATIENCE: Duration = Duration::from_secs(30);
/// In both localStorage and sessionStorage. A tab that the browser had unloaded hears no message, but finds it gone.
const ERA: &str = "era";

pub struct Forgetting(Channel);

impl Forgetting {
    /// Empties `session` if everything was forgotten while this tab was unloaded.
    pub fn new(session: &dyn LocalStore, local: &dyn LocalStore) -> Self {
        if session.get(ERA).is_some_and(|era| Some(era) != local.get(ERA)) {
            empty(session);
        }
        Self(Channel::open("forget", |message| {
            stop();
            if message == DONE { start_again() } else { set_timeout(start_again, PATIENCE) }
        }))
    }

    /// Call it when this tab has come to hold a key.
    pub fn mark_session(&self) {
        let local = &app().ports.local;
        let era = local.get(ERA).unwrap_or_else(|| app().ports.clock.now().to_string());
        if local.set(ERA, &era).is_ok() {
            let _ = app().session.set(ERA, &era);
        }
    }

    pub async fn forget_everything(&self) -> Result<(), StoreError> {
        self.0.post(STOP);
        stop();
        app().ports.clock.sleep(GRACE).await;
        let outcome = desk().forget_everything().await;
        self.0.post(DONE);
        outcome.inspect(|()| start_again())
    }
}

fn stop() {
    seal();
    workbench::if_loaded().iter().for_each(|workbench| (workbench.halt)());
    empty(&*app().session);
}

fn empty(store: &dyn LocalStore) {
    store.keys("").iter().for_each(|key| store.remove(key));
}

fn start_again() {
    // Without the fragment this is a fresh load, which also drops what memory holds.
    let _ = location().pathname().and_then(|page| location().replace(&page));
}
