//! From the positioned text of a PDF to paragraphs in reading order. Each page is a section.

mod columns;
mod hyphens;
mod lines;
mod margins;
mod paragraphs;
mod right_to_left;
mod runs;

use self::{
    hyphens::Vocabulary,
    lines::Line,
    paragraphs::{Block, Flow},
};
use super::{Draft, damaged};
use crate::sources::documents::Refusal;

/// How many pages a remark names.
const NAMED_PAGES: usize = 10;

pub(super) fn read(positioned_text: &[u8], draft: &mut Draft) -> Result<(), Refusal> {
    let pages = serde_json::Deserializer::from_slice(positioned_text).into_iter::<runs::Drawn>();
    let mut pages: Vec<runs::Page> =
        pages.map(|page| page.map(runs::Page::new)).collect::<Result<_, _>>().map_err(damaged)?;
    let blank: Vec<String> =
        (1..).zip(&pages).filter(|(_, page)| page.layers.is_empty()).map(|(n, _)| format!("{n}")).collect();
    if blank.len() == pages.len() {
        return Err(if pages.iter().any(|page| page.garbled) { Refusal::Unmapped } else { Refusal::Scanned });
    }
    if !blank.is_empty() {
        let named = blank.iter().take(NAMED_PAGES).cloned().collect::<Vec<_>>().join(", ");
        let more = if blank.len() > NAMED_PAGES { " and more" } else { "" };
        let (count, total) = (blank.len(), pages.len());
        draft.remarks.push(format!(
            "No text was found on {count} of {total} pages ({named}{more}). A scanned page needs text recognition (OCR)."
        ));
    }
    margins::remove_running_heads(&mut pages);
    let in_columns = |page: runs::Page| page.layers.into_iter().flat_map(columns::in_reading_order).collect();
    let pages: Vec<Vec<Vec<Line>>> = pages.into_iter().map(in_columns).collect();
    let mut flow = Flow::new(Vocabulary::new(pages.iter().flatten().flatten().flat_map(|line| &line.cells)));
    for (number, page) in (1..).zip(&pages) {
        flow.blocks.extend((!page.is_empty()).then_some(Block::Page(number)));
        page.iter().for_each(|column| flow.add_column(column));
    }
    for block in flow.blocks {
        match block {
            Block::Page(number) => draft.builder.heading(1, &format!("Page {number}"), None),
            Block::Paragraph { text, .. } => draft.builder.paragraph(&text),
            Block::Cells(cells) => draft.builder.item(&cells.join(" | ")),
            Block::Table { headers, rows } => draft.builder.table("", headers, rows),
        };
    }
    Ok(())
}

/// The middle one, or zero of none.
fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}
