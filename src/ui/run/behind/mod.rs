//! How the team worked: the timeline, the graph, the trace and time travel, one at a time.

mod graph;
mod timeline;
mod trace;
mod travel;

use footnote::desk::Status;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use self::{graph::Graph, timeline::Timeline, trace::TracePanel, travel::TimeTravel};
use super::{
    live::Live,
    status::{is_spending_on_top, particulars, spending},
};
use crate::ui::widgets::Hint;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Panel {
    Closed,
    Timeline,
    Graph,
    Trace,
    TimeTravel,
}

const TABS: [(Panel, &str); 4] = [
    (Panel::Timeline, "Timeline"),
    (Panel::Graph, "Graph"),
    (Panel::Trace, "Trace"),
    (Panel::TimeTravel, "Time travel"),
];

#[component]
pub fn Behind(live: Live) -> impl IntoView {
    let chosen = live.remembered("panel", None);
    // Until the person chooses, the timeline is open for as long as there is something to watch.
    let shown = Memo::new(move |_| match chosen.get() {
        Some(panel) => panel,
        None if live.status() == Status::Finished || live.has_request_in_hand() => Panel::Closed,
        None => Panel::Timeline,
    });
    let tab = move |(panel, name): (Panel, &'static str)| {
        let is_shown = move || shown.get() == panel;
        let toggle = move |_| chosen.set(Some(if is_shown() { Panel::Closed } else { panel }));
        view! { <button class="quiet small" aria-pressed=move || is_shown().to_string() on:click=toggle>{name}</button> }
    };
    let contents = move |panel| match panel {
        Panel::Closed => ().into_any(),
        Panel::Timeline => view! { <Timeline live /> }.into_any(),
        Panel::Graph => view! { <Graph live /> }.into_any(),
        Panel::Trace => view! { <TracePanel live /> }.into_any(),
        Panel::TimeTravel => view! { <TimeTravel live /> }.into_any(),
    };
    let summary = Signal::derive(move || {
        if is_spending_on_top(live) {
            particulars(live)
        } else {
            format!("{} · {}", particulars(live), spending(live))
        }
    });
    view! {
        <section class="behind stack">
            <div class="row spread">
                <h2 tabindex="-1">"The team at work"</h2>
                <div class="row tabs">{TABS.map(tab)}</div>
            </div>
            <Hint text=summary />
            <For each=move || [shown.get()] key=|panel| *panel children=contents />
        </section>
    }
}
