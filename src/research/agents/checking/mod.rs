//! Gives every sentence a verdict, and repairs those of a model's that fail.

pub mod checker;
pub mod judge;

pub use judge::judge_alone;
