//! Makes a [`Document`] from headings, paragraphs, list items and tables.

use std::ops::Range;

use super::{
    Document, Link, Origin, Section, Sentence, SentenceKind, Table,
    letters::{head, tidy},
    split_sentences,
};

/// A longer sentence or row is cut into pieces, so that no one of them swamps a budget.
pub const MAX_SENTENCE_CHARS: usize = 600;
/// Headings and column headers are repeated beside the text under them, so longer ones are cut short.
pub const MAX_LABEL_CHARS: usize = 120;
/// The most outside works that are kept for one sentence.
pub const MAX_REFERENCES: usize = 8;

pub struct DocumentBuilder {
    document: Document,
    /// The headings above the current place, outermost first, each with its level.
    headings: Vec<(u8, String)>,
    blocks: usize,
}

impl DocumentBuilder {
    pub fn new(origin: Origin) -> Self {
        let document = Document { origin, sections: vec![Section::default()], ..Document::default() };
        Self { document, headings: Vec::new(), blocks: 0 }
    }

    /// Starts a section, inside the nearest earlier one of a lower `level`.
    pub fn heading(&mut self, level: u8, text: &str, anchor: Option<String>) -> &mut Self {
        let text = label(text);
        if !text.is_empty() {
            self.headings.retain(|(above, _)| *above < level);
            self.headings.push((level, text));
            let path: Vec<&str> = self.headings.iter().map(|(_, text)| text.as_str()).collect();
            self.document.sections.push(Section { heading: path.join(" › "), anchor });
        }
        self
    }

    pub fn paragraph(&mut self, text: &str) -> &mut Self {
        self.block(SentenceKind::Prose, &tidy(text), Vec::new());
        self
    }

    pub fn item(&mut self, text: &str) -> &mut Self {
        self.block(SentenceKind::Item, &tidy(text), Vec::new());
        self
    }

    /// Each row also becomes a sentence, as "Header: cell; Header: cell". Empty rows are left out.
    pub fn table(&mut self, caption: &str, headers: Vec<String>, rows: Vec<Vec<String>>) -> &mut Self {
        self.start_table(caption, &headers);
        for row in rows {
            self.row(&row, Vec::new());
        }
        self
    }

    pub fn finish(self) -> Document {
        self.document
    }

    pub(super) fn start_table(&mut self, caption: &str, headers: &[String]) {
        self.block(SentenceKind::Caption, &tidy(caption), Vec::new());
        let headers = headers.iter().map(|header| label(header)).collect();
        self.document.tables.push(Table { caption: label(caption), section: self.section(), headers, rows: vec![] });
    }

    /// Adds a row to the table that was started last.
    pub(super) fn row(&mut self, cells: &[String], references: Vec<Link>) {
        let number = self.document.tables.len().saturating_sub(1);
        let Some(table) = self.document.tables.last_mut() else { return };
        let cells: Vec<String> = cells.iter().map(|cell| tidy(cell)).collect();
        let mut parts = Vec::new();
        for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            parts.push(match table.headers.get(column).filter(|header| !header.is_empty()) {
                Some(header) => format!("{}: {cell}", header.trim_end_matches(':')),
                None => cell.clone(),
            });
        }
        parts.dedup();
        if !parts.is_empty() {
            let kind = SentenceKind::Row { table: number, row: table.rows.len() };
            table.rows.push(cells);
            self.unsplit(kind, &parts.join("; "), references);
        }
    }

    /// Adds a row or a fact, which cites `references` as a whole.
    pub(super) fn unsplit(&mut self, kind: SentenceKind, text: &str, references: Vec<Link>) {
        self.block(kind, text, references.into_iter().map(|link| (0, link)).collect());
    }

    /// Adds tidy `text`. Each reference goes to the sentence that holds, or ends at, its byte offset.
    pub(super) fn block(&mut self, kind: SentenceKind, text: &str, references: Vec<(usize, Link)>) {
        let whole = matches!(kind, SentenceKind::Row { .. } | SentenceKind::Fact | SentenceKind::Formula);
        let sentences = if whole { std::iter::once(0..text.len()).collect() } else { split_sentences(text) };
        let mut references = references.into_iter().peekable();
        let (section, block) = (self.section(), self.blocks);
        for piece in sentences.into_iter().flat_map(|sentence| pieces(text, sentence)) {
            let mut cited = Vec::new();
            while let Some((_, link)) = references.next_if(|(at, _)| *at <= piece.end) {
                if cited.len() < MAX_REFERENCES && !cited.contains(&link) {
                    cited.push(link);
                }
            }
            if let Some(text) = text.get(piece).filter(|text| text.contains(char::is_alphanumeric)) {
                self.document.sentences.push(Sentence { text: text.into(), section, block, kind, references: cited });
                self.blocks = block + 1;
            }
        }
    }

    fn section(&self) -> usize {
        self.document.sections.len().saturating_sub(1)
    }
}

fn label(text: &str) -> String {
    head(&tidy(text), MAX_LABEL_CHARS).to_owned()
}

/// Cuts a long sentence at the strongest punctuation in the latter half of each piece.
fn pieces(text: &str, mut sentence: Range<usize>) -> Vec<Range<usize>> {
    const BREAKS: [&str; 9] = [". ", "。", "; ", "；", ": ", ", ", "，", "、", " "];
    let mut pieces = Vec::new();
    while let Some(rest) = text.get(sentence.clone()).filter(|rest| !rest.is_empty()) {
        let most = head(rest, MAX_SENTENCE_CHARS);
        let cut = |mark: &&str| most.rfind(mark).map(|at| at + mark.len()).filter(|end| *end > most.len() / 2);
        let length = if most.len() == rest.len() { None } else { BREAKS.iter().find_map(cut) };
        let (piece, after) = rest.split_at(length.unwrap_or(most.len()));
        pieces.push(sentence.start..sentence.start + piece.trim_end().len());
        sentence.start = sentence.end - after.trim_start().len();
    }
    pieces
}
