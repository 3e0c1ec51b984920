//! Chooses what a researcher reads of its pages: all of them if they fit, and otherwise whole sections.

use std::rc::Rc;

use super::{quoting, researcher};
use crate::{
    device::Encoder,
    evidence::{Document, Passage, SentenceIndex, SentenceSet, Want, reading_tokens},
    research::{Depth, State, Task, Thread},
};

/// The most that one researcher reads of what the plan names, in tokens: a document of about 60,000 words.
const MOST_PLANNED: usize = 100_000;
/// On a small context, the most calls that one reading takes: if it was planned, and if it was searched for.
const PLANNED_CALLS: usize = 16;
const SEARCHED_CALLS: usize = 3;
/// A request for this many words or fewer is a request for one fact.
const ONE_FACT_WORDS: usize = 80;
/// With a smaller window in tokens, or more sentences than this, so little is read that the on-device reader chooses it.
const SMALL_WINDOW: usize = 8_000;
const HUGE_SENTENCES: usize = 5_000;
/// The most that is read of one table for a total or a superlative, in characters.
const MOST_OF_A_TABLE: usize = 60_000;

/// In the order of the documents, and within each in its own order.
pub async fn choose(task: &Task, thread: &Thread, documents: &[Rc<Document>], terms: &str) -> Vec<Passage> {
    let state = task.state();
    let pause = || task.context().ports.clock.breathe();
    let question = quoting::question(state, task.branch_index());
    let mut skip = already_read(state, thread);
    skip.extend(read_by_others(&task.latest(), thread, documents));
    let window = researcher::window(task);
    let mut chosen = SentenceSet::new();
    let mut unplanned = Vec::new();
    let (mut room, mut budget) =
        (MOST_PLANNED.min(window * PLANNED_CALLS), searched_budget(state, thread).min(window * SEARCHED_CALLS));
    for document in documents {
        // The plan's numbers hold only for the revision that the planner saw.
        let planned = thread.planned_reading().iter().find(|reading| reading.source == document.origin.id);
        let is_planned = |section| planned.is_some_and(|reading| reading.sections.contains(&section));
        let sentences = || document.sentences.iter().enumerate().filter(|(_, sentence)| is_planned(sentence.section));
        match room.checked_sub(sentences().map(|(_, sentence)| reading_tokens(&sentence.text)).sum()) {
            Some(left) if planned.is_some() => {
                chosen.extend(sentences().map(|(number, _)| (document.origin.id.clone(), number)));
                room = left;
            }
            _ => {
                budget = if planned.is_some() { budget.max(std::mem::take(&mut room)) } else { budget };
                unplanned.push(document.clone());
            }
        }
    }
    if !unplanned.is_empty() {
        let asked = format!("{question} {terms}");
        let mut index = SentenceIndex::about(&unplanned, &asked, &pause).await;
        let sentences: usize = unplanned.iter().map(|document| document.sentences.len()).sum();
        let is_choosy = window < SMALL_WINDOW || sentences > HUGE_SENTENCES;
        let is_worth_it = is_choosy && state.request.options.device_reader && Encoder::knows(&thread.question.language);
        if let Some(device) = task.context().services.device.as_deref().filter(|_| is_worth_it) {
            // If the reader cannot run, matching words still gives an order.
            index.consult(device, &question, &pause).await.ok();
        }
        chosen.extend(index.best_sections(&[&asked], budget, &skip, &pause).await);
        let want =
            Want { question: &question, terms, budget: 0, table_budget: MOST_OF_A_TABLE.min(window * 3), skip: &skip };
        for table in index.choose(&want, &pause).await {
            chosen.extend(table.sentences.into_iter().map(|(number, _)| (table.source.clone(), number)));
        }
    }
    documents.iter().flat_map(|document| document.passages_in(&chosen)).collect()
}

/// In tokens, for pages that the planner has not seen.
fn searched_budget(state: &State, thread: &Thread) -> usize {
    let fills_a_gap = thread.readings > 0 || thread.question.round > 1;
    match state.request.options.depth {
        _ if (1..=ONE_FACT_WORDS).contains(&thread.question.words) => 2_500,
        _ if fills_a_gap && !state.serves_a_request() => 5_000,
        Depth::Quick | Depth::Standard => 8_000,
        Depth::Deep => 12_000,
    }
}

/// What this thread has read, and what earlier rounds have taken notes from.
pub fn already_read(state: &State, thread: &Thread) -> SentenceSet {
    let others = state.planning.current_threads().map(|(_, other)| other).filter(|_| !state.serves_a_request());
    let earlier = others.filter(|other| other.question.round < thread.question.round);
    earlier.chain([thread]).flat_map(|thread| thread.seen.iter().cloned()).collect()
}

/// What the plan gives to other researchers, who note whatever the whole question needs. A link in a chain asks
/// something that they could not know to look for.
fn read_by_others(state: &State, thread: &Thread, documents: &[Rc<Document>]) -> SentenceSet {
    let mut read = SentenceSet::new();
    if thread.readings == 0
        || thread.feedback.is_some()
        || !thread.question.after.is_empty()
        || state.serves_a_request()
    {
        return read;
    }
    for reading in state.planning.current_threads().flat_map(|(_, other)| &other.question.reading) {
        let sentences = documents.iter().filter(|it| it.origin.id == reading.source).flat_map(|it| &it.sentences);
        let planned = sentences.enumerate().filter(|(_, sentence)| reading.sections.contains(&sentence.section));
        read.extend(planned.map(|(number, _)| (reading.source.clone(), number)));
    }
    read
}
