//! Compares a sentence's wording with its passages': quotations that are not there, and copying that is not quoted.

use fnv::FnvHashSet;

use super::tokens::Tokens;
use crate::evidence::{
    best_share,
    letters::{fold, is_in_word, is_unspaced},
    quotations,
};

/// This many words in a row from a passage, outside quotation marks, count as copied.
pub const COPIED_WORDS: usize = 25;
/// The share of a title's words that must be in the passages.
const MOST_OF_A_TITLE: f32 = 0.75;

/// What the sentence puts between quotation marks, and the stretches outside them.
pub(super) fn split_quotations(sentence: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut quoted, mut unquoted) = (Vec::new(), Vec::new());
    let mut from = 0;
    for quotation in quotations(sentence) {
        unquoted.extend(sentence.get(from..quotation.range.start));
        quoted.extend(sentence.get(quotation.words()));
        from = quotation.range.end;
    }
    unquoted.extend(sentence.get(from..));
    (quoted, unquoted)
}

/// The letters and digits of `text` alone, so that spacing, case and punctuation make no difference.
pub(super) fn bare(text: &str) -> String {
    fold(&text.replace('&', "and")).chars().filter(|letter| is_in_word(*letter)).collect()
}

/// Whether a passage, made bare, has each part of `quotation` in order. Omissions and [insertions] part it.
pub(super) fn is_quoted_from(quotation: &str, passage: &str) -> bool {
    let quotation = quotation.replace("...", "…").replace(". . .", "…");
    let kept = quotation.split('[').map(|part| part.split_once(']').map_or(part, |(_, after)| after));
    let mut parts = kept.flat_map(|part| part.split('…')).map(bare);
    parts.try_fold(passage, |rest, part| Some(rest.split_once(&part)?.1)).is_some()
}

/// Quotation marks also set off titles, which a source may shorten or spread over a sentence.
pub(super) fn is_title_from(quotation: &str, passages: &str) -> bool {
    let capitals = |word: &str| !word.starts_with(char::is_lowercase) || word.len() <= 4;
    quotation.starts_with(char::is_uppercase)
        && quotation.split(' ').all(capitals)
        && best_share(quotation, &[passages]) >= MOST_OF_A_TITLE
}

/// The first run of `stretch` that is copied from `passage`, if there is one.
pub(super) fn copied_run<'a>(stretch: &'a str, passage: &Tokens) -> Option<&'a str> {
    fn words<'t>(tokens: &'t Tokens) -> (Vec<usize>, Vec<&'t str>) {
        (0..tokens.all.len()).map(|at| (at, tokens.text(at))).filter(|word| word.1.starts_with(is_in_word)).unzip()
    }
    let tokens = Tokens::new(stretch);
    let (places, ours) = words(&tokens);
    // A word of Chinese or Japanese is about two characters.
    let length = if stretch.contains(is_unspaced) { 2 * COPIED_WORDS } else { COPIED_WORDS };
    if ours.len() < length {
        return None;
    }
    let theirs = words(passage).1;
    let runs: FnvHashSet<&[&str]> = theirs.windows(length).collect();
    let start = ours.windows(length).position(|run| runs.contains(run))?;
    Some(tokens.written(*places.get(start)?..places.get(start + length - 1)? + 1))
}
