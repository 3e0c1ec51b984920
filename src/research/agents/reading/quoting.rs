//! Reading with no model: the sentences that best match the sub-question are the notes.

use std::rc::Rc;

use super::pointers::{self, Shown};
use crate::{
    evidence::{Document, Passage, Pause, SentenceIndex, SentenceSet, Want, clipped, keywords},
    research::{Coverage, Note, Outcome},
};

/// In characters.
const BUDGET: usize = 4_400;
const TABLE_BUDGET: usize = 24_000;
const MOST_NOTES: usize = 5;
const LEAST_MATCH: f32 = 0.25;

pub async fn choose(
    documents: &[Rc<Document>],
    question: &str,
    terms: &str,
    skip: &SentenceSet,
    pause: Pause<'_>,
) -> Vec<Passage> {
    let want = Want { question, terms, budget: BUDGET, table_budget: TABLE_BUDGET, skip };
    SentenceIndex::about(documents, &format!("{question} {terms}"), pause).await.choose(&want, pause).await
}

pub fn notes(ask: &str, shown: &[Shown]) -> (Vec<Note>, Outcome) {
    let ranked = pointers::closest(ask, shown, LEAST_MATCH);
    let mut notes: Vec<Note> = Vec::new();
    for (index, _) in ranked.iter().take(MOST_NOTES) {
        let mut quotes = pointers::quotes(&[*index], shown);
        quotes.retain(|quote| !notes.iter().any(|note| note.quotes.contains(quote)));
        notes.extend((!quotes.is_empty()).then(|| Note::of_quotes(quotes)));
    }
    let coverage = match ranked.first() {
        None => Coverage::Unanswered,
        Some((index, _)) if shown.get(*index).is_some_and(|best| best.has_most_words_of(ask)) => Coverage::Answered,
        Some(_) => Coverage::Partly,
    };
    let answer = notes.first().map(|note| clipped(&keywords(&note.text), 80)).unwrap_or_default();
    (notes, Outcome { coverage, answer, ..Outcome::default() })
}
