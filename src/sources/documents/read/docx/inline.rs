//! The words of a paragraph or cell, and the notes that they refer to.

use std::collections::HashMap;

use roxmltree::{Document as Xml, Node};

use super::{MAX_DEPTH, attribute, child, is_on, numbering::Numbering, styles::Styles, value};
use crate::sources::documents::read::raised;

/// The Symbol font from 0x20 and from 0xA0, with a space for each piece of a larger sign.
const SYMBOL_FONT: [&str; 2] = [
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_ αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
];

/// In half points. Text that is moved up by less is only being lined up with its neighbours.
const LEAST_RISE: i32 = 6;

pub(super) struct Words<'a> {
    pub styles: Styles<'a>,
    pub met_struck_text: bool,
    numbering: Numbering<'a>,
    /// Footnotes and endnotes that nothing has referred to yet, by kind and id.
    waiting: HashMap<(&'a str, &'a str), Node<'a, 'a>>,
    due: Vec<(usize, Node<'a, 'a>)>,
    numbered: usize,
}

impl<'a> Words<'a> {
    pub fn new(parts: &'a [Xml<'a>], styles: Styles<'a>, numbering: Numbering<'a>) -> Self {
        let notes = parts.iter().flat_map(|part| part.root_element().children());
        let waiting = notes.filter_map(|note| Some(((note.tag_name().name(), attribute(note, "id")?), note))).collect();
        Self { styles, met_struck_text: false, numbering, waiting, due: Vec::new(), numbered: 0 }
    }

    /// The words within `node`, with "[1]" where a note is referred to.
    pub fn text(&mut self, node: Node<'a, 'a>) -> String {
        let mut text = String::new();
        self.write(node, 0, &mut text);
        text.trim().to_owned()
    }

    /// The notes referred to since the last call, each after its number.
    pub fn take_due_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.due)
            .into_iter()
            .map(|(number, note)| format!("[{number}] {}", self.text(note)))
            .collect()
    }

    fn write(&mut self, node: Node<'a, 'a>, depth: usize, text: &mut String) {
        if depth > MAX_DEPTH || is_left_out(node) {
            return;
        }
        let name = node.tag_name().name();
        if name == "r" && self.is_unread(node) {
            return;
        }
        // A formula keeps its brackets and operators among its settings.
        let sign = |name, usual| {
            let settings = node.children().find(|child| child.tag_name().name().ends_with("Pr"));
            settings.and_then(|settings| child(settings, name)).and_then(value).unwrap_or(usual)
        };
        let follows_sibling = node.prev_sibling_element().is_some_and(|before| before.tag_name() == node.tag_name());
        let (before, after) = match name {
            "t" => (node.text().unwrap_or_default(), ""),
            "p" | "tab" | "br" | "cr" | "ptab" => (" ", " "),
            "noBreakHyphen" => ("-", ""),
            // The parts of a formula.
            "num" => ("(", ")"),
            "den" => ("/(", ")"),
            "sup" => ("^(", ")"),
            "sub" => ("_(", ")"),
            "deg" if node.descendants().any(|inner| inner.tag_name().name() == "t") => ("degree ", " of "),
            "rad" => ("√(", ")"),
            "d" => (sign("begChr", "("), sign("endChr", ")")),
            "nary" => (sign("chr", "∫"), ""),
            "e" if follows_sibling => (", ", ""),
            "mr" if follows_sibling => ("; ", ""),
            "fName" => ("", " "),
            "lim" => ("_(", ")"),
            _ => ("", ""),
        };
        let start = text.len();
        text.push_str(before);
        text.extend((name == "sym").then(|| symbol(node)).flatten());
        if let Some(key) = name.strip_suffix("Reference").zip(attribute(node, "id"))
            && let Some(note) = self.waiting.remove(&key)
        {
            self.numbered += 1;
            self.due.push((self.numbered, note));
            text.push_str(&format!("[{}]", self.numbered));
        }
        node.children().for_each(|child| self.write(child, depth + 1, text));
        text.push_str(after);
        if name == "p"
            && !is_on_mark(node, "del")
            && let Some(label) = self.numbering.next(node, &self.styles)
            && text.get(start..).is_some_and(|words| !words.trim().is_empty())
        {
            text.insert_str(start, &format!(" {label}"));
        }
        if name == "r" && self.is_raised(node) {
            let run = text.split_off(start);
            text.push_str(&if run.starts_with('[') { run } else { raised(&run) });
        }
    }

    fn is_raised(&self, run: Node<'a, 'a>) -> bool {
        let setting = |name| self.styles.of_run(run, name).and_then(value);
        let rise = setting("position").and_then(|rise| rise.parse::<i32>().ok());
        setting("vertAlign") == Some("superscript") || rise.is_some_and(|rise| rise >= LEAST_RISE)
    }

    fn is_unread(&mut self, run: Node<'a, 'a>) -> bool {
        let is_struck = self.styles.run_is(run, "strike") || self.styles.run_is(run, "dstrike");
        self.met_struck_text |= is_struck;
        is_struck || self.styles.run_is(run, "vanish")
    }
}

/// A setting of the mark that ends a paragraph.
fn is_on_mark(paragraph: Node, name: &str) -> bool {
    child(paragraph, "pPr").is_some_and(|settings| is_on(settings, "rPr", name))
}

/// Deleted text, settings, readings above Japanese words, and the second copy of a text box.
pub(super) fn is_left_out(node: Node) -> bool {
    let name = node.tag_name().name();
    matches!(name, "del" | "moveFrom" | "pPr" | "rt" | "Fallback") || (name == "tr" && is_on(node, "trPr", "del"))
}

fn symbol(node: Node) -> Option<char> {
    let code = usize::from_str_radix(attribute(node, "char")?, 16)
        .ok()
        .filter(|_| attribute(node, "font") == Some("Symbol"))?;
    let (half, place) = ((code & 0x80) >> 7, (code & 0x7F).checked_sub(0x20)?);
    SYMBOL_FONT.get(half)?.chars().nth(place)
}
