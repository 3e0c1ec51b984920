//! Narrows a huge document to the sentences worth ranking, in one quick pass over its text.

use std::collections::BTreeMap;

use fnv::FnvHashMap;

use super::{index::rarity, question::distinct_terms};
use crate::evidence::{Document, pace::Pace, terms};

/// A document of up to this many sentences, about 400 pages, is ranked whole.
const RANKED_WHOLE: usize = 20_000;
const BEST_MATCHES: usize = 2_000;
/// Sentences on each side of a match, which say what its pronouns stand for.
const NEIGHBOURS: usize = 2;
/// The opening is kept whatever is asked, as for "summarise this".
const OPENING: usize = 1_000;
/// How many distinct words are remembered with their terms.
const KNOWN_WORDS: usize = 200_000;

/// The numbers of the sentences with the rarest of the question's terms, in order. `None` stands for all of them.
pub(super) async fn shortlist(document: &Document, question: &str, pace: &mut Pace<'_>) -> Option<Vec<usize>> {
    let count = document.sentences.len();
    if count <= RANKED_WHOLE {
        return None;
    }
    let mut matcher = Matcher::new(question);
    // Sentences by the set of terms that they have: how many there are, and the first of them.
    let mut by_terms: BTreeMap<u64, (usize, Vec<usize>)> = BTreeMap::new();
    for (number, sentence) in document.sentences.iter().enumerate() {
        let (found, numbers) = by_terms.entry(matcher.terms_in(&sentence.text)).or_default();
        *found += 1;
        numbers.extend((numbers.len() < BEST_MATCHES).then_some(number));
        pace.spend(sentence.text.len() / 4).await;
    }
    by_terms.remove(&0);
    let has = |set: u64, term: usize| set >> term & 1 == 1;
    let uses = |term| by_terms.iter().filter(|(set, _)| has(**set, term)).map(|(_, (found, _))| *found as f32).sum();
    let weights: Vec<f32> = (0..matcher.terms.len()).map(|term| rarity(uses(term), count)).collect();
    let weight = |set| weights.iter().enumerate().filter(|(term, _)| has(set, *term)).map(|(_, weight)| weight).sum();
    let mut groups: Vec<(f32, Vec<usize>)> =
        by_terms.into_iter().map(|(set, (_, numbers))| (weight(set), numbers)).collect();
    groups.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = groups.into_iter().flat_map(|(_, numbers)| numbers).take(BEST_MATCHES);
    let around = best.flat_map(|number| number.saturating_sub(NEIGHBOURS)..count.min(number + NEIGHBOURS + 1));
    let mut numbers: Vec<usize> = (0..OPENING).chain(around).collect();
    numbers.sort_unstable();
    numbers.dedup();
    Some(numbers)
}

/// Gives the question's terms that a text has, as a bit for each.
struct Matcher<'a> {
    terms: Vec<String>,
    has_numbers: bool,
    known: FnvHashMap<&'a str, u64>,
}

impl<'a> Matcher<'a> {
    fn new(question: &str) -> Self {
        let mut terms = distinct_terms(question);
        terms.truncate(u64::BITS as usize);
        let has_numbers = terms.iter().any(|term| term.starts_with(|letter: char| letter.is_ascii_digit()));
        Self { terms, has_numbers, known: FnvHashMap::default() }
    }

    fn terms_in(&mut self, text: &'a str) -> u64 {
        let (mut found, mut start, mut is_number) = (0, 0, true);
        for (at, byte) in text.bytes().chain([b' ']).enumerate() {
            if byte.is_ascii_alphanumeric() || !byte.is_ascii() {
                is_number &= byte.is_ascii_digit();
                continue;
            }
            // A table's numbers are nearly all different, and need no stemming, so they are not remembered.
            if at > start && (self.has_numbers || !is_number) {
                let word = text.get(start..at).unwrap_or_default();
                found |= if is_number { self.bit(word) } else { self.word(word) };
            }
            (start, is_number) = (at + 1, true);
        }
        found
    }

    fn word(&mut self, word: &'a str) -> u64 {
        if let Some(found) = self.known.get(word) {
            return *found;
        }
        let found = terms(word).iter().fold(0, |found, term| found | self.bit(term));
        if self.known.len() < KNOWN_WORDS {
            self.known.insert(word, found);
        }
        found
    }

    fn bit(&self, term: &str) -> u64 {
        self.terms.iter().position(|own| own == term).map_or(0, |place| 1 << place)
    }
}
