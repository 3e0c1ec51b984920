//! How the team worked: the timeline, the graph, the trace and time travel, one at a time.

mod graph;
mod timeline;
mod trace;
mod travel;

use footnote::desk::Status;
use leptos::prelude::*;

use super::{live::Live, parts::each};

type Panel = fn(Live) -> AnyView;

const PANELS: [(&str, Panel); 4] =
    [("Timeline", timeline::view), ("Graph", graph::view), ("Trace", trace::view), ("Time travel", travel::view)];
const CLOSED: &str = "closed";

pub fn view(live: Live) -> AnyView {
    let chosen = live.draft("panel");
    // Until the person chooses, the timeline is open for as long as there is something to watch.
    let shown = Memo::new(move |_| match chosen.get() {
        name if name.is_empty() && live.status() != Status::Finished => "Timeline".to_owned(),
        name => name,
    });
    let tab = move |(name, _): (&'static str, Panel)| {
        let is_shown = move || *shown.read() == name;
        let toggle = move |_| chosen.set(if is_shown() { CLOSED } else { name }.to_owned());
        view! { <button class="quiet small" aria-pressed=move || is_shown().to_string() on:click=toggle>{name}</button> }
    };
    let draw = move |shown: &str| PANELS.iter().find(|(name, _)| *name == shown).map(|(_, draw)| draw(live)).into_any();
    view! {
        <section class="behind stack">
            <div class="row spread">
                <h2 tabindex="-1">"The team at work"</h2>
                <div class="row tabs">{PANELS.map(tab)}</div>
            </div>
            {each(move || vec![shown.get()], draw)}
        </section>
    }
    .into_any()
}

/// "0.4 s" or "3 min 5 s".
fn duration(millis: u64) -> String {
    match millis {
        ..1_000 => format!("{millis} ms"),
        1_000..60_000 => format!("{}.{} s", millis / 1_000, millis % 1_000 / 100),
        _ => format!("{} min {} s", millis / 60_000, millis % 60_000 / 1_000),
    }
}
