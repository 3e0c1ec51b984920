//! Writes the report: its parts side by side, each paragraph going to the checker as it ends.

use std::{cell::RefCell, collections::BTreeSet};

use futures::{StreamExt, channel::mpsc::unbounded, future::join, stream};

use crate::research::{
    Draft, DraftAuthor, DraftsUpdate, Halt, Job, Key, Node, Note, NoteAuthor, Order, Route, State, Task,
    agents::checking::judge::{self, Scope},
    agents::writing::outline::{Part, outline, says_the_same, unmet},
    calls::ask::{Ask, is_frugal},
    calls::prompt::{Prompt, clipped},
};
use crate::{
    evidence::{best_share, split_sentences},
    graph::fan_out,
    report::{self, Block, Claim, splice},
    verify::reports_silence,
};

const UNMET: &str = "Unmet:";
const BASELESS: &str =
    "The model wrote nothing that rests on the notes, so these are the passages themselves. Try another model.";
const CROWDED_BATCH: usize = 16;

pub async fn run(task: Task) -> Route {
    let state = task.state();
    let order = state.drafts.order.clone().unwrap_or(Order::Report);
    let draft = blank_draft(&task, &order);
    let (text, unmet) = if state.request.job == Job::CheckText && order == Order::Report {
        (None, Vec::new())
    } else {
        write_parts(&task, &order, &draft).await?
    };
    let text = text.unwrap_or_else(|| without_model(&task, &order, draft));

    task.emit(Key::Text, DraftsUpdate::Written(text, unmet));
    Ok(Some(Node::Checker))
}

fn blank_draft(task: &Task, order: &Order) -> Draft {
    let state = task.state();
    let model = task.latest().request.options.models.as_ref().map(|models| models.of(Node::Writer).id.clone());
    let is_research = state.request.job == Job::Research;
    Draft {
        label: match order {
            Order::Report => "Report".to_owned(),
            Order::Revise(request) => format!("Revised: {}", clipped(request, 80)),
            Order::StudyNotes => "Study notes".to_owned(),
        },
        title: match order {
            _ if is_research => state.request.question.clone(),
            Order::Report => "Your text, checked".to_owned(),
            Order::Revise(_) | Order::StudyNotes => "Your text, reworked".to_owned(),
        },
        author: model.map_or(DraftAuthor::Quotes, DraftAuthor::Model),
        is_study_notes: *order == Order::StudyNotes,
        notes: state.evidence.kept_notes().map(|(number, _)| number).collect(),
        chart: state
            .calculations
            .analysis
            .as_ref()
            .and_then(|analysis| analysis.chart.clone())
            .filter(|_| *order != Order::StudyNotes),
        unmet: if is_research { unmet(state) } else { failures(state) },
        language: state.language(),
        written: task.context().ports.clock.now(),
        ..Draft::default()
    }
}

fn failures(state: &State) -> Vec<String> {
    let messages =
        state.planning.threads.iter().flat_map(|thread| &thread.failures).map(|failure| failure.message.clone());
    messages.collect::<BTreeSet<_>>().into_iter().collect()
}

/// The text, if a model wrote any of it, and what is left unmet.
async fn write_parts(task: &Task, order: &Order, draft: &Draft) -> Result<(Option<String>, Vec<String>), Halt> {
    let state = task.state();
    if draft.author == DraftAuthor::Quotes {
        return Ok((None, Vec::new()));
    }
    let frugal = is_frugal(task, Node::Writer).await?;
    let parts = &outline(state, order, frugal);
    task.emit(Key::Begin, DraftsUpdate::Drafted(Draft { parts: vec![String::new(); parts.len()], ..draft.clone() }));

    let scope = &Scope::of(state, draft);
    let (sender, paragraphs) = unbounded();
    let sent = &RefCell::new(BTreeSet::new());
    let writing = async move {
        let check = &|claims: Vec<Claim>| {
            if !frugal && sent.borrow_mut().insert(scope.batch_key(&claims)) {
                sender.unbounded_send(claims).ok();
            }
        };
        let write = |(index, part)| write_part(task, index, part, parts, order, check);
        fan_out(stream::iter(parts.iter().enumerate()).map(write), parts.len()).await
    };
    let checking =
        fan_out(paragraphs.map(|claims| judge::check(task, scope, claims)), state.request.options.concurrency);
    let (written, checked) = join(writing, checking).await;
    let written = written?;
    checked?;

    let mut unmet: Vec<String> = Vec::new();
    let mut texts = Vec::new();
    for written in written {
        let at_cap = || (String::new(), vec!["The run reached its cap before a model could write this.".to_owned()]);
        let (text, more) = written.unwrap_or_else(at_cap);
        texts.extend((!text.trim().is_empty()).then_some(text));
        unmet.extend(more);
    }
    if texts.is_empty() {
        return Ok((None, unmet));
    }
    if *order == Order::Report {
        if unmet.is_empty() && !texts.iter().any(|text| draws_on_notes(state, text)) {
            return Ok((None, vec![BASELESS.to_owned()]));
        }
        add_exhibits(state, &mut texts);
    }
    let mut seen = draft.unmet.clone();
    unmet.retain(|text| {
        !seen.iter().any(|known| says_the_same(known, text)) && {
            seen.push(text.clone());
            true
        }
    });
    Ok((Some(without_repeats(&texts)), unmet))
}

