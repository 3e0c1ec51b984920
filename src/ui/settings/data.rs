//! What this browser keeps, and ways to take it away or be rid of it.

use footnote::browser::platform::{ask_to_persist, quota};
use leptos::{prelude::*, task::spawn_local};

use crate::ui::{
    format::bytes,
    state::{app, forget_everything},
    transfer::Transfer,
    widgets::{Dialog, ResultNotice},
};

#[component]
pub fn Data() -> impl IntoView {
    view! {
        <StorageUse />
        <p class="hint">"Export your runs, documents and settings as one file that another browser can import. It holds no key."</p>
        <Transfer />
        <Forget />
    }
}

#[component]
fn StorageUse() -> impl IntoView {
    let measured = RwSignal::new(None);
    let refused = RwSignal::new(false);
    let measure = move || spawn_local(async move { _ = measured.try_set(Some(quota().await)) });
    Effect::new(move || {
        app().runs_changed.track();
        measure();
    });
    let persist = move |_| {
        spawn_local(async move {
            refused.try_set(!ask_to_persist().await);
            measure();
        });
    };
    let text = move || match measured.get() {
        None => "Measuring…".to_owned(),
        Some(None) => "This browser does not say how much it stores for this site.".to_owned(),
        Some(Some(quota)) => {
            let keeping = match (quota.persistent, refused.get()) {
                (true, _) => "The browser has agreed to keep it.",
                (false, true) => "The browser would not promise to keep it, so download a copy now and then.",
                (false, false) => {
                    "The browser may clear it if the disk runs low, and Safari after a week with no visit."
                }
            };
            format!("This site uses {} of the {} allowed. {keeping}", bytes(quota.used), bytes(quota.allowed))
        }
    };
    let may_ask = move || !refused.get() && measured.get().flatten().is_some_and(|quota| !quota.persistent);
    view! {
        <div class="row">
            <p class="hint" aria-live="polite">{text}</p>
            <button class="small" hidden=move || !may_ask() on:click=persist>"Ask the browser to keep it"</button>
        </div>
    }
}

#[component]
fn Forget() -> impl IntoView {
    let (open, busy, outcome) = (RwSignal::new(false), RwSignal::new(false), RwSignal::new(None));
    let forget = move |_| {
        busy.set(true);
        spawn_local(async move {
            if let Err(cause) = forget_everything().await {
                let message = format!(
                    "Keys and settings are gone, but runs and documents may remain, because {cause}. \
                     Clear this site’s data in the browser’s own settings, then reload."
                );
                if outcome.try_set(Some(Err(message.clone()))).is_some() {
                    app().toasts.warn(message);
                }
            }
        });
    };
    view! {
        <div class="row">
            <button class="danger" on:click=move |_| open.set(true)>"Forget everything"</button>
        </div>
        <Dialog title="Erase all that Footnote keeps here?" open>
            <p>"Every run, document, setting, key and on-device model is erased from this browser, in every open tab. This cannot be undone."</p>
            <div class="row">
                <button class="danger" disabled=busy on:click=forget>"Erase it all"</button>
                <button disabled=busy on:click=move |_| open.set(false)>"Cancel"</button>
            </div>
            <ResultNotice outcome />
        </Dialog>
    }
}
