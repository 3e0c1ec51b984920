//! How likely each sentence is to answer a question.

use super::{
    Shelf,
    index::{Hit, rarity},
    question::Question,
};
use crate::evidence::pace::Pace;

/// What is known of one sentence. The signals that sum over the question's terms weigh each by its rarity.
#[derive(Clone, Copy, Default)]
pub(super) struct Signals {
    /// Terms in the sentence.
    own: f32,
    /// BM25 of its paragraph.
    paragraph: f32,
    /// Terms that it lacks, in the sentence before, the sentence after, or anywhere in its paragraph.
    before: f32,
    after: f32,
    nearby: f32,
    /// Terms that it lacks, in the paragraphs on each side.
    around: f32,
    /// Terms that it lacks, in its heading or its document's title.
    label: f32,
    /// Terms that follow one another here as in the question.
    phrase: f32,
    /// How many terms it has, however common.
    count: f32,
}

impl Shelf<'_> {
    /// For each entry, the logarithm of its odds of holding the answer, give or take a constant.
    pub(super) async fn scores(&self, question: &Question, pace: &mut Pace<'_>) -> Vec<f32> {
        let features = self.features(question, pace).await;
        features.iter().map(|row| row.iter().zip(WEIGHTS).map(|(value, weight)| value * weight).sum()).collect()
    }

    pub(super) async fn features(&self, question: &Question, pace: &mut Pace<'_>) -> Vec<[f32; 15]> {
        let mut signals = vec![Signals::default(); self.entries.len()];
        let lengths: Vec<f32> = self.block_sums(&|text| self.index.length(text) as f32);
        let mut earlier = Vec::new();
        let mut total = 0.0;
        for term in &question.terms {
            let hits = self.index.hits(term);
            total += self.weigh_term(&hits, &earlier, &lengths, &mut signals);
            pace.spend(self.entries.len() + hits.len()).await;
            earlier = hits;
        }
        // A long question would otherwise be far surer of its best sentence than a short one.
        let scale = 1.0 / f32::max(total, 1.0).sqrt();
        let flag = |on: bool| f32::from(u8::from(on));
        let rows = self.entries.iter().zip(signals).map(|(entry, s)| {
            [
                s.own * scale,
                s.paragraph * scale,
                s.before * scale,
                s.after * scale,
                s.nearby * scale,
                s.around * scale,
                s.label * scale,
                s.phrase * scale,
                s.count * scale,
                (entry.cost as f32).ln(),
                flag(question.asks_time && entry.has_year),
                flag(question.asks_amount && entry.has_digit),
                flag(question.asks_name) * (entry.capitals.min(4) as f32),
                flag(
                    self.blocks
                        .get(entry.block)
                        .is_some_and(|b| self.entries.get(b.start).is_some_and(|e| e.text == entry.text)),
                ),
                flag(entry.antecedent.is_some()) * s.before * scale,
            ]
        });
        rows.collect()
    }

    /// Adds one term's part to each sentence's signals, and returns its weight.
    fn weigh_term(&self, hits: &[Hit], earlier: &[Hit], lengths: &[f32], signals: &mut [Signals]) -> f32 {
        if hits.is_empty() {
            return 0.0;
        }
        let presence = self.index.presence(hits);
        let present = |text: usize| presence.get(text).copied().unwrap_or_default();
        let counts = self.block_sums(&present);
        let count = |block: Option<usize>| block.and_then(|block| counts.get(block)).copied().unwrap_or_default();
        let weight = rarity(counts.iter().map(|count| count.min(1.0)).sum(), counts.len());
        let average = lengths.iter().sum::<f32>().max(1.0) / lengths.len() as f32;
        let phrases = self.index.presence(&following(hits, earlier));
        for (at, (entry, signals)) in self.entries.iter().zip(signals).enumerate() {
            let own = present(entry.text);
            let neighbour = |at: Option<usize>| {
                let other = at.and_then(|at| self.entries.get(at)).filter(|other| other.block == entry.block);
                other.map_or(0.0, |other| present(other.text))
            };
            let in_block = count(Some(entry.block));
            let length = lengths.get(entry.block).map_or(1.0, |length| length / average);
            let beside = count(entry.block.checked_sub(1)).min(1.0) + count(Some(entry.block + 1)).min(1.0);
            let lacking = weight * (1.0 - own);
            // A term that the whole paragraph repeats does not tell its sentences apart.
            signals.own += weight * own / in_block.max(1.0).sqrt();
            signals.paragraph += weight * in_block * 2.2 / (in_block + 1.2 * (0.25 + 0.75 * length));
            signals.before += lacking * neighbour(at.checked_sub(1));
            signals.after += lacking * neighbour(Some(at + 1));
            signals.nearby += weight * in_block.min(1.0);
            signals.around += weight * (1.0 - in_block.min(1.0)) * beside;
            signals.label += lacking * present(entry.heading).max(present(entry.title));
            signals.phrase += weight * phrases.get(entry.text).copied().unwrap_or_default();
            signals.count += own;
        }
        weight
    }

    fn block_sums(&self, value: &dyn Fn(usize) -> f32) -> Vec<f32> {
        let entries = self.blocks.iter().map(|block| self.entries.get(block.clone()).unwrap_or_default());
        entries.map(|entries| entries.iter().map(|entry| value(entry.text)).sum()).collect()
    }
}

const WEIGHTS: [f32; 15] = [2.0, 1.0, 0.4, 0.2, 1.0, 0.2, 1.5, 0.6, 1.0, 0.3, 1.5, 1.5, 0.2, 0.2, 0.3];

/// The hits that come within three words after one of `earlier`.
fn following(hits: &[Hit], earlier: &[Hit]) -> Vec<Hit> {
    let places: fnv::FnvHashSet<(usize, usize)> = earlier.iter().map(|hit| (hit.text, hit.position)).collect();
    let follows = |hit: &&Hit| (1..=hit.position.min(3)).any(|gap| places.contains(&(hit.text, hit.position - gap)));
    hits.iter().filter(follows).copied().collect()
}
