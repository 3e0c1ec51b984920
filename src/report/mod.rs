//! The report as a tree, its footnotes and its exports.

mod tree;

pub use tree::*;
