//! The report as a tree, its footnotes and its exports.

mod assemble;
mod chart_data;
mod diff;
mod edit;
pub mod export;
mod file_name;
pub mod markup;
mod parse;
mod tally;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod wording;

pub use diff::{Change, Edit, diff};
pub use edit::{Edits, cite, splice, with_markers_last};
pub use file_name::file_name;
pub use parse::{MAX_FORMULA_BYTES, MAX_LIST_DEPTH, escape, parse};
pub use tally::Tally;
pub use text::{claims, claims_mut};
pub use tree::*;
pub use wording::quotes_documents;
