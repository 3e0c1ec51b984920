//! Turns the question into sub-questions.

pub mod planner;
