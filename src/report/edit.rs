//! Changes to a draft's Markdown that leave the rest of it as it was.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::{Claim, claims, escape, parse};

const MARKUP: [char; 11] = ['\\', '`', '*', '_', '[', ']', '<', '|', '$', '&', '\n'];

pub type Edits = Vec<(Range<usize>, String)>;

/// The edit that adds markers to a sentence, or to the last cell of a row.
pub fn cite(markdown: &str, claim: &Claim, notes: &[u32]) -> (Range<usize>, String) {
    let source = markdown.get(claim.range.clone()).unwrap_or_default();
    let end = claim.range.start + source.trim_end().trim_end_matches('|').trim_end().len();
    (end..end, notes.iter().map(|note| format!(" [{note}]")).collect())
}

/// Applies edits that do not overlap; one that does is passed over.
pub fn splice(text: &str, mut edits: Edits) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut spliced, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        if let Some(before) = text.get(done..range.start).filter(|_| text.get(range.clone()).is_some()) {
            spliced.extend([before, &replacement]);
            done = range.end;
        }
    }
    spliced + text.get(done..).unwrap_or_default()
}

/// The edit that makes a claim read as the plain `words`, and keeps its markers. `None` for a chart's value, and for a
/// table row unless the change lies within one cell.
pub fn reword(markdown: &str, claim: &Claim, words: &str) -> Option<(Range<usize>, String)> {
    let source = markdown.get(claim.range.clone()).filter(|source| !source.is_empty())?;
    // A pasted text is best left free of escapes.
    if source == claim.text {
        return Some((claim.range.clone(), words.trim().to_owned()));
    }
    if let Some((place, new)) = changed_words(source, claim, words.trim()) {
        return Some((claim.range.start + place.start..claim.range.start + place.end, new));
    }
    let markers: String = claim.notes.iter().map(|note| format!("[{note}]")).collect();
    let is_row = source.matches('|').count() > claim.text.matches('|').count();
    let reads_as_it_is = matches!(claims(&parse(words))[..], [only] if only.text == words.trim());
    let words = if reads_as_it_is { words.trim().to_owned() } else { escape(words) };
    (!is_row).then(|| (claim.range.clone(), format!("{words} {markers}").trim_end().to_owned()))
}

/// The one stretch of `source` that differs and what takes its place, so that the emphasis, links and line breaks
/// around it stay. `None` unless it is plain text that stands there once.
fn changed_words(source: &str, claim: &Claim, words: &str) -> Option<(Range<usize>, String)> {
    let (old, new): (Vec<&str>, Vec<&str>) =
        (claim.text.split_word_bounds().collect(), words.split_word_bounds().collect());
    let mut before = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let room = old.len().min(new.len()) - before;
    let after = old.iter().rev().zip(new.iter().rev()).take(room).take_while(|(old, new)| old == new).count();
    // Words that are only added are placed by the word before them.
    while before > 0 && old.get(before..old.len() - after)?.concat().trim().is_empty() {
        before -= 1;
    }
    let (old, new) = (old.get(before..old.len() - after)?.concat(), new.get(before..new.len() - after)?.concat());
    let mut places = source.match_indices(&old).map(|(at, _)| at..at + old.len());
    let place = places.next().filter(|_| places.next().is_none() && claim.text.matches(&old).count() == 1)?;
    // The arithmetic of a derived sentence belongs to its old words.
    let is_derived = claim.working.is_some();
    // A word that is taken out with no space beside it could leave its asterisks behind.
    let may_empty_markup = new.is_empty() && old.trim() == old;
    (!is_derived && !may_empty_markup && !new.contains(MARKUP)).then_some((place, new))
}
