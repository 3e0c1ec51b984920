//! A run that is not going on in this tab: why, and the way on.

use footnote::{
    desk::Status,
    model::ModelFault,
    research::{Options, Pause},
};
use leptos::prelude::*;

use super::{
    caps::{CapFields, NewCaps},
    connection::{ConnectionChoice, ConnectionOffer, Failed, configure_then},
    live::Live,
    operation::{Failure, Operation},
    status::focus_status,
};
use crate::ui::{
    state::app,
    widgets::{AttentionHeading, Hint},
};

#[derive(Clone, Copy)]
enum WayOn {
    Resume,
    TakeOver,
    WrapUp,
}

#[component]
pub fn Paused(live: Live) -> impl IntoView {
    // A new reason to pause is a new panel.
    let reason = move || live.status().message().map(str::to_owned);
    view! {
        <For each=reason key=String::clone children=move |reason| view! { <Panel live reason /> } />
        <Show when=move || live.status() == Status::Elsewhere>
            <Elsewhere live />
        </Show>
    }
}

fn go_on(live: Live, operation: Operation, way: WayOn, options: Options) {
    let run = live.run();
    let next = Box::pin(async move {
        match way {
            WayOn::Resume => run.resume().await?,
            WayOn::TakeOver => run.take_over().await?,
            WayOn::WrapUp => run.wrap_up().await?,
        }
        focus_status();
        Ok(())
    });
    operation.start(configure_then(live.run(), options, next));
}

#[component]
fn Elsewhere(live: Live) -> impl IntoView {
    let operation = Operation::default();
    let take_over = move |_| go_on(live, operation, WayOn::TakeOver, live.state().request.options.clone());
    view! {
        <div class="row spread">
            <Hint text="This tab follows the one that is doing the work. If that one has frozen, take the run over." />
            <button on:click=take_over>"Take over"</button>
            <Failure of=operation />
        </div>
    }
}

#[component]
fn Panel(live: Live, reason: String) -> impl IntoView {
    let status = live.status();
    let fault = if let Status::Paused(Pause::Model(error)) = &status { Some(&error.kind) } else { None };
    let needs_settings = matches!(fault, Some(ModelFault::BadKey | ModelFault::UnknownModel));
    let offers_settings = fault.is_some() || matches!(status, Status::Held(_));
    let failed = match status {
        Status::Paused(Pause::Model(_)) => Failed::Model,
        Status::Paused(Pause::Source(_)) => Failed::Source,
        _ => Failed::Nothing,
    };
    let (connection, operation) = (ConnectionChoice::new(live, failed), Operation::default());
    let go = move |way| go_on(live, operation, way, connection.options());
    let title = match status {
        Status::Paused(Pause::Cap) => "The cap leaves no room to go on",
        Status::Paused(Pause::Imported) => "Check where this run would connect",
        Status::Stopped => "Pick up where you left off",
        _ => "The run cannot go on for now",
    };
    let new_caps = (status == Status::Paused(Pause::Cap)).then(|| NewCaps::new(live));
    let raise = move |new_caps: NewCaps| match new_caps.read() {
        Ok(caps) => go_on(live, operation, WayOn::Resume, Options { caps, ..connection.options() }),
        Err(problem) => operation.fail(&problem),
    };
    let ways_on = match new_caps {
        Some(new_caps) => view! {
            <button class="primary" on:click=move |_| raise(new_caps)>"Raise the cap and resume"</button>
            <button on:click=move |_| go(WayOn::WrapUp)>"Write from what there is"</button>
        }
        .into_any(),
        None => view! { <button class:primary=!needs_settings on:click=move |_| go(WayOn::Resume)>"Resume"</button> }
            .into_any(),
    };
    let settings = offers_settings.then(|| {
        view! { <button class:primary=needs_settings on:click=|_| app().settings_open.set(true)>"Change the model or key"</button> }
    });
    view! {
        <div class="card stack attention">
            <AttentionHeading title />
            <p dir="auto">{reason}</p>
            {new_caps.map(|new_caps| view! { <CapFields new_caps /> })}
            <ConnectionOffer connection always=true />
            <Failure of=operation />
            <div class="row">{ways_on} {settings}</div>
        </div>
    }
}
