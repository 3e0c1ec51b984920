//! What every screen shares. It outlives the routes, so that moving between screens never stops a run.
//!
//! These are not Leptos contexts, because handlers and spawned tasks need them too, and have no owner to ask.

mod app;
mod desk;
mod device;
mod drafts;
mod forget;
mod provider;
mod run_changes;
mod session;
mod setup;
mod stale_drafts;
mod toasts;

pub use self::{
    app::app,
    desk::{connected, desk},
    device::{Fetch, on_device},
    drafts::{Storable, draft, forget_drafts, kept, remembered, take_drafts},
    forget::forget_everything,
    provider::{client, provider},
    setup::{setting, setup},
};

/// Call it from the root view before anything else. Signals belong to the view that first asks for them, and would
/// otherwise end with one screen.
pub fn open() {
    app();
    on_device();
    setup();
    provider();
    desk();
    forget::listen();
}
