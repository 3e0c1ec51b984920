//! Finds the sentence that answers an everyday question, with no model to write. `docs/on-device.md` has the method.

mod asked;
mod cues;
mod marking;
pub mod subject;
#[cfg(test)]
mod tests;

use std::{ops::Range, rc::Rc};

use self::{asked::Asked, cues::Bearing};
use super::{Ranker, SentenceIndex, SentenceSet, best_first, in_its_place, in_order_of};
use crate::evidence::{Document, Pause, Sentence, SentenceKind, pace::Pace};

/// The sentences of a page whose cues are weighed, and those of all pages that a ranker reads.
const WEIGHED: usize = 200;
const RERANKED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confidence {
    /// The best sentence is only the closest one.
    Low,
    Likeliest,
    High,
}

/// Sentences that may answer a question, the best first.
pub struct Answers {
    candidates: Vec<Candidate>,
    is_reranked: bool,
}

#[derive(Clone)]
struct Candidate {
    document: Rc<Document>,
    number: usize,
    /// The logarithm of its odds among the candidates.
    score: f32,
    /// What its own words add to the odds that it is right, if it comes first.
    merit: f32,
    needs_the_next: bool,
}

impl Answers {
    /// `documents` come likeliest first. `about` names the question's subject, if the question itself does not.
    pub async fn by_words(
        documents: &[Rc<Document>],
        question: &str,
        about: &str,
        skip: &SentenceSet,
        pause: Pause<'_>,
    ) -> Self {
        let (asked, pace) = (Asked::new(question), &mut Pace::new(pause));
        let mut candidates = Vec::new();
        for (place, document) in documents.iter().enumerate() {
            let index = SentenceIndex::about(std::slice::from_ref(document), question, pause).await;
            let scores = index.scores(&asked.question, pace).await;
            let best = scores.iter().copied().fold(f32::MIN, f32::max);
            let bearing = Bearing::new(&index, &asked, &document.origin.title);
            let page = bearing.of_the_page(&format!("{question} {about}"), &document.origin.title, place == 0);
            let absent = bearing.absent();
            let mut promising = Vec::new();
            for (at, (entry, score)) in index.entries.iter().zip(&scores).enumerate() {
                if !entry.is_scrap() && !skip.contains(&(document.origin.id.clone(), entry.number)) {
                    promising.push((at, bearing.promise(at, entry) + score));
                }
                pace.spend(entry.cost / 4).await;
            }
            for (at, _) in best_first(promising).into_iter().take(WEIGHED) {
                let Some((entry, score)) = index.entries.get(at).zip(scores.get(at)) else { continue };
                let score = page + bearing.of_the_sentence(at, entry, score - best);
                let merit = 0.6 + 0.8 * bearing.placed(entry) - 0.6 * absent;
                let needs_the_next = bearing.leaves_it_to_the_next(at, entry);
                candidates.push(Candidate {
                    document: document.clone(),
                    number: entry.number,
                    score,
                    merit,
                    needs_the_next,
                });
                pace.spend(entry.cost * 4).await;
            }
        }
        Self::sorted(candidates, false)
    }

    /// The best of these, as a ranker that reads them would order them.
    pub async fn reranked(mut self, question: &str, ranker: &dyn Ranker) -> Result<Self, String> {
        self.candidates.truncate(RERANKED);
        let texts = self.candidates.iter().map(|it| in_its_place(&it.document, it.number)).collect();
        for (candidate, logit) in self.candidates.iter_mut().zip(ranker.scores(question, texts).await?) {
            let sentence = candidate.document.sentences.get(candidate.number);
            // The ranker learnt from prose, and thinks too little of an infobox's rows.
            let is_fact = f32::from(sentence.is_some_and(|sentence| sentence.kind == SentenceKind::Fact));
            candidate.score = 0.9 * logit + 0.08 * candidate.score + 1.6 * is_fact;
            candidate.merit = 0.31 * logit - 0.4;
        }
        Ok(Self::sorted(self.candidates, true))
    }

    fn sorted(candidates: Vec<Candidate>, is_reranked: bool) -> Self {
        let scores: Vec<f32> = candidates.iter().map(|candidate| candidate.score).collect();
        Self { candidates: in_order_of(&scores, &candidates), is_reranked }
    }

    pub fn confidence(&self) -> Confidence {
        let Some(best) = self.candidates.first() else { return Confidence::Low };
        let rivalry: f32 = self.candidates.iter().map(|other| (other.score - best.score).exp()).sum();
        match best.merit - rivalry.ln() {
            ..0.0 => Confidence::Low,
            // However well the words match, they are right too seldom to be called the answer.
            0.9.. if self.is_reranked => Confidence::High,
            _ => Confidence::Likeliest,
        }
    }

    /// Each document with a sentence's number, and those of whatever completes that sentence.
    pub fn best(&self) -> impl Iterator<Item = (&Rc<Document>, Range<usize>)> {
        self.candidates.iter().enumerate().map(|(place, it)| {
            let last = it.number + usize::from(place == 0 && it.needs_the_next);
            (&it.document, it.number..end_of_statement(&it.document, last))
        })
    }
}

/// The bytes of a sentence that are the date, amount or name that is asked for. `None` if it has no such thing.
pub fn answer_in(question: &str, sentence: &str) -> Option<Range<usize>> {
    marking::marked(&Asked::new(question), sentence)
}

/// A sentence may lead up to a formula or a list, and go on after the formula.
fn end_of_statement(document: &Document, first: usize) -> usize {
    const MOST_PIECES: usize = 8;
    let rest = document.sentences.get(first..).unwrap_or_default();
    let introduces = rest.first().is_some_and(|it| it.kind == SentenceKind::Prose && it.text.ends_with([':', '：']));
    let goes_on = |pair: &&[Sentence]| match pair {
        [before, next] if before.section == next.section => match (before.kind, next.kind) {
            (SentenceKind::Prose, SentenceKind::Formula) => !before.text.ends_with(['.', '。']),
            (SentenceKind::Formula, SentenceKind::Prose) => next.text.starts_with(char::is_lowercase),
            (_, SentenceKind::Item) => introduces,
            _ => false,
        },
        _ => false,
    };
    first + 1 + rest.windows(2).take(MOST_PIECES).take_while(goes_on).count()
}
