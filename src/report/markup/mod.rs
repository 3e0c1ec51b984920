//! The report as a tree of elements, which the page turns into DOM nodes and the HTML export into text.

mod body;
mod chart;
mod formula;
mod node;
mod notes;
mod source;
mod works;
mod worksheet;

pub use body::{Setting, summary};
pub use formula::mathml;
pub use node::{Element, Node, element};
pub(super) use node::{escape, printable};
pub use notes::margin;
pub use source::Marks;
pub use worksheet::{claim_evidence, claim_row};
