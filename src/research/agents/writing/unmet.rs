//! What a report does not answer: what its writer says of that, and what went wrong in the research.

use crate::{
    evidence::clipped,
    research::{Coverage, Draft, State},
};

const UNMET: &str = "Unmet:";
const NO_ANSWER: &str = "No answer:";

/// Added to the brief of the one writer who sees all the notes.
pub const BRIEF: &str = "Only if the notes cannot give something that the person asked for, add a last line: \"Unmet: \" \
    and that thing in a few words, or \"No answer: \" if it is the main thing asked. These two labels stay in English. \
    If the answer turns on recent events and the notes stop years before today, end the opening by saying how far the \
    account runs, and add no such line for that.";

#[derive(Clone, Default)]
pub struct Unmet {
    pub lines: Vec<String>,
    pub is_main: bool,
}

impl Unmet {
    pub fn add(&mut self, line: String) {
        if !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }

    pub fn extend(&mut self, other: Self) {
        self.is_main |= other.is_main;
        other.lines.into_iter().for_each(|line| self.add(line));
    }

    /// Takes a writer's lines on what is unmet out of its reply.
    pub fn split_from(reply: &str) -> (String, Self) {
        let (mut text, mut unmet) = (String::new(), Self::default());
        for line in reply.split_inclusive('\n') {
            let bare = line.trim_start_matches(['*', '-', ' ']);
            let Some(rest) = bare.strip_prefix(UNMET).or_else(|| bare.strip_prefix(NO_ANSWER)) else {
                text.push_str(line);
                continue;
            };
            let rest = clipped(rest.trim_matches(['*', ' ', '\n']), 300);
            // A model fills in a form even when it has nothing to put there.
            if !["", "none", "n/a", "nothing"].contains(&rest.trim_end_matches('.').to_lowercase().as_str()) {
                unmet.is_main |= bare.starts_with(NO_ANSWER);
                unmet.add(rest);
            }
        }
        (text, unmet)
    }

    /// What no writer can know: the research that failed or was never done, and code that was never run.
    pub fn in_the_research(state: &State) -> Self {
        let mut unmet = Self::default();
        for (index, thread) in state.planning.current_threads() {
            if let Some(outcome) = thread.outcome.as_ref().filter(|outcome| !outcome.failure.is_empty()) {
                unmet.add(format!("{} — {}", state.planning.ask(index), outcome.failure));
            }
            for failure in &thread.failures {
                unmet.add(failure.message.clone());
            }
        }
        let Some(plan) = &state.planning.plan else { return unmet };
        // A later round may have taken them up.
        for ask in plan.left_out.iter().filter(|_| state.planning.rounds() < 2) {
            unmet.add(format!("{ask} — Not researched: it is past this run's number of sub-questions."));
        }
        if plan.needs_code && !state.evidence.kept_notes().any(|(_, note)| note.workings.is_some()) {
            unmet.add("The question calls for code or a calculation, and none was run.".to_owned());
            unmet.is_main = true;
        }
        unmet
    }

    /// What `old` said of the research and is still so, since rewriting a report does not mend it.
    pub fn still_in_the_research(state: &State, old: &Draft) -> Self {
        let mut unmet = Self::in_the_research(state);
        unmet.lines.retain(|line| old.unmet.contains(line));
        unmet.is_main &= old.is_unanswered;
        unmet
    }

    /// With no writer to judge, every sub-question that is not fully answered and has no likeliest answer.
    pub fn in_the_quotes(state: &State) -> Self {
        let mut unmet = Self::default();
        for (index, thread) in state.planning.current_threads() {
            let has_failed = thread.outcome.as_ref().is_some_and(|outcome| !outcome.failure.is_empty());
            let has_answer = state.evidence.notes_of(index).any(|(_, note)| note.is_answer);
            if state.coverage(index) != Some(Coverage::Answered) && !has_failed && !has_answer {
                unmet.add(state.planning.ask(index));
                unmet.is_main = true;
            }
        }
        unmet
    }
}
