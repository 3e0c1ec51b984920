//! The numbers that Word puts before clauses and list items, which other clauses refer to.

use std::collections::{HashMap, HashSet};

use roxmltree::{Document as Xml, Node};

use super::{attribute, child, setting, styles::Styles, value};
use crate::sources::documents::read::xml::children;

const LEVELS: usize = 9;
/// No label is longer, and each is repeated for every item.
const MAX_PATTERN_BYTES: usize = 64;

pub(super) struct Numbering<'a> {
    lists: HashMap<&'a str, Node<'a, 'a>>,
    definitions: HashMap<&'a str, Node<'a, 'a>>,
    /// The last number at each level. Lists with one definition count on from one another.
    counts: HashMap<&'a str, [Option<u32>; LEVELS]>,
    begun: HashSet<(&'a str, usize)>,
}

impl<'a> Numbering<'a> {
    pub fn new(part: &'a Xml) -> Self {
        let by = |name, id| {
            children(part.root_element(), name).filter_map(|node| Some((attribute(node, id)?, node))).collect()
        };
        let (lists, definitions) = (by("num", "numId"), by("abstractNum", "abstractNumId"));
        Self { lists, definitions, counts: HashMap::new(), begun: HashSet::new() }
    }

    /// Counts `paragraph`, and gives its label, such as "4.2" or "(b)". Bullets and other scripts' numerals give none.
    pub fn next(&mut self, paragraph: Node<'a, 'a>, styles: &Styles<'a>) -> Option<String> {
        let own =
            |name| styles.layers(paragraph).find_map(|layer| value(child(setting(layer, "pPr", "numPr")?, name)?));
        let (list_id, depth) = (own("numId")?, own("ilvl").and_then(|depth| depth.parse().ok()).unwrap_or(0));
        let list = *self.lists.get(list_id)?;
        let definition_id = value(child(list, "abstractNumId")?)?;
        let definition = *self.definitions.get(definition_id)?;
        let at = |parent, name, depth: usize| {
            children(parent, name).find(|node| attribute(*node, "ilvl") == Some(&depth.to_string()))
        };
        let changed = |depth, name| child(at(list, "lvlOverride", depth)?, name);
        let level = |depth, name| value(child(changed(depth, "lvl").or(at(definition, "lvl", depth))?, name)?);
        let start = |depth| level(depth, "start").and_then(|start| start.parse().ok()).unwrap_or(1);

        let restart = changed(depth, "startOverride").filter(|_| self.begun.insert((list_id, depth)));
        let counts = self.counts.entry(definition_id).or_default();
        let (count, deeper) = counts.get_mut(depth..)?.split_first_mut()?;
        let following = count.map_or(start(depth), |count| count.saturating_add(1));
        *count = Some(restart.and_then(value).and_then(|start| start.parse().ok()).unwrap_or(following));
        deeper.fill(None);

        let pattern =
            level(depth, "lvlText").filter(|pattern| pattern.contains('%') && pattern.len() <= MAX_PATTERN_BYTES);
        let mut label = pattern?.to_owned();
        for (depth, count) in counts.iter().enumerate() {
            let slot = format!("%{}", depth + 1);
            if label.contains(&slot) {
                label = label.replace(
                    &slot,
                    &numeral(count.unwrap_or(start(depth)), level(depth, "numFmt").unwrap_or("decimal"))?,
                );
            }
        }
        Some(label)
    }
}

fn numeral(number: u32, format: &str) -> Option<String> {
    const ROMAN: [(u32, &str); 9] =
        [(100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")];
    let lower = match format {
        "decimal" => number.to_string(),
        "decimalZero" => format!("{number:02}"),
        _ if !(1..400).contains(&number) => return None,
        "lowerLetter" | "upperLetter" => {
            char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat(number.div_ceil(26) as usize)
        }
        "lowerRoman" | "upperRoman" => {
            let (mut roman, mut rest) = (String::new(), number);
            for (worth, letters) in ROMAN {
                roman.push_str(&letters.repeat((rest / worth) as usize));
                rest %= worth;
            }
            roman
        }
        _ => return None,
    };
    Some(if format.starts_with("upper") { lower.to_uppercase() } else { lower })
}
