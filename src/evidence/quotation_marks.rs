//! Which stretches of a text stand between quotation marks.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::letters::is_in_word;

/// Each opening mark, and those that may close it.
const MARKS: [(char, &str); 8] =
    [('"', "\"”"), ('“', "”\""), ('„', "“”"), ('«', "»"), ('»', "«"), ('「', "」"), ('『', "』"), ('‘', "’")];

pub struct Quotation {
    /// Its bytes, with both marks.
    pub range: Range<usize>,
    opening: char,
    closing: char,
}

impl Quotation {
    /// The bytes between its marks.
    pub fn words(&self) -> Range<usize> {
        self.range.start + self.opening.len_utf8()..self.range.end - self.closing.len_utf8()
    }
}

/// The outermost quotations, in order. A mark that nothing closes opens none.
pub fn quotations(text: &str) -> Vec<Quotation> {
    let mut found: Vec<Quotation> = Vec::new();
    // Remembered, so that a text full of stray marks is not searched again for each.
    let mut never_closed = Vec::new();
    for (start, opening) in text.char_indices() {
        let Some((_, closers)) = MARKS.iter().find(|marks| marks.0 == opening) else { continue };
        let (before, from) = (text.split_at(start).0, start + opening.len_utf8());
        // After a digit the mark means inches or seconds, and before a letter ’ is an apostrophe.
        let is_unit = opening == '"' && before.ends_with(char::is_numeric);
        let is_apostrophe = |mark: char, end: usize| mark == '’' && text.split_at(end).1.starts_with(is_in_word);
        if is_unit || never_closed.contains(&opening) || found.last().is_some_and(|last| start < last.range.end) {
            continue;
        }
        let mut letters = text.split_at(from).1.char_indices().map(|(at, mark)| (mark, from + at + mark.len_utf8()));
        match letters.find(|&(mark, end)| closers.contains(mark) && !is_apostrophe(mark, end)) {
            Some((closing, end)) => found.push(Quotation { range: start..end, opening, closing }),
            None => never_closed.push(opening),
        }
    }
    found
}

/// The marks that a sentence lacks, because a quotation begins before it or ends after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OuterMarks {
    pub opening: Option<char>,
    pub closing: Option<char>,
}

impl OuterMarks {
    /// Those of each of a paragraph's sentences.
    pub fn of_each(paragraph: &str, sentences: &[Range<usize>]) -> Vec<Self> {
        let quotations = quotations(paragraph);
        let over = |at: usize| {
            let first_to_end_later = quotations.partition_point(|quotation| quotation.range.end <= at);
            quotations.get(first_to_end_later).filter(|quotation| quotation.range.start < at)
        };
        let marks = |sentence: &Range<usize>| Self {
            opening: over(sentence.start).map(|quotation| quotation.opening),
            closing: over(sentence.end).map(|quotation| quotation.closing),
        };
        sentences.iter().map(marks).collect()
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The sentence as it would be written alone, so that its quoted words can be told from its own.
    pub fn around(self, sentence: &str) -> String {
        self.opening.into_iter().chain(sentence.chars()).chain(self.closing).collect()
    }
}
