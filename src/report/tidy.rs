//! Brings what a model wrote into the one form that drafts are stored in.

use super::{
    Block, Claim, Edits, claims, parse,
    parse::{JOINER, after_markers, markers},
    splice,
};

/// A longer quotation is checked a sentence at a time.
const MOST_JOINED: usize = 4;

/// Takes off a fence around the whole and a list of references at the end, and writes each marker as `[2][5]` after
/// its sentence. A marker that names none of `notes` goes.
pub fn tidy(reply: &str, notes: &[u32]) -> String {
    let body = without_references(unfenced(reply));
    let blocks = parse(body);
    let text = splice(body, [joins(&blocks), markers_moved_last(body, &blocks)].concat());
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
fn markers_moved_last(markdown: &str, blocks: &[Block]) -> Edits {
    let moved = |claim: &Claim| {
        let source = markdown.get(claim.range.clone())?;
        let sentence = after_markers(source)?;
        Some((claim.range.clone(), format!("{} {}", sentence.trim(), source.strip_suffix(sentence)?)))
    };
    claims(blocks).into_iter().filter_map(moved).collect()
}

/// A writer ends its sentences with markers. So a stop that has none ends nothing if it stands inside a quotation, or
/// after a numeral as in "Carl XVI. Gustaf".
fn joins(blocks: &[Block]) -> Edits {
    let ends_in_numeral = |claim: &Claim| {
        let last = claim.text.strip_suffix('.').and_then(|text| text.rsplit_once(char::is_whitespace));
        last.is_some_and(|(_, word)| !word.is_empty() && word.chars().all(|letter| "IVX".contains(letter)))
    };
    let runs_on = |claim: &Claim, next: &Claim| {
        let is_unfinished = claim.outer_marks.closing.is_some() || (ends_in_numeral(claim) && !next.notes.is_empty());
        claim.notes.is_empty() && is_unfinished
    };
    let paragraphs = blocks.iter().flat_map(|block| match block {
        Block::Paragraph(claims) | Block::Quotation(claims) => std::slice::from_ref(claims),
        Block::List { items, .. } => items,
        _ => &[],
    });
    let runs = paragraphs.flat_map(|claims| claims.chunk_by(runs_on)).filter(|run| run.len() <= MOST_JOINED);
    let later = runs.flat_map(|run| run.iter().skip(1));
    later.map(|claim| (claim.range.start..claim.range.start, JOINER.to_owned())).collect()
}
