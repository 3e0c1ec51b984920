//! Reads a finished report's sources again, and reworks only the sentences whose evidence has changed.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::join_all;
use serde::{Deserialize, Serialize};

use crate::research::{
    Draft, DraftAuthor, DraftsUpdate, EvidenceUpdate, Halt, Job, Key, Node, Note, Order, Pause, Refresh, Route, Stage,
    Task, agents::checking::judge::Scope,
};
use crate::{
    evidence::{Origin, Passage, Quote, SentenceIndex, Want, best_matches},
    report::{self, cite, splice},
    sources::{Freshness, SourceError, SourceFault},
};

/// A source as it is now.
#[derive(Clone, Serialize, Deserialize)]
struct Revision {
    origin: Origin,
    /// For each quoted sentence that is gone, by its old number, the one that took its place if any did.
    changed: Vec<(usize, Option<Quote>)>,
}

pub async fn run(task: Task) -> Route {
    let state = task.state();
    let Some(draft) = state.drafts.report_draft() else { return Ok(Some(Node::Supervisor)) };
    let quotes: Vec<&Quote> = state.evidence.kept_notes().flat_map(|(_, note)| &note.quotes).collect();
    let cited = state.evidence.origins.values().filter(|origin| quotes.iter().any(|quote| quote.source == origin.id));
    let origins: Vec<&Origin> =
        cited.filter(|origin| task.context().services.sources.contains_key(&origin.kind)).collect();
    let reads = origins.iter().enumerate().map(|(index, origin)| task.call(index, revision(&task, origin, &quotes)));

    let mut refresh = Refresh::default();
    let mut revisions = BTreeMap::new();
    for (origin, read) in origins.iter().zip(join_all(reads).await) {
        match read {
            Ok(revision) => drop(revisions.insert(&origin.id, revision)),
            Err(error) if error.kind == SourceFault::Offline => return Err(Halt::pause(Pause::Source(error))),
            Err(error) => refresh.failures.push(format!("{}: {error}", origin.title)),
        }
    }
    refresh.sources_read = revisions.len();

    let (mut stale, mut notes, mut successors) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (number, note) in state.evidence.kept_notes() {
        let change = |quote: &Quote| revisions.get(&quote.source)?.changed.iter().find(|(old, _)| *old == quote.number);
        // Code may have read any row of a table, so any new text in an input's source outdates its result.
        let is_rewritten = |input: &Origin| revisions.get(&input.id).is_some_and(|now| now.origin.id != input.id);
        if note.workings.iter().flat_map(|workings| &workings.inputs).any(|(_, input)| is_rewritten(input)) {
            stale.push(number);
            refresh.failures.push("A source of the calculation has changed, so its result is no longer cited. Ask a follow-up to calculate again.".to_owned());
        } else if note.quotes.iter().any(|quote| change(quote).is_some()) {
            stale.push(number);
            let now = note.quotes.iter().filter_map(|quote| change(quote).map_or(Some(quote), |(_, new)| new.as_ref()));
            let mut new = Note { thread: note.thread, ..Note::of_quotes(now.cloned().collect()) };
            if state.request.job == Job::CheckText {
                new.text.clone_from(&note.text);
            }
            if !new.quotes.is_empty() {
                notes.push(new);
                successors.insert(number, (state.evidence.notes.len() + notes.len()) as u32);
            }
        }
    }

    let (markdown, scope) = (draft.markdown(), Scope::of(state, draft));
    let mut edits = Vec::new();
    for claim in report::claims(&report::parse(&markdown)) {
        let cited = scope.cited(claim);
        if cited.iter().any(|note| stale.contains(note)) {
            refresh.sentences.push(claim.text.clone());
            let new: Vec<u32> = cited.iter().filter_map(|note| successors.get(note)).copied().collect();
            edits.extend((state.request.job == Job::Research).then(|| cite(&markdown, claim, &new)));
        }
    }
    let is_changed = !refresh.sentences.is_empty();
    let origins =
        revisions.into_values().filter(|revision| !revision.changed.is_empty()).map(|revision| revision.origin);
    task.emit(Key::Changes, EvidenceUpdate::Refreshed(refresh, stale.clone(), notes, origins.collect()));
    if is_changed && draft.author == DraftAuthor::Quotes {
        task.emit(Key::Draft, DraftsUpdate::Ordered(Order::Report));
    } else if is_changed {
        let mut chart = draft.chart.clone();
        chart.take_if(|chart| chart.points.iter().any(|point| stale.contains(&point.note)));
        let refreshed = Draft {
            label: "Refreshed".to_owned(),
            parts: vec![splice(&markdown, edits)],
            notes: draft
                .notes
                .iter()
                .filter(|note| !stale.contains(note))
                .chain(successors.values())
                .copied()
                .collect(),
            chart,
            written: task.context().ports.clock.now(),
            stage: Stage::Written,
            ..draft.clone()
        };
        task.emit(Key::Draft, DraftsUpdate::Drafted(refreshed));
    }
    Ok(Some(Node::Supervisor))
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
