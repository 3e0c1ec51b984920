//! Reads Markdown, whole or half-streamed, into blocks of sentences.

mod escape;
mod faithful;
mod islands;
mod line;
mod marker;
#[cfg(test)]
mod tests;

use std::{mem::take, ops::Range};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub use escape::escape;
pub use faithful::parse_faithfully;
pub(super) use islands::JOINER;
pub use islands::MAX_FORMULA_BYTES;

use self::{
    islands::{Island, Masked},
    line::{Line, Style},
    marker::{Marker, Markers},
};
use super::{Block, Claim, Row, Span, text::words};

/// Text past this many bytes is kept as one plain paragraph.
pub const MAX_MARKDOWN_BYTES: usize = 400_000;
/// Lists nested more deeply are shown at this depth.
pub const MAX_LIST_DEPTH: u8 = 3;
/// A longer header is not repeated in the claim of each row.
const MAX_HEADER_BYTES: usize = 200;

/// Reads what a model wrote, with markers in any of the forms that models use.
pub fn parse(markdown: &str) -> Vec<Block> {
    read(markdown, Markers::Any).0
}

/// Reads a stored draft, where only `[n]` for one of `notes` is a marker, and any other bracket is text.
pub fn parse_draft(markdown: &str, notes: &[u32]) -> Vec<Block> {
    read(markdown, Markers::Only(notes)).0
}

/// The blocks, and the bytes that were taken for markers.
fn read(markdown: &str, markers: Markers) -> (Vec<Block>, Vec<Range<usize>>) {
    let (source, excess) = markdown.split_at(markdown.floor_char_boundary(MAX_MARKDOWN_BYTES));
    let masked = Masked::new(source, markers);
    let mut reader = Reader { source, ..Reader::default() };
    for (event, range) in events(&masked.text) {
        reader.read(event, range, &masked);
    }
    let mut blocks = reader.blocks;
    if !excess.is_empty() {
        blocks.push(Block::Paragraph(vec![plain_claim(excess.into(), source.len()..markdown.len())]));
    }
    (blocks, masked.markers().map(|(range, _)| range).collect())
}

/// Each marker in what a model wrote.
pub(super) fn markers(markdown: &str) -> Vec<(Range<usize>, Marker)> {
    Masked::new(markdown, Markers::Any).markers().collect()
}

