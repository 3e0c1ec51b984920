//! Sentences, passage ranking and claim checks. Pure functions that know of no other layer.

mod builder;
mod checks;
mod document;
mod html;
mod language;
mod letters;
mod markdown;
mod pace;
mod quotes;
mod rank;
mod sentences;
#[cfg(test)]
mod tests;
mod words;

pub use builder::{DocumentBuilder, MAX_LABEL_CHARS, MAX_SENTENCE_CHARS};
pub use checks::{Doubt, has_figure, inspect, reports_silence, states_fact};
pub use document::*;
pub use html::read_html;
pub use language::{estimate_tokens, guess_language};
pub use letters::{narrow, one_line, superscript};
pub use markdown::markdown_events;
pub use pace::Pause;
pub use rank::{Shelf, Want, best_matches, best_share, choose_passages, opens_with_pronoun};
pub use sentences::split_sentences;
pub use words::{content_terms, keywords, terms};
