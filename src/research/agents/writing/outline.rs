//! Divides a report among its writers, and says what it leaves unmet.

use crate::evidence::{best_matches, best_share, estimate_tokens};
use crate::research::{Coverage, Depth, Note, Order, State, calls::prompt::Prompt};

/// Below this a report reads better, and is no slower, from one writer.
const WORDS_TO_SHARE: usize = 250;
const OPENING_WORDS: usize = 120;
const CLOSING_WORDS: usize = 60;

/// One writer's share.
pub struct Part {
    pub brief: String,
    pub words: usize,
    /// The threads whose notes it needs most.
    threads: Vec<usize>,
}

impl Part {
    /// Every writer sees the whole outline and all the notes, its own first in case they do not all fit.
    pub fn prompt(&self, prompt: Prompt, state: &State, outline: &[Part], order: &Order) -> Prompt {
        let others = outline.iter().filter(|_| outline.len() > 1).map(|part| format!("- {}", part.brief));
        let previous = state.drafts.report_draft().filter(|_| matches!(order, Order::Revise(_)));
        let mut notes = distinct_notes(state);
        notes.sort_by_key(|(_, note)| !note.thread.is_some_and(|thread| self.threads.contains(&thread)));
        let open = unmet(state).into_iter().map(|text| format!("- {text}"));
        prompt
            .request(state)
            .language(state)
            .list("Parts being written side by side; keep to yours", others)
            .field("Your part", &self.brief)
            .field("Most words", self.words)
            .list("Already listed as unmet", open)
            .block("Draft", &previous.map(|draft| draft.markdown()).unwrap_or_default())
            .notes(notes)
    }
}

/// Branches that read the same page often take the same note.
fn distinct_notes(state: &State) -> Vec<(u32, &Note)> {
    let mut notes: Vec<(u32, &Note)> = Vec::new();
    for (number, note) in state.evidence.kept_notes() {
        if !notes.iter().any(|(_, kept)| kept.quotes == note.quotes && says_the_same(&kept.text, &note.text)) {
            notes.push((number, note));
        }
    }
    notes
}

pub fn says_the_same(one: &str, other: &str) -> bool {
    let holds = |text: &str, within: &str| best_share(text, &[within]) > 0.95;
    let digits = |text: &str| text.chars().filter(|letter| letter.is_numeric()).collect::<String>();
    one == other || (digits(one) == digits(other) && holds(one, other) && holds(other, one))
}

pub fn outline(state: &State, order: &Order, alone: bool) -> Vec<Part> {
    let whole = |brief: String, words| vec![Part { brief, words, threads: Vec::new() }];
    let words = length(state);
    let sections = sections(state);
    let is_deep = state.request.options.depth == Depth::Deep;
    match order {
        Order::Revise(request) => {
            let drafted = state.drafts.report_draft().map_or(0, |draft| estimate_tokens(&draft.markdown()));
            let brief = format!(
                "The whole draft again, with this change, keeping every other sentence word for word: {request}"
            );
            whole(brief, words.max(drafted) * 3 / 2)
        }
        Order::StudyNotes => whole(
            "Study notes: key terms and key facts, as short lists under a few \"## \" headings.".to_owned(),
            words.min(400),
        ),
        Order::Report if is_deep && (alone || sections.len() < 2) => whole(
            "The whole report: a summary, \"## \" sections with tables where they help, then open questions."
                .to_owned(),
            words,
        ),
        Order::Report if alone || sections.len() < 2 || words < WORDS_TO_SHARE => {
            whole("The whole report.".to_owned(), words)
        }
        Order::Report => {
            let opening = OPENING_WORDS.min(words / (sections.len() + 1));
            let closing = if is_deep { CLOSING_WORDS } else { 0 };
            let each = words.saturating_sub(opening + closing) / sections.len();
            let form = if is_deep { ", with a table if one helps" } else { "" };
            let mut parts =
                whole("The opening, with no heading: the direct answer to the whole question.".to_owned(), opening);
            parts.extend(sections.into_iter().map(|threads| {
                let asks: Vec<String> = threads.iter().map(|thread| state.planning.ask(*thread)).collect();
                Part { brief: format!("A \"## \" section{form} on: {}", asks.join(" ")), words: each, threads }
            }));
            if is_deep {
                parts.extend(whole(
                    "A last \"## \" section that lists, as questions, what the notes leave open.".to_owned(),
                    closing,
                ));
            }
            parts
        }
    }
}

/// Never more than the notes can fill, whatever was asked.
fn length(state: &State) -> usize {
    let asked = state.planning.plan.as_ref().map_or(0, |plan| plan.words);
    let noted: usize = state.evidence.kept_notes().map(|(_, note)| estimate_tokens(&note.text)).sum();
    let wanted = if asked == 0 { state.request.options.depth.words() } else { asked.min(4_000) };
    wanted.min(noted * 2 + 40).max(20)
}

/// A section for each first-round sub-question. Chains, and later rounds, join the one that they continue.
fn sections(state: &State) -> Vec<Vec<usize>> {
    let mut sections: Vec<Vec<usize>> = Vec::new();
    for (index, thread) in
        state.planning.current_threads().filter(|(index, _)| state.evidence.notes_of(*index).next().is_some())
    {
        let chained =
            sections.iter().position(|section| thread.question.after.iter().any(|waited| section.contains(waited)));
        let nearest = || {
            let asks: Vec<String> =
                sections.iter().flat_map(|section| section.first()).map(|first| state.planning.ask(*first)).collect();
            let ranked = best_matches(&state.planning.ask(index), &asks.iter().map(String::as_str).collect::<Vec<_>>());
            ranked.first().map(|(section, _)| *section).or(sections.len().checked_sub(1))
        };
        let joins = chained.or_else(|| (thread.question.round > 1).then(nearest).flatten());
        match joins.and_then(|section| sections.get_mut(section)) {
            Some(section) => section.push(index),
            None => sections.push(vec![index]),
        }
    }
    sections
}

/// The sub-questions that are not fully answered, each with the cause, and the sources that failed.
pub fn unmet(state: &State) -> Vec<String> {
    let mut unmet = Vec::new();
    for (index, thread) in state.planning.current_threads() {
        if let Some(outcome) = thread.outcome.as_ref().filter(|_| state.coverage(index) != Some(Coverage::Answered)) {
            let cause = if outcome.failure.is_empty() { &outcome.missing } else { &outcome.failure };
            let ask = state.planning.ask(index);
            unmet.push(if cause.is_empty() { ask } else { format!("{ask} — {cause}") });
        }
        for failure in &thread.failures {
            if !unmet.contains(&failure.message) {
                unmet.push(failure.message.clone());
            }
        }
    }
    // A later round may have taken them up.
    let left_out = state.planning.plan.iter().flat_map(|plan| &plan.left_out).filter(|_| state.planning.rounds() < 2);
    unmet.extend(left_out.map(|ask| format!("{ask} — Not researched: it is past this run's number of sub-questions.")));
    let is_calculated = state.evidence.kept_notes().any(|(_, note)| note.workings.is_some());
    if state.planning.plan.as_ref().is_some_and(|plan| plan.needs_code) && !is_calculated {
        unmet.push("The question calls for code or a calculation, and none was run.".to_owned());
    }
    unmet
}
