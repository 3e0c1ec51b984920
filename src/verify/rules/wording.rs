//! Compares a sentence's wording with its passages': quotations that are not there, and copying that is not quoted.

use fnv::FnvHashSet;

use super::tokens::Tokens;
use crate::evidence::{
    best_share,
    letters::{fold, is_in_word, is_unspaced},
};

/// This many words in a row from a passage, outside quotation marks, count as copied.
pub const COPIED_WORDS: usize = 25;
/// The share of a title's words that must be in the passages.
const MOST_OF_A_TITLE: f32 = 0.75;
const MARKS: [(char, &str); 7] =
    [('"', "\"”"), ('“', "”\""), ('„', "“”"), ('«', "»"), ('「', "」"), ('『', "』"), ('‘', "’")];

/// What the sentence puts between quotation marks, and the stretches outside them.
pub(super) fn split_quotations(sentence: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut quoted, mut unquoted) = (Vec::new(), Vec::new());
    let mut from = 0;
    for (at, letter) in sentence.char_indices() {
        let Some((_, closers)) = MARKS.iter().find(|marks| marks.0 == letter).filter(|_| at >= from) else { continue };
        let (before, rest) = (sentence.split_at(at).0, sentence.split_at(at + letter.len_utf8()).1);
        // After a digit the mark means inches or seconds, and before a letter ’ is an apostrophe.
        let closes = |(end, mark): &(usize, char)| {
            closers.contains(*mark) && !(*mark == '’' && rest.split_at(end + mark.len_utf8()).1.starts_with(is_in_word))
        };
        if let Some((end, mark)) =
            rest.char_indices().find(closes).filter(|_| !(letter == '"' && before.ends_with(char::is_numeric)))
        {
            unquoted.extend(sentence.get(from..at));
            quoted.push(rest.split_at(end).0);
            from = at + letter.len_utf8() + end + mark.len_utf8();
        }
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