/// False for a text from memory, or an echo of the instructions, as very small models write.
fn draws_on_notes(state: &State, text: &str) -> bool {
    let notes: Vec<&str> = state.evidence.kept_notes().map(|(_, note)| note.text.as_str()).collect();
    let draws = |claim: &&Claim| {
        !claim.notes.is_empty() || reports_silence(&claim.text) || best_share(&claim.text, &notes) >= 0.5
    };
    report::claims(&report::parse(text)).iter().any(draws)
}

async fn write_part(
    task: &Task,
    index: usize,
    part: &Part,
    outline: &[Part],
    order: &Order,
    check: &dyn Fn(Vec<Claim>),
) -> Result<Option<(String, Vec<String>)>, Halt> {
    let task = task.child(Key::Part).child(index);
    let (shown, logged) = (task.child(Key::Shown), RefCell::new(String::new()));
    // While writers fill every slot, checks can only queue, and a few large ones clear sooner than many small ones.
    let least = if outline.len() >= task.state().request.options.concurrency { CROWDED_BATCH } else { 1 };
    let show = |text: &str, is_whole: bool| {
        let mut logged = logged.borrow_mut();
        if !text.starts_with(logged.as_str()) {
            logged.clear();
        }
        let paragraphs = text.rsplit_once("\n\n").map_or("", |(paragraphs, _)| paragraphs);
        if let Some(new) = paragraphs.get(logged.len()..).filter(|new| !new.is_empty() && !is_whole) {
            shown.append(DraftsUpdate::Streamed(index, logged.len(), new.to_owned()));
            logged.push_str(new);
            batches(paragraphs, false, least).for_each(check);
        }
        shown.preview(DraftsUpdate::Streamed(
            index,
            logged.len(),
            text.get(logged.len()..).unwrap_or_default().to_owned(),
        ));
    };
    let prompt = |prompt: Prompt| part.prompt(prompt, task.state(), outline, order);
    let ask = Ask {
        on_text: &|text| show(&split_unmet(text).0, false),
        is_usable: &|text| text.contains(UNMET) || !report::claims(&report::parse(text)).is_empty(),
        ..Ask::new(Node::Writer, include_str!("writer.txt"), (part.words * 3 + 300) as u32, &prompt)
    };
    let Some((reply, model)) = ask.text(&task).await? else { return Ok(None) };
    // A fallback, or a model chosen after a pause, takes the credit.
    if task.latest().drafts.versions.last().is_some_and(|draft| draft.author != DraftAuthor::Model(model.clone())) {
        task.emit(Key::Author, DraftsUpdate::Reauthored(DraftAuthor::Model(model)));
    }
    let (mut text, mut unmet) = split_unmet(&reply.text);
    if reply.cut_off {
        if let [_, .., last] = report::claims(&report::parse(&text)).as_slice() {
            text.truncate(text.floor_char_boundary(last.range.start));
        }
        unmet.push("The model ran out of room, so the text ends early.".to_owned());
    }
    // The parser drops a reference list only at the end of a text, where this one will not be.
    let blocks = report::parse(&text);
    if let Some(last) = blocks.last().and_then(|block| report::claims(std::slice::from_ref(block)).pop()) {
        text.truncate(text.floor_char_boundary(last.range.end));
    }
    let text = report::with_markers_last(&text);
    show(&text, true);
    batches(&text, true, least).for_each(check);
    Ok(Some((text, unmet)))
}

/// Whole blocks, `least` claims or more at a time. They depend on the text alone, so a resumed run asks for the same checks.
fn batches(text: &str, is_whole: bool, least: usize) -> impl Iterator<Item = Vec<Claim>> {
    let mut blocks = report::parse(text);
    blocks.pop_if(|last| !is_whole && matches!(last, Block::List { .. }));
    let (mut batches, mut open) = (Vec::new(), Vec::new());
    for block in blocks {
        open.extend(report::claims(&[block]).into_iter().cloned());
        if open.len() >= least {
            batches.push(std::mem::take(&mut open));
        }
    }
    batches.into_iter().chain((is_whole && !open.is_empty()).then_some(open))
}

