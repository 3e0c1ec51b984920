//! Opens the pages that a thread is to read: those that the plan names, or those that a search finds.

use futures::future::join_all;

use super::{
    selection,
    terms::{public_terms, search_terms},
};
use crate::{
    evidence::{Document, SourceKind, best_matches},
    research::{
        EvidenceUpdate, Extent, Gathering, Halt, Key, Node, Page, Phase, PlanningUpdate, Route, Task, Thread,
        calls::sources::{Found, query, search_and_read},
    },
    sources::Query,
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

async fn gather(task: &Task, thread: &Thread) -> Result<Gathering, Halt> {
    let terms = search_terms(task, thread).await?;
    // The person ended the run at another branch's gate.
    if task.latest().phase == Phase::Ended {
        return Ok(Gathering::default());
    }
    let question = &thread.question;
    let planned = thread.planned_reading().iter().map(|reading| reading.page.clone());
    let pages: Vec<Page> = question.lookup.page.clone().into_iter().chain(planned).collect();
    let mut kinds =
        if question.sources.is_empty() { &task.state().request.options.sources } else { &question.sources }.clone();
    // The planner has seen what the surveyed sources hold, and has chosen from them.
    kinds.retain(|kind| question.lookup.page.is_none() && (pages.is_empty() || !kind.is_surveyed()));
    let public =
        if kinds.iter().any(|kind| kind.is_outside()) { public_terms(task, thread, &terms)? } else { terms.clone() };
    task.emit(Key::Search, PlanningUpdate::Searching(task.branch_index(), terms.clone()));

    let mut found = Found::default();
    found.open(task, &pages).await?;
    let search = |kind: SourceKind| search(task, thread, kind, if kind.is_outside() { &public } else { &terms });
    for more in join_all(kinds.into_iter().map(search)).await {
        found.extend(more?);
    }
    let linked = found.documents.first().map(|best| linked_pages(task, best)).unwrap_or_default();
    for page in linked {
        let read = found.documents.iter().map(|document| &document.origin.title);
        if !read.chain(found.offered.iter().map(|offer| &offer.title)).any(|title| *title == page.title) {
            found.offered.push(page);
        }
    }
    let passages = selection::choose(task, thread, &found.documents, &terms).await;
    Ok(Gathering {
        origins: found.documents.iter().map(|document| document.origin.clone()).collect(),
        extents: Extent::of(&found.documents, &passages),
        passages: passages.into(),
        offered: found.offered,
        failures: found.failures,
    })
}

async fn search(task: &Task, thread: &Thread, kind: SourceKind, terms: &str) -> Result<Found, Halt> {
    let query = Query { since_year: thread.question.since_year, ..query(task, terms, &thread.question.language) };
    let mut found = search_and_read(task, kind, &query, kind.hits_to_read(), &|_| true).await?;
    found.offered.truncate(OFFERS);
    if let Some(list) = found.list.take().filter(|_| found.documents.is_empty()) {
        let likeliest: Vec<Page> = linked_pages(task, &list).into_iter().take(1).collect();
        found.open(task, &likeliest).await?;
    }
    Ok(found)
}

/// The pages that a document links to and whose titles bear on the sub-question, best first.
fn linked_pages(task: &Task, from: &Document) -> Vec<Page> {
    let kind = from.origin.kind;
    let Some(source) = task.context().services.sources.get(&kind) else { return Vec::new() };
    let titles: Vec<&str> = from.links.iter().map(String::as_str).collect();
    let ranked = best_matches(&task.state().planning.ask(task.branch_index()), &titles).into_iter();
    let page =
        |title: &&str| Some(Page { source: kind, title: (*title).to_owned(), locator: source.linked(from, title)? });
    ranked.filter_map(|(index, _)| titles.get(index).and_then(page)).take(OFFERS).collect()
}
