//! From a sentence's number back to its words, its context and its address.

use std::ops::Range;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Document, Origin, Passage, Quote, SentenceKind, SentenceSet, Surroundings, TableRead, reading_tokens};

const ANCHOR: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');
/// How many words of each end of a long quote its link names.
const END_WORDS: usize = 4;
/// Keeps the link to a whole table short enough for any reader of an export.
const MOST_FRAGMENTS: usize = 12;

impl Document {
    /// Its own among the `chosen` sentences, in order: a passage for each section, and one for each table.
    pub fn passages_in(&self, chosen: &SentenceSet) -> Vec<Passage> {
        let own = chosen.range((self.origin.id.clone(), 0)..=(self.origin.id.clone(), usize::MAX));
        let wanted: Vec<_> = own.filter_map(|(_, number)| Some((*number, self.sentences.get(*number)?))).collect();
        let mut passages = Vec::new();
        for run in
            wanted.chunk_by(|(_, one), (_, next)| (one.section, one.kind.table()) == (next.section, next.kind.table()))
        {
            let Some((_, first)) = run.first() else { continue };
            let section = self.sections.get(first.section).cloned().unwrap_or_default();
            let table = first.kind.table().map(|table| TableRead {
                table,
                rows: self.tables.get(table).map_or(0, |table| table.rows.len()),
                rows_read: run.chunk_by(|(_, one), (_, next)| one.kind == next.kind).count(),
            });
            passages.push(Passage {
                source: self.origin.id.clone(),
                section: section.heading,
                anchor: section.anchor,
                sentences: run.iter().map(|(number, sentence)| (*number, sentence.text.clone())).collect(),
                table,
            });
        }
        passages
    }

    /// The number of the sentence with a quote's words, which may have moved if the text was read anew.
    pub fn locate(&self, quote: &Quote) -> Option<usize> {
        if self.sentences.get(quote.number).is_some_and(|sentence| sentence.text == quote.text) {
            return Some(quote.number);
        }
        self.sentences.iter().position(|sentence| sentence.text == quote.text)
    }

    /// The sentences that are shown as one with sentence `number`: the pieces of a long row, or else itself.
    pub fn shown_with(&self, number: usize) -> Range<usize> {
        let kind = self.sentences.get(number).map(|sentence| sentence.kind).filter(|kind| kind.table().is_some());
        let is_piece = |other: &usize| self.sentences.get(*other).is_some_and(|other| Some(other.kind) == kind);
        let first = (0..number).rev().take_while(is_piece).last().unwrap_or(number);
        first..(number + 1..).take_while(is_piece).last().unwrap_or(number) + 1
    }

    /// The sentence on each side of sentence `number`, within its section, and the works that it cites.
    pub fn surroundings(&self, number: usize) -> Surroundings {
        let Some(sentence) = self.sentences.get(number) else { return Surroundings::default() };
        let neighbour = |number: Option<usize>| {
            let other = self.sentences.get(number?)?;
            (other.section == sentence.section).then(|| other.text.clone())
        };
        Surroundings {
            before: neighbour(number.checked_sub(1)).unwrap_or_default(),
            after: neighbour(number.checked_add(1)).unwrap_or_default(),
            references: sentence.references.clone(),
        }
    }
}

impl SentenceKind {
    /// The index of the table that it is a row of.
    pub fn table(self) -> Option<usize> {
        if let Self::Row { table, .. } = self { Some(table) } else { None }
    }
}

/// Cuts passages into windows of at most `tokens` tokens each, in order. A window has at least one sentence.
pub fn windows(passages: &[Passage], tokens: usize) -> Vec<Vec<Passage>> {
    let total: usize = passages.iter().map(Passage::reading_tokens).sum();
    // Windows of equal size, rather than full ones and a scrap.
    let size = tokens.min(total.div_ceil(total.div_ceil(tokens.max(1)).max(1)) + 200);
    let mut windows: Vec<Vec<Passage>> = Vec::new();
    let mut used = 0;
    for passage in passages {
        let mut is_open = false;
        for sentence in &passage.sentences {
            used += reading_tokens(&sentence.1);
            if windows.is_empty() || used > size {
                windows.push(Vec::new());
                (used, is_open) = (reading_tokens(&sentence.1), false);
            }
            let Some(window) = windows.last_mut() else { continue };
            if !std::mem::replace(&mut is_open, true) {
                let Passage { source, section, anchor, table, .. } = passage;
                let (source, section, anchor) = (source.clone(), section.clone(), anchor.clone());
                window.push(Passage { source, section, anchor, table: *table, sentences: Vec::new() });
            }
            if let Some(piece) = window.last_mut() {
                piece.sentences.push(sentence.clone());
            }
        }
    }
    for piece in windows.iter_mut().flatten() {
        if let Some(table) = &mut piece.table {
            table.rows_read = table.rows_read.min(piece.sentences.len());
        }
    }
    windows
}

impl Passage {
    pub fn reading_tokens(&self) -> usize {
        self.sentences.iter().map(|(_, text)| reading_tokens(text)).sum()
    }

    pub fn quotes(&self) -> impl Iterator<Item = Quote> {
        self.sentences.iter().map(|(number, text)| Quote {
            source: self.source.clone(),
            number: *number,
            text: text.clone(),
            section: self.section.clone(),
            anchor: self.anchor.clone(),
        })
    }
}

impl Quote {
    /// The permalink with a text fragment. A browser that does not find the words goes to the section instead.
    pub fn link(&self, origin: &Origin) -> Option<String> {
        self.link_with([], origin)
    }

    /// As [`Self::link`], with `others` of the same source highlighted too.
    pub fn link_with<'a>(&self, others: impl IntoIterator<Item = &'a Self>, origin: &Origin) -> Option<String> {
        let url = origin.url.as_deref().filter(|url| is_web_address(url))?;
        let page = url.split('#').next().unwrap_or(url);
        let anchor = utf8_percent_encode(self.anchor.as_deref().unwrap_or_default(), ANCHOR);
        let others = others.into_iter().take(MOST_FRAGMENTS - 1);
        let more: String = others.map(|other| format!("&text={}", text_fragment(&other.text))).collect();
        Some(format!("{page}#{anchor}:~:text={}{more}", text_fragment(&self.text)))
    }
}

pub(super) fn is_web_address(url: &str) -> bool {
    url.split_once("://").is_some_and(|(scheme, rest)| {
        (scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")) && !rest.is_empty()
    })
}

/// Names only the ends of the quote, and stops each at punctuation, where the page may have a reference mark.
fn text_fragment(text: &str) -> String {
    let encode = |words: &str| utf8_percent_encode(words, NON_ALPHANUMERIC).to_string();
    let marks = [", ", "; ", ": ", " (", ") ", "，", "、", "（", "）"];
    let text = text.trim_end_matches(|last: char| !last.is_alphanumeric());
    let opening = marks.iter().fold(text, |rest, mark| rest.split(mark).next().unwrap_or(rest));
    let start: Vec<&str> = opening.split(' ').take(END_WORDS).collect();
    let start = start.join(" ");
    let rest = text.strip_prefix(&start).unwrap_or_default();
    let closing = marks.iter().fold(rest, |rest, mark| rest.rsplit(mark).next().unwrap_or(rest));
    let mut end: Vec<&str> = closing.split_whitespace().rev().take(END_WORDS).collect();
    end.reverse();
    if end.is_empty() { encode(&start) } else { format!("{},{}", encode(&start), encode(&end.join(" "))) }
}
