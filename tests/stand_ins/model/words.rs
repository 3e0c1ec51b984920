//! The script's own, crude sense of language. It shares no code with the product, whose matching it is there to test.

use std::collections::BTreeSet;

/// What the script writes in place of a source's word, as a real writer paraphrases.
const SYNONYMS: [(&str, &str); 10] = [
    ("about", "roughly"),
    ("because", "since"),
    ("called", "named"),
    ("large", "big"),
    ("largest", "biggest"),
    ("also", "likewise"),
    ("usually", "normally"),
    ("main", "chief"),
    ("built", "constructed"),
    ("causes", "produces"),
];
pub const CONNECTIVES: [&str; 6] = ["In short", "Moreover", "What is more", "Meanwhile", "In turn", "Notably"];

pub fn paraphrased(text: &str) -> String {
    let swap =
        |word: &str| SYNONYMS.iter().find(|(theirs, _)| *theirs == word).map_or(word, |(_, ours)| ours).to_owned();
    text.split(' ').map(swap).collect::<Vec<_>>().join(" ")
}

/// Figures, the first five letters of longer words, and single characters of scripts that have no spaces.
pub fn stems(text: &str) -> BTreeSet<String> {
    let text = CONNECTIVES.iter().find_map(|lead| text.strip_prefix(&format!("{lead}, "))).unwrap_or(text);
    let mut stems = BTreeSet::new();
    for word in text.to_lowercase().replace(',', "").split(|c: char| !c.is_alphanumeric() && c != '.') {
        let word = word.trim_matches('.');
        let word = SYNONYMS.iter().find(|(_, ours)| *ours == word).map_or(word, |(theirs, _)| theirs);
        if word.contains(|c| ('\u{3000}'..='\u{9fff}').contains(&c)) {
            stems.extend(word.chars().map(String::from));
        } else if is_figure(word) {
            stems.insert(word.to_owned());
        } else if word.chars().count() > 3 {
            stems.insert(word.trim_end_matches('s').chars().take(5).collect());
        }
    }
    stems
}

pub fn is_figure(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// The share of `text`'s stems that `within` holds.
pub fn share(text: &str, within: &str) -> f32 {
    let wanted = stems(text);
    wanted.intersection(&stems(within)).count() as f32 / wanted.len().max(1) as f32
}

pub fn sentences(text: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, stop) in text.match_indices(['.', '。']) {
        let end = at + stop.len();
        let rest = &text[end..];
        let is_end = stop == "。" || rest.strip_prefix(' ').is_some_and(|next| !next.starts_with(char::is_lowercase));
        if is_end && end - start > 15 {
            sentences.push(text[start..end].trim());
            start = end;
        }
    }
    sentences.extend(Some(text[start..].trim()).filter(|rest| !rest.is_empty()));
    sentences
}

/// The first words of `text`, without the mark that ends them.
pub fn first_words(text: &str, count: usize) -> String {
    let words: String = text.split(' ').take(count).collect::<Vec<_>>().join(" ");
    let words: String = words.chars().take(if text.contains(' ') { usize::MAX } else { count * 2 }).collect();
    words.trim_end_matches(['.', '。', ',', ';', ':', ' ']).to_owned()
}
