//! Finds the pages for each sub-question, and takes notes on them.

pub mod branches;
pub mod gatherer;
mod pointers;
mod quoting;
pub mod rereader;
pub mod researcher;
mod selection;
mod subject;
pub mod terms;
