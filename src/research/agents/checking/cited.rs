//! The first look: each sentence against the passages that it cites, in their paragraphs.

use std::{collections::BTreeSet, rc::Rc};

use futures::FutureExt;

use super::hearing::{Checks, Evidence, Text};
use crate::{
    evidence::{Document, Quote, SentenceSet, reading_tokens},
    ports::Pending,
    report::Look,
    research::{
        Halt, Task,
        calls::{ask::is_overflow, sources::stored},
    },
};

/// How many sentences on each side of a quote the judge sees, within its paragraph.
const AROUND: usize = 1;
/// A table of up to this many tokens is shown whole, so that a total or a superlative can be judged.
const WHOLE_TABLE: usize = 6_000;

/// Judges and logs. `hints` are further sentences that may carry them. A batch that does not fit is halved, since
/// evidence is never shortened for the judge.
pub fn check<'a>(
    task: &'a Task,
    text: &'a Text,
    places: &'a [usize],
    hints: &'a [Quote],
) -> Pending<'a, Result<Checks, Halt>> {
    async move {
        let evidence = evidence(task, text, places, hints).await;
        if evidence.quotes.is_empty() {
            return Ok(Vec::new());
        }
        match text.hear(task, places, &evidence, Look::Cited).await {
            Ok(checks) => {
                text.log(task, &checks, &evidence);
                Ok(checks)
            }
            Err(halt) if is_overflow(&halt) => {
                let mut checks = Vec::new();
                for half in places.chunks(places.len().div_ceil(2)).filter(|_| places.len() > 1) {
                    checks.extend(check(task, text, half, hints).await?);
                }
                Ok(checks)
            }
            Err(halt) => Err(halt),
        }
    }
    .boxed_local()
}

/// Groups sentences so that each group, with its evidence, fits the judge's context.
pub fn batches(text: &Text, places: &[usize], most: usize, room: usize) -> Vec<Vec<usize>> {
    let mut batches: Vec<Vec<usize>> = Vec::new();
    let (mut cited, mut used) = (BTreeSet::new(), 0);
    for (place, claim) in places.iter().zip(text.at(places)) {
        let quotes = text.cited_quotes(claim);
        let size = |cited: &SentenceSet| {
            let new = quotes.iter().filter(|quote| !cited.contains(&(quote.source.clone(), quote.number)));
            // Its neighbours take about as much again.
            reading_tokens(&claim.text) + 2 * new.map(|quote| reading_tokens(&quote.text)).sum::<usize>()
        };
        if batches.last().is_none_or(|batch| batch.len() >= most || used + size(&cited) > room) {
            batches.push(Vec::new());
            (cited, used) = (BTreeSet::new(), 0);
        }
        used += size(&cited);
        cited.extend(quotes.into_iter().map(|quote| (quote.source, quote.number)));
        if let Some(batch) = batches.last_mut() {
            batch.push(*place);
        }
    }
    batches
}

async fn evidence(task: &Task, text: &Text<'_>, places: &[usize], hints: &[Quote]) -> Evidence {
    let mut quotes: Vec<Quote> = text.at(places).flat_map(|claim| text.cited_quotes(claim)).collect();
    quotes.extend_from_slice(hints);
    let sources: BTreeSet<&String> = quotes.iter().map(|quote| &quote.source).collect();
    let mut documents = Vec::new();
    for origin in sources.into_iter().filter_map(|source| text.state.evidence.origins.get(source)) {
        documents.extend(stored(task, origin).await);
    }
    let passages = documents.iter().flat_map(|document| document.passages_in(&in_context(document, &quotes))).collect();
    Evidence { passages, documents, quotes }
}

fn in_context(document: &Rc<Document>, quotes: &[Quote]) -> SentenceSet {
    let mut numbers = BTreeSet::new();
    let mut tables = BTreeSet::new();
    for quote in quotes.iter().filter(|quote| quote.source == document.origin.id) {
        let Some(sentence) = document.sentences.get(quote.number) else { continue };
        let is_beside =
            |number: &usize| document.sentences.get(*number).is_some_and(|other| other.block == sentence.block);
        numbers.extend((quote.number.saturating_sub(AROUND)..=quote.number + AROUND).filter(is_beside));
        tables.extend(sentence.kind.table());
    }
    for table in tables {
        let rows =
            || document.sentences.iter().enumerate().filter(|(_, sentence)| sentence.kind.table() == Some(table));
        let mut tokens = 0;
        let fits = rows().all(|(_, row)| {
            tokens += reading_tokens(&row.text);
            tokens <= WHOLE_TABLE
        });
        if fits {
            numbers.extend(rows().map(|(number, _)| number));
        }
    }
    numbers.into_iter().map(|number| (document.origin.id.clone(), number)).collect()
}
