//! Turns the notes into a report, revises it, and weighs it.

mod compose;
pub mod critic;
mod outline;
mod part;
pub mod quotations;
mod revision;
mod unmet;
pub mod writer;
