//! Markdown, with tables and footnotes.

use std::collections::HashMap;

use pulldown_cmark::{Event, Options, Tag, TagEnd};

use super::{html, text::append};
use crate::evidence::{DocumentBuilder, STRUCK_OUT, markdown_events};

pub(super) fn read(markdown: &str, builder: &mut DocumentBuilder) {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut text = String::new();
    let mut rows: Vec<Vec<String>> = Vec::new();
    let (mut lists, mut wrapped) = (0_usize, false);
    let mut notes = HashMap::new();
    let mut mark = |label: &str| {
        let next = notes.len() + 1;
        format!("[{}]", notes.entry(label.to_lowercase()).or_insert(next))
    };
    let mut struck = 0_usize;
    for event in markdown_events(markdown, options) {
        match event {
            Event::Start(Tag::Strikethrough) => struck += 1,
            Event::End(TagEnd::Strikethrough) => struck = struck.saturating_sub(1),
            Event::InlineHtml(tag) if ["<s>", "<del>", "<strike>"].contains(&&*tag) => struck += 1,
            Event::InlineHtml(tag) if ["</s>", "</del>", "</strike>"].contains(&&*tag) => {
                struck = struck.saturating_sub(1)
            }
            Event::Text(_) | Event::Code(_) if struck > 0 => builder.remark(STRUCK_OUT),
            Event::Text(part) | Event::Code(part) if std::mem::take(&mut wrapped) => append(&mut text, &part),
            Event::Text(part) | Event::Code(part) | Event::Html(part) => text.push_str(&part),
            Event::SoftBreak => wrapped = true,
            Event::HardBreak => text.push(' '),
            Event::InlineHtml(tag) if tag.starts_with("<br") => text.push(' '),
            Event::InlineHtml(tag) if tag.starts_with("<sup") => text.push('^'),
            Event::FootnoteReference(label) => text.push_str(&mark(&label)),
            Event::Start(Tag::FootnoteDefinition(label)) => text = mark(&label) + " ",
            // The text of a tight list item has no end of its own before a block inside it.
            Event::Start(Tag::List(_) | Tag::CodeBlock(_) | Tag::BlockQuote(_) | Tag::Heading { .. })
            | Event::Start(Tag::Table(_) | Tag::HtmlBlock)
                if !text.is_empty() =>
            {
                builder.item(&std::mem::take(&mut text));
            }
            Event::Start(Tag::Item) => lists += 1,
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            Event::End(end) => {
                (wrapped, struck) = (false, 0);
                lists -= usize::from(end == TagEnd::Item);
                end_block(end, std::mem::take(&mut text), lists > 0, &mut rows, builder);
            }
            _ => {}
        }
    }
}

fn end_block(end: TagEnd, text: String, in_list: bool, rows: &mut Vec<Vec<String>>, builder: &mut DocumentBuilder) {
    match end {
        TagEnd::Heading(level) => {
            builder.heading(level as u8, &text, None);
        }
        TagEnd::Paragraph if !in_list => {
            builder.paragraph(&text);
        }
        TagEnd::TableCell => {
            if let Some(row) = rows.last_mut() {
                row.push(text);
            }
        }
        TagEnd::Table => {
            let mut rows = std::mem::take(rows).into_iter();
            builder.table("", rows.next().unwrap_or_default(), rows.collect());
        }
        TagEnd::HtmlBlock => {
            builder.append(html(&text));
        }
        _ => {
            for line in text.lines() {
                builder.item(line);
            }
        }
    }
}
