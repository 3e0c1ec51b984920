//! Reads a wiki article, or any other HTML page, into a [`Document`].

mod line;
mod roles;
mod tables;
#[cfg(test)]
mod tests;
mod tree;
mod wiki;

use std::ops::Range;

use self::{
    line::{Line, Page},
    roles::Role,
    tables::Shape,
    tree::Tree,
};
use super::{
    Document, DocumentBuilder, MAX_LABEL_CHARS, Origin, Pause, STRUCK_OUT, SentenceKind, SourceKind, letters::head,
    pace::Pace,
};

/// A longer page is not read at all. A caller that can tell the person why should check this first.
pub const MAX_HTML_BYTES: usize = 64 * 1024 * 1024;

/// Never fails: broken markup is read much as a browser would show it. An empty `origin.title` is taken from the page.
pub async fn read_html(html: &str, mut origin: Origin, pause: Pause<'_>) -> Document {
    if html.len() > MAX_HTML_BYTES {
        return DocumentBuilder::new(origin).finish();
    }
    let pace = &mut Pace::new(pause);
    let tree = Tree::parse(html, pace).await;
    let page = Page::new(&tree, pace).await;
    let mut nodes = tree.nodes.iter().enumerate();
    if let Some((at, _)) = nodes.find(|(_, node)| node.role == Role::Title).filter(|_| origin.title.is_empty()) {
        origin.title = head(&page.plain_text(at), MAX_LABEL_CHARS).to_owned();
    }
    let content = content(&tree);
    let is_wiki = matches!(origin.kind, SourceKind::Wiki | SourceKind::Samples);
    let mut reader = Reader {
        page: &page,
        title: origin.title.clone(),
        is_wiki,
        builder: DocumentBuilder::new(origin),
        line: Line::default(),
        open: Vec::new(),
        appendix: None,
        labels: Labels::default(),
        allowance: html.len().saturating_mul(4) + 65_536,
    };
    let mut at = content.start;
    while at < content.end {
        let work = reader.close_blocks(at);
        at = reader.read(at, pace).await;
        pace.spend(16 + work).await;
    }
    reader.end_line();
    if tree.has_struck_text {
        reader.builder.remark(STRUCK_OUT);
    }
    let mut document = reader.builder.finish();
    document.links = wiki::links(&tree, content, pace).await;
    document.disambiguation = is_wiki && (tree.marked_as_disambiguation || wiki::lists_meanings(&document));
    document
}

/// The nodes from the first part that is marked as content to the last, or else all of them.
fn content(tree: &Tree) -> Range<usize> {
    let parts: Vec<_> = tree.nodes.iter().enumerate().filter(|(_, node)| node.role == Role::Content).collect();
    // A wiki's skin has the article inside its `main`, so a part that holds another does not count.
    let first = parts.iter().zip(parts.iter().skip(1)).find(|(part, next)| part.1.end <= next.0).map(|pair| pair.0);
    first.or(parts.last()).zip(parts.last()).map_or(0..tree.nodes.len(), |(first, last)| first.0..last.1.end)
}

struct Reader<'a> {
    page: &'a Page<'a>,
    title: String,
    is_wiki: bool,
    builder: DocumentBuilder,
    line: Line,
    /// Where each open block ends, and the kind of its sentences.
    open: Vec<(usize, SentenceKind)>,
    /// The level of the heading, while in a section such as "External links".
    appendix: Option<u8>,
    labels: Labels,
    allowance: usize,
}

/// What an infobox has said above the current row.
#[derive(Default)]
struct Labels {
    /// A header across the box, such as "Personal details".
    group: String,
    /// The last label that had no bullet: "Area", above "• Total".
    parent: String,
}

