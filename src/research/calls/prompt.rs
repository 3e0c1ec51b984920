//! Builds the text that a model is sent, to fit the room that it has.

use std::fmt::{Display, Write};

use sha2::{Digest, Sha256};

use crate::evidence::{estimate_tokens, one_line};
use crate::research::{Note, NoteAuthor, State, language::language_name};

/// Labelled fields and lists. Each list item takes one line, so a source cannot forge a label.
pub struct Prompt {
    text: String,
    /// Tokens that lists may still use.
    room: usize,
}

impl Prompt {
    pub fn new(room: usize) -> Self {
        Self { text: String::new(), room }
    }

    /// Left out when the value is empty.
    pub fn field(self, label: &str, value: impl Display) -> Self {
        match one_line(&value.to_string()) {
            value if value.is_empty() => self,
            value => self.push(&format!("{label}: {value}\n")),
        }
    }

    /// Text whose line breaks matter. It is never shortened.
    pub fn block(self, label: &str, text: &str) -> Self {
        if text.is_empty() { self } else { self.push(&format!("{label}:\n\"\"\"\n{text}\n\"\"\"\n")) }
    }

    /// As many items as fit, from the first. The first is always kept.
    pub fn list(mut self, label: &str, items: impl IntoIterator<Item = String>) -> Self {
        for (index, item) in items.into_iter().enumerate() {
            let line = one_line(&item) + "\n";
            if index == 0 {
                self = self.push(&format!("{label}:\n"));
            } else if estimate_tokens(&line) > self.room {
                break;
            }
            self = self.push(&line);
        }
        self
    }

    /// The question, and all that the person has said about how to answer it.
    pub fn request(self, state: &State) -> Self {
        let constraints = state.planning.plan.iter().flat_map(|plan| &plan.constraints);
        let wishes = constraints
            .chain(&state.request.options.instructions)
            .chain(&state.planning.feedback)
            .chain(&state.request.guidance);
        self.field("Earlier question", state.request.earlier.as_ref().map_or("", |(_, question)| question))
            .field("Question", &state.request.question)
            .list("The person also asks", wishes.map(|wish| format!("- {wish}")))
    }

    pub fn language(self, state: &State) -> Self {
        self.field("Write in", language_name(&state.language()))
    }

    pub fn notes<'a>(self, notes: impl IntoIterator<Item = (u32, &'a Note)>) -> Self {
        self.list("Notes", notes.into_iter().map(|(number, note)| note_line(number, note)))
    }

    fn push(mut self, text: &str) -> Self {
        self.room = self.room.saturating_sub(estimate_tokens(text));
        self.text.push_str(text);
        self
    }

    pub fn finish(self) -> String {
        self.text
    }
}

fn note_line(number: u32, note: &Note) -> String {
    let aside = match (note.author, note.table) {
        (NoteAuthor::Person, _) => " (the person's own note)".to_owned(),
        (NoteAuthor::Calculation, _) => " (output of a calculation)".to_owned(),
        (_, Some(table)) => format!(" (from a table: {} of its {} rows were read)", table.rows_read, table.rows),
        _ => String::new(),
    };
    format!("[{number}] {}{aside}", note.text)
}

/// A model's text on one line and within `limit` characters.
pub fn clipped(text: &str, limit: usize) -> String {
    one_line(text).chars().take(limit).collect()
}

/// A short name for exactly these texts.
pub fn fingerprint<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hash = Sha256::new();
    for text in texts {
        hash.update((text.len() as u64).to_le_bytes());
        hash.update(text);
    }
    hash.finalize().iter().take(7).fold("h".to_owned(), |mut name, byte| {
        write!(name, "{byte:02x}").ok();
        name
    })
}
