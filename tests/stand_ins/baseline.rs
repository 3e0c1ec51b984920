//! The scripted replies for the benchmark's LangGraph pipeline, at the lengths that Footnote's script writes.

use serde_json::{Value, json};

use super::provider::Answer;

pub const MODEL: &str = "baseline";

const CHARACTERS_PER_WORD: usize = 6;
const SENTENCE_LENGTH: usize = 120;
/// Each question has 60 characters, and ends with its search terms.
const QUESTIONS: [&str; 5] = [
    "What force makes the sea rise and fall? Look up: tidal force",
    "How is the orbit of the Moon changed? Look up: Moon distance",
    "How is electricity made from the tides? Look up: tidal power",
    "Where on Earth is the range the largest? Look up: Fundy tide",
    "Why do we see one face of the Moon? Look up: tidal libration",
];

/// The system message names the step, and the first number in it is the size of the reply.
pub fn compose(call: &Value) -> Answer {
    let messages = call["messages"].as_array().unwrap();
    let [system, last] = [&messages[0], messages.last().unwrap()].map(|message| message["content"].as_str().unwrap());
    let size = system.split(' ').find_map(|word| word.parse().ok()).unwrap_or(0);
    let text = match system.split(' ').next().unwrap() {
        "Plan" | "Name" => json!({ "questions": QUESTIONS[..size] }).to_string(),
        "Research" if messages.len() == 2 => {
            let text = json!({ "terms": last.rsplit(": ").next() }).to_string();
            return Answer { text, tool: Some("wikipedia".into()), annotations: None };
        }
        "Research" | "Write" => prose(last, size * CHARACTERS_PER_WORD),
        "Judge" => {
            let sentences = last.lines().filter(|line| line.starts_with('#')).zip(1..);
            let verdicts: Vec<_> = sentences.map(|(_, n)| json!({ "n": n, "verdict": "supported" })).collect();
            json!({ "verdicts": verdicts }).to_string()
        }
        "Criticise" => json!({ "accept": true, "changes": [] }).to_string(),
        step => panic!("the baseline has no step named {step}"),
    };
    Answer { text, ..Answer::default() }
}

/// Sentences of twenty words' length, cut from the letters of `source`.
fn prose(source: &str, characters: usize) -> String {
    let mut letters = source.chars().filter(|&letter| letter.is_alphanumeric() || letter == ' ').cycle();
    let sentence = |_| letters.by_ref().take(SENTENCE_LENGTH - 2).chain(['.', ' ']).collect::<String>();
    (0..characters / SENTENCE_LENGTH).map(sentence).collect()
}
