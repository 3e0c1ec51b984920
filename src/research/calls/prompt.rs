//! Builds the text that a model is sent, to fit the room that it has.

use std::fmt::{Display, Write};

use sha2::{Digest, Sha256};

pub use crate::evidence::clipped;
use crate::{
    evidence::{Origin, estimate_tokens, one_line},
    research::{Note, NoteAuthor, State, language::language_name},
};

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

    /// As many items as fit, from the first, which is always kept. The model is told of any that do not.
    pub fn list(mut self, label: &str, items: impl IntoIterator<Item = String>) -> Self {
        let mut items = items.into_iter().enumerate();
        while let Some((index, item)) = items.next() {
            let line = one_line(&item) + "\n";
            if index == 0 {
                self = self.push(&format!("{label}:\n"));
            } else if estimate_tokens(&line) > self.room {
                return self.push(&format!("({} more lines are left out for lack of room.)\n", items.count() + 1));
            }
            self = self.push(&line);
        }
        self
    }

    /// The question, and all that the person has said about how to answer it.
    pub fn request(self, state: &State) -> Self {
        let request = &state.request;
        let constraints = state.planning.plan.iter().flat_map(|plan| &plan.constraints);
        let wishes =
            constraints.chain(&request.options.instructions).chain(&state.planning.feedback).chain(&request.guidance);
        self.field("Earlier question", request.earlier.as_ref().map_or("", |(_, question)| question))
            .field("Question", state.subject())
            .list("The person also asks", wishes.map(|wish| format!("- {wish}")))
    }

    pub fn language(self, state: &State) -> Self {
        self.field("Write in", language_name(&state.language()))
    }

    /// Every note that is ticked, with the source sentences that it points at.
    pub fn notes(self, state: &State) -> Self {
        self.some_notes(state, &state.evidence.kept_numbers())
    }

    pub fn some_notes(self, state: &State, numbers: &[u32]) -> Self {
        self.list("Notes", note_lines(state, numbers))
    }

    /// The notes by their labels alone, for an agent that needs only to know what has been found.
    pub fn labels(self, state: &State, numbers: &[u32]) -> Self {
        let label = |number: &u32| Some(format!("[{number}] {}", clipped(&state.evidence.note(*number)?.text, 160)));
        self.list("Notes", numbers.iter().filter_map(label))
    }

    pub fn push(mut self, text: &str) -> Self {
        self.room = self.room.saturating_sub(estimate_tokens(text));
        self.text.push_str(text);
        self
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// A line for each note, under a line that says where in which source it stands.
pub fn note_lines(state: &State, numbers: &[u32]) -> Vec<String> {
    let (mut lines, mut last_place) = (Vec::new(), String::new());
    for (number, note) in numbers.iter().filter_map(|number| Some((*number, state.evidence.note(*number)?))) {
        let first = note.quotes.first();
        let origin = first.and_then(|quote| state.evidence.origins.get(&quote.source));
        let place =
            origin.zip(first).map_or("# The person".to_owned(), |(origin, quote)| place(origin, &quote.section));
        if place != last_place {
            lines.push(place.clone());
            last_place = place;
        }
        lines.push(note_line(number, note));
    }
    lines
}

/// A line that names a section of a source, and the source's age where that is known.
pub fn place(origin: &Origin, section: &str) -> String {
    let year = origin.year.map(|year| format!(" ({year})")).unwrap_or_default();
    let retracted = if origin.retracted { " (retracted)" } else { "" };
    let place = format!("# {}{year}{retracted}{}{section}", origin.title, if section.is_empty() { "" } else { " › " });
    with_remarks(place, origin)
}

/// Adds what could not be read reliably of a source, which any model that reads it must be told.
pub fn with_remarks(name: String, origin: &Origin) -> String {
    if origin.remarks.is_empty() { name } else { format!("{name} ({})", clipped(&origin.remarks.join(" "), 300)) }
}

fn note_line(number: u32, note: &Note) -> String {
    let quoted = note.source_text();
    let mut line = match note.author {
        NoteAuthor::Person => format!("[{number}] {} (the person's own note)", note.text),
        _ if note.edited => format!("[{number}] {} (the person's correction, which overrules the source)", note.text),
        NoteAuthor::Calculation => format!("[{number}] {quoted} (output of a calculation)"),
        NoteAuthor::Researcher => format!("[{number}] {} :: {quoted}", note.text),
        NoteAuthor::Ranker => format!("[{number}] {quoted}"),
    };
    if let Some(table) = note.table {
        write!(line, " (from a table: {} of its {} rows were read)", table.rows_read, table.rows).ok();
    }
    line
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
