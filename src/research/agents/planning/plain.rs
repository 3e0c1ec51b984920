//! Sub-questions that no model planned.

use crate::{
    evidence::{SourceKind, guess_language, keywords, split_sentences},
    research::{Lookup, State, SubQuestion},
};

/// The plan with no model: each sentence or clause of the question is a sub-question.
pub fn plain_asks(state: &State) -> Vec<String> {
    let question = state.request.question.replace(['{', '}'], " ");
    let sentences = split_sentences(&question).into_iter().filter_map(|range| question.get(range));
    let clauses = sentences.flat_map(|sentence| sentence.split(", and ")).flat_map(|clause| clause.split(';'));
    let mut asks: Vec<String> = Vec::new();
    for clause in clauses {
        for (index, piece) in clause.trim().split(", ").enumerate() {
            let asks_anew = piece.split_once(' ').is_some_and(|(first, _)| ["how", "what", "why"].contains(&first));
            match asks.last_mut().filter(|_| index > 0 && !asks_anew) {
                Some(ask) => *ask += &format!(", {piece}"),
                None => asks.push(piece.to_owned()),
            }
        }
    }
    if asks.len() > state.request.options.most_sub_questions()
        || asks.iter().any(|ask| keywords(ask).split(' ').count() < 2)
    {
        asks = vec![question.clone()];
    }
    // Each becomes a heading, so it must read as a sentence.
    let whole = |ask: String| {
        let mut letters = ask.chars();
        let opening = letters.next().map(|first| first.to_ascii_uppercase());
        let mark = (question.trim_end().ends_with('?') && ask.ends_with(char::is_alphanumeric)).then_some('?');
        opening.into_iter().chain(letters).chain(mark).collect()
    };
    asks.into_iter().map(whole).collect()
}

pub fn plain_sub_question(state: &State, ask: &str) -> SubQuestion {
    SubQuestion {
        ask: ask.to_owned(),
        lookup: Lookup { terms: keywords(ask), ..Lookup::default() },
        language: guess_language(&state.request.question).to_owned(),
        words: state.planning.plan.as_ref().map_or(0, |plan| plan.words),
        round: 1,
        ..SubQuestion::default()
    }
}

/// The sources that the plan keeps to, for a sub-question that is added later. Empty for all of the run's.
pub fn planned_sources(state: &State) -> Vec<SourceKind> {
    let planned = || state.planning.current_threads().map(|(_, thread)| &thread.question.sources);
    let is_used = |source: &SourceKind| planned().any(|sources| sources.contains(source));
    match planned().any(Vec::is_empty) {
        true => Vec::new(),
        false => state.request.options.sources.iter().copied().filter(is_used).collect(),
    }
}
