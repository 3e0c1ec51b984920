//! Who did what and why, newest first.

use footnote::{
    agents::{Moment, Node, timeline},
    report::markup::{Element, element},
};
use leptos::prelude::*;

use crate::ui::run::{
    live::Live,
    parts::{Flag, button, drawn, group, when, words},
};

const LATEST: usize = 6;

pub fn view(live: Live) -> AnyView {
    let is_whole = Flag(live.draft("whole timeline"));
    let moments = Memo::new(move |_| {
        let state = live.state();
        timeline(&live.run().log(), &state)
    });
    let list = drawn(move || {
        let moments = moments.read();
        let shown = moments.iter().rev().take(if is_whole.get() { usize::MAX } else { LATEST });
        vec![element("ol").class("plain-list timeline").set("aria-label", "Timeline").children(shown.map(line))]
    });
    let more = move || group("row", vec![button("Show earlier steps", "quiet small", move || is_whole.set(true))]);
    group("stack close", vec![list, when(move || !is_whole.get() && moments.read().len() > LATEST, more)])
}

fn line(Moment { agent, thread, text, why, .. }: &Moment) -> Element {
    let who = match (agent, thread) {
        (Some(Node::Researcher), Some(thread)) => format!("Researcher {}", thread.saturating_add(1)),
        _ => agent.map_or("You", Node::label).to_owned(),
    };
    let what = element("p").text(text).children((!why.is_empty()).then(|| words("span", "hint", why)));
    element("li").class(if agent.is_some() { "" } else { "yours" }).child(element("b").text(&who)).child(what)
}
