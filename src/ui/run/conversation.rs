//! The thread under the report: what the person asked of it, and what came of each request.

use std::sync::Arc;

use footnote::{
    report::{
        Report,
        markup::{Element, summary},
    },
    research::{Answer, Stage, Turn, TurnStanding},
};
use leptos::prelude::*;

use super::{
    findings,
    live::Live,
    markup::{drawn, notice, words},
    requests::{RequestButton, Requests},
    status::focus_status,
};
use crate::ui::{
    report::{DiffView, ReportView},
    state::app,
    widgets::{Fold, bring_into_view},
};

/// What a turn has to show, by index among the versions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Outcome {
    Reply(usize),
    Revision(usize),
}

#[component]
pub fn Conversation(requests: Requests) -> impl IntoView {
    let count = Memo::new(move |_| requests.live.state().conversation.turns.len());
    view! {
        <Show when=move || { count.get() > 0 }>
            <section class="conversation stack" aria-label="Conversation">
                <h2>"Conversation"</h2>
                <For each=move || 0..count.get() key=|place| *place children=move |place| view! { <TurnView requests place count /> } />
            </section>
        </Show>
    }
}

#[component]
fn TurnView(requests: Requests, place: usize, count: Memo<usize>) -> impl IntoView {
    let live = requests.live;
    let turn = Memo::new(move |_| live.state().conversation.turns.get(place).cloned().unwrap_or_default());
    let is_in_hand = Memo::new(move |_| turn.read().end_version.is_none() && live.has_request_in_hand());
    let outcome = Memo::new(move |_| {
        let (state, turn) = (live.state(), turn.get());
        let (version, draft) = state.versions_of(&turn).last()?;
        if draft.is_answer {
            return Some(Outcome::Reply(version));
        }
        (draft.stage == Stage::Checked).then_some(Outcome::Revision(version))
    });
    // What comes of a request is shown as it arrives. Until then the person's place in the report is left alone.
    let has_result = Memo::new(move |_| outcome.read().is_some() || turn.read().notice.is_some());
    Effect::new(move |had_result: Option<bool>| {
        if has_result.get() && had_result == Some(false) {
            bring_into_view(".turn:last-child");
            app().toasts.announce(format!("The team has replied to “{}”", turn.read_untracked().said));
        }
        has_result.get()
    });
    let work = drawn(move || {
        let state = live.state();
        let first = state.conversation.checkpoint.map_or(0, |checkpoint| checkpoint.threads);
        let is_at_work = is_in_hand.get() && live.is_working();
        // A request that came to nothing shows what was searched, so that the person can say what else to try.
        let is_fruitless = turn.with(|turn| turn.end_version.is_none() && turn.notice.is_some());
        let has_research = (is_at_work || is_fruitless) && state.planning.threads.len() > first;
        let active = if is_at_work { live.active() } else { Vec::new() };
        let research = has_research.then(|| findings::list_from(&state, &active, first));
        research.into_iter().chain(ending(&turn.read())).collect()
    });
    let is_latest = Memo::new(move |_| place + 1 == count.get());
    let shown = move |outcome| match outcome {
        Outcome::Reply(version) => view! { <Reply requests version /> }.into_any(),
        Outcome::Revision(version) => view! { <Revision live turn version is_latest /> }.into_any(),
    };
    view! {
        <div class="turn stack">
            <div class="said">{drawn(move || said(&turn.read()))}</div>
            {work}
            <For each=move || outcome.get() key=|outcome| *outcome children=shown />
        </div>
    }
}

fn said(turn: &Turn) -> Vec<Element> {
    let about = (!turn.about.is_empty()).then(|| words("blockquote", "hint", &turn.about));
    about.into_iter().chain([words("p", "", &turn.said)]).collect()
}

fn ending(turn: &Turn) -> Option<Element> {
    match turn.standing {
        TurnStanding::Cancelled => Some(words("p", "hint", "You cancelled this request.")),
        _ => notice("warn narrow", turn.notice.as_deref()?),
    }
}

#[component]
fn Reply(requests: Requests, version: usize) -> impl IntoView {
    let live = requests.live;
    let report = Memo::new(move |_| Arc::new(live.report(version).unwrap_or_default()));
    let busy = Memo::new(move |_| live.stage(version) != Some(Stage::Checked));
    let is_added = Memo::new(move |_| {
        let drafts = &live.state().drafts;
        let both = drafts.report_draft().zip(drafts.versions.get(version));
        both.is_some_and(|(report, reply)| report.markdown().contains(&reply.markdown()))
    });
    let add = move || view! { <RequestButton requests label="Add to the report" answer=Answer::Adopt(version) /> };
    view! {
        <ReportView label="Answer" report busy />
        <div class="row" hidden=busy>
            <Show when=move || is_added.get() fallback=add><span class="badge good">"In the report"</span></Show>
        </div>
    }
}

#[component]
fn Revision(live: Live, turn: Memo<Turn>, version: usize, is_latest: Memo<bool>) -> impl IntoView {
    let open = RwSignal::new(is_latest.get_untracked());
    Effect::new(move || open.set(is_latest.get()));
    let before = move || {
        let state = live.state();
        let earlier = state.drafts.versions.get(..turn.read().first_version)?;
        state.report(earlier.iter().rposition(|draft| draft.is_report())?)
    };
    let old: Memo<Arc<Report>> = Memo::new(move |_| Arc::new(before().unwrap_or_default()));
    let new: Memo<Arc<Report>> = Memo::new(move |_| Arc::new(live.report(version).unwrap_or_default()));
    let number = live.state().drafts.number_of(version);
    let read = move |_| {
        live.chosen_version.set(Some(version));
        focus_status();
    };
    let tally = drawn(move || summary(&new.read(), false).into_iter().take(1).collect());
    let shortfalls = drawn(move || {
        let (old, new) = (old.get(), new.get());
        let unmet = new.head.unmet.iter().filter(|unmet| !old.head.unmet.contains(unmet));
        unmet.filter_map(|unmet| notice("warn narrow", &format!("Not covered: {unmet}"))).collect()
    });
    view! {
        <div class="row hint narrow">
            <button class="small" on:click=read>{format!("Read version {number}")}</button>
            {tally}
        </div>
        {shortfalls}
        <Fold summary="What changed" open><DiffView old new /></Fold>
    }
}
