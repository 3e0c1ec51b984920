//! Writes what is ordered: the report, a revision, an answer in the conversation, or study notes.

use super::{
    compose,
    part::{Part, Writers, Written, while_checking},
    quotations::quotations,
    revision,
    unmet::{self, Unmet},
};
use crate::{
    evidence::{best_share, clipped},
    report,
    research::{
        Draft, DraftAuthor, DraftsUpdate, Halt, Job, Key, Node, Order, Reread, Route, State, Task,
        calls::{ask::is_frugal, prompt::Prompt},
    },
};

const BASELESS: &str =
    "The model wrote nothing that rests on the notes, so these are the passages themselves. Try another model.";
const AT_CAP: &str = "The run reached its cap before a model could write this.";
const ANSWER_WORDS: usize = 150;
const STUDY_WORDS: usize = 400;
/// A sentence with no marker that has this share of its words from one note still comes from the notes.
const FROM_A_NOTE: f32 = 0.5;

pub async fn run(task: Task) -> Route {
    let state = task.state();
    let order = state.drafts.order.clone().unwrap_or(Order::Report);
    let draft = blank_draft(&task, &order);
    task.emit(Key::Begin, DraftsUpdate::Drafted(draft.clone()));
    let mut parts = Vec::new();
    if draft.author != DraftAuthor::Quotes {
        let is_frugal = is_frugal(&task, Node::Writer).await?;
        parts =
            while_checking(&task, &draft, is_frugal, async |writers| write(&writers, &order, is_frugal).await).await?;
    }
    let mut unmet = Unmet::default();
    let mut written = Vec::new();
    for part in parts {
        unmet.extend(
            part.as_ref().map_or(Unmet { lines: vec![AT_CAP.to_owned()], is_main: false }, |part| part.unmet.clone()),
        );
        written.extend(part.filter(|part| !part.text.is_empty()));
    }
    let text = match order {
        Order::Report => first_report(&task, written, &mut unmet),
        _ => match other_text(state, &order, written, &unmet) {
            Ok(text) => text,
            Err(notice) => {
                task.child(Key::Text).emit_all([DraftsUpdate::Withdrawn.into(), DraftsUpdate::Noticed(notice).into()]);
                return Ok(Some(Node::Supervisor));
            }
        },
    };
    if let (Order::Revise(_), Some(old)) = (&order, state.drafts.report_draft()) {
        unmet.extend(Unmet::still_in_the_research(state, old));
    }
    let verdict = unmet.is_main.then_some(DraftsUpdate::Unanswered.into());
    task.child(Key::Text).emit_all([DraftsUpdate::Written(text, unmet.lines).into()].into_iter().chain(verdict));
    Ok(Some(Node::Checker))
}

fn blank_draft(task: &Task, order: &Order) -> Draft {
    let state = task.state();
    let model = task.latest().request.options.models.as_ref().map(|models| models.of(Node::Writer).id.clone());
    let report = state.drafts.report_draft();
    let blank = Draft {
        title: if state.request.job == Job::Research {
            state.request.question.clone()
        } else {
            "Your text, reworked".to_owned()
        },
        author: model.map_or(DraftAuthor::Quotes, DraftAuthor::Model),
        notes: state.evidence.kept_numbers(),
        language: state.language(),
        ..Draft::new(task.context().ports.clock.now())
    };
    let chart = state.calculations.analysis.as_ref().and_then(|analysis| analysis.chart.clone());
    match order {
        Order::Report
            if report.is_some()
                && state.planning.current_threads().any(|(_, thread)| thread.reread == Reread::Done) =>
        {
            Draft { label: "Read on this device".to_owned(), chart, ..blank }
        }
        Order::Report => Draft { label: "Report".to_owned(), chart, ..blank },
        Order::Revise(request) => Draft {
            label: format!("Revised: {}", clipped(request, 80)),
            repairs: report.map(|draft| draft.repairs.clone()).unwrap_or_default(),
            chart,
            ..blank
        },
        Order::Answer(question) => Draft {
            label: format!("Answer: {}", clipped(question, 80)),
            title: question.clone(),
            is_answer: true,
            ..blank
        },
        Order::StudyNotes => Draft {
            label: "Study notes".to_owned(),
            title: format!("Study notes: {}", blank.title),
            is_study_notes: true,
            ..blank
        },
    }
}

