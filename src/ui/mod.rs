//! The views.

mod app;
mod frame;
mod library;
mod report;
mod route;
mod run;
mod toasts;
mod widgets;

pub use self::{app::app, frame::Frame};
