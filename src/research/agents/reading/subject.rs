//! Finds the subject's own page in an encyclopedia, with no model to name it.

use futures::future::join_all;

use crate::{
    evidence::{SourceKind, keywords, subject},
    research::{
        Halt, Key, Page, State, Task,
        calls::sources::{Found, query, search_and_read},
    },
};

const PAGES: usize = 3;

/// The page that the answer to the question before this one came from, in a follow-up.
pub fn earlier_page(state: &State) -> Option<Page> {
    let mut notes = state.evidence.kept_notes().filter(|(_, note)| state.is_inherited(note));
    let origin = state.evidence.origins.get(&notes.find_map(|(_, note)| note.quotes.first())?.source)?;
    (origin.kind.is_surveyed() && state.request.options.sources.contains(&origin.kind)).then(|| origin.into())
}

/// Words that name a thread's subject, where its own may not.
pub fn named_in(state: &State, thread: usize) -> String {
    match earlier_page(state) {
        Some(page) if subject::is_about_the_last(&state.planning.ask(thread)) => page.title,
        _ => state.request.question.clone(),
    }
}

/// What to find pages on. The question says more than its key words, but only `terms` may be sent if they differ.
pub fn question(state: &State, thread: usize, terms: &str) -> String {
    let ask = state.planning.ask(thread);
    if terms != keywords(&ask) {
        return terms.to_owned();
    }
    let so_far = state.planning.current_threads().map(|(index, _)| index).filter(|index| *index <= thread);
    let public = so_far.filter(|index| !state.has_seen_private_text(*index)).map(|index| state.planning.ask(index));
    public
        .filter(|ask| !subject::is_about_the_last(ask))
        .last()
        .filter(|_| subject::is_about_the_last(&ask))
        .unwrap_or(ask)
}

/// Reads the pages that are likeliest to be about `question`, the likeliest first.
pub async fn find(task: &Task, kind: SourceKind, question: &str, language: &str) -> Result<Found, Halt> {
    let search = async |round: usize, searches: Vec<String>| {
        let each = searches.iter().enumerate().map(async |(index, terms)| {
            let task = task.child(Key::Look).child(round).child(index);
            search_and_read(&task, kind, &query(&task, terms, language), 0, &|_| true).await
        });
        join_all(each).await.into_iter().collect::<Result<Vec<Found>, Halt>>()
    };
    let mut lists = search(0, subject::first_searches(question)).await?;
    let is_named = |page: &Page| subject::naming(question, &page.title) >= 1.0;
    if lists.iter().all(|list| list.failures.is_empty() && !list.offered.iter().any(is_named)) {
        lists.extend(search(1, subject::further_searches(question)).await?);
    }
    let titles: Vec<Vec<&str>> =
        lists.iter().map(|list| list.offered.iter().map(|page| page.title.as_str()).collect()).collect();
    let page = |title| lists.iter().flat_map(|list| &list.offered).find(|page| page.title == title).cloned();
    let mut pages = subject::likeliest_titles(question, &titles).into_iter().filter_map(page);

    let mut found = Found::default();
    found.failures.extend(lists.iter().flat_map(|list| list.failures.first()).next().cloned());
    found.open_first(task, &mut pages, PAGES).await?;
    found.offered.extend(pages);
    Ok(found)
}
