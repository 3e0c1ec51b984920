//! A report that no model wrote: the notes' own sentences, under their sub-questions.

use std::collections::BTreeSet;

use crate::{evidence::split_sentences, report, research::State};

pub fn quotations(state: &State) -> String {
    let mut quoted = BTreeSet::new();
    let mut blocks = Vec::new();
    for thread in (0..state.planning.threads.len()).map(Some).chain([None]) {
        let mut quotes = Vec::new();
        for (number, note) in state.evidence.kept_notes().filter(|(_, note)| note.thread == thread) {
            let new = note.words().into_iter().filter(|text| quoted.insert(*text));
            let sentences = new.flat_map(|text| split_sentences(text).into_iter().filter_map(|range| text.get(range)));
            let lines: Vec<String> =
                sentences.map(|sentence| format!("> {} [{number}]", report::escape(sentence))).collect();
            quotes.extend((!lines.is_empty()).then(|| lines.join("\n>\n")));
        }
        if let Some(thread) = thread.filter(|_| state.planning.threads.len() > 1 && !quotes.is_empty()) {
            blocks.push(format!("## {}", report::escape(&state.planning.ask(thread))));
        }
        blocks.extend(quotes);
    }
    blocks.join("\n\n")
}
