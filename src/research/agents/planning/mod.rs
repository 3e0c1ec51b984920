//! Looks at what the sources hold, then turns the question into sub-questions.

pub mod chain;
pub mod plain;
pub mod planner;
mod survey;