impl Reader<'_> {
    /// Reads the node at `at`, and returns the index of the next one to read.
    async fn read(&mut self, at: usize, pace: &mut Pace<'_>) -> usize {
        let Some(node) = self.page.tree.nodes.get(at) else { return at + 1 };
        if node.role.is_block() {
            self.end_line();
        }
        let kind = match node.role {
            Role::Heading(level) => {
                self.heading(at, level);
                return node.end;
            }
            _ if self.appendix.is_some() => return if node.role == Role::Dropped { node.end } else { at + 1 },
            Role::Table if self.kind() != SentenceKind::Fact => match self.page.shape(at) {
                Shape::Layout => self.kind(),
                Shape::Facts => self.start_facts(),
                Shape::Data => {
                    self.page.read_table(at, &mut self.builder, &mut self.allowance, pace).await;
                    return node.end;
                }
            },
            Role::Infobox => self.start_facts(),
            Role::Row if self.kind() == SentenceKind::Fact && self.fact(at) => {
                pace.spend(32 * (node.end - at)).await;
                return node.end;
            }
            Role::Item if self.kind() == SentenceKind::Prose => SentenceKind::Item,
            Role::Caption => SentenceKind::Caption,
            Role::Break => {
                let follows_break = at.checked_sub(1).and_then(|at| self.page.tree.nodes.get(at));
                if follows_break.is_some_and(|node| node.role == Role::Break) {
                    self.end_line();
                }
                self.line.push(" ");
                return node.end;
            }
            _ if node.role.is_block() => self.kind(),
            _ => return self.page.read_inline(at, &mut self.line),
        };
        self.open.push((node.end, kind));
        at + 1
    }

    fn kind(&self) -> SentenceKind {
        self.open.last().map_or(SentenceKind::Prose, |block| block.1)
    }

    /// Ends the blocks that end before `at`, and returns how much text they held.
    fn close_blocks(&mut self, at: usize) -> usize {
        let mut work = 0;
        while self.open.last().is_some_and(|block| block.0 <= at) {
            work += self.line.text.len();
            self.end_line();
            self.open.pop();
        }
        work
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        let text = line.text.trim_end();
        let formula =
            text.trim_end_matches(['.', ',', ';', ' ']).strip_prefix("\\(").and_then(|tex| tex.strip_suffix("\\)"));
        let kind = if formula.is_some_and(|tex| !tex.contains("\\)")) { SentenceKind::Formula } else { self.kind() };
        self.builder.block(kind, text, line.references);
    }

    fn heading(&mut self, at: usize, level: u8) {
        let text = self.page.flatten(at, " ").text;
        let text = text.trim_end();
        if self.appendix.is_some_and(|appendix| level > appendix) || (level == 1 && text == self.title) {
            return;
        }
        self.appendix = (self.is_wiki && wiki::is_appendix(text)).then_some(level);
        if self.appendix.is_none() {
            // Older markup has the id on a span inside, after an empty span with an outdated spelling of it.
            let tree = self.page.tree;
            let named =
                tree.within(at..tree.inside(at).end).find(|(at, node)| !node.id.is_empty() && node.end > at + 1);
            self.builder.heading(level, text, named.map(|(_, node)| node.id.clone()));
        }
    }

    fn start_facts(&mut self) -> SentenceKind {
        self.labels = Labels::default();
        SentenceKind::Fact
    }

    /// A cell across an infobox, such as "In office 2009–2017", takes the header above it as its label.
    fn unlabelled_fact(&mut self, cell: usize) -> bool {
        let line = self.page.flatten(cell, ", ");
        let is_read = !self.labels.group.is_empty() && !line.text.is_empty();
        if is_read {
            let text = format!("{}: {}", self.labels.group, line.trimmed());
            self.builder.unsplit(SentenceKind::Fact, &text, line.links());
        }
        is_read
    }

    /// Reads a row of an infobox, unless it holds more than a label and its value.
    fn fact(&mut self, row: usize) -> bool {
        let cells = self.page.cells(row);
        let Some((&(first, is_header), values)) = cells.split_first() else { return false };
        if self.page.holds_table(first) {
            return false;
        }
        if values.is_empty() && !is_header {
            return self.unlabelled_fact(first);
        }
        let mut line = self.page.flatten(first, " ");
        let written = line.text.trim_end_matches([':', '：', ' ']);
        let label = written.trim_start_matches(['•', '-', '–', ' ']).to_owned();
        let is_part = label.len() < written.len();
        let short = head(&label, MAX_LABEL_CHARS).to_owned();
        if values.is_empty() {
            let group = if self.title.contains(&short) || self.labels.parent.is_empty() { "" } else { &short };
            self.labels = Labels { group: group.to_owned(), parent: short };
            return false;
        }
        let mut value = Vec::new();
        for (at, _) in values {
            let cell = self.page.flatten(*at, ", ");
            value.extend((!cell.text.is_empty()).then(|| cell.trimmed().to_owned()));
            line.references.extend(cell.references);
        }
        let value = value.join("; ");
        let above = if is_part { &self.labels.parent } else { &self.labels.group };
        let label = if above.is_empty() || label.is_empty() { label } else { format!("{above} › {label}") };
        let parts: Vec<&str> = [label.as_str(), &value].into_iter().filter(|part| !part.is_empty()).collect();
        self.builder.unsplit(SentenceKind::Fact, &parts.join(": "), line.links());
        if is_part {
            self.labels.group.clear();
        } else if value.chars().count() < 24 && !value.is_empty() {
            // "GDP: 2020 estimate" dates the rows under it.
            self.labels.parent = format!("{short} ({value})");
        } else {
            self.labels.parent = short;
        }
        true
    }
}
