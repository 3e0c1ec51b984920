//! Ties a note to source sentences. A model only points; the quotes are looked up here.

use crate::research::calls::prompt::clipped;
use crate::{
    evidence::{Quote, best_matches, best_share, content_terms, guess_language, opens_with_pronoun, terms},
    report,
};

/// The share of a note's words that its sentences must hold when the model pointed at them.
const POINTED: f32 = 0.35;
/// And when the ranker has to find them.
const FOUND: f32 = 0.55;

/// A sentence as a researcher sees it, with the title that its pronouns may stand for.
pub struct Shown {
    pub quote: Quote,
    pub title: String,
}

impl Shown {
    fn wording(&self) -> String {
        format!("{} {} {}", self.title, self.quote.section, self.quote.text)
    }

    /// Whole words only: the ranker would find half of "earthquakes" in "Earth".
    pub fn has_most_words_of(&self, question: &str) -> bool {
        let (asked, said) = (content_terms(question), terms(&self.wording()));
        asked.iter().filter(|word| said.contains(word)).count() * 2 > asked.len()
    }
}

/// The share of `text`'s words that `evidence` holds; `None` across languages, where words tell nothing.
pub fn overlap(text: &str, evidence: &str) -> Option<f32> {
    (guess_language(text) == guess_language(evidence)).then(|| best_share(text, &[evidence]))
}

/// The indexes of the sentences that best match `text`, down to a share of `least`.
pub fn closest(text: &str, shown: &[Shown], least: f32) -> Vec<(usize, f32)> {
    let wordings: Vec<String> = shown.iter().map(Shown::wording).collect();
    let mut ranked = best_matches(text, &wordings.iter().map(String::as_str).collect::<Vec<_>>());
    ranked.retain(|(_, score)| *score >= least);
    ranked
}

/// Up to three of the closest sentences. After the first, each is nearly as close or has a word of `claim` that is new.
pub fn bearing_on(claim: &str, shown: &[Shown]) -> Vec<usize> {
    let ranked = closest(claim, shown, 0.25);
    let best = ranked.first().map_or(0.0, |(_, score)| *score);
    let mut lacking = content_terms(claim);
    let adds = |(index, score): &(usize, f32)| {
        let (said, before) =
            (shown.get(*index).map(|shown| terms(&shown.wording())).unwrap_or_default(), lacking.len());
        lacking.retain(|word| !said.contains(word));
        lacking.len() < before || *score >= best * 0.9
    };
    ranked.into_iter().take(3).filter(adds).map(|(index, _)| index).collect()
}

/// A note's words, and the numbers in its markers.
pub fn split(note: &str) -> (String, Vec<u32>) {
    // A small model numbers its notes as the sentences were numbered, but counts its own.
    let numbered = note.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let note = numbered.filter(|(number, _)| number.parse::<u8>().is_ok()).map_or(note, |(_, rest)| rest);
    let blocks = report::parse(&clipped(note, 600));
    let claims = report::claims(&blocks);
    let words: Vec<&str> = claims.iter().map(|claim| claim.text.as_str()).collect();
    (words.join(" "), claims.iter().flat_map(|claim| claim.notes.clone()).collect())
}

/// The sentences that carry a note: those pointed at (from 1) if they do, else the ranker's. May be none.
pub fn locate(text: &str, pointed: &[u32], shown: &[Shown]) -> Vec<Quote> {
    let holds = |indexes: &[usize]| {
        let wordings = indexes.iter().filter_map(|index| shown.get(*index)).map(Shown::wording);
        overlap(text, &wordings.collect::<Vec<_>>().join(" "))
    };
    let index_of = |number: &u32| (*number as usize).checked_sub(1).filter(|index| *index < shown.len());
    let pointed: Vec<usize> = pointed.iter().filter_map(index_of).collect();
    let best: Vec<usize> = closest(text, shown, 0.2).into_iter().take(2).map(|(index, _)| index).collect();
    let (first, both) = (best.get(..1).unwrap_or_default(), best.as_slice());
    let score = |indexes: &[usize]| holds(indexes).unwrap_or(0.0);
    let found = if score(both) > score(first) + 0.1 { both } else { first };
    // A pointer that is off by one still shares the article's words, so a far better match overrules it.
    let is_sound = holds(&pointed).is_none_or(|share| share >= POINTED && share + 0.3 > score(first));
    if !pointed.is_empty() && is_sound {
        quotes(&pointed, shown)
    } else if score(found) >= FOUND {
        quotes(found, shown)
    } else {
        Vec::new()
    }
}

/// In source order, each with the sentence that its opening pronoun refers to.
pub fn quotes(indexes: &[usize], shown: &[Shown]) -> Vec<Quote> {
    let mut chosen = std::collections::BTreeMap::new();
    for quote in indexes.iter().filter_map(|index| shown.get(*index)).map(|shown| &shown.quote) {
        let is_before = |other: &&Quote| other.source == quote.source && other.number + 1 == quote.number;
        let before = shown.iter().map(|shown| &shown.quote).find(is_before).filter(|_| opens_with_pronoun(&quote.text));
        chosen.extend(before.into_iter().chain([quote]).map(|quote| ((&quote.source, quote.number), quote)));
    }
    chosen.into_values().cloned().collect()
}
