//! Brings what a model wrote into the one form that drafts are stored in.

use super::{
    Block, Claim, claims, parse,
    parse::{after_markers, markers},
    splice,
};

/// Takes off a fence around the whole and a list of references at the end, and writes each marker as `[2][5]` after
/// its sentence. A marker that names none of `notes` goes.
pub fn tidy(reply: &str, notes: &[u32]) -> String {
    let text = with_markers_last(without_references(unfenced(reply)));
    let mut edits = Vec::new();
    for (range, marker) in markers(&text) {
        let before = text.get(..range.start).unwrap_or_default();
        let written = marker.written(notes);
        let start = if written.is_empty() { before.trim_end_matches(' ').len() } else { range.start };
        let space = if !written.is_empty() && before.ends_with(|c: char| c.is_ascii_alphanumeric()) { " " } else { "" };
        // One stop ends both an abbreviation and its sentence: "in the U.S. [2]."
        let after = text.get(range.end..).unwrap_or_default();
        let has_second_stop =
            before.trim_end_matches(' ').ends_with('.') && after.starts_with('.') && !after.starts_with("..");
        edits.push((start..range.end + usize::from(has_second_stop), format!("{space}{written}")));
    }
    splice(&text, edits)
}

/// The fence may still be open, since the reply streams.
fn unfenced(reply: &str) -> &str {
    let reply = reply.trim_start();
    let Some((fence, inside)) = reply.split_once('\n') else { return reply };
    match fence.strip_prefix("```").map(|language| language.trim_matches(['`', ' ', '\r']).to_ascii_lowercase()) {
        Some(language) if ["", "md", "markdown"].contains(&language.as_str()) => {
            inside.trim_end().trim_end_matches('`')
        }
        _ => reply,
    }
}

/// A report has one list of sources, built from its footnotes. A writer's own is known by its form, whatever its
/// title: it ends a text whose sentences end in markers, and its entries begin with them.
fn without_references(text: &str) -> &str {
    let is_entry = |line: &str| after_markers(line.trim_start_matches(['-', '*', ' '])).is_some();
    let mut end = text.len();
    for start in text.rmatch_indices("\n\n").map(|(start, _)| start) {
        let source = text.get(start..end).unwrap_or_default();
        if source.trim().is_empty() {
            continue;
        }
        let mut lines = source.lines().filter(|line| !line.trim().is_empty());
        let first = lines.next().unwrap_or_default();
        let rest: Vec<&str> = lines.collect();
        let is_title = first.starts_with('#') || first.trim_end_matches(['*', '_', ' ']).ends_with([':', '：']);
        let heads_entries = is_title && (end < text.len() || !rest.is_empty());
        if !(is_entry(first) || heads_entries) || !rest.into_iter().all(is_entry) {
            break;
        }
        end = start;
        if is_title {
            break;
        }
    }
    let body = text.get(..end).unwrap_or(text);
    let is_cited_prose =
        |claim: &&Claim| !claim.notes.is_empty() && !body.get(claim.range.clone()).is_some_and(is_entry);
    let has_cited_prose = |blocks: &[Block]| claims(blocks).iter().any(is_cited_prose);
    if end < text.len() && has_cited_prose(&parse(body)) { body.trim_end() } else { text }
}

/// Moves markers that a writer put before their sentence to its end, where later edits expect them.
fn with_markers_last(markdown: &str) -> String {
    let moved = |claim: &Claim| {
        let source = markdown.get(claim.range.clone())?;
        let sentence = after_markers(source)?;
        Some((claim.range.clone(), format!("{} {}", sentence.trim(), source.strip_suffix(sentence)?)))
    };
    splice(markdown, claims(&parse(markdown)).into_iter().filter_map(moved).collect())
}
