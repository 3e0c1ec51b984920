//! Ties a note to source sentences. A model only points; the quotes are looked up here.

use std::collections::{BTreeMap, BTreeSet};

use crate::evidence::{
    Passage, Quote, TableRead, best_matches, clipped, content_terms, opens_with_pronoun, shared_wording, terms,
};
use crate::research::State;

/// The share of a label's words that a sentence must hold for the ranker to take it for the one that was meant.
const FOUND: f32 = 0.55;
/// The most sentences of prose in one note. A table's rows are not limited.
const MOST_SENTENCES: usize = 12;

/// A sentence as a researcher sees it, with the title that its pronouns may stand for.
pub struct Shown {
    pub quote: Quote,
    pub title: String,
    pub table: Option<TableRead>,
}

impl Shown {
    pub fn all(state: &State, passages: &[Passage]) -> Vec<Self> {
        let mut shown = Vec::new();
        for passage in passages {
            let title = state.evidence.origins.get(&passage.source).map_or("", |origin| &origin.title);
            shown.extend(passage.quotes().map(|quote| Self { quote, title: title.to_owned(), table: passage.table }));
        }
        shown
    }

    fn wording(&self) -> String {
        format!("{} {} {}", self.title, self.quote.section, self.quote.text)
    }

    /// Whole words only: the ranker would find half of "earthquakes" in "Earth".
    pub fn has_most_words_of(&self, question: &str) -> bool {
        let (asked, said) = (content_terms(question), terms(&self.wording()));
        asked.iter().filter(|word| said.contains(word)).count() * 2 > asked.len()
    }
}

/// The indexes of the sentences that best match `text`, down to a share of `least`.
pub fn closest(text: &str, shown: &[Shown], least: f32) -> Vec<(usize, f32)> {
    let wordings: Vec<String> = shown.iter().map(Shown::wording).collect();
    let mut ranked = best_matches(text, &wordings.iter().map(String::as_str).collect::<Vec<_>>());
    ranked.retain(|(_, score)| *score >= least);
    ranked
}

/// A note's label, and the indexes that its brackets name among `count` sentences.
pub fn split(note: &str, count: usize) -> (String, Vec<usize>) {
    // A small model numbers its notes as the sentences were numbered, but counts its own.
    let numbered = note.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let note = numbered.filter(|(number, _)| number.parse::<u8>().is_ok()).map_or(note, |(_, rest)| rest);
    let mut pieces = note.split(['[', '【']);
    let mut label = pieces.next().unwrap_or_default().to_owned();
    let mut pointed = BTreeSet::new();
    for piece in pieces {
        match piece.split_once([']', '】']).and_then(|(inside, rest)| Some((runs(inside)?, rest))) {
            Some((runs, rest)) => {
                pointed.extend(runs.into_iter().flat_map(|(first, last)| first.max(1) - 1..last.min(count)));
                label = format!("{}{rest}", label.trim_end());
            }
            None => label = format!("{label}[{piece}"),
        }
    }
    (clipped(label.trim_end_matches([' ', ',', ':']), 600), pointed.into_iter().collect())
}

/// The first and last number of each part of "4, 7-9".
fn runs(inside: &str) -> Option<Vec<(usize, usize)>> {
    let run = |part: &str| {
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        Some((first.trim().parse().ok()?, last.trim().parse().ok()?))
    };
    inside.split([',', ';']).map(run).collect()
}

/// The sentences of a note, by index: those pointed at, unless the label plainly means another. May be none.
pub fn locate(label: &str, mut pointed: Vec<usize>, shown: &[Shown]) -> Vec<usize> {
    let is_row = |index: &usize| shown.get(*index).is_some_and(|shown| shown.table.is_some());
    if !pointed.iter().any(is_row) {
        pointed.truncate(MOST_SENTENCES);
    }
    let texts: Vec<&str> =
        pointed.iter().filter_map(|index| shown.get(*index)).map(|shown| shown.quote.text.as_str()).collect();
    if !pointed.is_empty() && shared_wording(label, &texts.join(" ")).is_none_or(|share| share > 0.0) {
        return pointed;
    }
    pointed.extend(closest(label, shown, FOUND).first().map(|(index, _)| *index));
    pointed
}

/// In source order, each with the sentence that its opening pronoun refers to.
pub fn quotes(indexes: &[usize], shown: &[Shown]) -> Vec<Quote> {
    let mut chosen = BTreeMap::new();
    for index in indexes {
        let Some(Shown { quote, .. }) = shown.get(*index) else { continue };
        let before = index.checked_sub(1).and_then(|index| shown.get(index)).map(|shown| &shown.quote);
        let is_antecedent = |before: &&Quote| {
            before.source == quote.source && before.number + 1 == quote.number && opens_with_pronoun(&quote.text)
        };
        for quote in before.filter(is_antecedent).into_iter().chain([quote]) {
            chosen.insert((&quote.source, quote.number), quote);
        }
    }
    chosen.into_values().cloned().collect()
}
