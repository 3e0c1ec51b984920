//! Writes a first report: by one writer where it can, and otherwise as an opening and sections side by side.

use futures::{StreamExt, future::join, stream};

use super::{
    outline::{Section, length, outline, tokens_of},
    part::{Part, Writers, Written},
    unmet::{self, Unmet},
};
use crate::{
    graph::fan_out,
    research::{Halt, Key, Node, State, calls::ask::room, calls::prompt::Prompt},
};

/// Below this a report needs no sections.
const WORDS_FOR_SECTIONS: usize = 250;
/// From this length a report needs a line of argument and a conclusion.
const LONG_FORM: usize = 1_000;
/// Above this one writer falls short of the length. Up to it, readers prefer one writer's report, so it is worth the wait.
const MOST_FOR_ONE_WRITER: usize = 2_500;
const LEAST_BATCH: usize = 3;
/// For a long report. Each call to the judge repeats its instructions and the context.
const LARGER_BATCH: usize = 10;

const SHORT_REPORT: &str = ", as brisk and plain as a good chat answer. Begin with the answer itself, in two or three \
    concrete sentences, and save anecdotes for later. Go on under \"## \" headings that follow the parts of the \
    question and assert nothing. Explain, do not compile: say why things happened and what they led to, and set out \
    the pattern even where no single note does. Drop minor dates and figures, but name the examples that show a point, \
    and introduce whom you keep. Let the form follow the request. A story is one flowing narrative in order of time, \
    with its liveliest details. Reasons, parts or effects each get a short paragraph or a bullet with a bold lead-in, \
    the weightiest first unless one led to another. Close on the outcome, never on a stray fact, a summary or open \
    questions.";
const LONG_REPORT: &str = ", as one piece of long-form writing that is a pleasure to read. Open with the answer in a \
    short paragraph. Then write sections under \"## \" headings that follow the parts of the question and assert \
    nothing, after one that sets the scene if the reader needs it. A story goes period by period, with its threads \
    woven together; a comparison goes point by point, in prose, and keeps returning to its main idea; a briefing \
    divides its long sections by \"### \" subheadings. Explain, do not compile: say why things happened and what they \
    led to, and set out the pattern even where no single note does. Let each paragraph grow out of the one before, and \
    vary how they begin: few need a sentence that announces them. Write plain sentences, with no forced links or \
    flourishes. Keep the details that a reader would repeat to a friend, and leave out side matters and figures that \
    prove nothing, but never a fact that everyone who knows the subject would expect. State each main event or fact \
    whole in its section, with its usual name and its year or figure, even if the opening mentions it: a reader may \
    start at any section. End in a few sentences that weigh it all up and do not repeat the opening.";

/// The parts in order. One that the cap left unwritten is `None`.
pub async fn report(writers: &Writers<'_>, is_frugal: bool) -> Result<Vec<Option<Written>>, Halt> {
    let (task, state) = (writers.task, writers.task.state());
    let words = length(state);
    // The rest of a writer's prompt is the question, the outline and the opening.
    let room =
        task.call(Key::Room, async { Ok::<_, Halt>(room(task, Node::Writer, 1_200).min(100_000) * 3 / 4) }).await?;
    let fits = tokens_of(state, &state.evidence.kept_numbers()) <= room;
    let is_shared = state.request.options.writes_side_by_side && !is_frugal && words >= WORDS_FOR_SECTIONS;
    if fits && words <= MOST_FOR_ONE_WRITER && !is_shared {
        return Ok(vec![whole(writers, words).await?]);
    }
    let opening_words = (words / 12).clamp(50, 110);
    let (opening, sections) = join(
        opening(writers, opening_words, fits),
        outline(&task.child(Key::Outline), words.saturating_sub(opening_words), room),
    )
    .await;
    let (opening, sections) = (opening?, sections?);
    let said = opening.as_ref().map_or("", |opening| &opening.text);
    let write = |index| section(writers, &sections, index, said);
    let written = fan_out(stream::iter(0..sections.len()).map(write), sections.len()).await?;
    Ok([opening].into_iter().chain(written).collect())
}

fn brief(prompt: Prompt, state: &State, part: &str, words: usize) -> Prompt {
    let exhibit = if state.calculations.analysis.is_some() {
        "A table and a chart follow the opening, so write no table."
    } else {
        ""
    };
    prompt.request(state).language(state).field("Your part", part).field("Words", words).field("Note", exhibit)
}

