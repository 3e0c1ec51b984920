//! An everyday question, and what kind of thing would answer it.

use std::{collections::BTreeMap, sync::LazyLock};

use super::super::question::Question;
use crate::evidence::{
    letters::{fold, has_phrase},
    terms,
};

/// Each line has words that people ask with, then those that an encyclopedia answers with. English only.
static RELATED: LazyLock<BTreeMap<String, Vec<String>>> = LazyLock::new(|| {
    let mut related = BTreeMap::<_, Vec<_>>::new();
    for (asked, said) in include_str!("related.txt").lines().filter_map(|line| line.split_once(':')) {
        let said = terms(said);
        for term in terms(asked) {
            related.entry(term).or_default().extend_from_slice(&said);
        }
    }
    related
});
/// Words that together mean something that none of them means alone.
const IDIOMS: &str = "how long live: lifespan, many people live: population, make money: revenue, cost to make: cost, \
    come out: release, come from: origin, break up: split, grow up: childhood, come up with: idea, made of: composition, \
    take over: succeed, take place: happen, used to be called: rename";
const ASKS_REASON: &str = "why|how come|warum|wieso|pourquoi|por que|perche|почему|为什么|為什麼|なぜ|なんで|どうして";
const ASKS_PLACE: &str = "where|wo|donde|dove|onde|где|哪里|どこ";

pub struct Asked {
    pub(in crate::evidence::rank) question: Question,
    /// Every word, in order.
    pub words: Vec<String>,
    /// Its content words, and those that are related to them.
    pub cues: Vec<String>,
    /// The word after "how", if it is one such as "long" or "old".
    pub measure: Option<String>,
    pub asks_reason: bool,
    pub asks_place: bool,
}

impl Asked {
    pub fn new(text: &str) -> Self {
        let folded = fold(text);
        let (mut question, words) = (Question::new(text, ""), terms(text));
        let typed: Vec<String> = question.terms.iter().flat_map(|term| related(term)).collect();
        for (idiom, meaning) in IDIOMS.split(", ").filter_map(|idiom| idiom.split_once(": ")) {
            let idiom = terms(idiom);
            if idiom.iter().all(|word| words.contains(word)) {
                question.terms.retain(|term| !idiom.contains(term));
                question.terms.extend(terms(meaning));
            }
        }
        // The "long" of "how long" names the unit of the answer, and is no word to look for.
        let is_measure =
            |term: &String| words.windows(2).any(|pair| pair == ["how", term]) && !related(term).is_empty();
        let measure = question.terms.iter().position(is_measure).map(|place| question.terms.remove(place));
        let meant = question.terms.iter().flat_map(|term| related(term)).chain(question.terms.clone());
        Self {
            cues: typed.into_iter().chain(meant).collect(),
            measure,
            question,
            words,
            asks_reason: has_phrase(&folded, ASKS_REASON),
            asks_place: has_phrase(&folded, ASKS_PLACE),
        }
    }
}

pub fn related(term: &str) -> Vec<String> {
    RELATED.get(term).cloned().unwrap_or_default()
}
