//! The words of a paragraph or cell, and the notes that they refer to.

use std::collections::HashMap;

use roxmltree::{Document as Xml, Node};

use super::{MAX_DEPTH, attribute, is_on, setting, value};
use crate::sources::documents::read::raised;

/// The Symbol font from 0x20 and from 0xA0, with a space for each piece of a larger sign.
const SYMBOL_FONT: [&str; 2] = [
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_ αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
];

pub(super) struct Notes<'a> {
    /// Footnotes and endnotes that nothing has referred to yet, by kind and id.
    waiting: HashMap<(&'a str, &'a str), Node<'a, 'a>>,
    due: Vec<(usize, Node<'a, 'a>)>,
    numbered: usize,
}

impl<'a> Notes<'a> {
    pub fn new(parts: &'a [Xml<'a>]) -> Self {
        let notes = parts.iter().flat_map(|part| part.root_element().children());
        let waiting = notes.filter_map(|note| Some(((note.tag_name().name(), attribute(note, "id")?), note))).collect();
        Self { waiting, due: Vec::new(), numbered: 0 }
    }

    /// The words within `node`, with "[1]" where a note is referred to.
    pub fn text(&mut self, node: Node<'a, 'a>) -> String {
        let mut text = String::new();
        self.write(node, 0, &mut text);
        text.trim().to_owned()
    }

    /// The notes referred to since the last call, each after its number.
    pub fn take_due(&mut self) -> Vec<String> {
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
        let (before, after) = match name {
            "t" => (node.text().unwrap_or_default(), ""),
            "p" | "tab" | "br" | "cr" | "ptab" => (" ", " "),
            "noBreakHyphen" => ("-", ""),
            // The parts of a formula.
            "num" => ("(", ")"),
            "den" => ("/(", ")"),
            "sup" => ("^(", ")"),
            "sub" => ("_(", ")"),
            "rad" => ("√(", ")"),
            "d" => ("(", ")"),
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
        if setting(node, "rPr", "vertAlign").and_then(value) == Some("superscript") {
            let run = text.split_off(start);
            text.push_str(&if run.starts_with('[') { run } else { raised(&run) });
        }
    }
}

/// Deleted or hidden text, settings, readings above Japanese words, and the second copy of a text box.
pub(super) fn is_left_out(node: Node) -> bool {
    let name = node.tag_name().name();
    matches!(name, "del" | "moveFrom" | "pPr" | "rt" | "Fallback")
        || (name == "r" && is_on(node, "rPr", "vanish"))
        || (name == "tr" && is_on(node, "trPr", "del"))
}

fn symbol(node: Node) -> Option<char> {
    let code = usize::from_str_radix(attribute(node, "char")?, 16)
        .ok()
        .filter(|_| attribute(node, "font") == Some("Symbol"))?;
    let (half, place) = ((code & 0x80) >> 7, (code & 0x7F).checked_sub(0x20)?);
    SYMBOL_FONT.get(half)?.chars().nth(place)
}
