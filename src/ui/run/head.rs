//! The question, where the run stands, what it has cost, and whether it is saved.

use footnote::{
    desk::Status,
    graph::Saving,
    report::markup::{Element, element},
    research::{Depth, Job},
};
use leptos::{prelude::*, task::spawn_local};

use super::{
    live::Live,
    markup::{drawn, notice, words},
    operation::{Failure, Operation},
    status::{gate_name, spending, status_line},
};
use crate::ui::{
    format::{moment, opening_words},
    route::{Route, set_title},
    state::{app, desk},
    transfer::DownloadRun,
    widgets::Hint,
};

/// A longer title is set smaller.
const HEADLINE_CHARS: usize = 140;

#[component]
pub fn Head(live: Live) -> impl IntoView {
    let name = given_name(live);
    let title = Memo::new(move |_| name.get().unwrap_or_else(|| own_title(live)));
    let status = Memo::new(move |_| status_line(live));
    Effect::new(move || {
        let title = opening_words(&title.read(), 60);
        set_title(&match live.gates().first().and_then(|(_, gate)| gate_name(gate)) {
            Some(gate) => format!("● {gate}: {title}"),
            None => title,
        });
    });
    let heading = drawn(move || {
        let title = title.get();
        vec![eyebrow(live), words("h1", if title.chars().count() > HEADLINE_CHARS { "long" } else { "" }, &title)]
    });
    let operation = Operation::default();
    let stop = move |_| {
        let run = live.run();
        operation.start(Box::pin(async move { run.stop().await }));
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
                <p id="standing" role="status" tabindex="-1"><span class=mark />{status}</p>
                <Hint text=Signal::derive(move || spending(live)) />
                <Show when=can_stop><button on:click=stop>"Stop"</button></Show>
            </div>
            {drawn(move || setback(live).into_iter().collect())}
            <Failure of=operation />
            <Show when=move || live.saving() != Saving::Saved><Unsaved live /></Show>
        </header>
    }
}

fn setback(live: Live) -> Option<Element> {
    let cause = live.streaming_state().spending.setback.clone().filter(|_| live.is_working())?;
    notice("warn", &format!("A request failed, and will be sent again shortly. {cause}"))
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
    match state.request.job {
        Job::Research => state.request.question.clone(),
        Job::CheckText if live.status() == Status::Finished => "Your text, checked".to_owned(),
        Job::CheckText => "Checking your text".to_owned(),
    }
}

fn eyebrow(live: Live) -> Element {
    let state = live.state();
    let kind = match (state.request.job, state.request.options.depth) {
        (Job::CheckText, _) => "Fact check",
        (_, Depth::Quick) => "Quick research",
        (_, Depth::Standard) => "Standard research",
        (_, Depth::Deep) => "Deep research",
    };
    let started = live.run().log().entries().first().map_or(0, |entry| entry.0);
    let line = element("p").class("hint").text(&format!("{kind} · {}", moment(started)));
    let earlier =
        state.request.earlier.iter().map(|(id, question)| (" · Builds on ", id.clone(), opening_words(question, 80)));
    let forks = live.forks.get().into_iter().map(|(id, name)| (" · See also: ", id, name));
    earlier.chain(forks).fold(line, |line, (lead, id, name)| {
        line.text(lead).child(words("a", "", &name).set("href", &Route::Run(id).href()))
    })
}

#[component]
fn Unsaved(live: Live) -> impl IntoView {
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
    view! {
        <div class="unsaved">
            <p class="notice warn" role="alert">{message}</p>
            <DownloadRun id=live.id() title=live.state().request.question.clone() />
        </div>
    }
}
