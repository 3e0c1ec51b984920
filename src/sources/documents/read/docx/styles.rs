//! Settings that a paragraph or a run has of its own, or through its style.

use std::collections::HashMap;

use roxmltree::{Document as Xml, Node};

use super::{MAX_DEPTH, attribute, child, is_switched_on, setting, value};

pub(super) struct Styles<'a>(HashMap<&'a str, Node<'a, 'a>>);

impl<'a> Styles<'a> {
    pub fn new(styles: &'a Xml) -> Self {
        let by_id = |style: Node<'a, 'a>| Some((attribute(style, "styleId")?, style));
        Self(styles.root_element().children().filter_map(by_id).collect())
    }

    /// A paragraph or a run, then its style, then those that the style is based on.
    pub fn layers(&self, node: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
        let next = |node: &Node<'a, 'a>| {
            let name = setting(*node, "pPr", "pStyle").or(setting(*node, "rPr", "rStyle")).or(child(*node, "basedOn"));
            self.0.get(name.and_then(value)?).copied()
        };
        std::iter::successors(Some(node), next).take(MAX_DEPTH)
    }

    pub fn of_run(&self, run: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
        let paragraph = run.ancestors().find(|outer| outer.tag_name().name() == "p");
        let mut layers = self.layers(run).chain(paragraph.into_iter().flat_map(|paragraph| self.layers(paragraph)));
        layers.find_map(|layer| setting(layer, "rPr", name))
    }

    pub fn run_is(&self, run: Node<'a, 'a>, name: &str) -> bool {
        self.of_run(run, name).is_some_and(is_switched_on)
    }

    /// Word stores its own styles' names in English, whatever the language of their ids.
    pub fn heading_level(&self, paragraph: Node<'a, 'a>) -> Option<u8> {
        self.layers(paragraph).find_map(|layer| {
            let name = child(layer, "name").and_then(value).unwrap_or_default().to_lowercase();
            name.strip_prefix("heading ").and_then(|level| level.parse().ok()).or_else(|| outline_level(layer))
        })
    }
}

/// Level 9 of the outline is body text.
fn outline_level(node: Node) -> Option<u8> {
    let level: u8 = setting(node, "pPr", "outlineLvl").and_then(value)?.parse().ok()?;
    (level < 9).then(|| level + 1)
}
