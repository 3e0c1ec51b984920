//! The scripted model. It knows no facts: it composes every reply from the words of the request.

#![allow(clippy::string_slice)]

mod calculating;
mod checking;
mod planning;
mod prompt;
mod reading;
mod words;
mod writing;

use prompt::Prompt;
use serde_json::Value;

/// The benchmark counts 500 words as 3,000 characters.
const CHARACTERS_PER_WORD: usize = 6;

/// Tells the agents apart by their instructions, as it must for a model that takes no schema.
pub fn compose(call: &Value) -> String {
    let messages = call["messages"].as_array().map(Vec::as_slice).unwrap_or_default();
    let [system, user] =
        [messages.first(), messages.last()].map(|message| message.and_then(|message| message["content"].as_str()));
    let prompt = &Prompt(user.unwrap_or_default());
    let opening: Vec<&str> = system.unwrap_or_default().split(' ').take(3).collect();
    let reply = match opening.join(" ").as_str() {
        "You plan research." => planning::plan(prompt),
        "You choose searches" => planning::searches(prompt),
        "You supervise a" => planning::decision(prompt),
        "You choose what" => reading::notes(prompt),
        "You write short," => calculating::program(prompt),
        "You compare and" => calculating::analysis(prompt),
        "You check sentences" => checking::verdicts(prompt),
        "You find the" => checking::titles(prompt),
        "You outline a" => writing::outline(prompt),
        "You take a" => planning::request(prompt),
        "You mend sentences" => checking::fixes(prompt),
        "You review a" => checking::critique(),
        "You write a" if prompt.field("Your part").is_empty() => writing::quiz(prompt),
        "You write a" => return writing::report(prompt),
        _ => return "OK".to_owned(),
    };
    reply.to_string()
}
