//! A run that is not going on in this tab: why, and the way on.

use footnote::{
    agents::{Caps, Options, Pause},
    desk::{Status, settings::typed},
    model::ModelFault,
};
use leptos::prelude::*;

use super::{
    head::{focus_standing, is_priced},
    live::Live,
    parts::{Errand, button, each, group, hint, still, summons, words},
    provision::Provision,
};
use crate::ui::{app, widgets::Field};

pub fn view(live: Live) -> AnyView {
    // A new reason to rest is a new panel.
    each(move || vec![live.status().message().unwrap_or_default().to_owned()], move |message| panel(live, message))
}

#[derive(Clone, Copy)]
enum WayOn {
    Resume,
    TakeOver,
    WrapUp,
}

fn panel(live: Live, message: &str) -> AnyView {
    let status = live.status();
    let is_model_fault = matches!(status, Status::Paused(Pause::Model(_)));
    let provision = Provision::new(live, is_model_fault);
    let errand = Errand::default();
    let go = move |way: WayOn, options: Options| {
        let run = live.run();
        let next = Box::pin(async move {
            match way {
                WayOn::Resume => run.resume().await,
                WayOn::TakeOver => run.take_over().await,
                WayOn::WrapUp => run.wrap_up().await,
            }
            .map(|()| focus_standing())
        });
        errand.start(Provision::then(live.run(), options, next));
    };
    let needs_settings = matches!(&status, Status::Paused(Pause::Model(error)) if matches!(error.kind, ModelFault::BadKey | ModelFault::UnknownModel));
    let (resuming, mending) = if needs_settings { ("", "primary") } else { ("primary", "") };
    let resume = button("Resume", resuming, move || go(WayOn::Resume, provision.options()));
    let (title, mut body, mut actions) = match &status {
        Status::Elsewhere => {
            let take_over = button("Take over", "", move || go(WayOn::TakeOver, live.state().options.clone()));
            let words =
                hint("This tab follows the one that is doing the work. If that one has frozen, take the run over.");
            return group("row spread", vec![words, take_over, errand.view()]);
        }
        Status::Paused(Pause::Cap) => {
            let (fields, caps) = new_caps(live);
            let raise = move || match caps() {
                Ok(caps) => go(WayOn::Resume, Options { caps, ..provision.options() }),
                Err(problem) => errand.fail(&problem),
            };
            let wrap_up = button("Write from what there is", "", move || go(WayOn::WrapUp, provision.options()));
            (
                "The cap leaves no room to go on",
                vec![fields],
                vec![button("Raise the cap and resume", "primary", raise), wrap_up],
            )
        }
        Status::Paused(Pause::Imported) => ("Check where this run would connect", Vec::new(), vec![resume]),
        Status::Stopped => ("Pick up where you left off", Vec::new(), vec![resume]),
        _ => ("The run cannot go on for now", Vec::new(), vec![resume]),
    };
    if is_model_fault || matches!(status, Status::Held(_)) {
        actions.push(button("Change the model or key", mending, || app().settings_open.set(true)));
    }
    body.splice(0..0, [summons(title), still(vec![words("p", "", message)])]);
    body.extend([provision.view(true), errand.view(), group("row", actions)]);
    group("card stack summons", body)
}

/// Fields that start at twice the present caps, and what they now say.
fn new_caps(live: Live) -> (AnyView, impl Fn() -> Result<Caps, String>) {
    let state = live.state();
    let (caps, is_priced) = (state.options.caps, is_priced(&state));
    let tokens = RwSignal::new(caps.tokens.saturating_mul(2).min(*typed::TOKEN_CAPS.end()).to_string());
    let cost = RwSignal::new((caps.cost * 2.0).min(*typed::COST_CAPS.end()).to_string());
    let field = |label, text: RwSignal<String>| {
        let accept = Callback::new(move |typed| {
            text.set(typed);
            Ok(())
        });
        view! { <Field label value=text.into() accept /> }.into_any()
    };
    let mut fields = vec![field("New cap in tokens", tokens)];
    fields.extend(is_priced.then(|| field("New cap in US dollars", cost)));
    let read = move || {
        let tokens = typed::whole(&tokens.read(), typed::TOKEN_CAPS)?;
        let cost = if is_priced { typed::decimal(&cost.read(), typed::COST_CAPS)? } else { caps.cost };
        if tokens <= caps.tokens && cost <= caps.cost {
            return Err("That is no higher than the present cap. Enter a higher one.".to_owned());
        }
        Ok(Caps { tokens, cost })
    };
    (group("field-grid", fields), read)
}
