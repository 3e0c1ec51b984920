//! Questions whose answers take more than one part of the state.

use std::collections::BTreeSet;

use super::{Coverage, Draft, Inheritance, Job, Note, Stage, State, Turn};
use crate::evidence::guess_language;

impl State {
    /// What the work is about, as agents are told it. A pasted text is not a question, and may be long and wrong.
    pub fn subject(&self) -> String {
        match self.request.job {
            Job::Research => self.request.question.clone(),
            Job::CheckText => format!(
                "(A fact check of a text that begins “{}…”)",
                crate::evidence::clipped(&self.request.question, 120)
            ),
        }
    }

    /// The versions that came of a turn of the conversation, each with its index.
    pub fn versions_of(&self, turn: &Turn) -> impl Iterator<Item = (usize, &Draft)> {
        self.drafts.versions.iter().enumerate().take(turn.end_version.unwrap_or(usize::MAX)).skip(turn.first_version)
    }

    /// Whether there is a checked report to go back to from the work in hand.
    pub fn can_cancel(&self) -> bool {
        let last = self.conversation.checkpoint.and_then(|checkpoint| checkpoint.versions.checked_sub(1));
        last.and_then(|last| self.drafts.versions.get(last)).is_some_and(|draft| draft.stage == Stage::Checked)
    }

    /// Whether the person has asked something of a report. What was read before may well answer that.
    pub fn serves_a_request(&self) -> bool {
        self.conversation.turns.last().is_some_and(|turn| turn.end_version.is_none())
    }

    /// How far a finished thread is answered by the notes that are still ticked.
    pub fn coverage(&self, thread: usize) -> Option<Coverage> {
        let found = self.planning.threads.get(thread)?.outcome.as_ref()?.coverage;
        let has_notes = self.evidence.notes_of(thread).next().is_some();
        Some(if has_notes { found.max(Coverage::Partly) } else { Coverage::Unanswered })
    }

    /// The code of the report's language.
    pub fn language(&self) -> String {
        let planned = self.planning.plan.as_ref().map(|plan| plan.language.clone()).filter(|code| !code.is_empty());
        let chosen = self.request.options.language.clone();
        chosen.or(planned).unwrap_or_else(|| guess_language(&self.request.question).to_owned())
    }

    /// True if a thread, or any that it waited on however far back, has been shown the person's documents.
    pub fn has_seen_private_text(&self, thread: usize) -> bool {
        let mut chain = BTreeSet::from([thread]);
        for (index, thread) in self.planning.threads.iter().enumerate().rev() {
            if !chain.contains(&index) {
                continue;
            }
            if thread.question.lookup.private || thread.read.iter().any(|source| self.evidence.is_private(source)) {
                return true;
            }
            chain.extend(&thread.question.after);
        }
        false
    }

    /// Whether a note came with the question before this one.
    pub(in crate::research) fn is_inherited(&self, note: &Note) -> bool {
        self.request.earlier.is_some() && note.thread == Some(0)
    }

    /// With no model to sort them, inherited quotes would only answer the earlier question. They serve if there are no others.
    pub(in crate::research) fn notes_worth_quoting(&self) -> impl Iterator<Item = (u32, &Note)> {
        let has_no_others = self.evidence.kept_notes().all(|(_, note)| self.is_inherited(note));
        let is_worth_it =
            move |note: &Note| has_no_others || !self.is_inherited(note) || note.persons_words().is_some();
        self.evidence.kept_notes().filter(move |(_, note)| is_worth_it(note))
    }

    pub fn inheritance(&self, run: &str) -> Inheritance {
        let copy = |(_, note): (u32, &Note)| note.clone();
        let notes: Vec<Note> = match self.request.options.models {
            Some(_) => self.evidence.kept_notes().map(copy).collect(),
            None => self.notes_worth_quoting().map(copy).collect(),
        };
        let cited: BTreeSet<&String> = notes.iter().flat_map(|note| &note.quotes).map(|quote| &quote.source).collect();
        let origins = cited.into_iter().filter_map(|source| self.evidence.origins.get(source)).cloned().collect();
        Inheritance { run: run.to_owned(), question: self.request.question.clone(), notes, origins }
    }
}
