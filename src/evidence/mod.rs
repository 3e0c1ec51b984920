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

pub use builder::{DocumentBuilder, MAX_LABEL_CHARS, MAX_REFERENCES, MAX_SENTENCE_CHARS};
pub use checks::{
    COPIED_WORDS, Doubt, MAX_CLAIM_CHARS, MAX_WORKING_CHARS, has_figure, inspect, reports_silence, states_fact,
};
pub use document::*;
pub use html::{MAX_HTML_BYTES, MAX_HTML_DEPTH, MAX_SPAN, read_html};
pub use language::{estimate_tokens, guess_language};
pub use letters::{narrow, one_line, superscript};
pub use markdown::markdown_events;
pub use pace::Pause;
pub use rank::{MAX_QUESTION_TERMS, Shelf, Want, best_matches, best_share, choose_passages, opens_with_pronoun};
pub use sentences::split_sentences;
pub use words::{content_terms, keywords, terms};
