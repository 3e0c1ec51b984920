//! Notes: the sentences that best match the sub-question, to the benchmark's 100 words.

use footnote::evidence::best_matches;
use serde_json::{Value, json};

use super::{
    CHARACTERS_PER_WORD, Prompt,
    prompt::{cells, opening},
};

const LENGTH: usize = 100 * CHARACTERS_PER_WORD;

pub fn notes(prompt: &Prompt) -> Value {
    let ask = format!("{} {}", prompt.field("Sub-question"), prompt.field("Feedback"));
    let sentences = prompt.items();
    let texts: Vec<&str> = sentences.iter().map(|(_, text)| *text).collect();
    let mut order: Vec<usize> = best_matches(&ask, &texts).into_iter().map(|(index, _)| index).collect();
    if order.is_empty() {
        return json!({ "notes": [], "answer": "", "gap": { "missing": "Nothing that was read bears on it.", "search": "", "open": "" } });
    }
    // The product puts its best passage first, so its first sentences are worth a note too.
    order.splice(1..1, 0..texts.len().min(2));
    order.extend(0..texts.len());
    if ask.starts_with("Which of") {
        order.sort_by_key(|index| cells(texts[*index]).is_none());
    }
    let (mut notes, mut taken, mut written) = (Vec::new(), Vec::new(), 0);
    for index in order {
        if written < LENGTH && !taken.contains(&index) {
            let text = format!("{}.", opening(texts[index], (LENGTH - written + 12).max(40)));
            written += text.chars().count();
            notes.push(format!("{text} [{}]", sentences[index].0));
            taken.push(index);
        }
    }
    let answer = taken.iter().find_map(|index| name(texts[*index], &ask)).unwrap_or_default();
    json!({ "notes": notes, "answer": answer, "gap": null })
}

/// The first name of several words that is not in the sub-question, and is of the kind that it asks for.
fn name(sentence: &str, ask: &str) -> Option<String> {
    let kind = ask.strip_prefix("Which ").and_then(|rest| rest.split(' ').next()).unwrap_or_default();
    let words: Vec<&str> = sentence.split_inclusive([' ', ',', '.']).collect();
    let in_name = |word: &&str| word.starts_with(char::is_uppercase) || *word == "of ";
    let names = words.split(|word| !in_name(word)).map(|words| words.concat());
    names
        .map(|name| {
            name.trim_start_matches("of ")
                .trim_start_matches("The ")
                .trim_end_matches("of ")
                .trim_end_matches([' ', ',', '.'])
                .to_owned()
        })
        .find(|name| name.contains(' ') && !ask.contains(name.as_str()) && name.to_lowercase().contains(kind))
}