/// The text cut before each heading, paragraph, list, table and the like. Every byte is in one chunk.
pub fn chunks(markdown: &str) -> Vec<Range<usize>> {
    let (mut starts, mut depth) = (vec![0], 0_usize);
    for (event, range) in events(markdown) {
        match event {
            Event::Start(_) => {
                let line_start =
                    markdown.get(..range.start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
                let has_text_before = markdown.get(..line_start).is_some_and(|before| !before.trim_start().is_empty());
                starts.extend((depth == 0 && has_text_before).then_some(line_start));
                depth += 1;
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    starts.push(markdown.len());
    starts.dedup();
    starts.iter().zip(starts.iter().skip(1)).map(|(start, end)| *start..*end).collect()
}

/// What follows the markers that `text` opens with, if it opens with any.
pub(super) fn after_markers(text: &str) -> Option<&str> {
    marker::read(text).map(|(_, rest)| rest)
}

fn events(markdown: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter()
}

fn plain_claim(text: String, range: Range<usize>) -> Claim {
    Claim { spans: vec![Span::Text(text.clone())], text, range, ..Claim::default() }
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    blocks: Vec<Block>,
    line: Line,
    /// The next number of each open list; `None` for bullets.
    lists: Vec<Option<usize>>,
    /// Whether the innermost list item has no text yet.
    fresh_item: bool,
    quotations: usize,
    strong: usize,
    emphasis: usize,
    in_paragraph: bool,
    in_code: bool,
    cells: Vec<Line>,
}

impl Reader<'_> {
    fn read(&mut self, event: Event, range: Range<usize>, masked: &Masked) {
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(TagEnd::TableRow) => self.finish_row(range, masked),
            Event::End(tag) => self.close(tag, range),
            Event::Text(piece) if self.in_code => {
                if let Some(Block::Code { text, .. }) = self.blocks.last_mut() {
                    text.push_str(&piece);
                }
            }
            Event::Text(text) if masked.text.get(range.clone()) == Some(&text) => self.text(range, masked),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.line.push(&text, range, self.style());
            }
            Event::Code(code) => self.line.push(&code, range, Style::Code),
            Event::SoftBreak | Event::HardBreak => self.line.line_break(),
            _ => {}
        }
    }

    fn text(&mut self, range: Range<usize>, masked: &Masked) {
        let mut from = range.start;
        for (place, island) in masked.within(&range) {
            self.literal(from..place.start);
            from = place.end;
            match island {
                Island::Literal => self.literal(place.clone()),
                Island::Blank => {}
                Island::Joiner => self.line.join(),
                Island::Break => self.line.line_break(),
                Island::Marker(marker) => self.line.cite(marker.clone(), place.clone()),
                Island::Formula { tex, alone: true } if self.in_paragraph => {
                    self.finish_line();
                    self.blocks.push(Block::Formula(tex.clone()));
                    self.line = Line::after(place.end);
                }
                Island::Formula { tex, .. } => self.line.push(tex, place.clone(), Style::Formula),
            }
        }
        self.literal(from..range.end);
    }

    fn literal(&mut self, range: Range<usize>) {
        self.line.push(self.source.get(range.clone()).unwrap_or_default(), range, self.style());
    }

    fn style(&self) -> Style {
        match (self.strong, self.emphasis) {
            (0, 0) => Style::Text,
            (0, _) => Style::Emphasis,
            _ => Style::Strong,
        }
    }

    fn open(&mut self, tag: Tag) {
        if !matches!(tag, Tag::Strong | Tag::Emphasis | Tag::Link { .. } | Tag::Image { .. }) {
            self.finish_line();
        }
        match tag {
            Tag::Strong => self.strong += 1,
            Tag::Emphasis => self.emphasis += 1,
            Tag::Paragraph => self.in_paragraph = true,
            Tag::BlockQuote(_) => self.quotations += 1,
            Tag::List(start) => self.lists.push(start.and_then(|number| number.try_into().ok())),
            Tag::Item => self.fresh_item = true,
            Tag::CodeBlock(kind) => {
                let language = match &kind {
                    CodeBlockKind::Fenced(info) => info.split_whitespace().next().unwrap_or_default(),
                    CodeBlockKind::Indented => "",
                };
                self.blocks.push(Block::Code { language: language.into(), text: String::new() });
                self.in_code = true;
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd, range: Range<usize>) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link | TagEnd::Image => self.line.wrap(range),
            TagEnd::Heading(level) => {
                if let Some(claim) = take(&mut self.line).whole(self.source) {
                    self.blocks.push(Block::Heading { level: level as u8, claim: Box::new(claim) });
                }
            }
            TagEnd::TableCell => self.cells.push(take(&mut self.line)),
            TagEnd::TableHead => {
                let headers = self.cells.drain(..).map(|cell| cell.spans()).collect();
                self.blocks.push(Block::Table { headers, rows: Vec::new() });
            }

            _ => self.finish_line(),
        }
        match tag {
            TagEnd::Strong => self.strong = self.strong.saturating_sub(1),
            TagEnd::Emphasis => self.emphasis = self.emphasis.saturating_sub(1),
            TagEnd::Paragraph => self.in_paragraph = false,
            TagEnd::BlockQuote(_) => self.quotations = self.quotations.saturating_sub(1),
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::CodeBlock => self.in_code = false,
            _ => {}
        }
    }

    fn finish_line(&mut self) {
        let claims = take(&mut self.line).claims(self.source);
        if claims.is_empty() {
            return;
        }
        let level = u8::try_from(self.lists.len().saturating_sub(1)).unwrap_or(u8::MAX).min(MAX_LIST_DEPTH);
        let Some(next) = self.lists.last_mut().filter(|_| take(&mut self.fresh_item)) else {
            self.blocks.push(if self.quotations > 0 { Block::Quotation(claims) } else { Block::Paragraph(claims) });
            return;
        };
        let number = *next;
        *next = number.map(|number| number.saturating_add(1));
        match self.blocks.last_mut() {
            Some(Block::List { ordered, depth, items, .. }) if *depth == level && *ordered == number.is_some() => {
                items.push(claims);
            }
            _ => self.blocks.push(Block::List {
                ordered: number.is_some(),
                start: number.unwrap_or(1),
                depth: level,
                items: vec![claims],
            }),
        }
    }

    fn finish_row(&mut self, range: Range<usize>, masked: &Masked) {
        let lines = take(&mut self.cells);
        let Some(Block::Table { headers, rows }) = self.blocks.last_mut() else { return };
        let cells: Vec<Vec<Span>> = lines.iter().map(Line::spans).collect();
        let filled = headers.iter().zip(&cells).filter(|(_, cell)| !cell.is_empty());
        let pairs: Vec<String> = filled
            .map(|(header, cell)| match words(header) {
                header if header.is_empty() || header.len() > MAX_HEADER_BYTES => words(cell),
                header => format!("{header}: {}", words(cell)),
            })
            .collect();
        if pairs.is_empty() {
            return;
        }
        let length = self.source.get(range.clone()).unwrap_or_default().trim_end().len();
        let mut claim = plain_claim(pairs.join("; "), range.start..range.start + length);
        // A marker after the last bar is in no cell, and still belongs to the row.
        for (_, island) in masked.within(&range) {
            if let Island::Marker(marker) = island {
                marker.add_to(&mut claim);
            }
        }
        rows.push(Row { cells, claim });
    }
}
