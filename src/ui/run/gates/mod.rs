//! The forms at which a run waits for the person.

mod code;
mod draft;
mod notes;
mod opening;
mod plan;
mod research;

use footnote::{
    agents::{Answer, Gate},
    report::markup::element,
};
use leptos::prelude::*;

use self::opening::{Form, Opening};
use super::{
    findings,
    live::Live,
    parts::{each, still, text_area, words},
};
use crate::ui::format::counted;

/// The gates that need an answer.
pub fn waiting(live: Live) -> AnyView {
    forms(live, false)
}

/// What can be asked of a finished report.
pub fn finished(live: Live) -> AnyView {
    forms(live, true)
}

fn forms(live: Live, is_ready: bool) -> AnyView {
    let open = move || live.gates().into_iter().filter(move |(_, gate)| (*gate == Gate::Ready) == is_ready);
    let draw = move |key: &str| {
        let Some((path, gate)) = open().find(|(path, _)| path.to_string() == key) else { return ().into_any() };
        let opening = Opening::new(live, path);
        let form = match &gate {
            Gate::Plan => plan::form(opening),
            Gate::Search(thread, terms) => search(opening, *thread, terms),
            Gate::Rounds => rounds(opening),
            Gate::Research => research::form(opening),
            Gate::Code => code::form(opening),
            Gate::Draft => draft::form(opening),
            Gate::Ready => return draft::requests(opening),
        };
        opening.frame(&gate, form)
    };
    each(move || open().map(|(path, _)| path.to_string()).collect(), draw)
}

/// `None` for a finished report, which waits for nothing.
pub fn name(gate: &Gate) -> Option<&'static str> {
    Some(match gate {
        Gate::Plan => "Review plan",
        Gate::Search(..) => "Review search",
        Gate::Rounds => "Review progress",
        Gate::Research => "Review research",
        Gate::Code => "Review code",
        Gate::Draft => "Review draft",
        Gate::Ready => return None,
    })
}

/// Other branches go on while a search waits.
pub fn holds_up_everything(gate: &Gate) -> bool {
    !matches!(gate, Gate::Search(..))
}

fn search(opening: Opening, thread: usize, wanted: &str) -> Form {
    let terms = opening.prefilled("terms", wanted);
    Form {
        title: "Send these words to an outside search?".to_owned(),
        lede: format!(
            "They may come from your documents. The researcher wants them for “{}”",
            opening.live.state().ask(thread)
        ),
        body: vec![text_area("Words to search for", terms, 1, "")],
        actions: vec![
            opening.button("Send this search", "primary", move || Answer::Edit(terms.get())),
            opening.button("Skip this search", "", || Answer::Skip),
        ],
        ..Form::default()
    }
}

fn rounds(opening: Opening) -> Form {
    let state = opening.live.state();
    let gaps = state.queued_threads().into_iter().map(|thread| words("li", "", &state.ask(thread)));
    let so_far = move || vec![still(vec![findings::list(&opening.live.state(), &[])])];
    Form {
        title: "Go on researching?".to_owned(),
        lede: format!("The team has done {}. Next it would ask:", counted(state.rounds_allowed(), "round")),
        body: vec![
            still(vec![element("ul").class("gaps").children(gaps)]),
            opening.fold("The research so far", so_far),
        ],
        actions: vec![
            opening.button("Go on", "primary", || Answer::Approve),
            opening.button("Write from what there is", "", || Answer::Skip),
        ],
        ..Form::default()
    }
}
