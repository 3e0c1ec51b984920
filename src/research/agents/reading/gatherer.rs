//! Searches a thread's sources, reads whole pages, and chooses the passages for its researcher.

use std::{collections::BTreeSet, rc::Rc};

use futures::future::join_all;

use crate::research::{
    CallTrace, Depth, EvidenceUpdate, Gathering, Halt, Job, Key, LANGUAGES, Node, Page, Pause, Phase, PlanningUpdate,
    Route, SpendingUpdate, Task, Thread,
    agents::reading::researcher,
    agents::reading::search_terms::{public_terms, search_terms},
    calls::ask::{declined, room},
    calls::budget::Meter,
};
use crate::{
    evidence::{Document, Passage, SentenceIndex, SourceKind, Want, best_matches},
    model::Attempt,
    sources::{Freshness, Hit, Query, Source, SourceError, SourceFault},
};

/// Further hits, and links, that a researcher may ask to open.
const OFFERS: usize = 3;

pub async fn run(task: Task) -> Route {
    let index = task.branch_index();
    let Some(thread) = task.state().planning.threads.get(index) else { return Ok(None) };
    if task.emitted(Key::Found).is_none() {
        let gathering = gather(&task, thread).await?;
        task.emit(Key::Found, EvidenceUpdate::Gathered(index, gathering));
    }
    Ok(Some(Node::Researcher))
}

/// What one source gave.
#[derive(Default)]
struct Found {
    documents: Vec<Rc<Document>>,
    offered: Vec<Page>,
    failures: Vec<SourceError>,
}

async fn gather(task: &Task, thread: &Thread) -> Result<Gathering, Halt> {
    let state = task.state();
    let terms = search_terms(task, thread).await?;
    let kinds = match &thread.question.lookup.page {
        Some(page) => vec![page.source],
        None if thread.question.sources.is_empty() => state.request.options.sources.clone(),
        None => thread.question.sources.clone(),
    };
    // The person ended the run at another branch's gate.
    if task.latest().phase == Phase::Ended {
        return Ok(Gathering::default());
    }
    let leaves = thread.question.lookup.page.is_none() && kinds.iter().any(|kind| kind.is_outside());
    let public = if leaves { public_terms(task, thread, &terms)? } else { terms.clone() };
    task.emit(Key::Search, PlanningUpdate::Searching(task.branch_index(), terms.clone()));

    let from = |kind: SourceKind| find_in(task, thread, kind, if kind.is_outside() { &public } else { &terms });
    let mut gathering = Gathering::default();
    let mut documents = Vec::new();
    for found in join_all(kinds.into_iter().map(from)).await {
        let found = found?;
        documents.extend(found.documents);
        gathering.offered.extend(found.offered);
        gathering.failures.extend(found.failures);
    }
    gathering.passages = choose(task, thread, &documents, &terms).await.into();
    gathering.origins = documents.iter().map(|document| document.origin.clone()).collect();
    Ok(gathering)
}

async fn find_in(task: &Task, thread: &Thread, kind: SourceKind, terms: &str) -> Result<Found, Halt> {
    let task = &task.child(kind as usize);
    let mut found = Found::default();
    let Some(source) = task.context().services.sources.get(&kind) else {
        let message = format!("The source “{kind:?}” is not set up in this tab. Check Settings, then research again.");
        found.failures.push(SourceError { kind: SourceFault::Failed, message });
        return Ok(found);
    };
    let hits = match &thread.question.lookup.page {
        Some(page) => vec![Hit { title: page.title.clone(), locator: page.locator.clone() }],
        None if terms.trim().is_empty() => Vec::new(),
        None => found.keep(task, search(task, thread, kind, source.as_ref(), terms).await)?.unwrap_or_default(),
    };
    let mut hits = hits.into_iter();
    let wanted = kind.hits_to_read();
    // A second pass replaces pages that were missing or only listed other pages.
    let mut listed: Option<Rc<Document>> = None;
    for _ in 0..2 {
        let mut batch: Vec<String> =
            hits.by_ref().take(wanted - found.documents.len()).map(|hit| hit.locator).collect();
        if let Some(list) = listed.take().filter(|_| batch.is_empty() && found.documents.is_empty()) {
            batch.extend(linked_pages(task, kind, source.as_ref(), &list).into_iter().take(1).map(|page| page.locator));
        }
        for read in join_all(batch.iter().map(|locator| source.read(locator, Freshness::Recent))).await {
            match found.keep(task, read)? {
                Some(list) if list.disambiguation => listed = Some(list),
                Some(document) if found.documents.iter().all(|known| known.origin.id != document.origin.id) => {
                    found.documents.push(document);
                }
                _ => {}
            }
        }
    }
    found.offered.extend(hits.take(OFFERS).map(|Hit { title, locator }| Page { source: kind, title, locator }));
    for page in found.documents.first().map(|best| linked_pages(task, kind, source.as_ref(), best)).unwrap_or_default()
    {
        let titles =
            found.offered.iter().map(|offer| &offer.title).chain(found.documents.iter().map(|read| &read.origin.title));
        if !titles.into_iter().any(|title| *title == page.title) {
            found.offered.push(page);
        }
    }
    Ok(found)
}

