//! Further rounds of research: what a model is told of the work so far, and the sub-questions that it may add.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    evidence::clipped,
    research::{
        Lookup, Page, PlanningUpdate, State, SubQuestion, Update,
        agents::{
            planning::plain,
            reading::{researcher::same_search, terms::search_or},
        },
        calls::prompt::Prompt,
        limits,
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct Gap {
    pub ask: String,
    #[serde(default)]
    pub search: String,
}

/// What has been asked and searched so far, and how it went.
pub fn progress(prompt: Prompt, state: &State) -> Prompt {
    let lines = state.planning.current_threads().map(|(index, thread)| {
        let missing = thread.outcome.as_ref().map_or("", |outcome| &outcome.missing);
        let coverage = state.coverage(index).unwrap_or_default();
        format!("- {} {coverage:?}. {missing} Searched: {}", state.planning.ask(index), thread.searched.join("; "))
    });
    let offered: Vec<&str> = unread_offers(state).take(20).map(|page| page.title.as_str()).collect();
    sources_read(prompt, state)
        .field("Rounds so far", state.planning.rounds())
        .field("Most gaps", state.request.options.most_sub_questions())
        .field("Pages on offer", offered.join("; "))
        .list("Sub-questions", lines)
}

pub fn sources_read(prompt: Prompt, state: &State) -> Prompt {
    let works = state.evidence.read.keys().filter_map(|source| state.work_read(source));
    prompt.field(
        "Pages read",
        works.map(|work| format!("{} ({})", work.title, work.share())).collect::<Vec<_>>().join("; "),
    )
}

/// A page that the run has opened, by its title, if there is anything in it left to find.
fn page_to_reread(state: &State, title: &str) -> Option<Page> {
    let origin = state.evidence.origins.values().find(|origin| origin.title.eq_ignore_ascii_case(title))?;
    let has_more = state.serves_a_request() || state.work_read(&origin.id).is_some_and(|work| work.read < work.total);
    (has_more && origin.kind.is_surveyed()).then(|| origin.into())
}

fn unread_offers(state: &State) -> impl Iterator<Item = &Page> {
    let offers = state.planning.threads.iter().rev().flat_map(|thread| &thread.offered);
    offers.filter(|page| !state.evidence.origins.values().any(|origin| origin.title == page.title))
}

/// A new round's sub-questions, less any that would repeat a search.
pub fn follow_ups(state: &State, gaps: &[Gap], why: &str) -> Vec<Update> {
    let mut searched: Vec<String> = state.planning.threads.iter().flat_map(|thread| thread.searched.clone()).collect();
    let first = state.planning.current_threads().next().map(|(_, thread)| &thread.question);
    let mut asked = Vec::new();
    for gap in gaps {
        let plain = plain::plain_sub_question(state, &clipped(&gap.ask, 300));
        let terms = search_or(&gap.search, &plain.ask);
        let index = state.planning.threads.len() + asked.len();
        let is_full = asked.len() >= state.request.options.most_sub_questions()
            || index >= limits::THREADS
            || state.evidence.notes.len() >= limits::NOTES;
        let reread = page_to_reread(state, &terms);
        let is_repeat = reread.is_none()
            && !state.serves_a_request()
            && searched.iter().any(|earlier| same_search(earlier, &terms));
        if is_full || plain.ask.is_empty() || is_repeat {
            continue;
        }
        searched.push(terms.clone());
        let page =
            reread.or_else(|| unread_offers(state).find(|page| page.title.eq_ignore_ascii_case(&terms)).cloned());
        let question = SubQuestion {
            why: clipped(why, 200),
            lookup: Lookup { terms, page, private: state.evidence.holds_private_text() },
            round: state.planning.rounds() + 1,
            language: first.map_or(plain.language.clone(), |first| first.language.clone()),
            since_year: first.and_then(|first| first.since_year),
            sources: plain::planned_sources(state),
            words: if state.drafts.has_draft() { 0 } else { plain.words },
            ..plain
        };
        asked.push(PlanningUpdate::Asked(index, question).into());
    }
    asked
}
