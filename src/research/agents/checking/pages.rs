//! The pages that sentences are checked against: those that the run has read, and those that a search for them finds.

use std::{collections::BTreeSet, rc::Rc};

use futures::future::join_all;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    evidence::{Document, Origin, SourceKind, clipped, guess_language, keywords},
    research::{
        Halt, Job, Key, Node, Page, State, Task,
        calls::{
            ask::Ask,
            prompt::Prompt,
            sources::{Found, query, search_and_read, stored},
        },
    },
    sources::Hit,
};

const MOST_SEARCHES: usize = 5;
/// Of a report's pages, only this many are read again for a sentence that its citation does not carry.
const MOST_PAGES: usize = 12;

/// As they are now. A report's are those with a ticked note, so that nothing comes back that the person left out.
pub async fn of_the_run(task: &Task, state: &State) -> Result<Found, Halt> {
    let known = &state.evidence;
    let mut origins: Vec<&Origin> = known.origins.values().collect();
    if state.request.job == Job::Research {
        let notes_on = |origin: &Origin| {
            known.kept_notes().filter(|(_, note)| note.quotes.iter().any(|quote| quote.source == origin.id)).count()
        };
        origins.retain(|origin| notes_on(origin) > 0);
        origins.sort_by_cached_key(|origin| std::cmp::Reverse(notes_on(origin)));
        origins.truncate(MOST_PAGES);
    }
    let mut found = Found::default();
    let (mut pages, mut named) = (Vec::new(), BTreeSet::new());
    for origin in origins.into_iter().filter(|origin| task.context().services.source_of(origin).is_some()) {
        if !origin.kind.is_surveyed() {
            found.documents.extend(stored(task, origin).await);
        } else if named.insert((origin.kind, &origin.locator)) {
            pages.push(Page::from(origin));
        }
    }
    found.open(task, &pages).await?;
    Ok(found)
}

/// Searches `kinds` for pages on these sentences, other than those in `read`.
pub async fn search_for(
    task: &Task,
    sentences: &[String],
    kinds: &[SourceKind],
    read: &[Rc<Document>],
) -> Result<Found, Halt> {
    let mut found = Found::default();
    if kinds.is_empty() {
        return Ok(found);
    }
    let language = guess_language(&sentences.join(" "));
    let is_new = |hit: &Hit| read.iter().all(|document| document.origin.locator != hit.locator);
    let searches = searches(task, sentences, read).await?;
    let each = searches.iter().enumerate().flat_map(|(index, terms)| {
        kinds.iter().map(move |kind| async move {
            // An article's title finds that article first. Other sources give excerpts, of which several are needed.
            let wanted = if kind.is_surveyed() && *kind != SourceKind::Documents { 1 } else { kind.hits_to_read() };
            search_and_read(&task.child(index), *kind, &query(task, terms, language), wanted, &is_new).await
        })
    });
    for more in join_all(each).await {
        found.extend(more?);
    }
    Ok(found)
}

async fn searches(task: &Task, sentences: &[String], read: &[Rc<Document>]) -> Result<Vec<String>, Halt> {
    #[derive(Deserialize, JsonSchema)]
    struct Reply {
        titles: Vec<String>,
    }
    // The names of the person's files stay out of it, since its reply goes to outside searches.
    let public = read.iter().filter(|document| document.origin.kind != SourceKind::Documents);
    let titles: Vec<&str> = public.map(|document| document.origin.title.as_str()).collect();
    let prompt = |prompt: Prompt| {
        prompt
            .field("Most titles", MOST_SEARCHES)
            .field("Read already", titles.join("; "))
            .list("Text", sentences.iter().cloned())
    };
    let ask = Ask::new(Node::Locator, include_str!("pages.txt"), 300, &prompt);
    let named = ask.json::<Reply>(&task.child(Key::Call), "titles").await?.map(|reply| reply.titles);
    let mut searches: Vec<String> = match named.filter(|titles| !titles.is_empty() || !read.is_empty()) {
        Some(titles) => titles.iter().map(|title| clipped(title, 200)).collect(),
        None => sentences
            .iter()
            .step_by(sentences.len().div_ceil(MOST_SEARCHES).max(1))
            .map(|text| keywords(text))
            .collect(),
    };
    searches.dedup();
    searches.truncate(MOST_SEARCHES);
    Ok(searches)
}
