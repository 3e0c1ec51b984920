//! Turns the notes into a report, and weighs it.

pub mod critic;
pub mod outline;
pub mod writer;
