//! The fields for keys, and what the provider says of one.

use footnote::{
    desk::settings::Service,
    model::{Account, ModelFault, ModelInfo},
    net::ApiKey,
};
use leptos::prelude::*;

use crate::ui::{
    format::dollars,
    state::{provider, setup},
    widgets::{Check, Field},
};

/// The key of the endpoint in Settings.
#[component]
pub fn KeyField(#[prop(optional)] hint: &'static str, #[prop(optional)] placeholder: &'static str) -> impl IntoView {
    let service = || setup().endpoint.get().ok().map(Service::Models);
    let accept = Callback::new(move |text: String| {
        let endpoint = setup().endpoint.get_untracked().map_err(|_| {
            "Enter the endpoint first and then the key, because a key is kept for one address alone.".to_owned()
        })?;
        setup().typed_for.set(Some(endpoint.clone()));
        provider().forget_account();
        enter(&Service::Models(endpoint), &text)
    });
    let problem =
        Signal::derive(|| Some(provider().account()?.err().filter(|error| error.kind == ModelFault::BadKey)?.message));
    view! { <Field label="API key" kind="password" hint placeholder value=shown(service) accept problem /> }
}

/// The key of a source.
#[component]
pub fn SourceKey(label: &'static str, hint: &'static str, service: fn() -> Service) -> impl IntoView {
    let accept = Callback::new(move |text: String| enter(&service(), &text));
    view! { <Field label kind="password" hint value=shown(move || Some(service())) accept /> }
}

fn shown(service: impl Fn() -> Option<Service> + Send + Sync + 'static) -> Signal<String> {
    Signal::derive(move || service().and_then(|it| setup().key(&it)).map(|key| key.expose().into()).unwrap_or_default())
}

/// Text that is no key still replaces the old key, so that the one in use is always the one in the field.
fn enter(service: &Service, text: &str) -> Result<(), String> {
    let key = ApiKey::parse(text);
    setup().change_keys(|keys| keys.set(service, key.clone().ok()));
    if text.trim().is_empty() { Ok(()) } else { key.map(drop) }
}

#[component]
pub fn Remember() -> impl IntoView {
    let checked = Signal::derive(|| {
        setup().keys_changed.track();
        setup().connections.keys.remembers()
    });
    let set =
        Callback::new(|on| setup().change_keys(|keys| if on { keys.remember() } else { keys.stop_remembering() }));
    view! { <Check label="Remember on this device" checked set /> }
}

/// Says where a key stayed when the endpoint changed, so that the emptied field is no puzzle.
#[component]
pub fn KeyLeftBehind() -> impl IntoView {
    let opened_with = setup().endpoint.get_untracked().ok();
    move || {
        let now = setup().endpoint.get().ok()?;
        let has_key = |endpoint| setup().key(&Service::Models(endpoint)).is_some();
        let typed_for = setup().typed_for.get().filter(|endpoint| has_key(endpoint.clone()));
        let just_typed = typed_for.is_some();
        let before = typed_for.or_else(|| opened_with.clone())?;
        if has_key(now.clone()) || !has_key(before.clone()) {
            return None;
        }
        let text = format!(
            "Your key stays with {} and is never sent to this endpoint. If this one needs a key, enter it here.",
            before.as_str()
        );
        let label = format!("I meant it for {}", now.name());
        let hand_over = move |_| {
            let (from, to) = (Service::Models(before.clone()), Service::Models(now.clone()));
            setup().change_keys(|keys| keys.set(&to, keys.get(&from)).and(keys.set(&from, None)));
            setup().typed_for.set(Some(now.clone()));
        };
        Some(view! {
            <div class="notice warn row spread" role="status">
                <p>{text}</p>
                {just_typed.then(|| view! { <button class="small" on:click=hand_over>{label}</button> })}
            </div>
        })
    }
}

/// What is left to spend. With `only_when_short`, it says nothing while there is credit or the model is free.
#[component]
pub fn Credit(#[prop(optional)] only_when_short: bool) -> impl IntoView {
    move || {
        let account = provider().account()?.ok()?;
        let short = account.free_tier || [account.remaining, account.balance].contains(&Some(0.0));
        let model_is_free = setup().settings.with(|settings| ModelInfo::unlisted(&settings.model).is_free());
        let warn = short && !model_is_free;
        let advice = if warn { " Add credit at OpenRouter, or pick a free model in Settings." } else { "" };
        (short || !only_when_short)
            .then(|| view! { <p class=if warn { "notice warn" } else { "hint" }>{describe(&account) + advice}</p> })
    }
}

fn describe(account: &Account) -> String {
    let credit = match (account.balance, account.remaining) {
        _ if account.free_tier => "This account has never bought credit.".to_owned(),
        (Some(balance), cap) if cap.is_none_or(|cap| balance < cap) => {
            format!("This account has {} left.", dollars(balance))
        }
        (_, Some(remaining)) => format!("This key has {} left under its cap.", dollars(remaining)),
        (_, None) => format!("This key has no cap of its own, and has spent {} today.", dollars(account.used_today)),
    };
    match account.free_requests {
        Some((left, allowed)) => {
            format!("{credit} Free models: {} of {allowed} requests used today.", allowed.saturating_sub(left))
        }
        None => credit,
    }
}
