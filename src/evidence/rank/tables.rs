//! Finds the table that a question about a total, a count or a superlative is about.

use super::{
    SentenceIndex, Want, best_first,
    index::rarity,
    question::Question,
    sentence_index::{Entry, IndexedTable},
};
use crate::evidence::{TableRead, pace::Pace};

/// The share of the question that a table must match to be worth reading whole.
const ENOUGH: f32 = 0.5;
/// The same for a table that is most of its article, and matches only by the article's title.
const ENOUGH_BY_TITLE: f32 = 0.6;
/// A term in a cell says less of what a table is about than one in its caption, headers or heading.
const IN_CELL: f32 = 0.7;

#[derive(Clone, Default)]
struct Match {
    /// The weight of the question's terms that the table, its heading or its article's title has.
    weight: f32,
    beyond_title: bool,
    is_the_article: bool,
}

impl SentenceIndex<'_> {
    /// The entries of the best table's rows: all of them, or the best that fit.
    pub(super) async fn whole_table(
        &self,
        question: &Question,
        want: &Want<'_>,
        scores: &[f32],
        pace: &mut Pace<'_>,
    ) -> Option<(Vec<usize>, TableRead)> {
        let table = self.best_table(question, want, pace).await?;
        let mut rows: Vec<usize> = self.rows(table).map(|entry| entry.block).collect();
        rows.dedup();
        let entries = |block: usize| self.blocks.get(block).cloned().unwrap_or_default();
        let score = |block| entries(block).filter_map(|at| scores.get(at).copied()).fold(f32::MIN, f32::max);
        let (mut chosen, mut room) = (Vec::new(), want.table_budget);
        // Of a huge table, not every row is in the index.
        let all = self.rows(table).next()?.document.tables.get(table.number).map_or(0, |table| table.rows.len());
        let mut read = TableRead { table: table.number, rows: all.max(rows.len()), rows_read: 0 };
        for (block, _) in best_first(rows.into_iter().map(|block| (block, score(block))).collect()) {
            if let Some(left) = room.checked_sub(entries(block).map(|at| self.cost(at)).sum()) {
                room = left;
                chosen.extend(entries(block));
                read.rows_read += 1;
            }
        }
        chosen.sort_unstable();
        (read.rows_read > 0).then_some((chosen, read))
    }

    async fn best_table(&self, question: &Question, want: &Want<'_>, pace: &mut Pace<'_>) -> Option<&IndexedTable> {
        if !question.asks_of_all || self.tables.is_empty() {
            return None;
        }
        let mut matches = vec![Match::default(); self.tables.len()];
        let (mut known, mut unknown) = (0.0, 0.0);
        for term in question.terms.iter().filter(|term| !Question::is_about_all(term)) {
            let presence = self.index.presence(term);
            let present = |text: usize| presence.get(text).copied().unwrap_or_default();
            let found: f32 = presence.iter().sum();
            let weight = 2.0 + rarity(found, presence.len()).sqrt();
            *(if found > 0.0 { &mut known } else { &mut unknown }) += weight;
            for (table, matched) in self.tables.iter().zip(&mut matches) {
                let Some(first) = self.rows(table).next() else { continue };
                let cell = self.rows(table).map(|row| present(row.text)).fold(0.0, f32::max) * IN_CELL;
                let here = present(table.label).max(present(first.heading)).max(cell);
                matched.weight += weight * here.max(present(first.title));
                matched.beyond_title |= here > present(first.title);
                matched.is_the_article = table.entries.len() * 2 > first.document.sentences.len();
            }
            pace.spend(presence.len()).await;
        }
        let fit = self.tables.iter().zip(matches).enumerate().filter(|(_, (table, matched))| {
            let by_itself = matched.beyond_title && matched.weight >= ENOUGH * known;
            let by_title = matched.is_the_article && matched.weight > ENOUGH_BY_TITLE * (known + unknown);
            (by_itself || by_title) && self.rows(table).any(|row| !want.has_read(row))
        });
        // Between equal matches, the longer table is the main one.
        let scored = fit.map(|(at, (table, matched))| (at, matched.weight + 0.1 * (table.entries.len() as f32).ln()));
        self.tables.get(best_first(scored.collect()).first()?.0)
    }

    fn rows<'s>(&'s self, table: &'s IndexedTable) -> impl Iterator<Item = &'s Entry<'s>> {
        table.entries.iter().filter_map(|at| self.entries.get(*at))
    }
}
