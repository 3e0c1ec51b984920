//! The question, where the run stands, and whether it is saved.

use footnote::{
    desk::Status,
    graph::Saving,
    report::markup::{Element, element},
};
use leptos::prelude::*;

use super::{
    live::Live,
    markup::{drawn, notice, words},
    operation::{Failure, Operation},
    requests::CancelButton,
    status::{gate_name, is_spending_on_top, spending, status_line},
};
use crate::ui::{
    format::opening_words,
    route::{Route, set_title},
    transfer::DownloadRun,
    widgets::Hint,
};

/// A longer title is set smaller.
const HEADLINE_CHARS: usize = 140;

#[component]
pub fn Head(live: Live) -> impl IntoView {
    let title = Memo::new(move |_| live.title());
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
        let heading = words("h1", if title.chars().count() > HEADLINE_CHARS { "long" } else { "" }, &title);
        [heading].into_iter().chain(relatives(live)).collect()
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
                <Show when=move || is_spending_on_top(live)><Hint text=Signal::derive(move || spending(live)) /></Show>
                <Show when=move || live.has_request_in_hand() && !live.is_working()><CancelButton live /></Show>
                <Show when=can_stop><button class="small" on:click=stop>"Stop"</button></Show>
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

/// The run that this one builds on, and its forks.
fn relatives(live: Live) -> Option<Element> {
    let state = live.state();
    let earlier =
        state.request.earlier.iter().map(|(id, question)| ("Builds on ", id.clone(), opening_words(question, 80)));
    let forks = live.forks.get().into_iter().map(|(id, name)| ("See also: ", id, name));
    let mut line = element("p").class("hint");
    for (lead, id, name) in earlier.chain(forks) {
        let separator = if line.children.is_empty() { "" } else { " · " };
        line =
            line.text(&format!("{separator}{lead}")).child(words("a", "", &name).set("href", &Route::Run(id).href()));
    }
    (!line.children.is_empty()).then_some(line)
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
            <DownloadRun id=live.id() title=live.title() />
        </div>
    }
}
