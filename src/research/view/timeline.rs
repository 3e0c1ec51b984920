//! A run's log as a story: who did what, and why.

use crate::research::{
    CalculationsUpdate, ConversationUpdate, Coverage, DraftsUpdate, EvidenceUpdate, Node, PlanningUpdate,
    RequestUpdate, Research, SpendingUpdate, State, Update, VerdictsUpdate,
};
use crate::{
    graph::{Entry, Log, Path, Record, Rest},
    ports::{Execution, Millis},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub at: Millis,
    /// Unique to it. Its step is where time travel goes.
    pub path: Path,
    /// `None` is the person.
    pub agent: Option<Node>,
    pub thread: Option<usize>,
    pub text: String,
    pub why: String,
}

/// In the order in which things happened. `state` is the log's fold.
pub fn timeline(log: &Log<Research>, state: &State) -> Vec<Moment> {
    let moment = |Entry(at, path, record): &Entry<Research>| {
        let (agent, thread, text, why) = match record {
            Record::Update(update) => tell(update, state)?,
            Record::Rested(Rest::Stopped) => (None, None, "Stopped the run".to_owned(), String::new()),
            _ => return None,
        };
        Some(Moment { at: *at, path: path.clone(), agent, thread, text, why })
    };
    log.entries().iter().filter_map(|entry| moment(entry)).collect()
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn tell(update: &Update, state: &State) -> Option<(Option<Node>, Option<usize>, String, String)> {
    let on = |agent, thread: usize, text: String, why: &str| Some((Some(agent), Some(thread), text, why.to_owned()));
    let by = |agent, text: &str, why: &str| Some((Some(agent), None, text.to_owned(), why.to_owned()));
    let you = |text: &str, why: &str| Some((None, None, text.to_owned(), why.to_owned()));
    match update {
        Update::Planning(PlanningUpdate::Decided(decision)) => {
            by(Node::Supervisor, &format!("Next: {}", decision.next.label().to_lowercase()), &decision.reason)
        }
        Update::Planning(PlanningUpdate::Asked(index, question)) => {
            // The thread at this index may since have been replaced at the plan gate.
            let same = state.planning.threads.get(*index).filter(|thread| thread.question.ask == question.ask);
            let ask = same.map_or_else(|| question.ask.clone(), |_| state.planning.ask(*index));
            let agent = if question.round > 1 { Node::Supervisor } else { Node::Planner };
            on(agent, *index, format!("Asked “{ask}”"), same.map_or("", |thread| &thread.question.why))
        }
        Update::Planning(PlanningUpdate::Searching(index, terms)) => {
            on(Node::Researcher, *index, format!("Looked for “{terms}”"), "")
        }
        Update::Evidence(EvidenceUpdate::Gathered(index, found)) => {
            let titles: Vec<&str> = found.origins.iter().map(|origin| origin.title.as_str()).collect();
            let failures: Vec<&str> = found.failures.iter().map(|failure| failure.message.as_str()).collect();
            let text = match (titles.is_empty(), failures.is_empty()) {
                (true, true) => "Found no pages".to_owned(),
                (true, false) => "A source failed".to_owned(),
                (false, _) => format!("Read {}", titles.join(", ")),
            };
            on(Node::Researcher, *index, text, &failures.join(" "))
        }
        Update::Evidence(EvidenceUpdate::Noted(index, notes, next)) => {
            let (end, why) = match next {
                Err(_) => ("reads on", "What it read does not answer the sub-question yet."),
                Ok(outcome) if !outcome.failure.is_empty() => ("could not finish", outcome.failure.as_str()),
                Ok(outcome) if outcome.coverage == Coverage::Answered => ("has an answer", ""),
                Ok(outcome) if outcome.coverage == Coverage::Partly => {
                    ("has part of an answer", outcome.missing.as_str())
                }
                Ok(outcome) => ("has no answer", outcome.missing.as_str()),
            };
            on(Node::Researcher, *index, format!("Took {} and {end}", count(notes.len(), "note")), why)
        }
        Update::Evidence(EvidenceUpdate::Reread(index, Some((notes, _)))) => {
            on(Node::Rereader, *index, format!("Chose {}", count(notes.len(), "passage")), "")
        }
        Update::Planning(PlanningUpdate::ResearchClosed(why)) => by(Node::Supervisor, "Ended the research", why),
        Update::Calculations(CalculationsUpdate::Coded(program)) => by(Node::Coder, "Wrote code", &program.review),
        Update::Calculations(CalculationsUpdate::Executed(Execution::Printed(_), _)) => {
            by(Node::Sandbox, "Ran the code", "")
        }
        Update::Calculations(CalculationsUpdate::Executed(Execution::Failed(error), _)) => {
            by(Node::Sandbox, "The code failed", error)
        }
        Update::Calculations(CalculationsUpdate::CodeDropped) => by(Node::Supervisor, "Went on without code", ""),
        Update::Calculations(CalculationsUpdate::Analysed(Some(_))) => by(Node::Analyst, "Compared the figures", ""),
        Update::Calculations(CalculationsUpdate::Analysed(None)) => {
            by(Node::Analyst, "Gave no analysis that could be read", "")
        }
        Update::Drafts(DraftsUpdate::Drafted(draft)) if draft.stage == crate::research::Stage::Writing => {
            by(Node::Writer, "Began to write", &draft.label)
        }
        Update::Verdicts(VerdictsUpdate::Checked(checks)) => {
            let failed = checks.iter().filter(|(_, check)| check.verdict.needs_a_look()).count();
            let why = if failed == 0 { String::new() } else { format!("{failed} did not pass.") };
            by(Node::Checker, &format!("Checked {}", count(checks.len(), "sentence")), &why)
        }
        Update::Drafts(DraftsUpdate::Repaired(_, repairs)) => {
            by(Node::Checker, &format!("Has repaired {}", count(repairs.len(), "sentence")), "")
        }
        Update::Conversation(ConversationUpdate::Said(text, _)) => you("Made a request", text),
        Update::Conversation(ConversationUpdate::Cancelled) => you("Cancelled the request", ""),
        Update::Drafts(DraftsUpdate::Criticised(comments, true)) => by(Node::Critic, "Sent the draft back", comments),
        Update::Drafts(DraftsUpdate::Criticised(comments, false)) => by(Node::Critic, "Let the draft stand", comments),
        Update::Drafts(DraftsUpdate::Quizzed(cards)) => {
            by(Node::Tutor, &format!("Wrote a quiz of {}", count(cards.len(), "question")), "")
        }
        Update::Evidence(EvidenceUpdate::Refreshed(refresh, ..)) => {
            let why = format!("The evidence for {} has changed.", count(refresh.sentences.len(), "sentence"));
            by(Node::Refresher, &format!("Read {} again", count(refresh.sources_read, "source")), &why)
        }
        Update::Evidence(EvidenceUpdate::Inherited(from)) => {
            you(&format!("Brought {} from earlier research", count(from.notes.len(), "note")), &from.question)
        }
        Update::Request(RequestUpdate::Guided(text)) => you("Left a note for the supervisor", text),
        Update::Spending(SpendingUpdate::WrapUp) => you("Chose to write from what there is", ""),
        Update::Planning(PlanningUpdate::PlanApproved(_)) => you("Approved the plan", ""),
        Update::Planning(PlanningUpdate::PlanReturned(text)) => you("Sent the plan back", text),
        Update::Evidence(EvidenceUpdate::NotesApproved) => you("Approved the notes", ""),
        Update::Planning(PlanningUpdate::SentBack(threads, feedback, _)) => {
            you(&format!("Sent back {}", count(threads.len(), "sub-question")), feedback)
        }
        Update::Planning(PlanningUpdate::Extended) => you("Let the research go on", ""),
        Update::Request(RequestUpdate::Reworded(question)) => you("Reworded the question", question),
        Update::Request(RequestUpdate::Rejected) => you("Ended the run", ""),
        Update::Calculations(CalculationsUpdate::CodeReturned(text)) => you("Sent the code back", text),
        _ => None,
    }
}
