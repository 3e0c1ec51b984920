//! Lines as paragraphs and tables.

use super::{
    hyphens::Vocabulary,
    lines::Line,
    median,
    tables::{Table, stretches},
};
use crate::{
    evidence::split_sentences,
    sources::documents::{
        read::text::{ends_sentence, is_unspaced, starts_item},
        typed::header::is_value,
    },
};

/// How many footnotes, captions and labels of figures may stand between the two halves of a sentence.
const MAX_INTERRUPTIONS: usize = 40;
/// How many headings, margins and page ends may stand between two parts of one table.
const MAX_BLOCKS_IN_A_BREAK: usize = 6;

pub(super) enum Block {
    Page(usize),
    Paragraph {
        text: String,
        size: f32,
        /// Its last line is full, and ends in the middle of a sentence.
        open: bool,
    },
    /// A running head or foot that has a figure.
    Margin(String),
    /// A row of a table whose columns could not be matched to headers.
    Cells {
        cells: Vec<String>,
        has_figures: bool,
    },
    Table(Table),
}

pub(super) struct Flow {
    pub blocks: Vec<Block>,
    vocabulary: Vocabulary,
}

impl Flow {
    pub fn new(vocabulary: Vocabulary) -> Self {
        Self { blocks: Vec::new(), vocabulary }
    }

    pub fn add_column(&mut self, lines: &[Line]) {
        // A line that stands alone, as a title does, shows no edge to be full up to.
        let edge = lines.iter().map(|line| line.end).fold(if lines.len() > 1 { f32::MIN } else { f32::MAX }, f32::max);
        let pitch = median(lines.iter().zip(lines.iter().skip(1)).map(|(a, b)| (b.baseline - a.baseline) / a.size));
        let mut prose_start = 0;
        for stretch in stretches(lines) {
            let group = lines.get(stretch.clone()).unwrap_or_default();
            let continuation =
                self.broken_table().filter(|_| stretch.start <= 1).and_then(|table| table.continuation(group));
            // A wide space in justified text is no cell, so a table needs more than one or two.
            let rows = || group.iter().filter(|line| line.cells.len() > 1);
            let is_table = rows().count() > 2 || (rows().count() == 2 && rows().all(|line| line.cells.len() > 2));
            if is_table || continuation.is_some() {
                self.add_prose(lines.get(prose_start..stretch.start).unwrap_or_default(), edge, pitch);
                self.add_table(continuation, group);
                prose_start = stretch.end;
            }
        }
        self.add_prose(lines.get(prose_start..).unwrap_or_default(), edge, pitch);
    }

    /// The table with which the page before ended, but for a line such as "Continued overleaf".
    fn broken_table(&self) -> Option<&Table> {
        let mut blocks = self.blocks.iter().rev().filter(|block| !matches!(block, Block::Margin(_)));
        let Block::Page(_) = blocks.next()? else { return None };
        blocks.take(2).find_map(|block| if let Block::Table(table) = block { Some(table) } else { None })
    }

    fn add_table(&mut self, continuation: Option<Table>, lines: &[Line]) {
        let rows = match continuation.or_else(|| Table::new(lines)) {
            Some(table) if !table.headers.is_empty() => return self.blocks.push(Block::Table(table)),
            Some(table) => table.rows,
            None => lines.iter().map(|line| line.cells.clone()).collect(),
        };
        // A name and its value need no header, unless they may be the rest of a table that has one.
        let follows_table =
            self.blocks.iter().rev().take(MAX_BLOCKS_IN_A_BREAK).any(|block| matches!(block, Block::Table(_)));
        let has_figures =
            rows.iter().any(|cells| (cells.len() > 2 || follows_table) && cells.iter().any(|cell| is_value(cell)));
        self.blocks.extend(rows.into_iter().map(|cells| Block::Cells { cells, has_figures }));
    }

    fn add_prose(&mut self, lines: &[Line], edge: f32, pitch: f32) {
        for (number, paragraph) in lines.chunk_by(|line, next| runs_on(line, next, edge, pitch)).enumerate() {
            let (Some(first), Some(last)) = (paragraph.first(), paragraph.last()) else { continue };
            let mut text = first.text();
            paragraph.iter().skip(1).for_each(|line| self.vocabulary.append(&mut text, &line.text()));
            let is_full = edge - last.end < 0.25 * (edge - last.start) && last.end - last.start > 9.0 * last.size;
            let open = is_full && !ends_sentence(&text);
            if text.starts_with(char::is_lowercase) || (number == 0 && !starts_item(&text)) {
                self.finish_sentence(&mut text, first.size, open);
            }
            if !text.is_empty() {
                self.blocks.push(Block::Paragraph { text, size: first.size, open });
            }
        }
    }

    /// Moves the rest of a sentence that a column, a page or a figure broke to where the sentence began.
    fn finish_sentence(&mut self, text: &mut String, size: f32, still_open: bool) {
        // Only smaller type may stand between the halves. A wrong join would invent a sentence, which a missed one does not.
        let earlier = self.blocks.iter_mut().rev().take(MAX_INTERRUPTIONS).find_map(|block| match block {
            Block::Paragraph { text, size: other, open } if is_same_size(size, *other) => Some(Some((text, open))),
            Block::Paragraph { size: other, .. } if *other > size => Some(None),
            _ => None,
        });
        if let Some((beginning, open)) = earlier.flatten().filter(|(_, open)| **open)
            && let Some((rest, after)) =
                split_sentences(text).first().and_then(|first| text.split_at_checked(first.end))
        {
            self.vocabulary.append(beginning, rest);
            *open = still_open && after.is_empty();
            *text = after.trim_start().to_owned();
        }
    }
}

fn is_same_size(a: f32, b: f32) -> bool {
    (a - b).abs() < 0.06 * a
}

/// Whether `next` goes on with the paragraph of `line`. A line that had room for the next word ended on purpose.
fn runs_on(line: &Line, next: &Line, edge: f32, pitch: f32) -> bool {
    let (text, next_text) = (line.text(), next.text());
    let first_word = next_text.chars().take_while(|letter| *letter != ' ' && !is_unspaced(*letter)).count() + 2;
    let letter_width = (next.end - next.start) / next_text.chars().count().max(1) as f32;
    let had_room = edge - line.end > first_word as f32 * letter_width + line.size;
    let mid_sentence = next_text.starts_with(char::is_lowercase) && !ends_sentence(&text);
    let is_near = next.baseline - line.baseline < 1.3 * pitch.min(2.4) * line.size;
    // A sentence that fills its line goes on, even into the smaller type of code or into a number and a full stop.
    let overflows = !had_room && !ends_sentence(&text) && (line.size - next.size).abs() < 0.2 * line.size;
    let is_item = starts_item(&next_text) && !(overflows && next_text.starts_with(char::is_numeric));
    is_near && !is_item && (overflows || (is_same_size(line.size, next.size) && (mid_sentence || !had_room)))
}
