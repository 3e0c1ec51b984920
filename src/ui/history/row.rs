//! One run in a list, and what can be done to it there.

use std::time::Duration;

use footnote::{
    desk::{Phase, Summary},
    research::Job,
};
use leptos::{ev::KeyboardEvent, html, prelude::*, task::spawn_local};

use crate::ui::{
    format::{moment, opening_words},
    route::Route,
    state::{app, desk, forget_drafts},
    transfer::download_run,
    widgets::{submits, unique_id},
};

/// After this the run is restored from the bin.
const UNDO_OFFERED: Duration = Duration::from_secs(15);

#[component]
pub fn Row(run: Memo<Summary>, editable: bool) -> impl IntoView {
    let title_id = StoredValue::new(unique_id());
    let renaming = RwSignal::new(false);
    let rename_button = NodeRef::<html::Button>::new();
    let id = move || run.with_untracked(|run| run.id.clone());
    let badge = move || {
        let (tone, label) = phase(run.with(|run| run.phase));
        view! { <span class=tone>{label}</span> }
    };
    let details = move || {
        run.with(|run| {
            let parts = [
                run.pinned.then(|| "Pinned".to_owned()),
                (run.job == Job::CheckText).then(|| "Text check".to_owned()),
                run.forked()
                    .map(|made| format!("Fork, made {}", moment(made)))
                    .or((run.started > 0).then(|| moment(run.started))),
            ];
            parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
        })
    };
    let pin = move |_| {
        let (id, pinned) = (id(), run.with_untracked(|run| run.pinned));
        attempt(async move { desk().pin(&id, !pinned).await });
    };
    let refusal = RwSignal::new(None);
    let stop_renaming = move || {
        renaming.try_set(false);
        refusal.try_set(None);
        if let Some(button) = rename_button.try_get_untracked().flatten() {
            let _ = button.focus();
        }
    };
    // The field stays until the name is stored, so that one which is refused can be mended.
    let renamed = Callback::new(move |title: Option<String>| {
        let Some(title) = title.filter(|title| run.with_untracked(|run| run.title != *title)) else {
            return stop_renaming();
        };
        let id = id();
        spawn_local(async move {
            match desk().rename(&id, &title).await {
                Ok(()) => stop_renaming(),
                Err(problem) => drop(refusal.try_set(Some(problem))),
            }
        });
    });
    let actions = move || {
        view! {
            <div class="run-actions row">
                <button class="quiet small" aria-describedby=title_id.get_value() on:click=pin>
                    {move || if run.with(|run| run.pinned) { "Unpin" } else { "Pin" }}
                </button>
                <button class="quiet small" aria-describedby=title_id.get_value() node_ref=rename_button on:click=move |_| renaming.set(true)>
                    "Rename"
                </button>
                <button class="quiet small" aria-describedby=title_id.get_value() on:click=move |_| download_run(id(), run.get_untracked().title)>
                    "Download"
                </button>
                <button class="quiet small" aria-describedby=title_id.get_value() on:click=move |_| delete(run.get_untracked())>"Delete"</button>
            </div>
        }
    };
    view! {
        <li>
            <div class="run-line stack">
                <a id=title_id.get_value() href=Route::Run(id()).href() dir="auto" hidden=renaming>
                    {move || run.with(|run| run.title.clone())}
                </a>
                <Show when=move || renaming.get()>
                    <Rename title=run.get_untracked().title renamed />
                    <p class="error collapsing" role="alert">{refusal}</p>
                </Show>
                <p class="row hint">{badge} <span>{details}</span></p>
            </div>
            {editable.then(actions)}
        </li>
    }
}

/// Hands back the new name, or nothing on Escape.
#[component]
fn Rename(title: String, renamed: Callback<Option<String>>) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    Effect::new(move || {
        if let Some(input) = input.get() {
            let _ = input.focus();
            input.select();
        }
    });
    let finish = move || renamed.run(input.get_untracked().map(|input| input.value()));
    let pressed = move |event: KeyboardEvent| {
        if submits(&event) {
            // Or the same Enter would press the button that gets the focus.
            event.prevent_default();
            finish();
        } else if event.key() == "Escape" && !event.is_composing() {
            renamed.run(None);
        }
    };
    view! {
        <div class="rename">
            <input node_ref=input aria-label="Name" dir="auto" value=title on:keydown=pressed />
            <button on:click=move |_| finish()>"Done"</button>
        </div>
    }
}

fn phase(phase: Phase) -> (&'static str, &'static str) {
    match phase {
        Phase::Working => ("badge info", "Working"),
        Phase::Waiting => ("badge warn", "Waiting for you"),
        Phase::Finished => ("badge good", "Finished"),
        Phase::Rejected => ("badge", "Rejected"),
        Phase::Stopped => ("badge", "Stopped"),
        Phase::Paused => ("badge warn", "Paused"),
        Phase::Unreadable => ("badge bad", "Unreadable"),
    }
}

fn delete(Summary { id, title, .. }: Summary) {
    attempt(async move {
        let can_undo = desk().delete(&id).await?;
        forget_drafts(&format!("{id}/"));
        if !can_undo {
            app().toasts.show("Run erased. Storage is too full for that to be undone.");
            return Ok(());
        }
        let toast =
            app().toasts.offer(format!("“{}” is in the bin.", opening_words(&title, 60)), "Undo", move || {
                let id = id.clone();
                attempt(async move { desk().restore(&id).await });
            });
        app().toasts.dismiss_after(toast, UNDO_OFFERED);
        Ok(())
    });
}

pub fn attempt(work: impl Future<Output = Result<(), String>> + 'static) {
    spawn_local(async {
        if let Err(message) = work.await {
            app().toasts.warn(message);
        }
    });
}