async fn whole(writers: &Writers<'_>, words: usize) -> Result<Option<Written>, Halt> {
    let state = writers.task.state();
    let (form, least_batch) = match words {
        ..WORDS_FOR_SECTIONS => (", with no headings.", LEAST_BATCH),
        WORDS_FOR_SECTIONS..LONG_FORM => (SHORT_REPORT, LEAST_BATCH),
        LONG_FORM.. => (LONG_REPORT, LARGER_BATCH),
    };
    let part = format!("The whole report{form} {}", unmet::BRIEF);
    let prompt = |prompt: Prompt| brief(prompt, state, &part, words).notes(state);
    writers.write(Part { index: 0, words, prompt: &prompt, shape: &str::to_owned, least_batch }).await
}

/// `sees_all` if every note fits its prompt.
async fn opening(writers: &Writers<'_>, words: usize, sees_all: bool) -> Result<Option<Written>, Halt> {
    let state = writers.task.state();
    let mut notes = state.evidence.kept_numbers();
    if !sees_all {
        // Each sub-question's first notes come first, in case the rest do not fit.
        let turn = |number: &u32| {
            let thread = state.evidence.note(*number).and_then(|note| note.thread);
            state.evidence.kept_notes().filter(|(other, note)| other < number && note.thread == thread).count()
        };
        notes.sort_by_cached_key(turn);
    }
    let part = format!(
        "Only the opening, with no heading: the direct answer to the whole question, in one paragraph of plain \
         sentences with the one idea that holds it together. Be concrete: name who, what and when. Sections by other \
         writers follow with the details, so do not try to mention everything. {}",
        if sees_all { unmet::BRIEF } else { "" }
    );
    let prompt = |prompt: Prompt| brief(prompt, state, &part, words).some_notes(state, &notes);
    writers.write(Part { index: 0, words, prompt: &prompt, shape: &str::to_owned, least_batch: LEAST_BATCH }).await
}

async fn section(
    writers: &Writers<'_>,
    sections: &[Section],
    index: usize,
    opening: &str,
) -> Result<Option<Written>, Halt> {
    let state = writers.task.state();
    let Some(section) = sections.get(index) else { return Ok(None) };
    let ending = if section.weighs_up {
        "It closes the report, and the reader knows its facts already: do not retell them. Weigh them, and give the \
         verdict on the question."
    } else if index + 1 == sections.len() {
        "It ends the report, so close on what the whole comes to, not on a stray fact."
    } else {
        "Do not sum up at its end."
    };
    let part = format!(
        "Only the text of section {}, without its heading. Make its point, as a step in the opening's argument. The \
         reader has read the opening and the sections before yours, so do not introduce again whom they introduce. But \
         the opening is only a sketch: tell your own main events in full, even those that it mentions. \
         {ending}",
        index + 1
    );
    let prompt = |prompt: Prompt| {
        let line = |(number, other): (usize, &Section)| {
            format!(
                "{number}. {} — {}",
                if other.heading.is_empty() { "(continued)" } else { &other.heading },
                other.point
            )
        };
        let prompt = brief(prompt, state, &part, section.words).block("Opening", opening);
        prompt.list("Sections", (1..).zip(sections).map(line)).some_notes(state, &section.notes)
    };
    let shape = |text: &str| {
        // A writer may head its section although it was told not to.
        let body =
            if text.starts_with('#') { text.split_once('\n').map_or("", |(_, body)| body.trim_start()) } else { text };
        if section.heading.is_empty() || body.is_empty() {
            body.to_owned()
        } else {
            format!("## {}\n\n{body}", section.heading)
        }
    };
    let least_batch = if sections.len() >= state.request.options.concurrency { LARGER_BATCH } else { LEAST_BATCH };
    let written = writers
        .write(Part { index: index + 1, words: section.words, prompt: &prompt, shape: &shape, least_batch })
        .await?;
    // It saw only its own notes, so it cannot know what the report as a whole lacks.
    let is_cut_short = |line: &String| line == super::part::CUT_SHORT;
    Ok(written.map(|written| {
        let lines = written.unmet.lines.iter().filter(|line| is_cut_short(line)).cloned().collect();
        Written { unmet: Unmet { lines, is_main: false }, ..written }
    }))
}
