//! Gives every sentence a verdict, and repairs those of a model's that fail. One checker serves reports, edits,
//! quizzes and pasted texts.

pub mod checker;
pub mod cited;
pub mod hearing;
mod model_judge;
pub mod pages;
mod repair;
mod wider;
