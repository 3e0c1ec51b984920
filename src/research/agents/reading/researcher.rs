//! Takes notes on a thread's passages, and decides whether to read on.

use futures::{StreamExt, stream};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    pointers::{self, Shown},
    quoting,
};
use crate::{
    evidence::{Passage, clipped, keywords, terms, windows},
    graph::fan_out,
    model::{Schema, read_items, read_json},
    research::{
        Coverage, EvidenceUpdate, Halt, Key, Lookup, Node, Note, Outcome, Route, State, Task, Thread,
        calls::{
            ask::{Ask, SMALLEST_WINDOW, is_overflow, room},
            prompt::{Prompt, place},
            sources::{record_surroundings, stored},
        },
        limits,
    },
};

/// A longer reading is divided, since a model attends less to the middle of a long text. In tokens.
const LARGEST_WINDOW: usize = 14_000;
/// A researcher may take a note for this many words of the report, or this many tokens of its reading if fewer.
const REPORT_WORDS_PER_NOTE: usize = 25;
const READ_TOKENS_PER_NOTE: usize = 130;
const FEWEST_NOTES: usize = 3;
const MOST_NOTES: usize = 40;
const TOKENS_PER_NOTE: usize = 40;

#[derive(Default, Deserialize, JsonSchema)]
struct Reply {
    /// Each ends with its sentences' numbers, which takes a fifth less output than an object would.
    notes: Vec<String>,
    #[serde(default)]
    answer: String,
    gap: Option<Gap>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Gap {
    missing: String,
    search: String,
    open: String,
}

/// What one call made of one window.
#[derive(Default)]
struct Taken {
    notes: Vec<Note>,
    answer: String,
    gap: Option<Gap>,
}

/// The tokens of source text that one call can read.
pub fn window(task: &Task) -> usize {
    const REST_OF_THE_PROMPT: usize = 300;
    room(task, Node::Researcher, 1_000).saturating_sub(REST_OF_THE_PROMPT).clamp(SMALLEST_WINDOW, LARGEST_WINDOW)
}

pub async fn run(task: Task) -> Route {
    let (state, index) = (task.state(), task.branch_index());
    let Some(thread) = state.planning.threads.get(index) else { return Ok(None) };
    let (mut notes, next) = if thread.passages.is_empty() && !thread.failures.is_empty() {
        (Vec::new(), Ok(Outcome::default()))
    } else if let Some(taken) = read_all(&task, thread).await? {
        conclude(state, index, thread, taken)
    } else {
        let (notes, outcome) = quoting::notes(&state.planning.ask(index), &Shown::all(state, &thread.passages));
        (notes, Ok(outcome))
    };
    notes.truncate(limits::MARKED_NOTES.saturating_sub(state.evidence.notes.len()).max(FEWEST_NOTES));
    let mut documents = Vec::new();
    for origin in thread.read.iter().filter_map(|source| state.evidence.origins.get(source)) {
        documents.extend(stored(&task, origin).await);
    }
    record_surroundings(&task, &documents, notes.iter().flat_map(|note| &note.quotes));
    for note in &mut notes {
        note.thread = Some(index);
    }
    let route = next.is_err().then_some(Node::Gatherer);
    task.emit(Key::Notes, EvidenceUpdate::Noted(index, notes, next));
    Ok(route)
}

/// Reads every passage, in as many calls as the model's context needs. `None` if no model gave any notes.
async fn read_all(task: &Task, thread: &Thread) -> Result<Option<Vec<Taken>>, Halt> {
    let mut size = task.call(Key::Room, async { Ok::<_, Halt>(window(task)) }).await?;
    loop {
        let mut windows = windows(&thread.passages, size);
        if windows.is_empty() {
            windows.push(Vec::new());
        }
        let count = windows.len();
        let read =
            |(index, window)| read(task.child(Key::Part).child(size).child(index), thread, window, (index, count));
        let readings = stream::iter(windows.iter().map(Vec::as_slice)).enumerate().map(read);
        match fan_out(readings, task.state().request.options.concurrency).await {
            // The context is smaller than was thought, and no passage may be left out unsaid.
            Err(halt) if is_overflow(&halt) && size > SMALLEST_WINDOW => {
                let largest = windows.iter().map(|window| window.iter().map(Passage::reading_tokens).sum()).max();
                size = (size.min(largest.unwrap_or(0)) / 2).max(SMALLEST_WINDOW);
            }
            Err(halt) => return Err(halt),
            Ok(taken) if taken.iter().all(Option::is_none) => return Ok(None),
            Ok(taken) => {
                let ask = task.state().planning.ask(task.branch_index());
                let quoted = |window| Taken {
                    notes: quoting::notes(&ask, &Shown::all(task.state(), window)).0,
                    ..Taken::default()
                };
                return Ok(Some(
                    taken
                        .into_iter()
                        .zip(&windows)
                        .map(|(taken, window)| taken.unwrap_or_else(|| quoted(window)))
                        .collect(),
                ));
            }
        }
    }
}

async fn read(
    task: Task,
    thread: &Thread,
    window: &[Passage],
    (part, parts): (usize, usize),
) -> Result<Option<Taken>, Halt> {
    let (state, index) = (task.state(), task.branch_index());
    let shown = Shown::all(state, window);
    let words = state.request.options.report_words(thread.question.words);
    let tokens: usize = window.iter().map(Passage::reading_tokens).sum();
    // Two windows may each hold half of the report. Many cannot.
    let share = words / REPORT_WORDS_PER_NOTE * 2 / parts.max(2);
    let most = share.min(tokens / READ_TOKENS_PER_NOTE + FEWEST_NOTES).clamp(FEWEST_NOTES, MOST_NOTES);
    let prompt = |prompt: Prompt| {
        let offered: Vec<&str> = thread.offered.iter().map(|page| page.title.as_str()).collect();
        prompt
            .push(&sentences(state, thread, window))
            .field("Question", clipped(&state.subject(), 600))
            .field("Sub-question", state.planning.ask(index))
            .field("Feedback", thread.feedback.as_deref().unwrap_or_default())
            .field(
                "This is part",
                if parts > 1 { format!("{} of {parts} of the reading", part + 1) } else { String::new() },
            )
            .field("Words in the whole report", words)
            .field("Most notes", most)
            .language(state)
            .field("Searched", thread.searched.join("; "))
            .field("Pages on offer", offered.join("; "))
            .list(
                "Already noted",
                state.evidence.notes_of(index).map(|(_, note)| format!("- {}", clipped(&note.text, 100))),
            )
    };
    // The notes before a break are as good as any.
    let read = |text: &str| {
        read_json::<Reply>(text).or_else(|problem| match read_items(text, "notes") {
            notes if notes.is_empty() => Err(problem),
            notes => Ok(Reply { notes, ..Reply::default() }),
        })
    };
    let ask =
        Ask::new(Node::Researcher, include_str!("researcher.txt"), (300 + most * TOKENS_PER_NOTE) as u32, &prompt);
    let Some(Reply { notes, answer, gap }) = ask.json_as(&task, Schema::of::<Reply>("notes"), &read).await? else {
        return Ok(None);
    };
    let note = |note: &String| {
        let (label, pointed) = pointers::split(note, shown.len());
        let located = pointers::locate(&label, pointed, &shown);
        let table = located.iter().find_map(|index| shown.get(*index)?.table);
        let quotes = Some(pointers::quotes(&located, &shown)).filter(|quotes| !quotes.is_empty())?;
        Some(if label.is_empty() {
            Note { table, ..Note::of_quotes(quotes) }
        } else {
            Note { text: label, quotes, table, ..Note::default() }
        })
    };
    Ok(Some(Taken { notes: notes.iter().take(most * 2).filter_map(note).collect(), answer, gap }))
}

/// The source comes first in the prompt, so that a provider can cache it.
fn sentences(state: &State, thread: &Thread, window: &[Passage]) -> String {
    if window.is_empty() {
        let tried = thread.searched.last().map_or("", String::as_str);
        return format!("Sentences: none. There is no page called “{tried}”, and a search for it found nothing new.\n");
    }
    let mut lines = vec!["Sentences:".to_owned()];
    let mut numbers = 1..;
    for passage in window {
        let origin = state.evidence.origins.get(&passage.source);
        let rows = passage.table.map(|table| format!(" (a table: {} of its {} rows)", table.rows_read, table.rows));
        lines.extend(origin.map(|origin| place(origin, &passage.section) + &rows.unwrap_or_default()));
        lines
            .extend(passage.sentences.iter().zip(&mut numbers).map(|((_, text), number)| format!("({number}) {text}")));
    }
    lines.iter().map(|line| crate::evidence::one_line(line) + "\n").collect()
}

fn conclude(state: &State, index: usize, thread: &Thread, taken: Vec<Taken>) -> (Vec<Note>, Result<Outcome, Lookup>) {
    // One window's gap is no gap if another window filled it.
    let is_filled = taken
        .iter()
        .any(|taken| !taken.notes.is_empty() && taken.gap.as_ref().is_none_or(|gap| gap.missing.trim().is_empty()));
    let (mut notes, mut answer, mut gap) = (Vec::<Note>::new(), String::new(), None);
    for taken in taken {
        for note in taken.notes {
            let known = state.evidence.notes_of(index).map(|(_, note)| note).chain(&notes);
            if !known.into_iter().any(|known| known.quotes == note.quotes) {
                notes.push(note);
            }
        }
        if answer.is_empty() {
            answer = clipped(&taken.answer, 80);
        }
        gap = gap.or(taken.gap.filter(|_| !is_filled));
    }
    if let Some(lookup) = gap.as_ref().and_then(|gap| next_lookup(state, thread, gap)) {
        return (notes, Err(lookup));
    }
    let first = notes.first().or_else(|| state.evidence.notes_of(index).next().map(|(_, note)| note));
    let coverage = match (first, &gap) {
        (None, _) => Coverage::Unanswered,
        (Some(_), Some(_)) => Coverage::Partly,
        (Some(_), None) => Coverage::Answered,
    };
    if first.is_none() {
        answer.clear();
    } else if (answer.is_empty() || notes.is_empty()) && !thread.last_answer.is_empty() {
        answer.clone_from(&thread.last_answer);
    } else if answer.is_empty() {
        answer = first.map(|note| clipped(&keywords(&note.text), 80)).unwrap_or_default();
    }
    let missing = gap.map(|gap| clipped(&gap.missing, 300)).unwrap_or_default();
    (notes, Ok(Outcome { coverage, answer, missing, failure: String::new() }))
}

/// A page on offer, or a search that has not been made.
fn next_lookup(state: &State, thread: &Thread, gap: &Gap) -> Option<Lookup> {
    let page = thread.offered.iter().find(|page| page.title.eq_ignore_ascii_case(gap.open.trim())).cloned();
    let words = [&gap.search, &gap.open].into_iter().find(|words| !words.trim().is_empty())?;
    let terms = page.as_ref().map_or_else(|| clipped(words, 200), |page| page.title.clone());
    let earlier = state
        .planning
        .current_threads()
        .map(|(_, other)| other)
        .filter(|other| other.question.round < thread.question.round);
    let mut made = earlier.chain([thread]).flat_map(|thread| &thread.searched);
    // Reading planned sections was no search, so the rest of their page may still be asked for.
    let was_planned = thread.readings == 1 && !thread.question.reading.is_empty();
    let is_new = page.is_some() || was_planned || !made.any(|searched| same_search(searched, &terms));
    // A later round is itself another try, unless the person asked for it.
    let is_a_retry = thread.question.round > 1 && thread.feedback.is_none() && !state.serves_a_request();
    (is_new && thread.readings + usize::from(is_a_retry) < limits::READINGS).then_some(Lookup {
        terms,
        page,
        private: thread.question.lookup.private,
    })
}

pub fn same_search(one: &str, other: &str) -> bool {
    let words = |search: &str| terms(search).into_iter().collect::<std::collections::BTreeSet<_>>();
    words(one) == words(other)
}
