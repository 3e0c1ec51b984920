//! An inverted index over short texts, which also finds words that are spelled nearly alike.

use fnv::FnvHashMap;

use crate::evidence::{
    letters::is_unspaced,
    words::{each_word, stem},
};

#[derive(Default)]
pub(super) struct Index {
    /// Each word as it was written, so that it is stemmed only once, and its place in `terms`.
    words: FnvHashMap<String, usize>,
    stems: FnvHashMap<String, usize>,
    /// Each term, with the texts that use it.
    terms: Vec<(String, Vec<usize>)>,
    lengths: Vec<usize>,
}

impl Index {
    /// Returns the text's number.
    pub fn add(&mut self, text: &str) -> usize {
        let number = self.lengths.len();
        let mut length = 0;
        each_word(text, &mut |word| {
            let term = self.words.get(word).copied().unwrap_or_else(|| self.learn(word));
            if let Some((_, uses)) = self.terms.get_mut(term) {
                uses.push(number);
            }
            length += 1;
        });
        self.lengths.push(length);
        number
    }

    fn learn(&mut self, word: &str) -> usize {
        let stem = stem(word);
        let term = *self.stems.entry(stem.clone()).or_insert(self.terms.len());
        if term == self.terms.len() {
            self.terms.push((stem, Vec::new()));
        }
        self.words.insert(word.to_owned(), term);
        term
    }

    /// How many terms a text has.
    pub fn length(&self, text: usize) -> usize {
        self.lengths.get(text).copied().unwrap_or_default()
    }

    pub fn texts_with(&self, term: &str) -> &[usize] {
        self.stems.get(term).and_then(|term| self.terms.get(*term)).map_or(&[], |(_, uses)| uses)
    }

    /// For each text: 1 if it has the term, less if it has a word like it, else 0.
    pub fn presence(&self, term: &str) -> Vec<f32> {
        let mut presence = vec![0.0_f32; self.lengths.len()];
        let mut mark = |uses: &[usize], likeness: f32| {
            for text in uses {
                if let Some(best) = presence.get_mut(*text) {
                    *best = best.max(likeness);
                }
            }
        };
        mark(self.texts_with(term), 1.0);
        let letters: Vec<char> = term.chars().collect();
        if letters.len() >= SHARED_LETTERS && !term.starts_with(|c: char| c.is_numeric() || is_unspaced(c)) {
            for (other, uses) in &self.terms {
                if let Some(likeness) = likeness(term, &letters, other) {
                    mark(uses, likeness);
                }
            }
        }
        presence
    }
}

const SHARED_LETTERS: usize = 4;

/// How alike two terms are, if at all: inflections begin alike, a compound holds its parts, and a
/// misspelling differs only at one spot.
fn likeness(term: &str, letters: &[char], other: &str) -> Option<f32> {
    let start = letters.iter().zip(other.chars()).take_while(|(a, b)| **a == *b).count();
    let end = letters.iter().rev().zip(other.chars().rev()).take_while(|(a, b)| **a == *b).count();
    let (longer, shorter) = if term.len() > other.len() { (term, other) } else { (other, term) };
    if start + end < 2 && longer.len() < shorter.len() + 5 {
        return None;
    }
    let length = other.chars().count();
    let (most, least) = (length.max(letters.len()), length.min(letters.len()));
    let shared = if most >= 6 && start > 0 && start + end + 1 + usize::from(most >= 8) >= most {
        (start + end).min(least)
    } else if start >= SHARED_LETTERS && (start * 3 >= least * 2 || start >= 6) {
        start
    } else if least > SHARED_LETTERS && longer.contains(shorter) {
        least
    } else {
        return None;
    };
    Some(0.3 + 0.6 * shared as f32 / most as f32)
}

/// BM25's weight for a term that is in `found` of `all` texts.
pub(super) fn rarity(found: f32, all: usize) -> f32 {
    (1.0 + (all as f32 - found + 0.5) / (found + 0.5)).ln()
}
