//! The connection test and its findings.

use footnote::desk::settings::{Finding, Tone, try_out};
use futures::future::{AbortHandle, abortable};
use leptos::{prelude::*, task::spawn_local};

use crate::ui::state::{client, provider, setup};

#[component]
pub fn ConnectionTest() -> impl IntoView {
    let findings = RwSignal::new(Vec::new());
    let underway = RwSignal::new(None::<AbortHandle>);
    let stop = move || underway.try_update(Option::take).flatten().iter().for_each(AbortHandle::abort);
    // A finding speaks only of the endpoint, key and models that were tested.
    Effect::new(move |last: Option<()>| {
        setup().keys_changed.track();
        setup().settings.track();
        if last.is_some() {
            stop();
            findings.set(Vec::new());
        }
    });
    on_cleanup(stop);
    let is_testing = move || underway.with(Option::is_some);
    let test = move |_| {
        if untrack(is_testing) {
            return;
        }
        findings.set(Vec::new());
        let (work, handle) = abortable(async move {
            let tell = move |finding| findings.update(|findings| findings.push(finding));
            match client() {
                Ok(client) => try_out(&client, &setup().settings.get_untracked(), &tell).await,
                Err(text) => tell(Finding { tone: Tone::Bad, text }),
            }
            provider().prepare();
            underway.set(None);
        });
        underway.set(Some(handle));
        spawn_local(async { work.await.unwrap_or_default() });
    };
    let hint = move || if is_testing() { "Waiting for an answer…" } else { "Makes a few tiny calls." };
    view! {
        <div class="row">
            <button on:click=test>
                <Show when=is_testing><span class="spinner" /></Show>
                "Test connection"
            </button>
            <span class="hint">{hint}</span>
        </div>
        <div class="stack collapsing" role="status">{move || findings.get().into_iter().map(notice).collect_view()}</div>
    }
}

fn notice(Finding { tone, text }: Finding) -> impl IntoView {
    let class = match tone {
        Tone::Good => "notice good",
        Tone::Doubt => "notice warn",
        Tone::Bad => "notice bad",
    };
    view! { <p class=class>{text}</p> }
}
