//! Where the model is.

use footnote::model::{Endpoint, Provider};
use leptos::prelude::*;

use super::{
    controls::writes,
    key::{Credit, KeyField, KeyLeftBehind, Remember},
    models::ModelField,
    trial::ConnectionTest,
};
use crate::ui::{
    sign_in::SignIn,
    state::{app, provider, setting, setup},
    widgets::Field,
};

fn is_chosen(address: &str) -> bool {
    setup().endpoint.get() == Endpoint::parse(address)
}

#[component]
pub fn Connection() -> impl IntoView {
    let browsing = RwSignal::new(false);
    let preset = move |offered: &'static Provider| {
        let choose = move |_| {
            setup().change(|settings| settings.choose_provider(offered));
            // OpenRouter's list is open to all. The others that need a key would only refuse.
            if !setup().lacks_key() || is_chosen(Endpoint::OPENROUTER) {
                browsing.set(true);
                provider().load_models(true);
            } else {
                browsing.set(false);
            }
        };
        let is_pressed = move || is_chosen(offered.address).to_string();
        view! { <button aria-pressed=is_pressed on:click=choose>{offered.name}</button> }
    };
    provider().prepare();
    view! {
        <Show when=|| setup().settings.with(|settings| settings.quotes_only)>
            <div class="notice row spread">
                <p>"“Quotes only” is ticked on the first screen, so new runs use none of this."</p>
                <button class="small" on:click=|_| setup().change(|settings| settings.quotes_only = false)>"Turn it off"</button>
            </div>
        </Show>
        <div class="presets">{Provider::offered().map(preset).collect_view()}</div>
        <LocalAdvice />
        <Field
            label="Endpoint"
            hint="Any OpenAI-compatible address, with or without /v1."
            value=setting(|settings| settings.endpoint.clone())
            accept=writes(|settings, text| {
                settings.endpoint = text;
                Ok(())
            })
            problem=Signal::derive(|| setup().endpoint.get().err())
        />
        <KeyField hint="Sent to this endpoint alone. Kept in this tab, unless remembered." />
        <KeyLeftBehind />
        <div class="row spread">
            <Remember />
            <Show when=|| is_chosen(Endpoint::OPENROUTER)>
                <SignIn />
            </Show>
        </div>
        <Credit />
        <ModelField browsing />
        <ConnectionTest />
    }
}

/// The one setting that lets a local server answer this page.
#[component]
fn LocalAdvice() -> impl IntoView {
    let origins = || format!("OLLAMA_ORIGINS={}", app().ports.http.origin());
    view! {
        <Show when=|| is_chosen(Endpoint::OLLAMA)>
            <p class="notice">
                "To let this page in, set " <code>{origins()}</code> " and restart Ollama. It needs no key."
            </p>
        </Show>
        <Show when=|| is_chosen(Endpoint::LM_STUDIO)>
            <p class="notice">
                "To let this page in, turn on Enable CORS in LM Studio’s server settings, or run "
                <code>"lms server start --cors"</code> ". It needs no key."
            </p>
        </Show>
    }
}
