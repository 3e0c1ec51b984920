//! Takes notes on a thread's passages, and decides whether to read on.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::research::{
    Coverage, EvidenceUpdate, Halt, Job, Key, Lookup, Node, Note, NoteAuthor, Outcome, Route, State, Task, Thread,
    agents::reading::pointers::{self, Shown},
    calls::ask::Ask,
    calls::prompt::{Prompt, clipped},
    limits,
};
use crate::{
    evidence::{Quote, keywords, terms},
    model::{Schema, read_items, read_json},
    sources::Freshness,
};

pub const REPLY_TOKENS: u32 = 900;
const MOST_NOTES: usize = 12;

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

type Findings = (Vec<Note>, Result<Outcome, Lookup>);

pub async fn run(task: Task) -> Route {
    let (state, index) = (task.state(), task.branch_index());
    let Some(thread) = state.planning.threads.get(index) else { return Ok(None) };
    let title = |quote: &Quote| {
        state.evidence.origins.get(&quote.source).map(|origin| origin.title.clone()).unwrap_or_default()
    };
    let quotes = thread.passages.iter().flat_map(|passage| passage.quotes());
    let shown: Vec<Shown> = quotes.map(|quote| Shown { title: title(&quote), quote }).collect();

    let (mut notes, next) = if state.request.job == Job::CheckText {
        evidence_for_claims(&thread.question.ask, &shown)
    } else if shown.is_empty() && !thread.failures.is_empty() {
        (Vec::new(), Ok(Outcome::default()))
    } else {
        match consult(&task, thread, &shown).await? {
            Some(reply) => interpret(state, index, thread, reply, &shown),
            None => verbatim(&state.planning.ask(index), &shown),
        }
    };
    notes.iter_mut().for_each(|note| note.thread = Some(index));
    let route = next.is_err().then_some(Node::Gatherer);
    record_surroundings(&task, task.state(), &notes).await;
    task.emit(Key::Notes, EvidenceUpdate::Noted(index, notes, next));
    Ok(route)
}

async fn consult(task: &Task, thread: &Thread, shown: &[Shown]) -> Result<Option<Reply>, Halt> {
    let (state, index) = (task.state(), task.branch_index());
    let prompt = |prompt: Prompt| {
        let mut place = None;
        let sentences = (1..).zip(shown).flat_map(|(number, Shown { quote, title })| {
            let is_new = place.replace((&quote.source, &quote.section)) != Some((&quote.source, &quote.section));
            let heading = is_new.then(|| format!("# {title} {}", quote.section));
            heading.into_iter().chain([format!("({number}) {}", quote.text)])
        });
        let offered: Vec<&str> = thread.offered.iter().map(|page| page.title.as_str()).collect();
        prompt
            .field("Question", clipped(&state.request.question, 600))
            .field("Sub-question", state.planning.ask(index))
            .field("Feedback", thread.feedback.as_deref().unwrap_or_default())
            .language(state)
            .field("Searched", thread.searched.join("; "))
            .field("Pages on offer", offered.join("; "))
            .list("Already noted", state.evidence.notes_of(index).map(|(_, note)| format!("- {}", note.text)))
            .list("Sentences", sentences)
            .field("Sentences", if shown.is_empty() { "none were found" } else { "" })
    };
    // The notes before a break are as good as any.
    let read = |text: &str| {
        read_json::<Reply>(text).or_else(|problem| match read_items(text, "notes") {
            notes if notes.is_empty() => Err(problem),
            notes => Ok(Reply { notes, ..Reply::default() }),
        })
    };
    let ask = Ask::new(Node::Researcher, include_str!("researcher.txt"), REPLY_TOKENS, &prompt);
    ask.json_as(&task.child(Key::Call), Schema::of::<Reply>("notes"), &read).await
}

