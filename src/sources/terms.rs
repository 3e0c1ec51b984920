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
    let mut queries =
        vec![all, content.clone(), most_telling(&words, words.len().div_ceil(2).min(3)), most_telling(&words, 1)];
    queries.retain(|query| !query.is_empty());
    queries.dedup();
    queries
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

/// Names before other words, and long words before short ones.
fn most_telling(words: &[&str], count: usize) -> String {
    let mut ranked: Vec<_> = words.iter().enumerate().collect();
    ranked.sort_by_key(|(_, word)| Reverse((word.starts_with(char::is_uppercase), word.len())));
    ranked.truncate(count);
    words.iter().enumerate().filter(|word| ranked.contains(word)).map(|(_, word)| *word).collect::<Vec<_>>().join(" ")
}
