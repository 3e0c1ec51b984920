//! Reads a text that a person wrote, so that no word of it is lost and no sentence escapes the check.

use std::ops::Range;

use super::{Markers, chunks, plain_claim, read};
use crate::{
    evidence::{OuterMarks, split_sentences},
    report::{Block, Claim, Span, claims_mut, text::words},
};

/// Each part is read as Markdown if that shows all of its words, and as plain sentences otherwise. `notes` are those
/// that it may cite. With none it is a pasted text, where even code and formulas are checked as sentences.
pub fn parse_faithfully(text: &str, notes: &[u32]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for range in chunks(text) {
        let source = text.get(range.clone()).unwrap_or_default();
        let (mut read, markers) = read(source, Markers::Only(notes));
        let is_checked = |block: &Block| match block {
            Block::Code { .. } | Block::Formula(_) => !notes.is_empty(),
            Block::Table { rows, .. } => !rows.is_empty(),
            _ => true,
        };
        if !read.iter().all(is_checked) || letters(&shown(&read)) != letters(&without(source, &markers)) {
            read = plain(source);
        }
        for claim in claims_mut(&mut read) {
            claim.range = claim.range.start + range.start..claim.range.end + range.start;
        }
        blocks.append(&mut read);
    }
    blocks
}

fn letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn without(source: &str, markers: &[Range<usize>]) -> String {
    crate::report::splice(source, markers.iter().map(|range| (range.clone(), String::new())).collect())
}

/// All that a reader would see of the blocks.
fn shown(blocks: &[Block]) -> String {
    let sentences = |claims: &[Claim]| claims.iter().map(|claim| words(&claim.spans)).collect::<String>();
    let cells = |cells: &[Vec<Span>]| cells.iter().map(|cell| words(cell)).collect::<String>();
    let mut shown = String::new();
    for block in blocks {
        match block {
            Block::Heading { claim, .. } => shown += &words(&claim.spans),
            Block::Paragraph(claims) | Block::Quotation(claims) => shown += &sentences(claims),
            Block::List { ordered, start, items, .. } => {
                for (place, item) in items.iter().enumerate() {
                    shown.extend(ordered.then(|| start.saturating_add(place).to_string()));
                    shown += &sentences(item);
                }
            }
            Block::Table { headers, rows } => {
                shown += &cells(headers);
                shown.extend(rows.iter().map(|row| cells(&row.cells)));
            }
            Block::Code { language, text } => shown.extend([language.as_str(), text]),
            Block::Formula(tex) => shown += tex,
            Block::Chart(_) => {}
        }
    }
    shown
}

/// A paragraph for each line.
fn plain(source: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut start = 0;
    for line in source.split_inclusive('\n') {
        let claim = |(range, outer_marks): (&Range<usize>, OuterMarks)| {
            let claim = plain_claim(line.get(range.clone())?.to_owned(), start + range.start..start + range.end);
            Some(Claim { outer_marks, ..claim })
        };
        let sentences = split_sentences(line);
        let claims: Vec<Claim> =
            sentences.iter().zip(OuterMarks::of_each(line, &sentences)).filter_map(claim).collect();
        blocks.extend((!claims.is_empty()).then_some(Block::Paragraph(claims)));
        start += line.len();
    }
    blocks
}