impl Found {
    /// A source's failure is noted and the work goes on, unless waiting would mend it.
    fn keep<T>(&mut self, task: &Task, outcome: Result<T, SourceError>) -> Result<Option<T>, Halt> {
        let Err(error) = outcome else { return Ok(outcome.ok()) };
        match error.kind {
            SourceFault::Offline => return Err(Halt::pause(Pause::Source(error))),
            SourceFault::Declined => declined(task)?,
            SourceFault::Missing => {}
            _ if self.failures.contains(&error) => {}
            _ => self.failures.push(error),
        }
        Ok(None)
    }
}

async fn search(
    task: &Task,
    thread: &Thread,
    kind: SourceKind,
    source: &dyn Source,
    terms: &str,
) -> Result<Vec<Hit>, SourceError> {
    let prefixed = terms.split_once(':').filter(|(code, _)| LANGUAGES.iter().any(|(known, _)| known == code));
    let (language, terms) = prefixed.unwrap_or((&thread.question.language, terms));
    let query = Query {
        terms: terms.trim().to_owned(),
        language: crate::sources::in_script_of(&task.state().request.question, language).to_owned(),
        since_year: thread.question.since_year,
        sites: task.state().request.options.sites.clone(),
    };
    let (clock, meter) = (&task.context().ports.clock, Meter::new(task, Node::Gatherer, &|_| {}));
    let mut sent = None;
    let work = async {
        sent = Some(clock.now());
        source.search(&query, &meter).await
    };
    let hits = task.call(Key::Hits, work).await;
    if let Some(sent) = sent {
        let mut attempts = meter.attempts.take();
        if attempts.is_empty() {
            attempts.push(Attempt {
                sent,
                first_token: None,
                ended: clock.now(),
                usage: Some(Default::default()),
                error: None,
            });
        }
        let reply = match &hits {
            Ok(hits) => hits.iter().map(|hit| format!("{}\n", hit.title)).collect(),
            Err(error) => error.message.clone(),
        };
        let trace = CallTrace {
            agent: Node::Gatherer,
            model: format!("{kind:?}"),
            system: String::new(),
            prompt: query.terms.clone(),
            reply,
            attempts,
        };
        task.child(Key::Trace).append(SpendingUpdate::Traced(Box::new(trace)));
    }
    hits
}

/// The pages that a document links to and whose titles bear on the sub-question, best first.
fn linked_pages(task: &Task, kind: SourceKind, source: &dyn Source, from: &Document) -> Vec<Page> {
    let titles: Vec<&str> = from.links.iter().map(String::as_str).collect();
    let ranked = best_matches(&task.state().planning.ask(task.branch_index()), &titles).into_iter();
    let page =
        |title: &&str| Some(Page { source: kind, title: (*title).to_owned(), locator: source.linked(from, title)? });
    ranked.filter_map(|(index, _)| titles.get(index).and_then(page)).take(OFFERS).collect()
}

async fn choose(task: &Task, thread: &Thread, documents: &[Rc<Document>], terms: &str) -> Vec<Passage> {
    let (state, index) = (task.state(), task.branch_index());
    let pause = || task.context().ports.clock.breathe();
    let ask = state.planning.ask(index);
    let shelf = SentenceIndex::new(documents, &pause).await;
    if state.request.job == Job::CheckText {
        let mut passages = Vec::new();
        for claim in ask.lines() {
            let want = Want { question: claim, terms: "", budget: 900, table_budget: 0, skip: &BTreeSet::new() };
            passages.extend(shelf.choose(&want, &pause).await);
        }
        return passages;
    }
    // A later round does not read again what an earlier one has taken its notes from.
    let earlier = |other: &usize| {
        state.planning.threads.get(*other).is_some_and(|other| other.question.round < thread.question.round)
    };
    let noted = state
        .evidence
        .notes
        .iter()
        .filter(|note| note.thread.as_ref().is_some_and(earlier))
        .flat_map(|note| &note.quotes);
    let skip = noted.map(|quote| (quote.source.clone(), quote.number)).chain(thread.seen.iter().cloned()).collect();
    let is_ascii = documents.iter().all(|document| document.origin.title.is_ascii());
    let fits = room(task, Node::Researcher, researcher::REPLY_TOKENS).saturating_mul(if is_ascii { 3 } else { 1 });
    let budget = if state.request.options.depth == Depth::Deep { 6_000 } else { 4_400 };
    let question = format!("{ask} {}", thread.feedback.as_deref().unwrap_or_default());
    let want =
        Want { question: &question, terms, budget: fits.min(budget), table_budget: fits.min(24_000), skip: &skip };
    shelf.choose(&want, &pause).await
}
