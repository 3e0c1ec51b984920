//! Changes to a draft's Markdown that leave the rest of it as it was.

use std::ops::Range;

use super::{Claim, escape};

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

/// The edit that puts plain `words` in a sentence's place, and keeps its markers. `None` for a table row or a chart's
/// value, whose words are not a sentence.
pub fn reword(markdown: &str, claim: &Claim, words: &str) -> Option<(Range<usize>, String)> {
    let source = markdown.get(claim.range.clone()).filter(|source| !source.is_empty() && !source.starts_with('|'))?;
    // A pasted text is best left free of escapes.
    let words = if source == claim.text { words.trim().to_owned() } else { escape(words) };
    let markers: String = claim.notes.iter().map(|note| format!("[{note}]")).collect();
    Some((claim.range.clone(), format!("{words} {markers}").trim_end().to_owned()))
}
