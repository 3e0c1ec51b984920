//! Checking a text that the person pasted.

pub mod planner;
