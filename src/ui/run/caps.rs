//! Raising the cap that a run has reached.

use footnote::{desk::settings::typed, research::Caps};
use leptos::prelude::*;

use super::{live::Live, status::is_priced};
use crate::ui::{
    format::{dollars, grouped},
    state::setup,
    widgets::Field,
};

/// The caps as they are typed. Only one that was reached starts any higher than it is.
#[derive(Clone, Copy)]
pub struct NewCaps {
    present: Caps,
    sufficient: Caps,
    tokens: RwSignal<String>,
    cost: RwSignal<String>,
    has_prices: bool,
}

impl NewCaps {
    pub fn new(live: Live) -> Self {
        let state = live.state();
        let present = state.request.options.caps;
        let sufficient = state.spending.sufficient(present);
        // The person's own figure comes before ours, if they have raised that cap in Settings.
        let offered = Memo::new(move |_| {
            let (own, mut offered) = (setup().settings.with(|settings| settings.options.caps), sufficient);
            if sufficient.tokens > present.tokens && own.tokens > present.tokens {
                offered.tokens = own.tokens;
            }
            if sufficient.cost > present.cost && own.cost > present.cost {
                offered.cost = own.cost;
            }
            offered
        });
        let (tokens, cost) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
        Effect::new(move || {
            tokens.set(grouped(offered.get().tokens));
            cost.set(offered.get().cost.to_string());
        });
        Self { present, sufficient, tokens, cost, has_prices: is_priced(&state) || sufficient.cost > present.cost }
    }

    pub fn read(self) -> Result<Caps, String> {
        let tokens = typed::whole(&self.tokens.read(), typed::TOKEN_CAPS)?;
        let cost = typed::decimal(&self.cost.read(), typed::COST_CAPS)?;
        if tokens <= self.present.tokens && cost <= self.present.cost {
            return Err("That is no higher than the present cap. Enter a higher one.".to_owned());
        }
        Ok(Caps { tokens, cost })
    }

    /// `None` for a pause whose log does not say.
    fn which(self) -> Option<String> {
        let Self { present, sufficient, .. } = self;
        let tokens = (sufficient.tokens > present.tokens).then(|| format!("token cap of {}", grouped(present.tokens)));
        let cost = (sufficient.cost > present.cost).then(|| format!("spending cap of {}", dollars(present.cost)));
        let reached: Vec<String> = tokens.into_iter().chain(cost).collect();
        (!reached.is_empty()).then(|| format!("What stands in the way is its {}.", reached.join(" and its ")))
    }
}

#[component]
pub fn CapFields(new_caps: NewCaps) -> impl IntoView {
    let field = |label, text: RwSignal<String>| {
        let accept = Callback::new(move |typed| {
            text.set(typed);
            Ok(())
        });
        view! { <Field label value=text.into() accept /> }
    };
    view! {
        {new_caps.which().map(|which| view! { <p><strong>{which}</strong></p> })}
        <div class="field-grid">
            {field("New cap in tokens", new_caps.tokens)}
            {new_caps.has_prices.then(|| field("New cap in US dollars", new_caps.cost))}
        </div>
    }
}
