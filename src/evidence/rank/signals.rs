//! How likely each sentence is to answer a question.
//!
//! The weights are those of a softmax regression on half of the SQuAD articles, rounded; see `docs/checking.md`.

use super::{SentenceIndex, index::rarity, question::Question, sentence_index::Entry};
use crate::evidence::pace::Pace;

// What one term of the question adds, for each unit of its rarity, by where it is found.
const IN_SENTENCE: f32 = 1.1;
const IN_PARAGRAPH: f32 = 2.1;
const IN_SENTENCE_BEFORE: f32 = 0.6;
const IN_ANTECEDENT: f32 = 0.9;
const IN_SENTENCE_AFTER: f32 = 0.2;
const IN_NEXT_PARAGRAPHS: f32 = 0.5;
const IN_HEADING_OR_TITLE: f32 = 2.5;
/// What any term in the sentence adds, however common it is.
const FOR_ANY_TERM: f32 = 2.0;

impl SentenceIndex<'_> {
    /// For each entry, the logarithm of its odds of holding the answer, give or take a constant.
    pub(super) async fn scores(&self, question: &Question, pace: &mut Pace<'_>) -> Vec<f32> {
        let mut scores = vec![0.0; self.entries.len()];
        let lengths = self.block_sums(&|text| self.index.length(text) as f32);
        let mut total = 0.0;
        for term in &question.terms {
            total += self.add_term(&self.index.presence(term), &lengths, &mut scores);
            pace.spend(self.entries.len()).await;
        }
        // A long question would otherwise be far surer of its best sentence than a short one.
        let scale = f32::max(total, 1.0).sqrt();
        self.entries.iter().zip(scores).map(|(entry, score)| score / scale + kind_of_answer(question, entry)).collect()
    }

    /// Adds one term's part to each score, and returns the term's rarity.
    fn add_term(&self, presence: &[f32], lengths: &[f32], scores: &mut [f32]) -> f32 {
        if presence.iter().all(|present| *present == 0.0) {
            return 0.0;
        }
        let present = |text: usize| presence.get(text).copied().unwrap_or_default();
        let counts = self.block_sums(&present);
        let count = |block: Option<usize>| block.and_then(|block| counts.get(block)).copied().unwrap_or_default();
        let weight = rarity(counts.iter().map(|count| count.min(1.0)).sum(), counts.len());
        let average = lengths.iter().sum::<f32>().max(1.0) / lengths.len() as f32;
        for (at, (entry, score)) in self.entries.iter().zip(scores).enumerate() {
            let neighbour = |at: Option<usize>| {
                let other = at.and_then(|at| self.entries.get(at)).filter(|other| other.block == entry.block);
                other.map_or(0.0, |other| present(other.text))
            };
            let (own, in_block) = (present(entry.text), count(Some(entry.block)));
            let length = lengths.get(entry.block).map_or(1.0, |length| length / average);
            let bm25 = in_block * 2.2 / (in_block + 1.2 * (0.25 + 0.75 * length));
            let before = if entry.antecedent.is_some() { IN_ANTECEDENT } else { IN_SENTENCE_BEFORE };
            let context = before * neighbour(at.checked_sub(1))
                + IN_SENTENCE_AFTER * neighbour(Some(at + 1))
                + IN_HEADING_OR_TITLE * present(entry.heading).max(present(entry.title));
            let beside = count(entry.block.checked_sub(1)).min(1.0) + count(Some(entry.block + 1)).min(1.0);
            // A term that the whole paragraph repeats does not tell its sentences apart.
            let found = IN_SENTENCE * own / in_block.max(1.0).sqrt()
                + IN_PARAGRAPH * bm25
                + (1.0 - own) * context
                + IN_NEXT_PARAGRAPHS * (1.0 - in_block.min(1.0)) * beside;
            *score += weight * found + FOR_ANY_TERM * own;
        }
        weight
    }

    fn block_sums(&self, value: &dyn Fn(usize) -> f32) -> Vec<f32> {
        let entries = self.blocks.iter().map(|block| self.entries.get(block.clone()).unwrap_or_default());
        entries.map(|entries| entries.iter().map(|entry| value(entry.text)).sum()).collect()
    }
}

/// Favours a year for "when", a digit for "how many" and names for "who".
fn kind_of_answer(question: &Question, entry: &Entry) -> f32 {
    let time = if question.asks_time && entry.has_year { 2.1 } else { 0.0 };
    let amount = if question.asks_amount && entry.has_digit { 0.7 } else { 0.0 };
    let name = if question.asks_name { 0.2 * entry.capitals.min(4) as f32 } else { 0.0 };
    time + amount + name
}