/// Takes out the writer's "Unmet:" lines, which go to the top of the report, and a fence around the whole.
fn split_unmet(reply: &str) -> (String, Vec<String>) {
    let reply = reply.trim_start();
    let fenced = reply.strip_prefix("```markdown").or_else(|| reply.strip_prefix("```md"));
    let (mut text, mut unmet) = (String::new(), Vec::new());
    for line in fenced.map_or(reply, |inner| inner.trim_end().trim_end_matches('`')).split_inclusive('\n') {
        match line
            .trim_start_matches(['*', '-', ' '])
            .strip_prefix(UNMET)
            .map(|rest| clipped(rest.trim_matches('*'), 300))
        {
            Some(rest)
                if matches!(rest.trim_end_matches('.').to_lowercase().as_str(), "" | "none" | "n/a" | "nothing") => {}
            Some(rest) => unmet.push(rest),
            None => text.push_str(line),
        }
    }
    (text, unmet)
}

/// The analysis goes after the opening; a program that is itself the answer goes at the end.
fn add_exhibits(state: &State, texts: &mut Vec<String>) {
    if let Some(analysis) = &state.calculations.analysis {
        texts.insert(1, analysis.text.clone());
    }
    for workings in state.evidence.kept_notes().filter_map(|(_, note)| note.workings.as_ref()) {
        if workings.inputs.is_empty() {
            let fence = "`".repeat(3 + workings.code.matches('`').count());
            texts.push(format!("{fence}javascript\n{}\n{fence}", workings.code.trim()));
        }
    }
}

/// Joins the parts, less each sentence that an earlier part has already said.
fn without_repeats(parts: &[String]) -> String {
    let mut said: Vec<Claim> = Vec::new();
    let mut kept = Vec::new();
    for part in parts {
        let blocks = report::parse(part);
        let prose =
            blocks.iter().filter_map(|block| if let Block::Paragraph(claims) = block { Some(claims) } else { None });
        let prose: Vec<&Claim> = prose.flatten().collect();
        let is_repeat = |claim: &&&Claim| {
            said.iter().any(|known| known.notes == claim.notes && says_the_same(&known.text, &claim.text))
        };
        let repeats: Vec<_> =
            prose.iter().filter(is_repeat).map(|claim| (claim.range.clone(), String::new())).collect();
        if repeats.is_empty() || repeats.len() < report::claims(&blocks).len() {
            kept.push(splice(part, repeats).trim().to_owned());
        }
        said.extend(prose.into_iter().cloned());
    }
    kept.join("\n\n")
}

/// The person's own text, the last draft if a change was not made, or else the quotes themselves.
fn without_model(task: &Task, order: &Order, draft: Draft) -> String {
    let state = task.state();
    let (author, text) = match (state.request.job, state.drafts.report_draft().filter(|_| *order != Order::Report)) {
        (_, Some(last)) => (last.author.clone(), last.markdown()),
        (Job::CheckText, None) => (DraftAuthor::Person, state.request.question.clone()),
        (Job::Research, None) => (DraftAuthor::Quotes, quotations(state)),
    };
    if task.emitted(Key::Begin).is_some() {
        task.emit(Key::Author, DraftsUpdate::Reauthored(author));
    } else {
        task.emit(Key::Begin, DraftsUpdate::Drafted(Draft { author, ..draft }));
    }
    text
}

fn quotations(state: &State) -> String {
    let mut quoted = BTreeSet::new();
    let mut blocks = Vec::new();
    let threads = (0..state.planning.threads.len()).map(Some).chain([None]);
    for thread in threads {
        let notes = state.evidence.kept_notes().filter(|(_, note)| note.thread == thread);
        let new = notes.filter(|(_, note)| quoted.insert(own_words(note).join(" ")));
        let quotes: Vec<String> = new.map(|(number, note)| quotation(number, note)).collect();
        if let Some(thread) = thread.filter(|_| state.planning.threads.len() > 1 && !quotes.is_empty()) {
            blocks.push(format!("## {}", report::escape(&state.planning.ask(thread))));
        }
        blocks.extend(quotes);
    }
    blocks.join("\n\n")
}

fn own_words(note: &Note) -> Vec<&str> {
    match note.author {
        NoteAuthor::Person => vec![&note.text],
        _ => note.quotes.iter().map(|quote| quote.text.as_str()).collect(),
    }
}

fn quotation(number: u32, note: &Note) -> String {
    let sentences = own_words(note)
        .into_iter()
        .flat_map(|text| split_sentences(text).into_iter().filter_map(|range| text.get(range)));
    let lines: Vec<String> = sentences.map(|sentence| format!("> {} [{number}]", report::escape(sentence))).collect();
    lines.join("\n>\n")
}
