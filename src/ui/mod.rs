//! The views.

mod library;
mod report;
mod run;
