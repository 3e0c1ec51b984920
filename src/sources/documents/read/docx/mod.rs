//! Word documents, read as if every tracked change were accepted.

mod inline;
mod tables;

use std::{collections::HashMap, io::Read};

use roxmltree::{Document as Xml, Node};

use self::inline::Notes;
use super::{
    archive::{self, Archive},
    damaged, decode,
    grid::Allowance,
};
use crate::{evidence::DocumentBuilder, sources::documents::Refusal};

/// Word itself nests tables and text boxes far less deeply.
const MAX_DEPTH: usize = 64;

pub(super) fn read(bytes: &[u8], builder: &mut DocumentBuilder) -> Result<(), Refusal> {
    let mut archive = archive::open(bytes)?;
    // Word for the web calls it document2.xml.
    let is_main = |name: &&str| {
        name.strip_suffix(".xml").is_some_and(|name| name.trim_end_matches(char::is_numeric) == "word/document")
    };
    let main = archive.file_names().find(is_main).ok_or_else(|| damaged("it holds no Word document"))?.to_owned();
    let [main, styles, footnotes, endnotes] =
        [&main, "word/styles.xml", "word/footnotes.xml", "word/endnotes.xml"].map(|name| part(&mut archive, name));
    let (main, styles, footnotes, endnotes) = (main?, styles?, footnotes?, endnotes?);
    let parse = |xml| Xml::parse(xml).map_err(damaged);
    let (main, styles, notes) = (parse(&main)?, parse(&styles)?, [parse(&footnotes)?, parse(&endnotes)?]);
    let mut reader =
        Reader { builder, levels: heading_levels(&styles), notes: Notes::new(&notes), allowance: Allowance::default() };
    reader.blocks(main.root_element(), 0)
}

fn part(archive: &mut Archive, name: &str) -> Result<String, Refusal> {
    let Ok(mut part) = archive.by_name(name) else { return Ok("<absent/>".to_owned()) };
    let mut bytes = Vec::new();
    part.read_to_end(&mut bytes).map_err(damaged)?;
    decode(&bytes).map_err(|_| damaged("its text cannot be decoded"))
}

struct Reader<'a> {
    builder: &'a mut DocumentBuilder,
    /// The level of each style that makes a heading.
    levels: HashMap<&'a str, u8>,
    notes: Notes<'a>,
    allowance: Allowance,
}

impl<'a> Reader<'a> {
    fn blocks(&mut self, parent: Node<'a, 'a>, depth: usize) -> Result<(), Refusal> {
        for node in parent.children().filter(|node| depth < MAX_DEPTH && !inline::is_left_out(*node)) {
            match node.tag_name().name() {
                "p" => self.paragraph(node),
                "tbl" if !tables::is_layout(node) => {
                    let (headers, rows) = tables::read(node, &mut self.notes, &mut self.allowance)?;
                    self.builder.table("", headers, rows);
                }
                _ => self.blocks(node, depth + 1)?,
            }
            for note in self.notes.take_due() {
                self.builder.item(&note);
            }
        }
        Ok(())
    }

    fn paragraph(&mut self, paragraph: Node<'a, 'a>) {
        let text = self.notes.text(paragraph);
        let style = setting(paragraph, "pPr", "pStyle").and_then(value).unwrap_or_default();
        match outline_level(paragraph).or_else(|| self.levels.get(style).copied()) {
            // A heading is cut short, so a long paragraph in a heading's style is kept as text.
            Some(level) if text.chars().count() <= crate::evidence::MAX_LABEL_CHARS => {
                self.builder.heading(level, &text, None)
            }
            _ if setting(paragraph, "pPr", "numPr").is_some() => self.builder.item(&text),
            _ => self.builder.paragraph(&text),
        };
    }
}

/// Word stores its own styles' names in English, whatever the language of their ids.
fn heading_levels<'a>(styles: &'a Xml) -> HashMap<&'a str, u8> {
    let by_id = |style: Node<'a, 'a>| Some((attribute(style, "styleId")?, style));
    let styles: HashMap<&str, Node> = styles.root_element().children().filter_map(by_id).collect();
    let own_level = |style: Node| {
        let name = child(style, "name").and_then(value).unwrap_or_default().to_lowercase();
        name.strip_prefix("heading ").and_then(|level| level.parse().ok()).or_else(|| outline_level(style))
    };
    let parent = |style: &Node<'a, 'a>| styles.get(child(*style, "basedOn").and_then(value)?).copied();
    let level = |style: Node<'a, 'a>| std::iter::successors(Some(style), parent).take(MAX_DEPTH).find_map(own_level);
    styles.iter().filter_map(|(id, style)| Some((*id, level(*style)?))).collect()
}

/// Level 9 of the outline is body text.
fn outline_level(node: Node) -> Option<u8> {
    let level: u8 = setting(node, "pPr", "outlineLvl").and_then(value)?.parse().ok()?;
    (level < 9).then(|| level + 1)
}

fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|child| child.tag_name().name() == name)
}

fn setting<'a>(node: Node<'a, 'a>, group: &str, name: &str) -> Option<Node<'a, 'a>> {
    child(child(node, group)?, name)
}

fn is_on(node: Node, group: &str, name: &str) -> bool {
    setting(node, group, name).is_some_and(|switch| !matches!(value(switch), Some("0" | "false" | "off")))
}

fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

fn value<'a>(node: Node<'a, 'a>) -> Option<&'a str> {
    attribute(node, "val")
}
