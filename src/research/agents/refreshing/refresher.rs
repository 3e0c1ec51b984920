//! Reads a finished report's sources again, and reworks only the sentences whose evidence has changed.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::join_all;
use serde::{Deserialize, Serialize};

use crate::{
    evidence::{Origin, Passage, Quote, SentenceIndex, Want, best_matches},
    report::{Claim, cite, splice},
    research::{
        Draft, DraftAuthor, DraftsUpdate, EvidenceUpdate, Halt, Key, Node, Note, Order, Pause, Refresh, Route, Stage,
        State, Task, VerdictsUpdate,
    },
    sources::{Freshness, SourceError, SourceFault},
};

const CALCULATION_IS_STALE: &str =
    "A source of the calculation has changed, so its result is no longer cited. Ask for it to be calculated again.";

/// A source as it is now.
#[derive(Clone, Serialize, Deserialize)]
struct Revision {
    origin: Origin,
    /// For each quoted sentence that is gone, by its old number, the one that took its place if any did.
    changed: Vec<(usize, Option<Quote>)>,
}

/// The sources as they are now, by the id of the revision that was read before.
struct Changes(BTreeMap<String, Revision>);

impl Changes {
    /// `Some` if the quote is gone, with the sentence that took its place if any did.
    fn of(&self, quote: &Quote) -> Option<Option<&Quote>> {
        let (_, new) = self.0.get(&quote.source)?.changed.iter().find(|(old, _)| *old == quote.number)?;
        Some(new.as_ref())
    }

    /// Code may have read any row of a table, so any new text in an input's source outdates its result.
    fn outdate_calculation(&self, note: &Note) -> bool {
        let is_rewritten = |input: &Origin| self.0.get(&input.id).is_some_and(|now| now.origin.id != input.id);
        note.workings.iter().flat_map(|workings| &workings.inputs).any(|(_, input)| is_rewritten(input))
    }
}

pub async fn run(task: Task) -> Route {
    let state = task.state();
    let Some(draft) = state.drafts.report_draft() else { return Ok(Some(Node::Supervisor)) };
    let claims = state.sentences(draft);
    let all_claims = || claims.iter().chain(state.drafts.cards.iter().map(|card| &card.answer));
    // A version that was brought back may cite notes that an earlier refresh has unticked.
    let is_in_use =
        |(number, note): &(u32, &Note)| !note.unticked || all_claims().any(|claim| claim.notes.contains(number));
    let notes: Vec<(u32, &Note)> = state.evidence.numbered_notes().filter(is_in_use).collect();
    let quotes: Vec<&Quote> = notes
        .iter()
        .flat_map(|(_, note)| &note.quotes)
        .chain(all_claims().flat_map(|claim| &claim.check.basis))
        .collect();
    let inputs = notes.iter().flat_map(|(_, note)| &note.workings).flat_map(|workings| &workings.inputs);
    let used: BTreeSet<&String> =
        quotes.iter().map(|quote| &quote.source).chain(inputs.map(|(_, origin)| &origin.id)).collect();
    let (changes, mut refresh) = read_again(&task, &used, &quotes).await?;

    let (mut stale, mut new_notes, mut successors) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (number, note) in notes {
        if changes.outdate_calculation(note) {
            stale.push(number);
            refresh.failures.push(CALCULATION_IS_STALE.to_owned());
        } else if note.quotes.iter().any(|quote| changes.of(quote).is_some()) {
            stale.push(number);
            let now: Vec<Quote> =
                note.quotes.iter().filter_map(|quote| changes.of(quote).unwrap_or(Some(quote))).cloned().collect();
            if !now.is_empty() {
                new_notes.push(Note { thread: note.thread, ..Note::of_quotes(now) });
                successors.insert(number, (state.evidence.notes.len() + new_notes.len()) as u32);
            }
        }
    }
    let cites_stale = |claim: &Claim| claim.notes.iter().any(|note| stale.contains(note));
    let rests_on_stale = |claim: &Claim| {
        let is_stale =
            |quote: &Quote| changes.of(quote).is_some() || (state.evidence.is_calculated(quote) && cites_stale(claim));
        if claim.check.basis.is_empty() { cites_stale(claim) } else { claim.check.basis.iter().any(is_stale) }
    };
    let changed: Vec<&Claim> = claims.iter().filter(|claim| rests_on_stale(claim)).collect();
    refresh.sentences = changed.iter().map(|claim| claim.text.clone()).collect();
    let mut cards = state.drafts.cards.clone();
    refresh.sentences.extend(cards.extract_if(.., |card| rests_on_stale(&card.answer)).map(|card| card.answer.text));

    let origins =
        changes.0.values().filter(|revision| !revision.changed.is_empty()).map(|revision| revision.origin.clone());
    let mut updates = vec![EvidenceUpdate::Refreshed(refresh, stale.clone(), new_notes, origins.collect()).into()];
    updates.extend((cards.len() < state.drafts.cards.len()).then(|| DraftsUpdate::Quizzed(cards).into()));
    if !changed.is_empty() && draft.author == DraftAuthor::Quotes {
        updates.push(DraftsUpdate::Ordered(Order::Report).into());
    } else if !changed.is_empty() {
        let new = refreshed(&task, draft, &changed, &stale, &successors);
        updates.push(VerdictsUpdate::Reopened(unchanged_keys(state, &changed, &new)).into());
        updates.push(DraftsUpdate::Drafted(new).into());
    }
    task.child(Key::Changes).emit_all(updates);
    Ok(Some(Node::Supervisor))
}

