//! What gates ask, what the person answers, and why a run paused. An edit of a written text goes with that text.

use super::sieve::{Forget, REMOVED, Sieve};
use crate::{
    graph::Rest,
    research::{Again, Answer, Gate, Pause, PlanLine},
};

impl Forget for Gate {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Search(_, terms) => sieve.written_search(terms),
            Self::Plan | Self::Rounds | Self::Research | Self::Code | Self::Draft | Self::Ready => {}
        }
    }
}

impl Forget for Answer {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Feedback(text) => sieve.typed(text),
            Self::Edit(text) if sieve.is_at_report && !sieve.has_lost_a_draft => sieve.typed(text),
            Self::Edit(text) => sieve.written_or(text, REMOVED),
            Self::Tables(choices, code) => {
                choices.retain(|choice| sieve.keeps_choice(choice));
                sieve.written_or(code, REMOVED);
            }
            Self::Plan(lines) => {
                for PlanLine { thread: _, ask, terms } in lines {
                    sieve.written_question(ask);
                    sieve.written_search(terms);
                }
            }
            Self::Notes(changes, again) => {
                changes.forget(sieve);
                again.iter().for_each(|Again { thread: _, feedback, sources: _ }| sieve.typed(feedback));
            }
            Self::Reword(question, changes) => {
                sieve.typed(question);
                changes.forget(sieve);
            }
            Self::About(words, passage) => {
                sieve.typed(words);
                sieve.written(passage);
            }
            Self::Pick(_, origin) => {
                if !sieve.keeps_origin(origin) {
                    *self = Self::Skip;
                }
            }
            // These hold the keys of sentences, and no words.
            Self::Correct(_) | Self::Undo(_) | Self::LookAgain(_) => {}
            Self::Approve
            | Self::Reject
            | Self::Skip
            | Self::Critique
            | Self::Study
            | Self::Refresh
            | Self::UseDevice
            | Self::Restore(_)
            | Self::Adopt(_) => {}
        }
    }
}

impl Forget for Rest<Pause> {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Paused(Pause::Model(error)) => error.forget(sieve),
            Self::Paused(Pause::Source(error)) => error.forget(sieve),
            Self::Paused(Pause::Sandbox(cause)) => sieve.written_or(cause, REMOVED),
            Self::Paused(Pause::Cap | Pause::Imported) | Self::Stopped | Self::StepLimit | Self::NoSuchRoute => {}
        }
    }
}
