//! Finds the pages for each sub-question, and takes notes on them.

pub mod branches;
pub mod gatherer;
pub mod pointers;
pub mod researcher;
pub mod search_terms;
