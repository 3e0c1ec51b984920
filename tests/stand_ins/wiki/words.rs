//! The words that the wiki's search engine sees. It shares no code with the ranker that it helps to test.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

const STOP_WORDS: &str = "a an and are as at be but by for if in into is it no not of on or such that the their \
    then there these they this to was will with ما ماذا لماذا كيف هو هي في من على الذي التي";

/// Sorted, with repeats. Each kanji counts as a word, and hiragana as grammar.
pub fn stems(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let is_grammar = |word: &str| {
        STOP_WORDS.split(' ').any(|stop| stop == word) || word.chars().all(|letter| ('ぁ'..='ゟ').contains(&letter))
    };
    let stem = |word: &str| {
        let algorithm = if word.is_ascii() { Algorithm::English } else { Algorithm::Arabic };
        Stemmer::create(algorithm).stem(word).into_owned()
    };
    let mut stems: Vec<_> = text.unicode_words().filter(|word| !is_grammar(word)).map(stem).collect();
    stems.sort();
    stems
}
