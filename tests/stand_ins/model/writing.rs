//! Reports and quizzes: the notes in quotation marks, each cited, to the length that was asked for.

use footnote::evidence::{keywords, split_sentences};
use serde_json::{Value, json};

use super::{CHARACTERS_PER_WORD, Prompt, prompt::opening};

const SENTENCES_PER_PARAGRAPH: usize = 3;
const LEADS: [&str; 7] = [
    "The plain answer in the sources is that",
    "Another passage adds the detail that",
    "Reading further, the article explains that",
    "Elsewhere the text goes on to record that",
    "A related section points out that",
    "The same account also mentions that",
    "It is worth keeping in mind that",
];

/// Words that introduce a quote, and a heading, in the language asked for.
fn wording(prompt: &Prompt, turn: usize) -> (&'static str, Option<&'static str>) {
    match prompt.field("Write in") {
        "Japanese" => {
            (["資料には次のようにある", "別の箇所はこう述べる", "さらにこう説明される"][turn % 3], Some("詳しい説明"))
        }
        "Arabic" => (["تقول المصادر", "ويضيف مقطع آخر", "ويشرح النص أيضا"][turn % 3], Some("شرح مفصل")),
        _ => (LEADS[turn % LEADS.len()], None),
    }
}

pub fn sentence(prompt: &Prompt, turn: usize, (number, note): (usize, &str), room: usize) -> String {
    let (lead, _) = wording(prompt, turn);
    let first = split_sentences(note).first().map_or(note, |range| &note[range.clone()]);
    let unquoted = first.split(['"', '“', '”', '[', '<', '*', '$', '`']).next().unwrap();
    let words = opening(unquoted, room.saturating_sub(lead.chars().count()).clamp(30, 200));
    if prompt.field("Write in") == "Japanese" {
        format!("{lead}「{words}」[{number}]。")
    } else {
        format!("{lead} “{words}” [{number}].")
    }
}

pub fn report(prompt: &Prompt) -> String {
    let (part, notes) = (prompt.field("Your part"), prompt.notes());
    let draft = prompt.block("Draft");
    if notes.is_empty() {
        "Unmet: there are no notes.".to_owned()
    } else if !draft.is_empty() && part.to_lowercase().contains("shorter") {
        let end = split_sentences(draft.split("\n\n").next().unwrap()).first().map_or(0, |range| range.end);
        draft[..end].to_owned()
    } else if !draft.is_empty() {
        format!("{draft}\n\n{}", sentence(prompt, 5 + draft.len() % 2, *notes.last().unwrap(), 120))
    } else if part.starts_with("Study notes") {
        let items = notes.iter().take(6).map(|note| format!("- {}\n", sentence(prompt, 4, *note, 200)));
        format!("## {}\n\n{}", wording(prompt, 0).1.unwrap_or("Key facts"), items.collect::<String>())
    } else {
        prose(prompt, part, notes)
    }
}

fn prose(prompt: &Prompt, part: &str, mut notes: Vec<(usize, &str)>) -> String {
    let length = prompt.number("Most words") * CHARACTERS_PER_WORD;
    let mut text = String::new();
    // Each part takes its own turn through the leads, so that no two write the same sentence.
    let outline = prompt.0.lines().filter(|line| line.starts_with("- A ") || line.starts_with("- The opening"));
    let first_turn = outline.into_iter().position(|line| line[2..] == *part).unwrap_or(0);
    if part.starts_with("A ") {
        let topic = part
            .split_once(" on: ")
            .map_or("Open questions".to_owned(), |(_, asks)| keywords(asks.split('?').next().unwrap()));
        let mut letters = topic.chars();
        let topic: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        text = format!("## {}\n\n", wording(prompt, 0).1.unwrap_or(&topic));
    } else if let Some(result) =
        notes.iter().position(|(number, note)| prompt.0.contains(&format!("[{number}] {note} (output of")))
    {
        notes[..=result].rotate_right(1);
    } else if !prompt.0.contains("side by side") {
        // One writer opens with the note that is closest to the question.
        notes.sort_by(|one, other| {
            let question = prompt.field("Question");
            let dates = |note: &str| question.starts_with("When") && note.contains(char::is_numeric);
            let bearing = |note: &str| super::prompt::share(question, note) + f32::from(dates(note));
            bearing(other.1).total_cmp(&bearing(one.1))
        });
    }
    for (index, note) in notes.iter().cycle().enumerate() {
        let room = length.saturating_sub(text.chars().count());
        if room == 0 {
            break;
        }
        text += &sentence(prompt, first_turn + index + index / notes.len(), *note, if index == 0 { 240 } else { room });
        text += if (index + 1) % SENTENCES_PER_PARAGRAPH == 0 { "\n\n" } else { " " };
    }
    text.trim_end().to_owned()
}

/// Each card leaves the longest word out of a note.
pub fn quiz(prompt: &Prompt) -> Value {
    let card = |note: &(usize, &str)| {
        let start = opening(note.1, 100);
        let answer = start.split(' ').max_by_key(|word| word.len()).unwrap().trim_matches([',', ';', ':']);
        json!({
            "question": format!("Which word is missing? {}", start.replacen(answer, "…", 1)),
            "answer": answer,
            "wrong": ["marmalade", "bicycle", "trombone"],
            "sentence": sentence(prompt, 0, *note, 240),
        })
    };
    json!({ "cards": prompt.notes().iter().take(4).map(card).collect::<Vec<_>>() })
}
