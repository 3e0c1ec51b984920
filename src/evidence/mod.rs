//! Sentences, passage ranking and claim checks. Pure functions that know of no other layer.

mod builder;
mod document;
mod language;
mod letters;
mod pace;
mod quotes;
mod rank;
mod sentences;
mod words;

pub use builder::{DocumentBuilder, MAX_LABEL_CHARS, MAX_REFERENCES, MAX_SENTENCE_CHARS};
pub use document::*;
pub use language::{estimate_tokens, guess_language};
pub use pace::Pause;
pub use rank::{MAX_QUESTION_TERMS, Shelf, Want, best_matches, choose_passages};
pub use sentences::split_sentences;
pub use words::{content_terms, keywords, terms};
