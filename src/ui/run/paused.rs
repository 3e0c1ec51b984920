//! A run that is not going on in this tab: why, and the way on.

use footnote::{
    desk::{Status, settings::typed},
    model::ModelFault,
    research::{Caps, Options, Pause},
};
use leptos::prelude::*;

use super::{
    connection::{ConnectionChoice, ConnectionOffer, configure_then},
    live::Live,
    operation::{Failure, Operation},
    status::{focus_status, is_priced},
};
use crate::ui::{
    state::app,
    widgets::{AttentionHeading, Field, Hint},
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
    let (connection, operation) = (ConnectionChoice::new(live, fault.is_some()), Operation::default());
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

/// The caps as they are typed. They start at twice the present ones.
#[derive(Clone, Copy)]
struct NewCaps {
    present: Caps,
    tokens: RwSignal<String>,
    /// `None` where the model's prices are unknown.
    cost: Option<RwSignal<String>>,
}

impl NewCaps {
    fn new(live: Live) -> Self {
        let state = live.state();
        let present = state.request.options.caps;
        let tokens = present.tokens.saturating_mul(2).min(*typed::TOKEN_CAPS.end());
        let cost = (present.cost * 2.0).min(*typed::COST_CAPS.end());
        Self {
            present,
            tokens: RwSignal::new(tokens.to_string()),
            cost: is_priced(&state).then(|| RwSignal::new(cost.to_string())),
        }
    }

    fn read(self) -> Result<Caps, String> {
        let tokens = typed::whole(&self.tokens.read(), typed::TOKEN_CAPS)?;
        let cost = match self.cost {
            Some(cost) => typed::decimal(&cost.read(), typed::COST_CAPS)?,
            None => self.present.cost,
        };
        if tokens <= self.present.tokens && cost <= self.present.cost {
            return Err("That is no higher than the present cap. Enter a higher one.".to_owned());
        }
        Ok(Caps { tokens, cost })
    }
}

#[component]
fn CapFields(new_caps: NewCaps) -> impl IntoView {
    let field = |label, text: RwSignal<String>| {
        let accept = Callback::new(move |typed| {
            text.set(typed);
            Ok(())
        });
        view! { <Field label value=text.into() accept /> }
    };
    view! {
        <div class="field-grid">
            {field("New cap in tokens", new_caps.tokens)}
            {new_caps.cost.map(|cost| field("New cap in US dollars", cost))}
        </div>
    }
}
