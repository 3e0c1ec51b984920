//! The plan gate: edit, add, remove and reorder sub-questions, or answer the planner's question.

use footnote::research::{Answer, MOST_SUB_QUESTIONS, PlanLine, Reading, State};
use leptos::{prelude::*, task::spawn_local};

use super::review::{AnswerButton, Decision, Review, ReviewForm};
use crate::ui::{
    format::counted,
    run::live::Live,
    state::setup,
    widgets::{Hint, TextArea, TextBox, focus_soon},
};

type Lines = RwSignal<Vec<PlanLine>>;

#[component]
pub fn PlanForm(review: Review) -> impl IntoView {
    let (live, feedback, state) = (review.live, review.feedback, review.live.state());
    let planned = planned_lines(&state);
    let lines = review.remembered("lines", planned.clone());
    let approve = move || if *lines.read() == planned { Answer::Approve } else { Answer::Plan(lines.get()) };
    let send_back = move || Answer::Feedback(feedback.get());
    let has_model = state.request.options.models.is_some();
    match state.planning.plan.as_ref().map(|plan| plan.clarify.clone()).filter(|question| !question.is_empty()) {
        Some(question) => view! {
            <ReviewForm review title=question lede="Your question could mean different things, so the planner asks before it searches.">
                <TextArea label="Your answer" value=feedback rows=2 />
                <div class="row"><AnswerButton review label="Answer" class="primary" answer=send_back /></div>
                <h3>"Or go on with this plan"</h3>
                <PlanEditor live lines />
                <Decision review><AnswerButton review label="Approve" answer=approve /></Decision>
            </ReviewForm>
        }
        .into_any(),
        None => view! {
            <ReviewForm review title="Review the plan" lede="Each sub-question gets a researcher, who starts to read when you approve.">
                <PlanEditor live lines />
                {has_model.then(|| view! { <TextArea label="Feedback" value=feedback rows=2 placeholder="Or tell the planner what to change" /> })}
                <Decision review>
                    <AnswerButton review label="Approve" class="primary" answer=approve />
                    {has_model.then(|| view! { <AnswerButton review label="Plan again" answer=send_back /> })}
                </Decision>
            </ReviewForm>
        }
        .into_any(),
    }
}

fn planned_lines(state: &State) -> Vec<PlanLine> {
    let line = |thread: usize| {
        let question = &state.planning.threads.get(thread)?.question;
        Some(PlanLine { thread: Some(thread), ask: question.ask.clone(), terms: question.lookup.terms.clone() })
    };
    state.planning.queued_threads().into_iter().filter_map(line).collect()
}

#[component]
fn PlanEditor(live: Live, lines: Lines) -> impl IntoView {
    let is_chained = live.state().planning.current_threads().any(|(_, thread)| !thread.question.after.is_empty());
    let add = move |_| {
        lines.write().push(PlanLine::default());
        focus_line(lines, usize::MAX);
    };
    // Keyed by place, so that each field keeps its label while lines move between places.
    view! {
        <For each=move || 0..lines.read().len() key=|place| *place children=move |place| view! { <Line live lines place /> } />
        <Show when=move || { lines.read().len() < MOST_SUB_QUESTIONS }>
            <div class="row"><button type="button" class="quiet small add" on:click=add>"Add a sub-question"</button></div>
        </Show>
        {is_chained.then(|| view! { <Hint text="{1} stands for the answer to the line that was planned first, and so on." /> })}
    }
}

#[component]
fn Line(live: Live, lines: Lines, place: usize) -> impl IntoView {
    let number = place + 1;
    let line = Memo::new(move |_| lines.read().get(place).cloned().unwrap_or_default());
    let writes = move |write: fn(&mut PlanLine, String)| {
        Callback::new(move |text| {
            if let Some(line) = lines.write().get_mut(place) {
                write(line, text);
            }
        })
    };
    let why = move || {
        let why = live.state().planning.threads.get(line.read().thread?)?.question.why.clone();
        (!why.is_empty()).then(|| view! { <Hint text=why /> })
    };
    let readings = Memo::new(move |_| {
        let (state, line) = (live.state(), line.get());
        let question = &state.planning.threads.get(line.thread?)?.question;
        // A changed line is searched for afresh.
        (line.ask.trim() == question.ask && line.terms.trim() == question.lookup.terms)
            .then(|| question.reading.clone())
    });
    let reads =
        move || readings.get().into_iter().flatten().map(|reading| view! { <Sections live reading /> }).collect_view();
    let tool = move |label: &'static str, to: Option<usize>| {
        let name = format!("{label}: line {number}");
        view! { <button type="button" class="quiet small" aria-label=name data-once on:click=move |_| move_line(lines, place, to)>{label}</button> }
    };
    view! {
        <div class="plan-line">
            <TextBox
                label=format!("Sub-question {number}")
                value=Signal::derive(move || line.get().ask)
                set=writes(|line, text| line.ask = text)
                rows=1
            />
            <TextBox
                label=format!("Search {number}")
                value=Signal::derive(move || line.get().terms)
                set=writes(|line, text| line.terms = text)
                rows=1
                placeholder="Optional"
            />
            <div class="why">{why} {reads}</div>
            <div class="row tools">
                {place.checked_sub(1).map(|above| tool("Move up", Some(above)))}
                <Show when=move || { number < lines.read().len() }>{tool("Move down", Some(place + 1))}</Show>
                <Show when=move || { lines.read().len() > 1 }>{tool("Remove", None)}</Show>
            </div>
        </div>
    }
}

/// What a line will read of one page. The sections are counted, and then named if the page is still stored.
#[component]
fn Sections(live: Live, reading: Reading) -> impl IntoView {
    let Reading { page, source, sections } = reading;
    let (title, wiki) = (page.title.clone(), untrack(|| live.state()).request.options.wiki.clone());
    let names = RwSignal::new(counted(sections.len(), "section"));
    spawn_local(async move {
        let stored = setup().connections.stored_text(&wiki, page.source, &page.locator).await;
        let Some(document) = stored.ok().filter(|document| document.origin.id == source) else { return };
        if document.sentences.iter().all(|sentence| sections.contains(&sentence.section)) {
            names.try_set("all of it".to_owned());
            return;
        }
        let headings = sections.iter().filter_map(|index| document.sections.get(*index)?.heading.rsplit(" › ").next());
        let headings: Vec<&str> = headings.map(|name| if name.is_empty() { "the opening" } else { name }).collect();
        names.try_set(headings.join("; "));
    });
    view! { <p class="hint">"Reads "<b dir="auto">{title}</b>": "<bdi>{names}</bdi></p> }
}

/// With nowhere to go, the line is removed.
fn move_line(lines: Lines, from: usize, to: Option<usize>) {
    lines.update(|lines| {
        if from >= lines.len() {
            return;
        }
        let line = lines.remove(from);
        if let Some(to) = to {
            lines.insert(to.min(lines.len()), line);
        }
    });
    focus_line(lines, to.unwrap_or(from));
}

/// A place past the end stands for the last line.
fn focus_line(lines: Lines, place: usize) {
    let number = place.saturating_add(1).min(lines.read_untracked().len());
    focus_soon(format!(":nth-child({number} of .plan-line) textarea"));
}
