//! Code that calculates, and the table and chart that compare.

pub mod analyst;
pub mod coder;
pub mod execution;
pub mod table_inputs;
