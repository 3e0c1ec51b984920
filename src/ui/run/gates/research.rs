//! The research gate: approve the notes, or say what to research again.

use footnote::{
    evidence::SourceKind,
    graph::Flow,
    report::markup::{Element, element},
    research::{Again, Answer, Coverage, EvidenceUpdate, Research, State},
};
use leptos::prelude::*;

use super::{
    notes::{NoteEdits, NoteList, Notes, OwnNotes},
    review::{AnswerButton, Decision, Review, ReviewForm},
};
use crate::ui::{
    format::{counted, grouped, opening_words},
    run::{
        findings::{badge, trail},
        markup::{drawn, drawn_once, words},
    },
    state::{app, setup},
    widgets::{Fold, Hint, Select, TextArea, focus},
};

const SAMPLES_COVER: &str = "Only the sample library was searched. It has eight articles: on tides, the Moon, Lord Kelvin and five American cities.";
/// A sub-question is cut to this many characters in the list of parts to redo.
const CHOICE_CHARS: usize = 70;

/// How the research would stand with the person's changes.
#[derive(PartialEq)]
struct Preview {
    coverage: Vec<Option<Coverage>>,
    kept: usize,
    notes: usize,
}

#[component]
pub fn ResearchForm(review: Review) -> impl IntoView {
    let (live, state) = (review.live, review.live.state());
    let list = NoteList::new(review);
    let edits = list.edits;
    let changes = Signal::derive(move || edits.read().changes());
    let preview = Memo::new(move |_| {
        let mut state = State::clone(&live.state());
        Research::reduce(&mut state, &EvidenceUpdate::NotesChanged(changes.get()).into());
        let coverage = (0..state.planning.threads.len()).map(|index| state.coverage(index)).collect();
        Preview { coverage, kept: state.evidence.kept_notes().count(), notes: state.evidence.notes.len() }
    });

    let has_notes = |thread: Option<usize>| state.evidence.notes.iter().any(|note| note.thread == thread);
    let current: Vec<usize> = state.planning.current_threads().map(|(index, _)| index).collect();
    let earlier = (0..state.planning.threads.len()).filter(|index| !current.contains(index) && has_notes(Some(*index)));
    let mut shown: Vec<Option<usize>> = current.iter().copied().chain(earlier).map(Some).collect();
    if has_notes(None) || shown.is_empty() {
        shown.push(None);
    }
    let (new, old): (Vec<_>, Vec<_>) = shown.into_iter().partition(|thread| state.has_news(*thread));
    let part = move |thread: &Option<usize>| match *thread {
        Some(index) => view! { <SubQuestion review list preview index /> }.into_any(),
        None => view! {
            <div class="thread">
                <h3>"Other notes"</h3>
                <Notes list thread=None />
                <OwnNotes edits thread=None />
            </div>
        }
        .into_any(),
    };
    let old = (!old.is_empty()).then(|| {
        let open = review.remembered("earlier notes", new.is_empty());
        view! { <Fold summary="Notes from before this request" open>{old.iter().map(part).collect_view()}</Fold> }
    });

    let is_empty = state.evidence.kept_notes().next().is_none();
    let only_samples = state.request.options.sources == [SourceKind::Samples];
    let (title, lede) = introduction(&state, is_empty);
    let all_quotes = list.shows_all_quotes;
    let tools = (!is_empty).then(|| {
        view! {
            <button type="button" class="small skip" on:click=|_| focus(".steer textarea")>"Go to the decision"</button>
            <div class="reading-done">
                {drawn_once(works_read(&state))}
                <button type="button" class="small" on:click=move |_| all_quotes.update(|all| *all = !*all)>
                    {move || if all_quotes.get() { "Fold the quotes" } else { "Unfold the quotes" }}
                </button>
            </div>
        }
    });
    view! {
        <ReviewForm review title lede changes>
            {tools}
            {(is_empty && only_samples).then(|| view! { <p class="notice info narrow">{SAMPLES_COVER}</p> })}
            {new.iter().map(part).collect_view()}
            {old}
            <ResearchDecision review edits preview is_empty />
        </ReviewForm>
    }
}

/// How much was read of each source, and what could not be read reliably.
fn works_read(state: &State) -> Vec<Element> {
    let mut lines = Vec::new();
    for origin in state.evidence.origins.values() {
        let Some(work) = state.work_read(&origin.id).filter(|work| work.read > 0) else { continue };
        let sentences = format!(" ({} of {})", grouped(work.read as u64), counted(work.total, "sentence"));
        let line = element("li").text(&format!("Read {} of ", work.share())).child(words("b", "", &work.title));
        lines.push(line.text(&sentences).children(origin.remarks.iter().map(|remark| words("p", "error", remark))));
    }
    vec![element("ul").class("plain-list hint").children(lines)]
}

/// With no `thread` all are researched again, and with no `sources` each keeps its own.
fn research_again(
    review: Review,
    edits: RwSignal<NoteEdits>,
    thread: Option<usize>,
    sources: Vec<SourceKind>,
) -> Answer {
    Answer::Notes(edits.read().changes(), Some(Again { thread, feedback: review.feedback.get(), sources }))
}

