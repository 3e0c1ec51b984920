//! The views.

mod app;
mod ask;
mod crash;
mod forget;
mod format;
mod frame;
mod history;
mod library;
mod provider;
mod report;
mod route;
mod run;
mod run_changes;
mod settings;
mod setup;
mod sign_in;
mod toasts;
mod transfer;
mod widgets;
mod workbench;

use self::{app::app, workbench::desk};

pub fn start() {
    crash::install();
    leptos::mount::mount_to_body(frame::Frame);
}
