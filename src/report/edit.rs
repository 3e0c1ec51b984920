//! Changes to a draft's Markdown that leave the rest of it as it was.

use std::ops::Range;

use super::{Claim, claims, parse, parse::after_markers};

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

/// Moves markers that a writer put before their sentence to its end, where later edits expect them.
pub fn with_markers_last(markdown: &str) -> String {
    let moved = |claim: &Claim| {
        let source = markdown.get(claim.range.clone())?;
        let sentence = after_markers(source)?;
        Some((claim.range.clone(), format!("{} {}", sentence.trim(), source.strip_suffix(sentence)?)))
    };
    splice(markdown, claims(&parse(markdown)).into_iter().filter_map(moved).collect())
}