async fn read_again(task: &Task, used: &BTreeSet<&String>, quotes: &[&Quote]) -> Result<(Changes, Refresh), Halt> {
    let origins = used.iter().filter_map(|source| task.state().evidence.origins.get(*source));
    let origins: Vec<&Origin> =
        origins.filter(|origin| task.context().services.sources.contains_key(&origin.kind)).collect();
    let calls = task.child(Key::Call);
    let reads = origins.iter().enumerate().map(|(index, origin)| calls.call(index, revision(task, origin, quotes)));
    let (mut changes, mut refresh, mut works) = (Changes(BTreeMap::new()), Refresh::default(), BTreeSet::new());
    for (origin, read) in origins.iter().zip(join_all(reads).await) {
        match read {
            Ok(revision) => {
                changes.0.insert(origin.id.clone(), revision);
                works.insert((origin.kind, &origin.locator));
            }
            Err(error) if error.kind == SourceFault::Offline => return Err(Halt::pause(Pause::Source(error))),
            Err(error) => refresh.failures.push(format!("{}: {error}", origin.title)),
        }
    }
    refresh.sources_read = works.len();
    Ok((changes, refresh))
}

/// The draft with each changed sentence citing the notes that took the place of its own.
fn refreshed(task: &Task, draft: &Draft, changed: &[&Claim], stale: &[u32], successors: &BTreeMap<u32, u32>) -> Draft {
    let markdown = draft.markdown();
    let mut edits = Vec::new();
    for claim in changed.iter().filter(|claim| !claim.range.is_empty() && !draft.notes.is_empty()) {
        let source = markdown.get(claim.range.clone()).unwrap_or_default();
        let kept = stale.iter().fold(source.to_owned(), |text, note| {
            let new = successors.get(note).map(|new| format!("[{new}]")).unwrap_or_default();
            text.replace(&format!("[{note}]"), &new)
        });
        let new: Vec<u32> = claim.notes.iter().filter_map(|note| successors.get(note)).copied().collect();
        // A draft from format 1 may write its markers in some other way.
        edits.push(if kept == source { cite(&markdown, claim, &new) } else { (claim.range.clone(), kept) });
    }
    let mut chart = draft.chart.clone();
    chart.take_if(|chart| chart.points.iter().any(|point| stale.contains(&point.note)));
    Draft {
        label: "Refreshed".to_owned(),
        parts: vec![splice(&markdown, edits)],
        notes: draft.notes.iter().chain(successors.values().filter(|_| !draft.notes.is_empty())).copied().collect(),
        chart,
        written: task.context().ports.clock.now(),
        stage: Stage::Written,
        ..draft.clone()
    }
}

/// The keys of the changed sentences whose markers stay as they were, and whose verdicts would so be taken as current.
fn unchanged_keys(state: &State, changed: &[&Claim], new: &Draft) -> Vec<String> {
    let keys: BTreeSet<String> = state.sentences(new).into_iter().map(|claim| claim.key).collect();
    changed.iter().map(|claim| claim.key.clone()).filter(|key| keys.contains(key)).collect()
}

async fn revision(task: &Task, origin: &Origin, quotes: &[&Quote]) -> Result<Revision, SourceError> {
    let missing = || SourceError {
        kind: SourceFault::Missing,
        message: "Its source is no longer the one that is set up. Check Settings.".to_owned(),
    };
    let source = task.context().services.source_of(origin).ok_or_else(missing)?;
    let document = source.read(&origin.locator, Freshness::Newest).await?;
    let present: BTreeSet<&str> = document.sentences.iter().map(|sentence| sentence.text.as_str()).collect();
    let is_retracted = document.origin.retracted && !origin.retracted;
    let is_gone =
        |quote: &&&Quote| quote.source == origin.id && (is_retracted || !present.contains(quote.text.as_str()));
    let gone: Vec<&&Quote> = quotes.iter().filter(is_gone).collect();
    let mut changed = Vec::new();
    if !gone.is_empty() {
        let pause = || task.context().ports.clock.breathe();
        let shelf = SentenceIndex::new(std::slice::from_ref(&document), &pause).await;
        for quote in gone {
            let want =
                Want { question: &quote.text, terms: "", budget: 1_200, table_budget: 0, skip: &BTreeSet::new() };
            changed.push((quote.number, successor(&shelf.choose(&want, &pause).await, quote)));
        }
    }
    Ok(Revision { origin: document.origin.clone(), changed })
}

fn successor(passages: &[Passage], old: &Quote) -> Option<Quote> {
    let candidates: Vec<Quote> = passages.iter().flat_map(|passage| passage.quotes()).collect();
    let ranked = best_matches(&old.text, &candidates.iter().map(|quote| quote.text.as_str()).collect::<Vec<_>>());
    ranked.first().filter(|(_, share)| *share >= 0.4).and_then(|(index, _)| candidates.get(*index)).cloned()
}
