//! Notes: a short label for each run of two sentences, those that best match the sub-question first.

use serde_json::{Value, json};

use super::{
    Prompt,
    prompt::cells,
    words::{first_words, share},
};

/// A capable model takes about two thirds of the notes that it may, with labels of about seven words.
const LABEL_WORDS: usize = 7;

pub fn notes(prompt: &Prompt) -> Value {
    let ask = format!("{} {}", prompt.field("Sub-question"), prompt.field("Feedback"));
    let sentences = prompt.sources();
    let bearing = |index: &usize| {
        let (_, place, text) = sentences[*index];
        let is_wanted_row = ask.starts_with("Which of") && cells(text).is_some();
        2.0 * share(&ask, text) + share(&ask, place) + 9.0 * f32::from(is_wanted_row)
    };
    let mut order: Vec<(usize, f32)> = (0..sentences.len()).map(|index| (index, bearing(&index))).collect();
    order.sort_by(|one, other| other.1.total_cmp(&one.1));
    if order.first().is_none_or(|(_, bearing)| *bearing == 0.0) {
        return json!({ "notes": [], "answer": "", "gap": { "missing": "Nothing that was read bears on it.", "search": "", "open": "" } });
    }
    // A researcher keeps to the page that its sub-question is most about.
    let page = |index: usize| sentences[index].1.split(" › ").next();
    let best = order.iter().map(|(index, _)| page(*index)).max_by_key(|wanted| {
        order.iter().take(5).filter(|(index, bearing)| *bearing > 0.0 && page(*index) == *wanted).count()
    });
    order.sort_by_key(|(index, bearing)| *bearing < 9.0 && Some(page(*index)) != best);
    let rows = order.iter().filter(|(_, bearing)| *bearing >= 9.0).count();
    let most = (prompt.number("Most notes") * 2).div_ceil(3).max(rows);
    let (mut notes, mut taken) = (Vec::new(), Vec::new());
    for (index, _) in order {
        if notes.len() < most && !taken.contains(&index) {
            let (number, place, text) = sentences[index];
            let goes_on = sentences.get(index + 1).is_some_and(|next| next.1 == place && cells(next.2).is_none());
            let last = usize::from(goes_on && cells(text).is_none() && !taken.contains(&(index + 1)));
            taken.extend(index..=index + last);
            let pointer = if last == 0 { number.to_string() } else { format!("{number}-{}", number + 1) };
            notes.push(format!("{} [{pointer}]", first_words(text, LABEL_WORDS)));
        }
    }
    let answer = taken.iter().find_map(|index| name(sentences[*index].2, &ask)).unwrap_or_default();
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
