//! A source as it was read: its headings, paragraphs, lists, tables and formulas.

use std::{collections::BTreeSet, ops::Range};

use super::{
    Element, Setting,
    body::scrolling,
    element,
    notes::{TEX_CLOSES, TEX_OPENS},
};
use crate::evidence::{Document, Sentence, SentenceKind, Table};

/// The sentences that stand out, by number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// What the source was opened at.
    pub passage: BTreeSet<usize>,
    /// What the report cites anywhere.
    pub cited: BTreeSet<usize>,
    pub selected: BTreeSet<usize>,
    /// Where the search stands.
    pub found: Option<usize>,
}

type Numbered<'a> = (usize, &'a Sentence);

impl Setting<'_> {
    /// Some sentences of one section, under those of its headings that the sentence before them does not share.
    pub fn source(&self, document: &Document, numbers: Range<usize>, marks: &Marks) -> Vec<Element> {
        let mut elements = headings(document, numbers.start);
        let sentences: Vec<Numbered> =
            numbers.filter_map(|number| Some((number, document.sentences.get(number)?))).collect();
        for run in sentences.chunk_by(|(_, one), (_, next)| is_one_element(one, next)) {
            let Some((_, first)) = run.first() else { continue };
            let lines = run.chunk_by(|(_, one), (_, next)| one.block == next.block);
            let list =
                |class| element("ul").class(class).children(lines.clone().map(|line| self.line("li", line, marks)));
            elements.push(match first.kind {
                SentenceKind::Prose => self.line("p", run, marks),
                SentenceKind::Caption => self.line("p", run, marks).class("caption"),
                SentenceKind::Formula => scrolling("Formula").child(self.line("p", run, marks)),
                SentenceKind::Item => list("items"),
                SentenceKind::Fact => list("plain-list facts"),
                SentenceKind::Row { table, .. } => match document.tables.get(table) {
                    Some(table) => self.rows(table, run, marks),
                    None => list("items"),
                },
            });
        }
        elements
    }

    fn line(&self, tag: &'static str, sentences: &[Numbered], marks: &Marks) -> Element {
        sentences.iter().fold(element(tag).set("dir", "auto"), |line, numbered| {
            let (number, Sentence { text, kind, .. }) = numbered;
            let tag = if marks.passage.contains(number) { "mark" } else { "span" };
            let holder = marked(element(tag), std::slice::from_ref(numbered), marks);
            let tex = text.strip_prefix(TEX_OPENS).and_then(|rest| rest.strip_suffix(TEX_CLOSES));
            let sentence = match tex.filter(|_| *kind == SentenceKind::Formula) {
                Some(tex) => holder.child(self.formula(tex, true)),
                None => self.quoted(holder, text),
            };
            line.child(sentence).text(" ")
        })
    }

    fn rows(&self, table: &Table, sentences: &[Numbered], marks: &Marks) -> Element {
        let header = |text: &String| match text.is_empty() {
            true => element("td"),
            false => self.quoted(element("th").set("scope", "col"), text),
        };
        let row = |pieces: &[Numbered]| {
            let SentenceKind::Row { row, .. } = pieces.first()?.1.kind else { return None };
            let cells = table.rows.get(row)?.iter().map(|cell| self.quoted(element("td"), cell));
            Some(marked(element("tr"), pieces, marks).children(cells))
        };
        let has_headers = table.headers.iter().any(|header| !header.is_empty());
        let head =
            has_headers.then(|| element("thead").child(element("tr").children(table.headers.iter().map(header))));
        let rows = sentences.chunk_by(|(_, one), (_, next)| one.kind == next.kind).filter_map(row);
        scrolling("Table").child(element("table").children(head).child(element("tbody").children(rows)))
    }
}

fn is_one_element(one: &Sentence, next: &Sentence) -> bool {
    match one.kind {
        SentenceKind::Row { table, .. } => next.kind.table() == Some(table),
        SentenceKind::Item | SentenceKind::Fact => one.kind == next.kind,
        SentenceKind::Prose | SentenceKind::Caption | SentenceKind::Formula => one.block == next.block,
    }
}

fn headings(document: &Document, number: usize) -> Vec<Element> {
    let path = |number: Option<usize>| -> Vec<&str> {
        let section = number.and_then(|number| document.sections.get(document.sentences.get(number)?.section));
        section.iter().flat_map(|section| section.heading.split(" › ")).filter(|name| !name.is_empty()).collect()
    };
    let (own, before) = (path(Some(number)), path(number.checked_sub(1)));
    let shared = own.iter().zip(&before).take_while(|(one, other)| one == other).count();
    let heading = |(depth, name)| element(if depth == 0 { "h3" } else { "h4" }).set("dir", "auto").text(name);
    own.into_iter().enumerate().skip(shared).map(heading).collect()
}

/// Makes `holder` stand for one sentence, or for the pieces of one row.
fn marked(holder: Element, pieces: &[Numbered], marks: &Marks) -> Element {
    let is_in = |set: &BTreeSet<usize>| pieces.iter().any(|(number, _)| set.contains(number));
    let classes = [
        ("passage", is_in(&marks.passage)),
        ("cited", is_in(&marks.cited)),
        ("selected", is_in(&marks.selected)),
        ("found", pieces.iter().any(|(number, _)| marks.found == Some(*number))),
    ];
    let classes: Vec<&str> = classes.into_iter().filter(|(_, applies)| *applies).map(|(class, _)| class).collect();
    let number = pieces.first().map_or(0, |(number, _)| *number);
    holder.class(&classes.join(" ")).set("data-sentence", &number.to_string()).set("tabindex", "-1")
}
