//! A report that no model wrote: the notes' own sentences, under their sub-questions.

use std::collections::BTreeSet;

use crate::{evidence::split_sentences, report, research::State};

pub fn quotations(state: &State) -> String {
    let mut quoted = BTreeSet::new();
    let mut blocks = Vec::new();
    let notes: Vec<_> = state.notes_worth_quoting().collect();
    let is_quoted = |thread: usize| notes.iter().any(|(_, note)| note.thread == Some(thread));
    let has_headings =
        state.planning.threads.iter().enumerate().filter(|(at, it)| !it.earlier || is_quoted(*at)).count() > 1;
    for thread in (0..state.planning.threads.len()).map(Some).chain([None]) {
        let mut quotes = Vec::new();
        for (number, note) in notes.iter().filter(|(_, note)| note.thread == thread) {
            let new = note.words().into_iter().filter(|text| quoted.insert(*text));
            let sentences = new.flat_map(|text| split_sentences(text).into_iter().filter_map(|range| text.get(range)));
            let lines: Vec<String> =
                sentences.map(|sentence| format!("{} [{number}]", report::escape(sentence))).collect();
            // An answer's sentences are read together, in one paragraph.
            let between = if note.is_answer { " " } else { "\n>\n> " };
            quotes.extend((!lines.is_empty()).then(|| format!("> {}", lines.join(between))));
        }
        if let Some(thread) = thread.filter(|_| has_headings && !quotes.is_empty()) {
            blocks.push(format!("## {}", report::escape(&state.planning.ask(thread))));
        }
        blocks.extend(quotes);
    }
    blocks.join("\n\n")
}
