//! Which words each document has, split into shards so that a search reads only those of its own words.

use std::{borrow::Cow, hash::Hasher};

use fnv::{FnvHashMap, FnvHasher};

use super::{Entry, Record};
use crate::{
    evidence::{Document, content_terms, terms},
    ports::{Ports, StoreError},
};

pub(super) const SHARDS: u64 = 64;
/// A document's rarest terms beyond this many are left out, numbers first. A long novel has about 20,000.
const MAX_TERMS: usize = 100_000;
const MAX_QUERY_TERMS: usize = 16;
/// Terms that begin with the same letters share a shard, so a term this long also finds the longer ones.
const SHARED_LETTERS: usize = 4;
/// A word of a file's name counts as this many in its text.
const NAME_WEIGHT: u32 = 5;

pub(super) fn shard_prefix(shard: u64) -> String {
    format!("library/words/{shard}/")
}

fn shard_of(term: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    term.chars().take(SHARED_LETTERS).for_each(|letter| hasher.write(&u32::from(letter).to_le_bytes()));
    (hasher.finish() >> 16) % SHARDS
}

/// Each shard reads " term:count term:count".
pub(super) fn shards(document: &Document) -> impl Iterator<Item = Record> {
    let mut counts: FnvHashMap<String, u32> = FnvHashMap::default();
    let headings = document.sections.iter().map(|section| (Cow::from(&section.heading), 1));
    let sentences = document.unfolded().map(|sentence| (Cow::from(sentence.into_owned().text), 1));
    // Stemming is slow, so each word is counted as it is written and stemmed once.
    let mut written: FnvHashMap<String, u32> = FnvHashMap::default();
    for (text, weight) in
        [(Cow::from(&document.origin.title), NAME_WEIGHT)].into_iter().chain(headings).chain(sentences)
    {
        for word in text.split(' ') {
            if let Some(count) = written.get_mut(word) {
                *count += weight;
            } else if written.len() + counts.len() < MAX_TERMS || word.contains(char::is_alphabetic) {
                written.insert(word.to_owned(), weight);
            }
        }
        if written.len() > 2 * MAX_TERMS {
            count_terms(&mut written, &mut counts);
        }
    }
    count_terms(&mut written, &mut counts);
    let mut counts: Vec<(String, u32)> = counts.into_iter().collect();
    if counts.len() > MAX_TERMS {
        let rank = |(term, count): &(String, u32)| (!term.contains(char::is_alphabetic), std::cmp::Reverse(*count));
        counts.select_nth_unstable_by_key(MAX_TERMS, rank);
        counts.truncate(MAX_TERMS);
    }
    let mut shards: FnvHashMap<u64, String> = FnvHashMap::default();
    for (term, count) in counts {
        shards.entry(shard_of(&term)).or_default().push_str(&format!(" {term}:{count}"));
    }
    shards.into_iter().map(|(shard, words)| (shard_prefix(shard) + &document.origin.id, words))
}

fn count_terms(written: &mut FnvHashMap<String, u32>, counts: &mut FnvHashMap<String, u32>) {
    for (word, count) in written.drain() {
        terms(&word).into_iter().for_each(|term| *counts.entry(term).or_default() += count);
    }
}

/// The BM25 score of each of `entries`: zero for one that has no word of `query`.
pub(super) async fn scores(ports: &Ports, entries: &[Entry], query: &str) -> Result<Vec<f32>, StoreError> {
    let mut wanted: Vec<String> = Vec::new();
    for term in content_terms(query) {
        if wanted.len() < MAX_QUERY_TERMS && !wanted.contains(&term) {
            wanted.push(term);
        }
    }
    let scans: Vec<_> = wanted.iter().map(|term| ports.durable.scan(&shard_prefix(shard_of(term)))).collect();
    let total = entries.len() as f32;
    let usual_length = entries.iter().map(|entry| entry.sentences as f32).sum::<f32>() / total;
    let mut scores = vec![0.0; entries.len()];
    for (term, scan) in wanted.iter().zip(scans) {
        let mut found = Vec::new();
        for (key, words) in scan.await? {
            ports.clock.breathe().await;
            let count = occurrences(&words, term);
            let id = key.rsplit('/').next();
            if count > 0.0 {
                found.extend(entries.iter().position(|entry| Some(&*entry.origin.id) == id).map(|at| (at, count)));
            }
        }
        let rarity = (1.0 + (total - found.len() as f32 + 0.5) / (found.len() as f32 + 0.5)).ln();
        for (at, count) in found {
            if let Some((score, entry)) = scores.get_mut(at).zip(entries.get(at)) {
                *score += rarity * count / (count + 0.6 + 0.6 * entry.sentences as f32 / usual_length.max(1.0));
            }
        }
    }
    Ok(scores)
}

fn occurrences(words: &str, term: &str) -> f32 {
    let is_stem = term.chars().filter(|letter| letter.is_alphabetic()).count() >= SHARED_LETTERS;
    let weigh = |after: &str| {
        let (ending, count) = after.split(' ').next()?.split_once(':')?;
        let count = count.parse::<u32>().ok()? as f32;
        if ending.is_empty() { Some(count) } else { is_stem.then_some(count / 4.0) }
    };
    words.split(&format!(" {term}")).skip(1).filter_map(weigh).sum()
}