fn interpret(state: &State, index: usize, thread: &Thread, reply: Reply, shown: &[Shown]) -> Findings {
    let mut notes: Vec<Note> = Vec::new();
    for note in reply.notes.iter().take(MOST_NOTES) {
        let (text, pointed) = pointers::split(note);
        let quotes = pointers::locate(&text, &pointed, shown);
        let known = state.evidence.notes_of(index).map(|(_, note)| note).chain(&notes);
        if !quotes.is_empty() && !known.into_iter().any(|note| note.text == text) {
            let cites = |passage: &&crate::evidence::Passage| passage.quotes().any(|quote| quotes.contains(&quote));
            let table = thread.passages.iter().filter(cites).find_map(|passage| passage.table);
            notes.push(Note { text, quotes, table, ..Note::default() });
        }
    }
    let gap = reply.gap.filter(|gap| !gap.missing.trim().is_empty() || notes.is_empty());
    if let Some(lead) = gap.as_ref().and_then(|gap| lead(state, thread, gap)) {
        return (notes, Err(lead));
    }
    let first = notes.first().or_else(|| state.evidence.notes_of(index).next().map(|(_, note)| note));
    let coverage = match (first, &gap) {
        (None, _) => Coverage::Unanswered,
        (Some(_), Some(_)) => Coverage::Partly,
        (Some(_), None) => Coverage::Answered,
    };
    let answer = match clipped(&reply.answer, 80) {
        answer if answer.is_empty() || first.is_none() => {
            first.map(|note| clipped(&keywords(&note.text), 80)).unwrap_or_default()
        }
        answer => answer,
    };
    let missing = gap.map(|gap| clipped(&gap.missing, 300)).unwrap_or_default();
    (notes, Ok(Outcome { coverage, answer, missing, failure: String::new() }))
}

/// A page on offer, or a search that has not been made.
fn lead(state: &State, thread: &Thread, gap: &Gap) -> Option<Lookup> {
    let page = thread.offered.iter().find(|page| page.title.eq_ignore_ascii_case(gap.open.trim())).cloned();
    let words = [&gap.search, &gap.open].into_iter().find(|words| !words.trim().is_empty())?;
    let words = page.as_ref().map_or_else(|| clipped(words, 200), |page| page.title.clone());
    let earlier = state
        .planning
        .current_threads()
        .map(|(_, other)| other)
        .filter(|other| other.question.round < thread.question.round);
    let mut made = earlier.chain([thread]).flat_map(|thread| &thread.searched);
    let is_new = page.is_some() || !made.any(|searched| same_search(searched, &words));
    (is_new && thread.readings < limits::READINGS).then_some(Lookup {
        terms: words,
        page,
        private: thread.question.lookup.private,
    })
}

pub fn same_search(one: &str, other: &str) -> bool {
    let words = |search: &str| terms(search).into_iter().collect::<std::collections::BTreeSet<_>>();
    words(one) == words(other)
}

/// With no model's notes to go by, the best-matching sentences are the notes.
fn verbatim(ask: &str, shown: &[Shown]) -> Findings {
    let ranked = pointers::closest(ask, shown, 0.25);
    let mut notes: Vec<Note> = Vec::new();
    for (index, _) in ranked.iter().take(5) {
        let mut quotes = pointers::quotes(&[*index], shown);
        quotes.retain(|quote| !notes.iter().any(|note| note.quotes.contains(quote)));
        notes.extend((!quotes.is_empty()).then(|| Note::of_quotes(quotes)));
    }
    let coverage = match ranked.first() {
        None => Coverage::Unanswered,
        Some((index, _)) if shown.get(*index).is_some_and(|best| best.has_most_words_of(ask)) => Coverage::Answered,
        Some(_) => Coverage::Partly,
    };
    let answer = notes.first().map(|note| clipped(&keywords(&note.text), 80)).unwrap_or_default();
    (notes, Ok(Outcome { coverage, answer, ..Outcome::default() }))
}

/// For a pasted text, each claim becomes a note whose quotes are its closest sentences.
fn evidence_for_claims(claims: &str, shown: &[Shown]) -> Findings {
    let note = |claim: &str| {
        let quotes = pointers::quotes(&pointers::bearing_on(claim, shown), shown);
        (!quotes.is_empty()).then(|| Note {
            text: claim.to_owned(),
            quotes,
            author: NoteAuthor::Ranker,
            ..Note::default()
        })
    };
    let notes: Vec<Note> = claims.lines().filter_map(note).collect();
    let coverage = if notes.len() == claims.lines().count() { Coverage::Answered } else { Coverage::Unanswered };
    (notes, Ok(Outcome { coverage, ..Outcome::default() }))
}

/// Copies each quote's context into the run, which must outlive the page cache.
async fn record_surroundings(task: &Task, state: &State, notes: &[Note]) {
    let mut found = Vec::new();
    for origin in state.evidence.origins.values() {
        let mut quotes =
            notes.iter().flat_map(|note| &note.quotes).filter(|quote| quote.source == origin.id).peekable();
        if let Some(source) = task.context().services.sources.get(&origin.kind).filter(|_| quotes.peek().is_some())
            && let Ok(document) = source.read(&origin.locator, Freshness::Stored).await
            && document.origin.id == origin.id
        {
            found.extend(quotes.map(|quote| (origin.id.clone(), quote.number, document.surroundings(quote.number))));
        }
    }
    if !found.is_empty() {
        task.emit(Key::Context, EvidenceUpdate::Surrounded(found));
    }
}
