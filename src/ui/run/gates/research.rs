//! The research gate: approve the notes, or say what to research again.

use footnote::{
    evidence::SourceKind,
    graph::Flow,
    research::{Again, Answer, Coverage, EvidenceUpdate, Research, State},
};
use leptos::prelude::*;

use super::{
    notes::{NoteEdits, Notes, OwnNotes},
    review::{AnswerButton, Decision, Review, ReviewForm},
};
use crate::ui::{
    format::{counted, opening_words},
    run::{
        findings::{badge, trail},
        markup::{drawn, drawn_once},
    },
    state::{app, setup},
    widgets::{Hint, Select, TextArea, focus},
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
    let edits = NoteEdits::remembered(review);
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
    let shown: Vec<usize> = current.iter().copied().chain(earlier).collect();
    let other_notes = (has_notes(None) || shown.is_empty()).then(|| {
        view! {
            <div class="thread">
                <h3>"Other notes"</h3>
                <Notes live edits thread=None />
                <OwnNotes edits thread=None />
            </div>
        }
    });

    let is_empty = state.evidence.kept_notes().next().is_none();
    let only_samples = state.request.options.sources == [SourceKind::Samples];
    let (title, lede) = introduction(&state, is_empty);
    let skip = (!is_empty).then(|| {
        view! { <button type="button" class="small skip" on:click=|_| focus(".steer textarea")>"Go to the decision"</button> }
    });
    view! {
        <ReviewForm review title lede changes>
            {skip}
            {(is_empty && only_samples).then(|| view! { <p class="notice info narrow">{SAMPLES_COVER}</p> })}
            {shown.into_iter().map(|index| view! { <SubQuestion review edits preview index /> }).collect_view()}
            {other_notes}
            <ResearchDecision review edits preview is_empty />
        </ReviewForm>
    }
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
fn SubQuestion(review: Review, edits: RwSignal<NoteEdits>, preview: Memo<Preview>, index: usize) -> impl IntoView {
    let (live, state) = (review.live, review.live.state());
    let mark = drawn(move || {
        let coverage = preview.read().coverage.get(index).copied().flatten();
        live.state().planning.threads.get(index).map(|thread| badge(thread, coverage)).into_iter().collect()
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
            <Notes live edits thread=Some(index) />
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
    let redo = review.remembered("redo", None::<usize>);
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
            "The report will use only the notes that you keep. Each stands beside the words it rests on.",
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
