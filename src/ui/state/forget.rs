//! "Forget everything", in this tab and in every other.

use std::time::Duration;

use footnote::{
    browser::platform::{Channel, seal},
    device::Encoder,
    ports::{Millis, StoreError},
};
use leptos::prelude::{location, set_timeout};

use super::{app::app, desk::desk, device::on_device, session};

const STOP: &str = "stop";
const DONE: &str = "done";
/// Time for the other tabs to stop writing.
const GRACE: Millis = 500;
/// A tab that was told to stop starts again after this, even if the tab that told it has gone.
const PATIENCE: Duration = Duration::from_secs(30);

thread_local! {
    static OTHER_TABS: Channel = Channel::open("forget", |message| {
        stop();
        if message == DONE { start_again() } else { set_timeout(start_again, PATIENCE) }
    });
}

/// From now on this tab stops when another forgets everything.
pub fn listen() {
    OTHER_TABS.with(|_| ());
}

pub async fn forget_everything() -> Result<(), StoreError> {
    OTHER_TABS.with(|tabs| tabs.post(STOP));
    stop();
    app().ports.clock.sleep(GRACE).await;
    let mut result = desk().forget_everything().await;
    for model in Encoder::EACH {
        result = result.and(on_device().device.remove(model).await);
    }
    OTHER_TABS.with(|tabs| tabs.post(DONE));
    result.inspect(|()| start_again())
}

fn stop() {
    seal();
    desk().halt();
    Encoder::EACH.into_iter().for_each(|model| on_device().cancel(model));
    session::empty(&app().session);
}

fn start_again() {
    // Without the fragment this is a fresh load, which also drops what memory holds.
    let _ = location().pathname().and_then(|page| location().replace(&page));
}
