//! The notes as the person reviews them.

use crate::research::{Note, NoteAuthor, State};

/// Notes from one section of one source.
#[derive(Clone, Debug, PartialEq)]
pub struct NoteGroup {
    pub name: String,
    pub numbers: Vec<u32>,
}

impl State {
    /// The notes of a sub-question, or of none. Those taken for the latest request come first.
    pub fn note_groups(&self, thread: Option<usize>) -> Vec<NoteGroup> {
        let mut notes: Vec<_> = self.evidence.numbered_notes().filter(|(_, note)| note.thread == thread).collect();
        notes.sort_by_key(|(number, _)| !self.is_new_note(*number));
        let mut groups: Vec<NoteGroup> = Vec::new();
        for (number, note) in notes {
            let name = self.place_of(note);
            match groups.iter_mut().find(|group| group.name == name) {
                Some(group) => group.numbers.push(number),
                None => groups.push(NoteGroup { name, numbers: vec![number] }),
            }
        }
        groups
    }

    /// False for a sub-question, or for the notes of none, if the latest request has added nothing to it.
    pub fn has_news(&self, thread: Option<usize>) -> bool {
        let Some(checkpoint) = self.conversation.checkpoint else { return true };
        thread.is_some_and(|thread| thread >= checkpoint.threads)
            || self.evidence.numbered_notes().any(|(number, note)| note.thread == thread && self.is_new_note(number))
    }

    fn is_new_note(&self, number: u32) -> bool {
        self.conversation.checkpoint.is_none_or(|checkpoint| number as usize > checkpoint.notes)
    }

    fn place_of(&self, note: &Note) -> String {
        let Some(quote) = note.quotes.first().filter(|_| note.author != NoteAuthor::Person) else {
            return "Your own notes, with no source".to_owned();
        };
        let title = self.evidence.origins.get(&quote.source).map_or("", |origin| &origin.title);
        if quote.section.is_empty() { title.to_owned() } else { format!("{title} › {}", quote.section) }
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use crate::{
        evidence::{Origin, Quote},
        research::{Checkpoint, EvidenceUpdate, Note, NoteChanges, State},
    };

    #[test]
    fn writing_the_sources_words_again_takes_a_correction_back() {
        let mut state = State::default();
        let quotes = vec![Quote { text: "It gives 20 MW.".into(), ..Quote::default() }];
        Rc::make_mut(&mut state.evidence).notes.push(Note { text: "Output".into(), quotes, ..Note::default() });
        for (text, corrected) in [("It gives 19 MW.", Some("It gives 19 MW.")), ("It gives 20 MW.", None)] {
            let changes = NoteChanges { edited: vec![(1, text.into())], ..NoteChanges::default() };
            state.apply(&EvidenceUpdate::NotesChanged(changes).into());
            assert_eq!(state.evidence.notes[0].persons_words(), corrected);
        }
    }

    #[test]
    fn notes_are_grouped_by_section_and_those_of_the_latest_request_come_first() {
        let mut state = State::default();
        let evidence = Rc::make_mut(&mut state.evidence);
        evidence.origins.insert("t".into(), Origin { title: "Tide".into(), ..Origin::default() });
        for (thread, section) in [(0, ""), (1, "Causes"), (1, ""), (1, "Causes"), (1, "Power")] {
            let quotes = vec![Quote { source: "t".into(), section: section.into(), ..Quote::default() }];
            evidence.notes.push(Note { thread: Some(thread), quotes, ..Note::default() });
        }
        let groups = |state: &State| -> Vec<String> {
            state.note_groups(Some(1)).iter().map(|group| format!("{} {:?}", group.name, group.numbers)).collect()
        };
        assert_eq!(groups(&state), ["Tide › Causes [2, 4]", "Tide [3]", "Tide › Power [5]"]);
        assert!(state.has_news(Some(0)));

        Rc::make_mut(&mut state.conversation).checkpoint = Some(Checkpoint { versions: 1, notes: 4, threads: 2 });
        assert_eq!(groups(&state)[0], "Tide › Power [5]");
        assert_eq!([None, Some(0), Some(1), Some(2)].map(|thread| state.has_news(thread)), [false, false, true, true]);
    }
}
