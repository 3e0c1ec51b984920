//! Who did what and why, newest first.

use footnote::{
    report::markup::{Element, element},
    research::{Moment, Node, timeline},
};
use leptos::prelude::*;

use crate::ui::run::{
    live::Live,
    markup::{drawn, words},
};

const LATEST: usize = 6;

#[component]
pub fn Timeline(live: Live) -> impl IntoView {
    let is_whole = live.remembered("whole timeline", false);
    let moments = Memo::new(move |_| {
        let state = live.state();
        timeline(&live.run().log(), &state)
    });
    let list = drawn(move || {
        let moments = moments.read();
        let shown = moments.iter().rev().take(if is_whole.get() { usize::MAX } else { LATEST });
        vec![element("ol").class("plain-list timeline").set("aria-label", "Timeline").children(shown.map(line))]
    });
    view! {
        <div class="stack close">
            {list}
            <Show when=move || { !is_whole.get() && moments.read().len() > LATEST }>
                <div class="row"><button class="quiet small" on:click=move |_| is_whole.set(true)>"Show earlier steps"</button></div>
            </Show>
        </div>
    }
}

fn line(Moment { agent, thread, text, why, .. }: &Moment) -> Element {
    let who = match (agent, thread) {
        (Some(Node::Researcher), Some(thread)) => format!("Researcher {}", thread.saturating_add(1)),
        _ => agent.map_or("You", Node::label).to_owned(),
    };
    let what = element("p").text(text).children((!why.is_empty()).then(|| words("span", "hint", why)));
    element("li").class(if agent.is_some() { "" } else { "yours" }).child(element("b").text(&who)).child(what)
}