#[component]
fn SubQuestion(review: Review, list: NoteList, preview: Memo<Preview>, index: usize) -> impl IntoView {
    let (live, state, edits) = (review.live, review.live.state(), list.edits);
    let mark = drawn(move || {
        let coverage = preview.read().coverage.get(index).copied().flatten();
        vec![badge(&live.state(), index, coverage)]
    });
    let try_source = move |(source, label): (SourceKind, &'static str)| {
        let is_set_up = move || {
            setup().keys_changed.track();
            let services = setup().connections.services(&review.connection.options());
            services.is_ok_and(|services| services.sources.contains_key(&source))
        };
        let answer = move || research_again(review, edits, Some(index), vec![source]);
        view! {
            <Show when=is_set_up>
                <AnswerButton review label class="small" name=format!("{label} for sub-question {}", index + 1) answer />
            </Show>
        }
    };
    view! {
        <div class="thread">
            <div class="asked"><h3 dir="auto">{state.planning.ask(index)}</h3> {mark}</div>
            {state.planning.threads.get(index).map(|thread| drawn_once(trail(&state, thread)))}
            <Notes list thread=Some(index) />
            <div class="row thread-tools">
                <OwnNotes edits thread=Some(index) />
                {untried_sources(&state, index).into_iter().map(try_source).collect_view()}
            </div>
        </div>
    }
}

/// `is_empty` says that the research found no notes, so that trying again comes first.
#[component]
fn ResearchDecision(
    review: Review,
    edits: RwSignal<NoteEdits>,
    preview: Memo<Preview>,
    is_empty: bool,
) -> impl IntoView {
    let state = review.live.state();
    // After a request, what is redone is first of all the part that it added.
    let added = state.conversation.checkpoint.map(|checkpoint| checkpoint.threads);
    let redo = review.remembered("redo", added.filter(|first| *first < state.planning.threads.len()));
    let mut parts = vec![(None, "All of them".to_owned())];
    for (index, _) in state.planning.current_threads() {
        parts.push((Some(index), opening_words(&state.planning.ask(index), CHOICE_CHARS)));
    }
    let has_parts = state.planning.current_threads().count() > 1;
    let has_failures = state.planning.current_threads().any(|(_, thread)| !thread.failures.is_empty());
    let placeholder = if is_empty { "Other words, names or spellings" } else { "What should be researched again?" };
    let (approving, redoing) = if is_empty { ("", "primary") } else { ("primary", "") };
    let kept = move || {
        let Preview { kept, notes, .. } = *preview.read();
        (notes > 0).then(|| view! { <Hint text=format!("{kept} of {} kept", counted(notes, "note")) /> })
    };
    view! {
        <Decision review>
            <div class="steer">
                <TextArea label="Feedback" value=review.feedback rows=1 placeholder />
                {has_parts.then(|| view! { <Select label="Which part to redo" value=redo choices=Signal::stored(parts) /> })}
            </div>
            <AnswerButton review label="Approve" class=approving answer=move || Answer::Notes(edits.read().changes(), None) />
            <AnswerButton review label="Research again" class=redoing answer=move || research_again(review, edits, redo.get(), Vec::new()) />
            {kept}
            {has_failures.then(|| view! { <button type="button" on:click=|_| app().settings_open.set(true)>"Check the sources"</button> })}
        </Decision>
    }
}

fn introduction(state: &State, is_empty: bool) -> (&'static str, &'static str) {
    const WHAT_TO_TRY: &str =
        "Nothing is written without evidence. Below is what was searched. What should the team try?";
    let threads = || state.planning.current_threads().map(|(_, thread)| thread);
    if !is_empty && state.request.options.models.is_none() {
        (
            "Review the research",
            "With no model to read them, these are the sentences closest to the question's words. Keep those that answer it.",
        )
    } else if !is_empty {
        (
            "Review the research",
            "Each note points at sentences of a source. The writer gets those sentences, for the notes that you keep.",
        )
    } else if threads().any(|thread| !thread.failures.is_empty()) {
        ("A source failed, so there are no notes", WHAT_TO_TRY)
    } else if threads().all(|thread| thread.read.is_empty()) {
        ("No sources were found", WHAT_TO_TRY)
    } else {
        ("No sources were found that answer this", WHAT_TO_TRY)
    }
}

/// Where else a sub-question that has no full answer could be looked up.
fn untried_sources(state: &State, index: usize) -> Vec<(SourceKind, &'static str)> {
    let Some(thread) = state.planning.threads.get(index).filter(|thread| !thread.earlier) else { return Vec::new() };
    let tried =
        if thread.question.sources.is_empty() { &state.request.options.sources } else { &thread.question.sources };
    let wiki = if state.request.options.wiki.trim().is_empty() { "Try Wikipedia" } else { "Try the wiki" };
    let mut sources =
        vec![(SourceKind::Wiki, wiki), (SourceKind::Web, "Try the web"), (SourceKind::Papers, "Try papers")];
    sources.retain(|(source, _)| !tried.contains(source) && state.coverage(index) != Some(Coverage::Answered));
    sources
}
