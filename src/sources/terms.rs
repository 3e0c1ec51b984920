//! Search words for engines that have a syntax and want every word to match.

use std::cmp::Reverse;

use crate::evidence::keywords;

/// Wikipedia refuses a longer query.
const MAX_QUERY_CHARS: usize = 300;

/// `terms` as plain words, then ever fewer of them, to try in turn until there are hits.
pub fn ever_looser(terms: &str) -> Vec<String> {
    let all = plain(terms);
    let content = plain(&keywords(&all));
    let words: Vec<_> = content.split(' ').collect();
    let mut ranked = words.clone();
    ranked.sort_by_key(|word| Reverse((is_name(word), word.len())));
    let best = ranked.get(..words.len().div_ceil(2).min(3)).unwrap_or_default();
    let half = words.iter().filter(|word| best.contains(word)).copied().collect::<Vec<_>>().join(" ");
    // Where a name finds nothing, the words around it would only find other subjects.
    let singles = ranked.iter().take(if ranked.first().is_some_and(|word| is_name(word)) { 1 } else { 2 });
    // A question's function words would have to match too.
    let is_question = terms.trim_end().ends_with(['?', '？', '؟']) && !content.is_empty();
    let mut queries = vec![if is_question { content.clone() } else { all }, content.clone(), half];
    queries.extend(singles.map(|word| word.to_string()));
    queries.retain(|query| !query.is_empty());
    queries.dedup();
    queries
}

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

/// With nothing that an engine would read as an operator.
fn plain(terms: &str) -> String {
    let terms: String = terms.trim_start().chars().take(MAX_QUERY_CHARS).collect();
    let words = terms.split(|c: char| c.is_whitespace() || c.is_control() || "\"“”*?~:!,;|\\/^<>=()[]{}".contains(c));
    let words = words.map(|word| match word.trim_start_matches(['-', '+']) {
        "AND" => "and",
        "OR" => "or",
        "NOT" => "not",
        word => word,
    });
    words.filter(|word| word.contains(char::is_alphanumeric)).collect::<Vec<_>>().join(" ")
}
