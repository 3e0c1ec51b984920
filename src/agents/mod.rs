//! The research graph.

mod options;

pub use options::*;
