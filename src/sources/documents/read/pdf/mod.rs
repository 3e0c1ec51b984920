//! From the positioned text of a PDF to paragraphs in reading order. Each page is a section.

mod columns;
mod hyphens;
mod line_numbers;
mod lines;
mod margins;
mod paragraphs;
mod right_to_left;
mod runs;
mod struck;
mod tables;

use self::{
    hyphens::Vocabulary,
    lines::Line,
    paragraphs::{Block, Flow},
    runs::{Doubt, Page},
};
use super::{damaged, enumerated};
use crate::{evidence::DocumentBuilder, sources::documents::Refusal};

pub(super) fn read(positioned_text: &[u8], builder: &mut DocumentBuilder) -> Result<(), Refusal> {
    let pages = serde_json::Deserializer::from_slice(positioned_text).into_iter::<runs::Drawn>();
    let mut pages: Vec<Page> = pages.map(|page| page.map(Page::new)).collect::<Result<_, _>>().map_err(damaged)?;
    if pages.iter().all(|page| page.layers.is_empty()) {
        return Err(if pages.iter().any(|page| page.garbled) { Refusal::Unmapped } else { Refusal::Scanned });
    }
    remark_on(&pages, builder);
    margins::remove_running_heads(&mut pages);
    let in_columns = |page: &mut Page| {
        let layers = std::mem::take(&mut page.layers).into_iter().map(line_numbers::without_line_numbers);
        layers.flat_map(columns::in_reading_order).collect()
    };
    let columns: Vec<Vec<Vec<Line>>> = pages.iter_mut().map(in_columns).collect();
    let mut flow = Flow::new(Vocabulary::new(columns.iter().flatten().flatten().flat_map(|line| &line.cells)));
    for ((number, columns), Page { margins: [head, foot], .. }) in (1..).zip(&columns).zip(pages) {
        flow.blocks.extend((!columns.is_empty() || head.is_some() || foot.is_some()).then_some(Block::Page(number)));
        flow.blocks.extend(head.map(Block::Margin));
        columns.iter().for_each(|column| flow.add_column(column));
        flow.blocks.extend(foot.map(Block::Margin));
    }
    write(flow.blocks, builder);
    Ok(())
}

fn write(blocks: Vec<Block>, builder: &mut DocumentBuilder) {
    let (mut page, mut with_loose_rows) = (0, Vec::new());
    for block in blocks {
        match block {
            Block::Page(number) => {
                page = number;
                builder.heading(1, &format!("Page {number}"), None)
            }
            Block::Paragraph { text, .. } => builder.paragraph(&text),
            Block::Margin(text) => builder.item(&text),
            Block::Cells { cells, has_figures } => {
                with_loose_rows.extend((has_figures && with_loose_rows.last() != Some(&page)).then_some(page));
                builder.item(&cells.join(" | "))
            }
            Block::Table(table) if table.goes_on => builder.more_rows(table.rows),
            Block::Table(table) => builder.table("", table.headers, table.rows),
        };
    }
    if !with_loose_rows.is_empty() {
        let pages = on_pages(&with_loose_rows);
        builder.remark(&format!(
            "On {pages}, a table's figures could not be matched to its headers. Check their columns in the file."
        ));
    }
}

fn remark_on(pages: &[Page], builder: &mut DocumentBuilder) {
    let numbers = |test: &dyn Fn(&Page) -> bool| -> Vec<usize> {
        (1..).zip(pages).filter(|(_, page)| test(page)).map(|(number, _)| number).collect()
    };
    let blank = numbers(&|page| page.layers.is_empty());
    if !blank.is_empty() {
        let (count, total, named) = (blank.len(), pages.len(), enumerated(&blank));
        builder.remark(&format!(
            "No text was found on {count} of {total} pages ({named}). A scanned page needs text recognition (OCR)."
        ));
    }
    for doubt in Doubt::ALL {
        let doubted = numbers(&|page| page.doubts.contains(&doubt));
        if !doubted.is_empty() {
            builder.remark(&format!("On {}, {}", on_pages(&doubted), doubt.remark()));
        }
    }
}

fn on_pages(numbers: &[usize]) -> String {
    format!("{} {}", if numbers.len() == 1 { "page" } else { "pages" }, enumerated(numbers))
}

/// The middle one, or zero of none.
fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}
