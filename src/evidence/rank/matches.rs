//! Which of a few short texts say what another says.

use super::{
    best_first,
    index::{Index, rarity},
    question::distinct_terms,
};

/// The candidates that share a content word with `text`, best first. Each score is the share, from 0 to 1, of the
/// content words of `text` that the candidate has, with the rarer words counting for more.
pub fn best_matches(text: &str, candidates: &[&str]) -> Vec<(usize, f32)> {
    let mut index = Index::default();
    for candidate in candidates {
        index.add(candidate);
    }
    let mut scores = vec![0.0; candidates.len()];
    let mut total = 0.0;
    for term in distinct_terms(text) {
        let presence = index.presence(&term);
        // A word that no candidate has weighs as one that a single candidate has, or it would outweigh all others.
        let weight = 1.0 + rarity(presence.iter().sum::<f32>().max(1.0), candidates.len());
        total += weight;
        scores.iter_mut().zip(presence).for_each(|(score, present)| *score += weight * present);
    }
    best_first(
        scores.into_iter().enumerate().filter(|(_, score)| *score > 0.0).map(|(at, s)| (at, s / total)).collect(),
    )
}

/// The score of the best of [`best_matches`], or 0 if there is none.
pub fn best_share(text: &str, candidates: &[&str]) -> f32 {
    best_matches(text, candidates).first().map_or(0.0, |(_, share)| *share)
}

/// The share of `text`'s words that `other` holds; `None` across languages, where words tell nothing.
pub fn shared_wording(text: &str, other: &str) -> Option<f32> {
    use crate::evidence::guess_language;
    (guess_language(text) == guess_language(other)).then(|| best_share(text, &[other]))
}
