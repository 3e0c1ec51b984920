//! The views, with a folder for each screen. They import one another in no circle, which `tests/layers` checks.

mod frame;

mod ask;
mod history;
mod run;
mod settings;

mod sign_in;
mod transfer;

mod worksheet;

mod library;
mod source;

mod report;

mod widgets;

mod state;

mod crash;
mod format;
mod route;

pub fn start() {
    crash::install();
    leptos::mount::mount_to_body(frame::Frame);
}
