//! What a run would use, said beside the button that starts it.

use footnote::{desk::settings::estimate, research::Options};
use leptos::prelude::*;

use crate::ui::{
    format::{dollars, grouped},
    state::{app, provider, setup},
};

/// `estimated` is false where the size of the work is not known beforehand.
#[component]
pub fn Summary(estimated: bool) -> impl IntoView {
    let options = Memo::new(|_| provider().run_options());
    let model = move || match options.get() {
        Ok(options) => options.models.map(|models| models.main.id),
        Err(_) => Some("Choose a model".to_owned()),
    };
    let cost = move || {
        let options = options.get().ok()?;
        setup().keys_changed.track();
        let Some(estimate) = estimate(&options, setup().connections.pays_for_search(&options)) else {
            return Some(without_a_model(&options, estimated).to_owned());
        };
        let tokens = grouped(estimate.tokens.next_multiple_of(1_000));
        let cap = dollars(options.caps.cost);
        Some(match estimate.cost {
            Some(0.0) if !estimated => " · free".to_owned(),
            Some(_) if !estimated => format!(" · capped at {cap}"),
            None if !estimated => return None,
            Some(0.0) => format!(" · free, about {tokens} tokens"),
            Some(cost) => format!(" · about {}, capped at {cap}", dollars(cost)),
            None => format!(" · about {tokens} tokens"),
        })
    };
    let link = move || {
        model().map(|model| view! { <button class="link" on:click=|_| app().settings_open.set(true)>{model}</button> })
    };
    view! { <p class="hint">{link} {cost}</p> }
}

fn without_a_model(options: &Options, is_research: bool) -> &'static str {
    match (is_research, options.is_keyless) {
        (true, true) => "No key is needed for the source’s own sentences. A key adds a written, checked report.",
        (true, false) => "No model is used: you get cited passages, word for word.",
        (false, _) if options.device_judge => {
            "The on-device judge is used. A model with a key is surer, and corrects too."
        }
        (false, _) => {
            "You get the closest passages, and doubts about figures. A model adds a verdict on each sentence."
        }
    }
}
