//! A report that no model wrote: the notes' own sentences, under their sub-questions.

use std::collections::BTreeSet;

use crate::{evidence::split_sentences, report, research::State};

pub fn quotations(state: &State) -> String {
    let mut quoted = BTreeSet::new();
    let mut blocks = Vec::new();
    let threads: Vec<usize> = state.planning.current_threads().map(|(index, _)| index).collect();
    // The notes of an earlier question answer that one, so they are given only if there are no others.
    let has_own = threads.iter().any(|thread| state.evidence.notes_of(*thread).next().is_some());
    let threads = if has_own { threads } else { (0..state.planning.threads.len()).collect() };
    for thread in threads.iter().copied().map(Some).chain([None]) {
        let mut quotes = Vec::new();
        for (number, note) in state.evidence.kept_notes().filter(|(_, note)| note.thread == thread) {
            let new = note.words().into_iter().filter(|text| quoted.insert(*text));
            let sentences = new.flat_map(|text| split_sentences(text).into_iter().filter_map(|range| text.get(range)));
            let lines: Vec<String> =
                sentences.map(|sentence| format!("{} [{number}]", report::escape(sentence))).collect();
            // An answer's sentences are read together, in one paragraph.
            let between = if note.is_answer { " " } else { "\n>\n> " };
            quotes.extend((!lines.is_empty()).then(|| format!("> {}", lines.join(between))));
        }
        if let Some(thread) = thread.filter(|_| threads.len() > 1 && !quotes.is_empty()) {
            blocks.push(format!("## {}", report::escape(&state.planning.ask(thread))));
        }
        blocks.extend(quotes);
    }
    blocks.join("\n\n")
}
