//! Chooses whole sections to read, where the documents are too long to read whole.

use std::{collections::BTreeSet, ops::Range};

use super::{Ranker, SentenceIndex, best_first, in_its_place, in_order_of, question::Question};
use crate::evidence::{Pause, estimate_tokens, pace::Pace};

/// A longer section is offered in stretches of about this many tokens, each ending with a paragraph where it can.
const STRETCH_TOKENS: usize = 700;

/// The sentences that a ranker reads to choose among sections.
const RERANKED: usize = 64;

/// Sentences by the id of their origin and their number in it.
pub type SentenceSet = BTreeSet<(String, usize)>;

/// What a sentence takes of a prompt, its number included.
pub fn reading_tokens(sentence: &str) -> usize {
    estimate_tokens(sentence) + 3
}

struct Stretch {
    entries: Range<usize>,
    tokens: usize,
}

impl SentenceIndex<'_> {
    /// The sentences of the sections that best answer the questions, within `budget` tokens. Each question gets its
    /// best section before any gets its second.
    pub async fn best_sections(
        &self,
        questions: &[&str],
        budget: usize,
        skip: &SentenceSet,
        pause: Pause<'_>,
    ) -> SentenceSet {
        let pace = &mut Pace::new(pause);
        let name = |at: usize| self.entries.get(at).map(|entry| (entry.document.origin.id.clone(), entry.number));
        let mut stretches = self.stretches((budget / 4).clamp(100, STRETCH_TOKENS));
        stretches.retain(|stretch| stretch.entries.clone().filter_map(name).any(|name| !skip.contains(&name)));
        let mut orders = Vec::new();
        if stretches.iter().map(|stretch| stretch.tokens).sum::<usize>() <= budget {
            orders.push((0..stretches.len()).collect());
        } else {
            for question in questions {
                orders.push(self.ranked(&stretches, question, pace).await);
            }
        }
        let (mut taken, mut room) = (BTreeSet::new(), budget);
        for turn in 0..stretches.len() {
            for index in orders.iter().filter_map(|order: &Vec<usize>| order.get(turn)) {
                let left = stretches.get(*index).and_then(|stretch| room.checked_sub(stretch.tokens));
                if let Some(left) = left.filter(|_| taken.insert(*index)) {
                    room = left;
                }
            }
        }
        taken
            .iter()
            .filter_map(|index| stretches.get(*index))
            .flat_map(|stretch| stretch.entries.clone())
            .filter_map(name)
            .collect()
    }

    /// Lets a ranker order the sentences that best match the question. [`Self::best_sections`] then goes by that order.
    pub async fn consult(&mut self, ranker: &dyn Ranker, question: &str, pause: Pause<'_>) -> Result<(), String> {
        let scores = self.scores(&Question::new(question, ""), &mut Pace::new(pause)).await;
        let mut best = best_first(scores.into_iter().enumerate().collect());
        best.truncate(RERANKED);
        let entries = best.iter().filter_map(|(at, _)| self.entries.get(*at));
        let logits = ranker.scores(question, entries.map(|it| in_its_place(it.document, it.number)).collect()).await?;
        self.reranked = best.into_iter().map(|(at, _)| at).zip(logits).collect();
        Ok(())
    }

    /// The id of the document whose sentence best answers the question.
    pub async fn best_document(&self, question: &str, pause: Pause<'_>) -> Option<&str> {
        let scores = self.scores(&Question::new(question, ""), &mut Pace::new(pause)).await;
        let (_, entry) = scores.iter().zip(&self.entries).max_by(|one, other| one.0.total_cmp(other.0))?;
        Some(&entry.document.origin.id)
    }

    async fn ranked(&self, stretches: &[Stretch], question: &str, pace: &mut Pace<'_>) -> Vec<usize> {
        let scores = self.scores(&Question::new(question, ""), pace).await;
        // Scores are logarithms of odds, so this adds up the odds of a stretch's sentences.
        let odds = |stretch: &Stretch| {
            scores.get(stretch.entries.clone()).unwrap_or_default().iter().map(|score| score.exp()).sum()
        };
        let by_words = best_first(stretches.iter().map(odds).enumerate().collect());
        let by_ranker = |(index, _): &(usize, f32)| {
            let is_within = |at: &usize| stretches.get(*index).is_some_and(|stretch| stretch.entries.contains(at));
            self.reranked
                .iter()
                .filter(|(at, _)| is_within(at))
                .map(|(_, logit)| logit.exp())
                .fold(0.0, |sum, it| sum + it)
        };
        let order = in_order_of(&by_words.iter().map(by_ranker).collect::<Vec<_>>(), &by_words);
        order.into_iter().map(|(index, _)| index).collect()
    }

    fn stretches(&self, size: usize) -> Vec<Stretch> {
        let mut stretches: Vec<Stretch> = Vec::new();
        for (at, entry) in self.entries.iter().enumerate() {
            let tokens = reading_tokens(&entry.sentence.text);
            let before = at.checked_sub(1).and_then(|at| self.entries.get(at));
            let limit = if before.is_some_and(|before| before.block == entry.block) { 2 * size } else { size };
            match stretches.last_mut() {
                Some(open)
                    if before.is_some_and(|before| before.heading == entry.heading)
                        && open.tokens + tokens <= limit =>
                {
                    open.entries.end = at + 1;
                    open.tokens += tokens;
                }
                _ => stretches.push(Stretch { entries: at..at + 1, tokens }),
            }
        }
        stretches
    }
}
