//! Reads a finished report's sources again.

pub mod refresher;
