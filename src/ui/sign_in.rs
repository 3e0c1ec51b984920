//! The page's half of signing in with OpenRouter: leaving with a challenge, and coming back with a code.

use footnote::{
    desk::settings::Service,
    model::{Endpoint, sign_in},
    ports::LocalStore,
};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

use super::{
    route::Route,
    state::{app, connected, provider, setup},
};

const VERIFIER: &str = "sign-in/verifier";
const RETURN_TO: &str = "sign-in/return-to";

#[component]
pub fn SignIn() -> impl IntoView {
    let problem = RwSignal::new(None);
    view! {
        <button on:click=move |_| problem.set(leave().err())>"Sign in with OpenRouter"</button>
        {move || problem.get().map(|problem| view! { <p class="error" role="alert">{problem}</p> })}
    }
}

fn page_address() -> String {
    app().ports.http.origin() + &location().pathname().unwrap_or_default()
}

fn leave() -> Result<(), String> {
    let start = sign_in::start(&*app().ports.random, &Endpoint::parse(Endpoint::OPENROUTER)?, &page_address());
    let session = &app().session;
    session
        .set(VERIFIER, &start.verifier)
        .and_then(|()| session.set(RETURN_TO, &Route::current().href()))
        .map_err(|cause| format!("Signing in cannot work because {cause}. Paste a key instead."))?;
    location().set_href(&start.address).map_err(|_| "The sign-in page could not be opened. Paste a key instead.".into())
}

/// Finishes a sign-in if the address holds its code. Call it before the route is read.
pub fn come_back() {
    let query = UrlSearchParams::new_with_str(&location().search().unwrap_or_default());
    let Some(code) = query.ok().and_then(|query| query.get("code")) else { return };
    let [verifier, return_to] = [VERIFIER, RETURN_TO].map(|key| {
        let value = app().session.get(key);
        app().session.remove(key);
        value
    });
    let without_code = page_address() + &return_to.unwrap_or_default();
    let _ = window().history().and_then(|it| it.replace_state_with_url(&JsValue::NULL, "", Some(&without_code)));
    spawn_local(async move {
        match exchange(&code, verifier).await {
            Ok(()) => app().toasts.show("Signed in with OpenRouter."),
            Err(message) => app().toasts.warn(message),
        }
    });
}

async fn exchange(code: &str, verifier: Option<String>) -> Result<(), String> {
    let verifier = verifier.ok_or("That sign-in was already used, or began in another tab. Sign in again.")?;
    let endpoint = Endpoint::parse(Endpoint::OPENROUTER)?;
    let key = sign_in::finish(&app().ports, &endpoint, code, &verifier).await.map_err(|error| error.message)?;
    setup().change_keys(|keys| keys.set(&Service::Models(endpoint), Some(key)));
    provider().forget_account();
    connected();
    Ok(())
}
