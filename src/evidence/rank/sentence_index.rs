//! The sentences of several documents, indexed together.

use std::{ops::Range, rc::Rc};

use super::{index::Index, shortlist::shortlist};
use crate::evidence::{
    Document, Pause, Sentence, SentenceKind,
    letters::{fold, head, is_in_word, listed},
    pace::Pace,
};

/// Words that, near the start of a sentence, stand for something in the one before.
const PRONOUNS: &str = "it its he his she her they their this these those er sie es diese dieser dieses il elle ils \
    elles cette ces ella ellos este esta estos esto ele ela он она оно они его ее их это этот эта эти هو هي وهو وهي هذا \
    هذه यह वह वे ये इस इसके इसका इसकी उन्होंने उसने उनके उनकी";
const UNSPACED_PRONOUNS: &str = "他 她 它 这 這 该 該 其 此 彼 これ この それ その 同 그 เขา เธอ มัน พวกเขา";

/// Documents made ready for any number of questions.
pub struct SentenceIndex<'a> {
    pub(super) index: Index,
    pub(super) entries: Vec<Entry<'a>>,
    /// The entries of each paragraph, list item or row.
    pub(super) blocks: Vec<Range<usize>>,
    pub(super) tables: Vec<IndexedTable>,
    /// The entries that a ranker has read, with its scores.
    pub(super) reranked: Vec<(usize, f32)>,
}

/// A sentence in the index. `text`, `heading` and `title` are numbers of texts in the index.
pub(super) struct Entry<'a> {
    pub document: &'a Document,
    pub number: usize,
    pub sentence: &'a Sentence,
    pub text: usize,
    pub heading: usize,
    pub title: usize,
    pub block: usize,
    /// Its characters, and one to part it from the next sentence.
    pub cost: usize,
    /// The entry without which this one cannot be understood.
    pub antecedent: Option<usize>,
    pub has_year: bool,
    pub has_digit: bool,
    pub capitals: usize,
}

pub(super) struct IndexedTable {
    pub number: usize,
    /// The text in the index that holds its caption and headers.
    pub label: usize,
    pub entries: Vec<usize>,
}

impl<'a> SentenceIndex<'a> {
    /// Leaves out disambiguation pages, and any second copy of a document.
    pub async fn new(documents: &'a [Rc<Document>], pause: Pause<'_>) -> Self {
        Self::build(documents, None, pause).await
    }

    /// For one question or a few. Of a huge document it holds only the sentences that are likeliest to bear on them.
    pub async fn about(documents: &'a [Rc<Document>], questions: &str, pause: Pause<'_>) -> Self {
        Self::build(documents, Some(questions), pause).await
    }

    async fn build(documents: &'a [Rc<Document>], questions: Option<&str>, pause: Pause<'_>) -> Self {
        let mut sentences =
            Self { index: Index::default(), entries: vec![], blocks: vec![], tables: vec![], reranked: vec![] };
        let mut pace = Pace::new(pause);
        for (at, document) in documents.iter().enumerate() {
            if !document.disambiguation && !documents.iter().take(at).any(|other| other == document) {
                let numbers = match questions {
                    Some(questions) => shortlist(document, questions, &mut pace).await,
                    None => None,
                };
                let numbers = numbers.unwrap_or_else(|| (0..document.sentences.len()).collect());
                sentences.add(document, numbers, &mut pace).await;
            }
        }
        sentences
    }

    async fn add(&mut self, document: &'a Document, numbers: Vec<usize>, pace: &mut Pace<'_>) {
        let title = self.index.add(&document.origin.title);
        let mut headings = Vec::new();
        for section in &document.sections {
            headings.push(self.index.add(&section.heading));
            pace.spend(section.heading.len()).await;
        }
        let first_table = self.tables.len();
        for (number, table) in document.tables.iter().enumerate() {
            let label = format!("{} {}", table.caption, table.headers.join(" "));
            self.tables.push(IndexedTable { number, label: self.index.add(&label), entries: Vec::new() });
            pace.spend(label.len()).await;
        }
        let mut last = None;
        for number in numbers {
            let Some(sentence) = document.sentences.get(number) else { continue };
            let at = self.entries.len();
            let previous = last.replace(number).filter(|last| last + 1 == number);
            let previous = previous.and_then(|number| document.sentences.get(number));
            match self.blocks.last_mut() {
                Some(block) if previous.is_some_and(|previous| previous.block == sentence.block) => block.end = at + 1,
                _ => self.blocks.push(at..at + 1),
            }
            if let SentenceKind::Row { table, .. } = sentence.kind
                && let Some(table) = self.tables.get_mut(first_table.saturating_add(table))
            {
                table.entries.push(at);
            }
            let text = &sentence.text;
            let entry = Entry {
                document,
                number,
                sentence,
                text: self.index.add(text),
                heading: headings.get(sentence.section).copied().unwrap_or(title),
                title,
                block: self.blocks.len() - 1,
                cost: text.chars().count() + 1,
                antecedent: previous.and_then(|previous| self.antecedent(previous, sentence)),
                has_year: text.split(|c: char| !c.is_numeric()).any(|digits| digits.chars().count() == 4),
                has_digit: text.contains(char::is_numeric),
                capitals: text.split(' ').skip(1).filter(|word| word.starts_with(char::is_uppercase)).count(),
            };
            self.entries.push(entry);
            pace.spend(text.len() + 32).await;
        }
    }

    /// For the sentence that is about to be added.
    fn antecedent(&self, previous: &Sentence, sentence: &Sentence) -> Option<usize> {
        let before = self.entries.len().checked_sub(1)?;
        match sentence.kind {
            // The first piece of a long row says what the row is about.
            SentenceKind::Row { .. } | SentenceKind::Fact => {
                self.blocks.last().map(|block| block.start).filter(|start| *start <= before)
            }
            SentenceKind::Formula => (previous.section == sentence.section).then_some(before),
            _ => {
                let follows = previous.block == sentence.block
                    || (previous.section == sentence.section && previous.kind == SentenceKind::Prose);
                (follows && opens_with_pronoun(&sentence.text)).then_some(before)
            }
        }
    }
}

/// Whether a sentence opens with a word such as "It" or "She", and so leans on the one before it.
pub fn opens_with_pronoun(text: &str) -> bool {
    let opening = fold(head(text, 12));
    opening.split(|letter| !is_in_word(letter)).next().is_some_and(|word| listed(PRONOUNS, word))
        || (!opening.is_ascii() && UNSPACED_PRONOUNS.split(' ').any(|pronoun| opening.starts_with(pronoun)))
}
