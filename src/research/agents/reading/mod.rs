//! Finds the pages for each sub-question, and takes notes on them.

pub mod branches;
pub mod gatherer;
mod pointers;
mod quoting;
pub mod researcher;
mod selection;
pub mod terms;
