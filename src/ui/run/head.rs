//! The question, where the run stands, what it has cost, and whether it is saved.

use footnote::{
    agents::{Depth, Job, Node, Pause, State},
    desk::Status,
    graph::Saving,
    report::markup::{Element, element},
};
use leptos::{prelude::*, task::spawn_local};

use super::{
    gates,
    live::Live,
    parts::{Errand, button, download, drawn, group, notice, opening_words, when, words},
};
use crate::ui::{
    app, desk,
    format::{dollars, grouped, moment},
    route::{Route, set_title},
    widgets::focus,
};

/// A longer title is set smaller.
const HEADLINE_CHARS: usize = 140;

pub fn view(live: Live) -> AnyView {
    let name = given_name(live);
    let title = Memo::new(move |_| name.get().unwrap_or_else(|| own_title(live)));
    let standing = Memo::new(move |_| standing(live));
    Effect::new(move || {
        let title = opening_words(&title.read(), 60);
        set_title(&match live.gates().first().and_then(|(_, gate)| gates::name(gate)) {
            Some(gate) => format!("● {gate}: {title}"),
            None => title,
        });
    });
    let heading = drawn(move || {
        let title = title.get();
        vec![eyebrow(live), words("h1", if title.chars().count() > HEADLINE_CHARS { "long" } else { "" }, &title)]
    });
    let errand = Errand::default();
    let stop = move || {
        let run = live.run();
        errand.start(Box::pin(async move { run.stop().await }));
    };
    let can_stop = move || live.is_working() || live.status() == Status::Waiting;
    let mark = move || match live.status() {
        Status::Working | Status::Elsewhere => "spinner",
        Status::Finished => "lamp good",
        Status::Waiting => "lamp info",
        Status::Rejected | Status::Stopped => "lamp",
        Status::Paused(_) | Status::Held(_) => "lamp warn",
    };
    view! {
        <header class="run-head">
            {heading}
            <div class="standing">
                <p id="standing" role="status" tabindex="-1"><span class=mark />{standing}</p>
                {drawn(move || vec![words("p", "hint", &spending(live))])}
                {when(can_stop, move || button("Stop", "", stop))}
            </div>
            {drawn(move || setback(live).into_iter().collect())}
            {errand.view()}
            {when(move || live.saving() != Saving::Saved, move || unsaved(live))}
        </header>
    }
    .into_any()
}

fn setback(live: Live) -> Option<Element> {
    let cause = live.streaming_state().setback.clone().filter(|_| live.is_working())?;
    notice("warn", &format!("A request failed, and will be sent again shortly. {cause}"))
}

/// Where the focus goes when the control that had it is gone.
pub fn focus_standing() {
    focus("#standing");
}

/// The name that the person gave the run, followed as it changes.
fn given_name(live: Live) -> RwSignal<Option<String>> {
    let name = RwSignal::new(None);
    Effect::new(move || {
        app().runs_changed.track();
        let id = live.id();
        spawn_local(async move { drop(name.try_set(desk().title(&id).await)) });
    });
    name
}

fn own_title(live: Live) -> String {
    let state = live.state();
    match state.job {
        Job::Research => state.question.clone(),
        Job::CheckText if live.status() == Status::Finished => "Your text, checked".to_owned(),
        Job::CheckText => "Checking your text".to_owned(),
    }
}

fn eyebrow(live: Live) -> Element {
    let state = live.state();
    let kind = match (state.job, state.options.depth) {
        (Job::CheckText, _) => "Fact check",
        (_, Depth::Quick) => "Quick research",
        (_, Depth::Standard) => "Standard research",
        (_, Depth::Deep) => "Deep research",
    };
    let started = live.run().log().entries().first().map_or(0, |entry| entry.0);
    let line = element("p").class("hint").text(&format!("{kind} · {}", moment(started)));
    let earlier = state.earlier.iter().map(|(id, question)| (" · Builds on ", id.clone(), opening_words(question, 80)));
    let forks = live.forks.get().into_iter().map(|(id, name)| (" · See also: ", id, name));
    earlier.chain(forks).fold(line, |line, (lead, id, name)| {
        line.text(lead).child(words("a", "", &name).set("href", &Route::Run(id).href()))
    })
}

pub fn standing(live: Live) -> String {
    match live.status() {
        Status::Working => live.active().last().map_or("Choosing the next step", |(_, node)| activity(*node)),
        Status::Elsewhere => "At work in another tab",
        Status::Waiting => {
            let gate = live.gates().first().and_then(|(_, gate)| gates::name(gate));
            return format!("Waiting for you: {}", gate.unwrap_or_default().to_lowercase());
        }
        Status::Finished => "Finished",
        Status::Rejected => "You ended this run. Its work is kept below.",
        Status::Stopped => "Stopped",
        Status::Paused(Pause::Cap) => "Paused at its cap",
        Status::Paused(_) | Status::Held(_) => "Paused",
    }
    .to_owned()
}

fn activity(node: Node) -> &'static str {
    match node {
        Node::Planner => "Planning",
        Node::Research | Node::Gatherer | Node::Researcher => "Researching",
        Node::Coder => "Writing code",
        Node::Sandbox => "Running the code",
        Node::Analyst => "Comparing the figures",
        Node::Writer => "Writing",
        Node::Checker => "Checking each sentence",
        Node::Critic => "Weighing the draft",
        Node::Tutor => "Writing a quiz",
        Node::Refresher => "Reading the sources again",
        _ => "Choosing the next step",
    }
}

pub fn is_priced(state: &State) -> bool {
    let has_prices = state.options.models.as_ref().is_some_and(|models| models.main.prices.is_some());
    has_prices || state.ledger.spent().dollars() > 0.0
}

pub fn spending(live: Live) -> String {
    let state = live.state();
    let (ledger, caps) = (state.ledger, state.options.caps);
    if state.options.models.is_none() && ledger.requests == 0 {
        return "Quotes only, with no model".to_owned();
    }
    let mut line = format!("{} of {} tokens", grouped(ledger.used.tokens()), grouped(caps.tokens));
    if is_priced(&state) {
        line += &format!(" · {} of {}", dollars(ledger.used.dollars()), dollars(caps.cost));
    }
    if live.has_cut_off_requests() {
        line += &format!(" · interrupted requests may have used up to {} more", grouped(ledger.held.tokens()));
        if ledger.held.dollars() > 0.0 {
            line += &format!(" ({})", dollars(ledger.held.dollars()));
        }
    }
    line
}

fn unsaved(live: Live) -> AnyView {
    let message = move || match live.saving() {
        Saving::Saved => String::new(),
        Saving::DurableOnly(cause) => {
            format!("This run could not be saved to localStorage: {cause}. It is kept whole in IndexedDB.")
        }
        Saving::LocalOnly(cause) => format!(
            "This run could not be saved to IndexedDB: {cause}. localStorage holds enough to go on, but not the trace."
        ),
        Saving::Unsaved(cause) => {
            format!(
                "This run could not be saved: {cause}. Its latest steps are only in this tab, so download it before you leave."
            )
        }
    };
    let warning = drawn(move || notice("warn", &message()).into_iter().map(|line| line.set("role", "alert")).collect());
    group("unsaved", vec![warning, download(&live.id(), &live.state().question)])
}
