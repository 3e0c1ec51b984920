//! Chooses the passages of some documents that best answer a question, within a budget.

pub mod answers;
mod index;
mod matches;
mod question;
mod ranker;
mod sections;
mod sentence_index;
mod shortlist;
mod signals;
mod tables;
#[cfg(test)]
mod tests;

use std::{collections::BTreeSet, rc::Rc};

pub use matches::{best_matches, best_share, shared_wording};
pub use ranker::Ranker;
pub use sections::{SentenceSet, reading_tokens};
pub use sentence_index::{SentenceIndex, opens_with_pronoun};

use self::{question::Question, ranker::in_its_place, sentence_index::Entry};
use super::{Document, Passage, Pause, TableRead, pace::Pace, terms};

/// How many sentences back the antecedent of a chain of pronouns is looked for.
const LONGEST_CHAIN: usize = 4;
/// Chosen sentences of one section share a passage unless more than this many lie between them.
const WIDEST_GAP: usize = 8;
/// What a sentence costs beyond its characters: its number in the prompt, and a reader's attention.
const OVERHEAD: f32 = 40.0;

pub struct Want<'a> {
    pub question: &'a str,
    /// Search terms, which add to the question's own words.
    pub terms: &'a str,
    /// Characters of sentence text.
    pub budget: usize,
    /// Takes the place of `budget`, if it is larger, when a table is read whole. With 0, none is.
    pub table_budget: usize,
    /// The origin id and number of each sentence that has been read already.
    pub skip: &'a BTreeSet<(String, usize)>,
}

impl Want<'_> {
    fn has_read(&self, entry: &Entry) -> bool {
        !self.skip.is_empty() && self.skip.contains(&(entry.document.origin.id.clone(), entry.number))
    }
}

/// The best passage comes first. A sentence that was read already comes again only as an antecedent or in a whole table.
pub async fn choose_passages(documents: &[Rc<Document>], want: &Want<'_>, pause: Pause<'_>) -> Vec<Passage> {
    SentenceIndex::about(documents, &format!("{} {}", want.question, want.terms), pause).await.choose(want, pause).await
}

impl SentenceIndex<'_> {
    pub async fn choose(&self, want: &Want<'_>, pause: Pause<'_>) -> Vec<Passage> {
        let pace = &mut Pace::new(pause);
        let question = Question::new(want.question, want.terms);
        let scores = self.scores(&question, pace).await;
        let table = self.whole_table(&question, want, &scores, pace).await;
        let rows = table.as_ref().map_or(&[][..], |(rows, _)| rows);
        let left = want.budget.max(want.table_budget) - rows.iter().map(|at| self.cost(*at)).sum::<usize>();
        let chosen = self.fill(want, want.budget.min(left), rows, &scores, pace).await;

        let mut groups: Vec<(Vec<usize>, Option<TableRead>)> = Vec::new();
        groups.extend(table.map(|(rows, read)| (rows, Some(read))));
        groups.extend(chosen.chunk_by(|a, b| self.are_neighbours(*a, *b)).map(|group| (group.to_vec(), None)));
        let best = |(group, table): &(Vec<usize>, Option<TableRead>)| match table {
            Some(_) => f32::MAX,
            None => group.iter().filter_map(|at| scores.get(*at).copied()).fold(f32::MIN, f32::max),
        };
        let order = best_first(groups.iter().map(best).enumerate().collect());
        order
            .iter()
            .filter_map(|(at, _)| groups.get(*at))
            .filter_map(|(group, read)| self.passage(group, *read))
            .collect()
    }

    /// The entries, in reading order, that give the best odds for each character of `room`.
    async fn fill(
        &self,
        want: &Want<'_>,
        mut room: usize,
        rows: &[usize],
        scores: &[f32],
        pace: &mut Pace<'_>,
    ) -> Vec<usize> {
        let mut taken: BTreeSet<usize> = rows.iter().copied().collect();
        let mut said = BTreeSet::new();
        for entry in self.entries.iter().filter(|entry| want.has_read(entry)) {
            said.insert(self.wording(entry));
            pace.spend(entry.cost).await;
        }
        let worth = |(at, score): (usize, &f32)| (at, score - (self.cost(at) as f32 + OVERHEAD).ln());
        for (at, _) in best_first(scores.iter().enumerate().map(worth).collect()) {
            let Some(entry) = self.entries.get(at).filter(|entry| entry.cost <= room) else { continue };
            pace.spend(entry.cost).await;
            let group: Vec<usize> = self.with_antecedents(at).into_iter().filter(|at| !taken.contains(at)).collect();
            if let Some(left) = room.checked_sub(group.iter().map(|at| self.cost(*at)).sum())
                && group.contains(&at)
                && !said.contains(&self.wording(entry))
            {
                room = left;
                said.extend(group.iter().filter_map(|at| self.entries.get(*at)).map(|entry| self.wording(entry)));
                taken.extend(group);
            }
        }
        taken.into_iter().filter(|at| rows.binary_search(at).is_err()).collect()
    }

    /// The entry, the one before it if it opens with a pronoun, and the one where that chain of pronouns starts.
    fn with_antecedents(&self, at: usize) -> Vec<usize> {
        let chain = std::iter::successors(Some(at), |at| self.entries.get(*at)?.antecedent);
        let mut group: Vec<usize> = chain.take(LONGEST_CHAIN + 1).collect();
        if group.len() > 3 {
            group.drain(2..group.len() - 1);
        }
        group
    }

    /// Equal for sentences that say the same. A row or a sentence that leans on another means what its place makes it.
    fn wording(&self, entry: &Entry) -> String {
        let words = terms(&entry.sentence.text).join(" ");
        let stands_alone = entry.sentence.kind == super::SentenceKind::Prose && entry.antecedent.is_none();
        if stands_alone { words } else { format!("{} {words}", entry.text) }
    }

    fn cost(&self, at: usize) -> usize {
        self.entries.get(at).map_or(0, |entry| entry.cost)
    }

    fn are_neighbours(&self, first: usize, second: usize) -> bool {
        let heading = |at: usize| self.entries.get(at).map(|entry| entry.heading);
        second - first <= WIDEST_GAP + 1 && heading(first) == heading(second)
    }

    fn passage(&self, group: &[usize], table: Option<TableRead>) -> Option<Passage> {
        let first = self.entries.get(*group.first()?)?;
        let section = first.document.sections.get(first.sentence.section).cloned().unwrap_or_default();
        let entries = group.iter().filter_map(|at| self.entries.get(*at));
        Some(Passage {
            source: first.document.origin.id.clone(),
            section: section.heading,
            anchor: section.anchor,
            sentences: entries.map(|entry| (entry.number, entry.sentence.text.clone())).collect(),
            table,
        })
    }
}

/// The items by their scores, highest first.
pub fn in_order_of<T: Clone>(scores: &[f32], items: &[T]) -> Vec<T> {
    let order = best_first(scores.iter().copied().enumerate().collect());
    order.iter().filter_map(|(at, _)| items.get(*at).cloned()).collect()
}

/// Highest score first; equals stay in order.
fn best_first(mut scored: Vec<(usize, f32)>) -> Vec<(usize, f32)> {
    scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    scored
}
