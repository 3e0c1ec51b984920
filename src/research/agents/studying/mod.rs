//! A quiz on the report.

pub mod tutor;
