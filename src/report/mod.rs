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
mod tidy;
mod tree;
mod wording;
mod worksheet;

pub use diff::{Change, Edit, diff};
pub use edit::{Edits, cite, reword, splice};
pub use file_name::file_name;
pub use parse::{MAX_FORMULA_BYTES, MAX_LIST_DEPTH, chunks, escape, parse, parse_draft, parse_faithfully};
pub use tally::Tally;
pub use text::{claims, claims_mut};
pub use tidy::tidy;
pub use tree::*;
pub use wording::{day, quotes_documents, with_stop, works};
pub use worksheet::Filter;
