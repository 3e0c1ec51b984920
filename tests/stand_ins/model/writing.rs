//! Outlines, reports and quizzes: each note's sentences paraphrased and cited, to the length that was asked for.

use serde_json::{Value, json};

use super::{
    CHARACTERS_PER_WORD, Prompt,
    words::{CONNECTIVES, first_words, paraphrased, sentences, share},
};

const SENTENCES_PER_PARAGRAPH: usize = 4;
/// Fewer than would count as copied.
const WORDS_PER_SENTENCE: usize = 22;

fn heading(prompt: &Prompt, note: &str) -> String {
    match prompt.field("Write in") {
        "Japanese" => "詳しい説明".to_owned(),
        _ => {
            let words = note.split(' ').filter(|word| word.chars().all(char::is_alphabetic));
            format!("On {}", words.take(3).collect::<Vec<_>>().join(" ").to_lowercase())
        }
    }
}

pub fn sentence(prompt: &Prompt, turn: usize, note: usize, source: &str) -> String {
    let plain = source.replace(['"', '“', '”'], "");
    let words = paraphrased(&first_words(plain.split(['[', '<', '*', '$', '`']).next().unwrap(), WORDS_PER_SENTENCE));
    match prompt.field("Write in") {
        "Japanese" => format!("{words}[{note}]。"),
        "English" => {
            let words = words.strip_prefix("The ").map_or(words.clone(), |rest| format!("the {rest}"));
            format!("{}, {words} [{note}].", CONNECTIVES[turn % CONNECTIVES.len()])
        }
        _ => format!("{words} [{note}]."),
    }
}

pub fn outline(prompt: &Prompt) -> Value {
    let notes = prompt.notes();
    let most: usize = prompt.field("Sections").rsplit(' ').next().unwrap().parse().unwrap();
    let count = most.saturating_sub(1).max(3);
    let section = |notes: &[(usize, &str)]| {
        json!({
            "heading": heading(prompt, notes[0].1),
            "point": format!("{}.", first_words(notes[0].1, 14)),
            "notes": notes.iter().map(|(number, _)| number).collect::<Vec<_>>(),
            "words": prompt.number("Words") / count,
        })
    };
    json!({ "sections": notes.chunks(notes.len().div_ceil(count).max(1)).map(section).collect::<Vec<_>>() })
}

pub fn report(prompt: &Prompt) -> String {
    let (part, notes) = (prompt.field("Your part"), prompt.notes());
    let paragraphs = prompt.block("Draft").lines().filter(|line| line.starts_with('¶')).count();
    let change = prompt.field("Change").to_lowercase();
    if notes.is_empty() {
        "No answer: there are no notes.".to_owned()
    } else if paragraphs > 1 && change.contains("shorter") {
        "KEEP 1".to_owned()
    } else if paragraphs > 0 && change.contains("shorter") {
        sentence(prompt, 2, notes[0].0, sentences(notes[0].1)[0])
    } else if paragraphs > 0 {
        let added = sentence(prompt, 3 + paragraphs, notes[0].0, sentences(notes[0].1).last().unwrap());
        format!("KEEP 1-{paragraphs}\n\n{added}")
    } else if part.starts_with("Study notes") {
        let items = notes
            .iter()
            .take(6)
            .map(|(number, note)| format!("- {}\n", sentence(prompt, 4, *number, sentences(note)[0])));
        format!("## {}\n\n{}", heading(prompt, "key facts"), items.collect::<String>())
    } else {
        prose(prompt, part, notes)
    }
}

fn prose(prompt: &Prompt, part: &str, notes: Vec<(usize, &str)>) -> String {
    let is_reply = part.starts_with("A reply");
    let length = if is_reply { 1 } else { prompt.number("Words") * CHARACTERS_PER_WORD };
    let mut sources: Vec<(usize, &str)> =
        notes.iter().flat_map(|(number, note)| sentences(note).into_iter().map(|source| (*number, source))).collect();
    if !part.starts_with("Only the text") {
        // It opens with the sentence that is closest to the question, or with a result.
        let question = part
            .split_once("now asks: ")
            .map_or(prompt.field("Question"), |(_, asked)| asked.split(" Only if").next().unwrap());
        let bearing = |(number, source): &(usize, &str)| {
            let is_own = prompt.0.lines().any(|line| {
                line.starts_with(&format!("[{number}] ")) && line.ends_with(')') && !line.contains("(from a table")
            });
            let dates = question.starts_with("When") && source.contains(char::is_numeric);
            share(question, source) + f32::from(dates) + 2.0 * f32::from(is_own && !is_reply)
        };
        sources.sort_by(|one, other| bearing(other).total_cmp(&bearing(one)));
    }
    let mut text = String::new();
    // A part is as long as it was asked to be, even if it must say things twice, so that timings are for full work.
    let turns = sources.len() * if part.starts_with("Only") { 3 } else { 1 };
    for (turn, (number, source)) in sources.iter().cycle().take(turns).enumerate() {
        if text.chars().count() >= length {
            break;
        }
        text += &sentence(
            prompt,
            turn + turn / sources.len() + usize::from(part.starts_with("Only the text")),
            *number,
            source,
        );
        text += if (turn + 1) % SENTENCES_PER_PARAGRAPH == 0 { "\n\n" } else { " " };
        // A heading follows the opening and every second paragraph after it, if there is more to come.
        let is_due = part.starts_with("The whole report")
            && part.contains("\"## \"")
            && (turn + 1) % (2 * SENTENCES_PER_PARAGRAPH) == SENTENCES_PER_PARAGRAPH;
        if let Some((_, next)) = sources.get(turn + 1).filter(|_| is_due && text.chars().count() + 40 < length) {
            text += &format!("## {}\n\n", heading(prompt, next));
        }
    }
    text.trim_end().to_owned()
}

/// Each card leaves the longest word out of a note.
pub fn quiz(prompt: &Prompt) -> Value {
    let card = |(number, note): &(usize, &str)| {
        let start = paraphrased(&first_words(sentences(note)[0], 12));
        let answer = start.split(' ').max_by_key(|word| word.len()).unwrap().trim_matches([',', ';', ':']);
        json!({
            "question": format!("Which word is missing? {}", start.replacen(answer, "…", 1)),
            "answer": answer,
            "wrong": ["marmalade", "bicycle", "trombone"],
            "sentence": sentence(prompt, 0, *number, sentences(note)[0]),
        })
    };
    json!({ "cards": prompt.notes().iter().take(4).map(card).collect::<Vec<_>>() })
}
