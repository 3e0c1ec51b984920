//! Gathers the running text of a paragraph or a cell, with its formulas and the works that it cites.

use fnv::FnvHashMap;

use super::{
    roles::{Role, is_note},
    tree::Tree,
};
use crate::evidence::{
    Link,
    letters::{head, is_invisible, tidy},
    pace::Pace,
    superscript,
};

const LONGEST_CITATION: usize = 160;
const LONGEST_ADDRESS: usize = 2_000;

/// A parsed page, with the outside work that each of its notes cites.
pub(super) struct Page<'a> {
    pub tree: &'a Tree,
    works: FnvHashMap<&'a str, Link>,
}

/// Tidy text, but for a space that may trail it.
#[derive(Default)]
pub(super) struct Line {
    pub text: String,
    /// Each with the length that `text` had when it was cited.
    pub references: Vec<(usize, Link)>,
}

impl Line {
    pub fn push(&mut self, text: &str) {
        for letter in text.chars().filter(|letter| !is_invisible(*letter)) {
            if !letter.is_whitespace() {
                self.text.push(letter);
            } else if !self.text.is_empty() && !self.text.ends_with(' ') {
                self.text.push(' ');
            }
        }
    }

    pub fn trimmed(&self) -> &str {
        self.text.trim_end()
    }

    pub fn links(self) -> Vec<Link> {
        self.references.into_iter().map(|(_, link)| link).collect()
    }

    fn cite(&mut self, link: Link) {
        self.references.push((self.trimmed().len(), link));
    }
}

impl<'a> Page<'a> {
    pub async fn new(tree: &'a Tree, pace: &mut Pace<'_>) -> Self {
        let mut page = Self { tree, works: FnvHashMap::default() };
        let mut short_notes = Vec::new();
        for (at, note) in tree.nodes.iter().enumerate().filter(|(_, node)| is_note(&node.id)) {
            let links = tree.outermost(at, |role| matches!(role, Role::OutsideLink { .. } | Role::Jump { .. }));
            for (_, link) in links {
                match &link.role {
                    Role::OutsideLink { url } if url.len() <= LONGEST_ADDRESS => {
                        let text = page.plain_text(at);
                        let text = head(text.trim_start_matches(['↑', '^', ' ']), LONGEST_CITATION).to_owned();
                        page.works.insert(&note.id, Link { text, url: url.clone() });
                        break;
                    }
                    Role::Jump { id } => short_notes.push((note.id.as_str(), id.as_str())),
                    _ => {}
                }
            }
            pace.spend(32 * (note.end - at)).await;
        }
        // A note such as "Smith 2004, p. 7" points to the work's entry in a bibliography.
        for (note, entry) in short_notes {
            if let Some(work) = page.works.get(entry).cloned() {
                page.works.entry(note).or_insert(work);
            }
        }
        page
    }

    /// Adds the node at `at` to `line`, and returns the index of the next node to read.
    pub fn read_inline(&self, at: usize, line: &mut Line) -> usize {
        let Some(node) = self.tree.nodes.get(at) else { return at + 1 };
        match &node.role {
            Role::Text(text) => line.push(text),
            Role::Dropped | Role::Title => {}
            Role::Mark => {
                for (_, inner) in self.tree.within(self.tree.inside(at)) {
                    if let Role::Jump { id } = &inner.role
                        && let Some(work) = self.works.get(id.as_str())
                    {
                        line.cite(work.clone());
                    }
                }
            }
            Role::Formula(_) => line.push(&self.formula(at)),
            Role::Superscript if self.tree.outermost(at, |role| *role == Role::Mark).is_empty() => {
                line.push(&raised(&self.plain_text(at)));
            }
            Role::OutsideLink { url } if url.len() <= LONGEST_ADDRESS && !self.plain_text(at).is_empty() => {
                let text = head(&self.plain_text(at), LONGEST_CITATION).to_owned();
                line.references.push((line.text.len() + 1, Link { text, url: url.clone() }));
                return at + 1;
            }
            _ => return at + 1,
        }
        node.end
    }

    /// All that is inside a node as one line, with `separator` wherever the page starts a new one.
    pub fn flatten(&self, at: usize, separator: &str) -> Line {
        let mut line = Line::default();
        let mut rest = self.tree.inside(at);
        let mut block_ends = Vec::new();
        let mut broken = false;
        while let Some((at, node)) = self.tree.within(rest.clone()).next() {
            while block_ends.pop_if(|end| *end <= at).is_some() {
                broken = true;
            }
            if node.role.is_block() || node.role == Role::Break {
                block_ends.push(node.end);
                broken = true;
            }
            if let Role::Text(text) = &node.role
                && !text.trim().is_empty()
                && std::mem::take(&mut broken)
            {
                line.text.truncate(line.trimmed().len());
                // A stop after a short word more likely ends "Jr." than a sentence.
                let ends_sentence =
                    line.text.ends_with('.') && line.text.chars().rev().skip(1).take(4).all(char::is_alphanumeric);
                let joined =
                    line.text.is_empty() || ends_sentence || line.text.ends_with([',', ';', ':', '、', '/', '–', '-']);
                line.push(if joined || text.trim_start().starts_with(['(', ',']) { " " } else { separator });
            }
            rest.start = self.read_inline(at, &mut line);
        }
        line
    }

    pub fn plain_text(&self, at: usize) -> String {
        let texts = self.tree.outermost(at, |role| matches!(role, Role::Text(_)));
        let texts =
            texts.iter().filter_map(|(_, node)| if let Role::Text(text) = &node.role { Some(&**text) } else { None });
        tidy(&texts.collect::<String>())
    }

    fn formula(&self, at: usize) -> String {
        let tex = self.tree.within(at..self.tree.inside(at).end).find_map(|(at, node)| match &node.role {
            Role::Formula(tex) if !tex.is_empty() => Some(tidy(tex)),
            Role::Tex => Some(self.plain_text(at)),
            _ => None,
        });
        let Some(tex) = tex else { return self.plain_text(at) };
        let bare =
            ["{\\displaystyle ", "{\\textstyle "].iter().find_map(|style| tex.strip_prefix(style)?.strip_suffix('}'));
        let tex = bare.unwrap_or(&tex).trim();
        // One that ends in punctuation is set on a line of its own, with no space after it in the markup.
        format!("\\({tex}\\){}", if tex.ends_with([',', '.']) { " " } else { "" })
    }
}

/// Raises an exponent, so that ten to the sixth does not read as 106.
fn raised(text: &str) -> String {
    match text.chars().map(superscript).collect() {
        Some(raised) => raised,
        None if text.starts_with(char::is_numeric) => format!("^{text}"),
        None => text.to_owned(),
    }
}
