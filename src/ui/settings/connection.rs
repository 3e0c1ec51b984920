//! Where the model is, and whether it answers.

use footnote::model::Endpoint;
use leptos::{prelude::*, task::spawn_local};

use super::{
    controls::writes,
    key::{Credit, KeyField, KeyLeftBehind, Remember},
    models::ModelField,
};
use crate::ui::{
    sign_in::SignIn,
    state::{app, client, provider, setting, setup},
    widgets::{Field, ResultNotice},
};

const PRESETS: [(&str, &str); 3] =
    [("OpenRouter", Endpoint::OPENROUTER), ("Ollama", Endpoint::OLLAMA), ("LM Studio", Endpoint::LM_STUDIO)];

fn is_chosen(address: &str) -> bool {
    setup().endpoint.get() == Endpoint::parse(address)
}

#[component]
pub fn Connection() -> impl IntoView {
    let browsing = RwSignal::new(false);
    let preset = move |(name, address): (&'static str, &'static str)| {
        let choose = move |_| {
            setup().change(|settings| settings.endpoint = address.to_owned());
            browsing.set(true);
            provider().load_models(true);
        };
        view! { <button aria-pressed=move || is_chosen(address).to_string() on:click=choose>{name}</button> }
    };
    provider().prepare();
    view! {
        <Show when=|| setup().settings.with(|settings| settings.quotes_only)>
            <div class="notice row spread">
                <p>"“Quotes only” is ticked on the first screen, so new runs use none of this."</p>
                <button class="small" on:click=|_| setup().change(|settings| settings.quotes_only = false)>"Turn it off"</button>
            </div>
        </Show>
        <div class="row presets">{PRESETS.into_iter().map(preset).collect_view()}</div>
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

#[component]
fn ConnectionTest() -> impl IntoView {
    let result = RwSignal::new(None);
    let testing = RwSignal::new(false);
    // A result speaks only of the endpoint, key and model that were tested.
    let edition = Memo::new(|last: Option<&u32>| {
        setup().keys_changed.track();
        setup().settings.track();
        last.map_or(0, |last| last.wrapping_add(1))
    });
    Effect::new(move || {
        edition.track();
        result.set(None);
        testing.set(false);
    });
    let test = move |_| {
        if testing.get_untracked() {
            return;
        }
        let (model, tested) = (setup().settings.with_untracked(|it| it.model.clone()), edition.get_untracked());
        result.set(None);
        testing.set(true);
        spawn_local(async move {
            let found = async { client()?.test(&model).await.map_err(|error| error.message) }.await;
            if edition.try_get_untracked() == Some(tested) {
                provider().prepare();
                result.set(Some(found));
                testing.set(false);
            }
        });
    };
    view! {
        <div class="row">
            <button on:click=test>
                <span class="spinner" hidden=move || !testing.get() />
                "Test connection"
            </button>
            <span class="hint">{move || if testing.get() { "Waiting for an answer…" } else { "Makes one tiny call." }}</span>
        </div>
        <ResultNotice outcome=result />
    }
}
