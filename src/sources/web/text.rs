//! The Markdown that search services make of a page, as a document.

use std::mem::take;

use pulldown_cmark::{Event, Options, Tag, TagEnd};

use crate::{
    evidence::{Document, DocumentBuilder, MAX_LABEL_CHARS, Origin, markdown_events},
    ports::Clock,
};

/// The rest of a longer page is left out.
const MAX_TEXT_BYTES: usize = 200_000;
const GAP: &str = "...";

pub async fn read(markdown: &str, whole: bool, origin: Origin, clock: &dyn Clock) -> Document {
    let mut reader = Reader {
        builder: DocumentBuilder::new(origin),
        whole,

        text: String::new(),
        cells: Vec::new(),
        rows: Vec::new(),
    };
    let markdown = match markdown.split_at(markdown.floor_char_boundary(MAX_TEXT_BYTES)) {
        (all, "") => all,
        (start, _) => start.rsplit_once('\n').map_or(start, |(lines, _)| lines),
    };
    // Each excerpt is read by itself, so that no sentence spans a gap.
    let marked = ["[...]", "[…]", "…"].iter().fold(markdown.to_owned(), |text, gap| text.replace(gap, GAP));
    let excerpts: Vec<_> = if whole { vec![markdown] } else { marked.split(GAP).collect() };
    for excerpt in excerpts {
        for event in markdown_events(excerpt.trim_start(), Options::ENABLE_TABLES) {
            reader.take_in(event);
            if reader.text.is_empty() {
                clock.breathe().await;
            }
        }
        reader.end_block();
    }
    reader.builder.finish()
}

struct Reader {
    builder: DocumentBuilder,
    whole: bool,

    text: String,
    cells: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Reader {
    fn take_in(&mut self, event: Event<'_>) {
        match event {
            Event::Text(text) | Event::Code(text) => {
                // A line goes on from the last one only in wrapped prose. Otherwise it is a menu entry or a label.
                if self.text.ends_with('\n') && !text.starts_with(char::is_lowercase) {
                    self.end_block();
                }
                self.text += &text;
            }
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            Event::InlineHtml(tag) if &*tag == "<sup>" => self.text.push('^'),
            Event::InlineHtml(tag) if tag.starts_with("<br") => self.text.push(' '),

            // A heading in one excerpt may not be the one above the next.
            Event::End(TagEnd::Heading(level)) if self.whole && self.text.len() <= MAX_LABEL_CHARS => {
                self.builder.heading(level as u8, &take(&mut self.text), None);
            }
            Event::End(TagEnd::TableCell) => self.cells.push(take(&mut self.text)),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => self.rows.push(take(&mut self.cells)),
            Event::End(TagEnd::Table) => {
                let mut rows = take(&mut self.rows).into_iter();
                self.builder.table("", rows.next().unwrap_or_default(), rows.collect());
            }
            Event::End(TagEnd::Item) => _ = self.builder.item(&take(&mut self.text)),
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::List(_) | Tag::CodeBlock(_) | Tag::Table(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock) => self.end_block(),
            _ => {}
        }
    }

    fn end_block(&mut self) {
        self.builder.paragraph(&take(&mut self.text));
    }
}
