//! Documents, sentences and passage ranking. Pure functions that know of no other layer.

mod builder;
mod document;
mod html;
pub(crate) mod language;
pub(crate) mod letters;
mod markdown;
mod pace;
mod quotation_marks;
mod quotes;
mod rank;
mod sentences;
#[cfg(test)]
pub(crate) mod tests;
mod words;

pub use builder::{DocumentBuilder, MAX_LABEL_CHARS, MAX_SENTENCE_CHARS, STRUCK_OUT};
pub use document::*;
pub use html::read_html;
pub use language::{estimate_tokens, estimate_words, guess_language};
pub use letters::{clipped, is_unspaced, narrow, one_line, superscript};
pub use markdown::markdown_events;
pub use pace::Pause;
pub use quotation_marks::{OuterMarks, quotations};
pub use quotes::windows;
pub use rank::{
    Ranker, SentenceIndex, SentenceSet, Want,
    answers::{Answers, Confidence, answer_in, subject},
    best_matches, best_share, choose_passages, in_order_of, opens_with_pronoun, reading_tokens, shared_wording,
};
pub use sentences::split_sentences;
pub use words::{content_terms, keywords, terms};
