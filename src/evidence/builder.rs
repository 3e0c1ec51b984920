//! Makes a [`Document`] from headings, paragraphs, list items and tables.

use std::{borrow::Cow, ops::Range};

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

/// Said of a source from which struck-out text was left out.
pub const STRUCK_OUT: &str = "Text that is struck out in the source was left out.";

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
        self.more_rows(rows)
    }

    /// Adds a table whose rows are not yet written out as sentences, which would take twice the room of their cells.
    /// One empty sentence holds their place: see [`Document::unfolded`]. No row may be empty.
    pub fn folded_table(&mut self, headers: Vec<String>, mut rows: Vec<Vec<String>>) -> &mut Self {
        self.start_table("", &headers);
        let is_tidy = |cell: &str| cell.bytes().all(|byte| byte.is_ascii_graphic());
        rows.iter_mut().flatten().filter(|cell| !is_tidy(cell)).for_each(|cell| *cell = tidy(cell));
        let kind = SentenceKind::Row { table: self.document.tables.len() - 1, row: 0 };
        self.document.sentences.push(Sentence {
            section: self.section(),
            block: self.blocks,
            kind,
            ..Sentence::default()
        });
        self.blocks += rows.len();
        if let Some(table) = self.document.tables.last_mut() {
            table.rows = rows;
        }
        self
    }

    /// Adds further rows to the latest table, which may have begun in an earlier section.
    pub fn more_rows(&mut self, rows: Vec<Vec<String>>) -> &mut Self {
        for row in rows {
            self.row(&row, Vec::new());
        }
        self
    }

    /// Adds all of another document. Its opening goes on with the current section.
    pub fn append(&mut self, other: Document) -> &mut Self {
        let (sections, tables, blocks) = (self.section(), self.document.tables.len(), self.blocks);
        other.origin.remarks.iter().for_each(|remark| self.remark(remark));
        self.document.sections.extend(other.sections.into_iter().skip(1));
        self.document
            .tables
            .extend(other.tables.into_iter().map(|table| Table { section: table.section + sections, ..table }));
        for mut sentence in other.sentences {
            if let SentenceKind::Row { table, .. } = &mut sentence.kind {
                *table += tables;
            }
            (sentence.section, sentence.block) = (sentence.section + sections, sentence.block + blocks);
            self.blocks = sentence.block + 1;
            self.document.sentences.push(sentence);
        }
        self
    }

    /// Says, once, what a reader of the quotes should know of how the source was read.
    pub fn remark(&mut self, remark: &str) {
        let remarks = &mut self.document.origin.remarks;
        if !remarks.iter().any(|known| known == remark) {
            remarks.push(remark.to_owned());
        }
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
        let text = row_text(&table.headers, &cells);
        if !text.is_empty() {
            let kind = SentenceKind::Row { table: number, row: table.rows.len() };
            table.rows.push(cells);
            self.unsplit(kind, &text, references);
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

impl Document {
    /// Every sentence, with the rows of each folded table written out in its place.
    pub fn unfolded(&self) -> impl Iterator<Item = Cow<'_, Sentence>> {
        self.sentences.iter().flat_map(|sentence| {
            let folded = self.folded_at(sentence);
            let rows = folded.into_iter().flat_map(move |(number, table)| {
                table.rows.iter().enumerate().flat_map(move |(row, cells)| {
                    let (kind, block) = (SentenceKind::Row { table: number, row }, sentence.block + row);
                    let piece =
                        move |text| Sentence { text, section: sentence.section, block, kind, references: Vec::new() };
                    row_pieces(row_text(&table.headers, cells)).map(piece).map(Cow::Owned)
                })
            });
            folded.is_none().then_some(Cow::Borrowed(sentence)).into_iter().chain(rows)
        })
    }

    pub fn is_folded(&self) -> bool {
        self.sentences.iter().any(|sentence| self.folded_at(sentence).is_some())
    }

    fn folded_at(&self, sentence: &Sentence) -> Option<(usize, &Table)> {
        match sentence.kind {
            SentenceKind::Row { table, .. } if sentence.text.is_empty() => Some((table, self.tables.get(table)?)),
            _ => None,
        }
    }
}

/// "Header: cell; Header: cell". A cell that spans columns under one header is said once.
fn row_text(headers: &[String], cells: &[String]) -> String {
    let header = |column: usize| headers.get(column).map_or("", String::as_str);
    let filled = || cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
    let mut text = String::with_capacity(filled().map(|(column, cell)| header(column).len() + cell.len() + 4).sum());
    let mut last = None;
    for (column, cell) in filled() {
        // Without headers, equal figures side by side are two figures.
        let may_span = !header(column).is_empty() || cell.contains(char::is_alphabetic);
        if last.replace((header(column), cell)) == Some((header(column), cell)) && may_span {
            continue;
        }
        text.push_str(if text.is_empty() { "" } else { "; " });
        if !header(column).is_empty() {
            text.push_str(header(column).trim_end_matches(':'));
            text.push_str(": ");
        }
        text.push_str(cell);
    }
    text
}

fn row_pieces(text: String) -> impl Iterator<Item = String> {
    let is_long = text.len() > MAX_SENTENCE_CHARS;
    let ranges = if is_long { pieces(&text, 0..text.len()) } else { Vec::new() };
    let cut =
        ranges.into_iter().filter_map(|range| text.get(range)).filter(|piece| piece.contains(char::is_alphanumeric));
    let cut: Vec<String> = cut.map(str::to_owned).collect();
    cut.into_iter().chain((!is_long).then_some(text))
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