async fn write(writers: &Writers<'_>, order: &Order, is_frugal: bool) -> Result<Vec<Option<Written>>, Halt> {
    let state = writers.task.state();
    let report = state.drafts.report_draft();
    let (part, words) = match (order, report) {
        (Order::Revise(request), Some(old)) => return Ok(vec![revision::revise(writers, old, request).await?]),
        (Order::Report | Order::Revise(_), _) => return compose::report(writers, is_frugal).await,
        (Order::Answer(question), _) => {
            let brief = "A reply, with no headings and as short as a full answer allows, to what the person now asks";
            (format!("{brief}: {question} {}", unmet::BRIEF), ANSWER_WORDS)
        }
        (Order::StudyNotes, _) => (
            "Study notes: key terms and key facts, as short lists under a few \"## \" headings.".to_owned(),
            STUDY_WORDS,
        ),
    };
    // The newest notes were taken for this very request.
    let mut notes = state.evidence.kept_numbers();
    notes.sort_by_key(|number| report.is_some_and(|report| report.notes.contains(number)));
    let prompt = |prompt: Prompt| {
        prompt
            .request(state)
            .language(state)
            .field("Your part", &part)
            .field("Most words", words)
            .some_notes(state, &notes)
    };
    Ok(vec![writers.write(Part { index: 0, words, prompt: &prompt, shape: &str::to_owned, least_batch: 3 }).await?])
}

/// The model's text with the exhibits, or the quotes themselves if it wrote nothing from the notes.
fn first_report(task: &Task, written: Vec<Written>, unmet: &mut Unmet) -> String {
    let state = task.state();
    unmet.extend(Unmet::in_the_research(state));
    let mut texts: Vec<String> = written.into_iter().map(|part| part.text).collect();
    if !texts.iter().any(|text| draws_on_notes(state, text)) {
        if !texts.is_empty() && !unmet.is_main {
            unmet.add(BASELESS.to_owned());
        }
        unmet.extend(Unmet::in_the_quotes(state));
        unmet.is_main |= state.request.options.models.is_some();
        task.emit(Key::Quotes, DraftsUpdate::Reauthored(DraftAuthor::Quotes));
        return quotations(state);
    }
    if let Some(analysis) = &state.calculations.analysis {
        texts.insert(1, analysis.text.clone());
    }
    // A program that read no source is itself the answer.
    for workings in state.evidence.kept_notes().filter_map(|(_, note)| note.workings.as_ref()) {
        if workings.inputs.is_empty() {
            let fence = "`".repeat(3 + workings.code.matches('`').count());
            texts.push(format!("{fence}javascript\n{}\n{fence}", workings.code.trim()));
        }
    }
    texts.join("\n\n")
}

/// The text, or what the person is told in its place. The report then stays as it was.
fn other_text(state: &State, order: &Order, written: Vec<Written>, unmet: &Unmet) -> Result<String, String> {
    let why = unmet.lines.join(" ");
    let Some(Written { text, reply, .. }) = written.into_iter().next() else {
        return Err(if why.is_empty() {
            "This needs a model. Choose one for this run, then ask again.".to_owned()
        } else {
            format!("Not covered: {why}")
        });
    };
    let is_revision = matches!(order, Order::Revise(_));
    if is_revision && state.drafts.report_draft().is_some_and(|old| old.stored_markdown() == text) {
        Err(format!("The writer changed nothing. {why}").trim().to_owned())
    } else if (is_revision && revision::is_revision(&reply)) || draws_on_notes(state, &text) {
        Ok(text)
    } else if why.is_empty() {
        Err(format!("The report stays as it was. The model replied: “{}”", clipped(&reply, 400)))
    } else {
        Err(format!("Not covered: {why}"))
    }
}

/// False for a text from memory, a refusal, or an echo of the instructions, as very small models write.
fn draws_on_notes(state: &State, text: &str) -> bool {
    let blocks = report::parse(text);
    let claims = report::claims(&blocks);
    let notes: Vec<&str> = state.evidence.kept_notes().flat_map(|(_, note)| note.words()).collect();
    claims.iter().any(|claim| !claim.notes.is_empty())
        || claims.iter().any(|claim| best_share(&claim.text, &notes) >= FROM_A_NOTE)
}
