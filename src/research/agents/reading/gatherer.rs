//! Opens the pages that a thread is to read: those that the plan names, or those that a search finds.

use futures::future::join_all;

use super::{
    quoting, selection, subject,
    terms::{public_terms, search_terms},
};
use crate::{
    evidence::{Document, Passage, SourceKind, best_matches, subject::is_about_the_last},
    research::{
        EvidenceUpdate, Extent, Gathering, Halt, Key, Node, Page, Phase, PlanningUpdate, Route, Task, Thread,
        calls::sources::{Found, query, record_surroundings, search_and_read},
    },
    sources::Query,
};

/// Further hits, and links, that a researcher may ask to open.
const OFFERS: usize = 3;

pub async fn run(task: Task) -> Route {
    let index = task.branch_index();
    let Some(thread) = task.state().planning.threads.get(index) else { return Ok(None) };
    let has_model = task.latest().request.options.models.is_some();
    if task.emitted(Key::Notes).is_some() {
        return Ok(None);
    } else if has_model && task.emitted(Key::Found).is_some() {
        return Ok(Some(Node::Researcher));
    }
    let (found, terms) = gather(&task, thread, has_model).await?;
    if has_model {
        let passages = selection::choose(&task, thread, &found.documents, &terms).await;
        task.emit(Key::Found, EvidenceUpdate::Gathered(index, gathering(&found, passages)));
        return Ok(Some(Node::Researcher));
    }
    // With no model, choosing the passages is all the reading there is.
    let (state, skip) = (task.state(), selection::already_read(task.state(), thread));
    let quoted = quoting::quoted(state, index, &quoting::by_words(&task, index, &found.documents, &skip).await, &skip);
    task.emit(Key::Found, EvidenceUpdate::Gathered(index, gathering(&found, quoted.passages)));
    record_surroundings(&task, &found.documents, quoted.notes.iter().flat_map(|note| &note.quotes));
    task.emit(Key::Notes, EvidenceUpdate::Noted(index, quoted.notes, Ok(quoted.outcome)));
    Ok(None)
}

fn gathering(found: &Found, passages: Vec<Passage>) -> Gathering {
    Gathering {
        origins: found.documents.iter().map(|document| document.origin.clone()).collect(),
        extents: Extent::of(&found.documents, &passages),
        passages: passages.into(),
        offered: found.offered.clone(),
        failures: found.failures.clone(),
    }
}

/// The pages, and the words that they were searched for with.
async fn gather(task: &Task, thread: &Thread, has_model: bool) -> Result<(Found, String), Halt> {
    let terms = search_terms(task, thread).await?;
    // The person ended the run at another branch's gate.
    if task.latest().phase == Phase::Ended {
        return Ok(Default::default());
    }
    let question = &thread.question;
    let planned = thread.planned_reading().iter().map(|reading| reading.page.clone());
    let mut pages: Vec<Page> = question.lookup.page.clone().into_iter().chain(planned).collect();
    let earlier = subject::earlier_page(task.state()).filter(|_| !has_model);
    if is_about_the_last(&task.state().planning.ask(task.branch_index())) && thread.feedback.is_none() {
        pages.extend(earlier.clone());
    }
    let mut kinds =
        if question.sources.is_empty() { &task.state().request.options.sources } else { &question.sources }.clone();
    // The planner has seen what the surveyed sources hold, and has chosen from them.
    kinds.retain(|kind| question.lookup.page.is_none() && (pages.is_empty() || !kind.is_surveyed()));
    let public =
        if kinds.iter().any(|kind| kind.is_outside()) { public_terms(task, thread, &terms)? } else { terms.clone() };
    task.emit(Key::Search, PlanningUpdate::Searching(task.branch_index(), terms.clone()));

    let mut found = Found::default();
    found.open(task, &pages).await?;
    let search = async |kind: SourceKind| {
        let terms = if kind.is_outside() { &public } else { &terms };
        let question = subject::question(task.state(), task.branch_index(), terms);
        match kind {
            SourceKind::Wiki | SourceKind::Samples if !has_model => {
                subject::find(task, kind, &question, &thread.question.language).await
            }
            _ => search(task, thread, kind, terms).await,
        }
    };
    for more in join_all(kinds.into_iter().map(search)).await {
        found.extend(more?);
    }
    found.open(task, earlier.as_slice()).await?;
    let linked = found.documents.first().map(|best| linked_pages(task, best)).unwrap_or_default();
    for page in linked {
        let read = found.documents.iter().map(|document| &document.origin.title);
        if !read.chain(found.offered.iter().map(|offer| &offer.title)).any(|title| *title == page.title) {
            found.offered.push(page);
        }
    }
    Ok((found, terms))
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
