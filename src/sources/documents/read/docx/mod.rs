//! Word documents, read as if every tracked change were accepted.

mod inline;
mod numbering;
mod styles;
mod tables;

use roxmltree::Node;

use self::{inline::Words, numbering::Numbering, styles::Styles};
use super::{
    archive::{self, part},
    damaged,
    grid::Allowance,
    xml::{attribute, child, descendants, parse},
};
use crate::{
    evidence::{DocumentBuilder, MAX_LABEL_CHARS, STRUCK_OUT},
    sources::documents::Refusal,
};

/// Word itself nests tables and text boxes far less deeply.
const MAX_DEPTH: usize = 64;

pub(super) fn read(bytes: &[u8], builder: &mut DocumentBuilder) -> Result<(), Refusal> {
    let mut archive = archive::open(bytes)?;
    // Word for the web calls it document2.xml.
    let is_main = |name: &&str| {
        name.strip_suffix(".xml").is_some_and(|name| name.trim_end_matches(char::is_numeric) == "word/document")
    };
    let main = archive.file_names().find(is_main).ok_or_else(|| damaged("it holds no Word document"))?.to_owned();
    let names = [&main, "word/styles.xml", "word/numbering.xml", "word/footnotes.xml", "word/endnotes.xml"];
    let [main, styles, numbering, footnotes, endnotes] = names.map(|name| part(&mut archive, name));
    let (main, styles, numbering, footnotes, endnotes) = (main?, styles?, numbering?, footnotes?, endnotes?);
    let (main, styles, numbering) = (parse(&main)?, parse(&styles)?, parse(&numbering)?);
    let notes = [parse(&footnotes)?, parse(&endnotes)?];
    let words = Words::new(&notes, Styles::new(&styles), Numbering::new(&numbering));
    let mut reader = Reader { builder, words, allowance: Allowance::default() };
    reader.blocks(main.root_element(), 0)?;
    if reader.words.met_struck_text {
        reader.builder.remark(STRUCK_OUT);
    }
    if ["chart", "relIds", "OLEObject", "altChunk"].iter().any(|name| descendants(main.root(), name).next().is_some()) {
        reader.builder.remark("Charts, diagrams and embedded files in this document were not read.");
    }
    Ok(())
}

struct Reader<'a> {
    builder: &'a mut DocumentBuilder,
    words: Words<'a>,
    allowance: Allowance,
}

impl<'a> Reader<'a> {
    fn blocks(&mut self, parent: Node<'a, 'a>, depth: usize) -> Result<(), Refusal> {
        for node in parent.children().filter(|node| depth < MAX_DEPTH && !inline::is_left_out(*node)) {
            match node.tag_name().name() {
                "p" => self.paragraph(node),
                "tbl" if !tables::is_layout(node) => {
                    let (headers, rows) = tables::read(node, &mut self.words, &mut self.allowance)?;
                    self.builder.table("", headers, rows);
                }
                _ => self.blocks(node, depth + 1)?,
            }
            for note in self.words.take_due_notes() {
                self.builder.item(&note);
            }
        }
        Ok(())
    }

    fn paragraph(&mut self, paragraph: Node<'a, 'a>) {
        let text = self.words.text(paragraph);
        match self.words.styles.heading_level(paragraph) {
            // A heading is cut short, so a long paragraph in a heading's style is kept as text.
            Some(level) if text.chars().count() <= MAX_LABEL_CHARS => self.builder.heading(level, &text, None),
            _ if setting(paragraph, "pPr", "numPr").is_some() => self.builder.item(&text),
            _ => self.builder.paragraph(&text),
        };
    }
}

fn setting<'a>(node: Node<'a, 'a>, group: &str, name: &str) -> Option<Node<'a, 'a>> {
    child(child(node, group)?, name)
}

fn is_on(node: Node, group: &str, name: &str) -> bool {
    setting(node, group, name).is_some_and(is_switched_on)
}

fn is_switched_on(switch: Node) -> bool {
    !matches!(value(switch), Some("0" | "false" | "off"))
}

fn value<'a>(node: Node<'a, 'a>) -> Option<&'a str> {
    attribute(node, "val")
}
