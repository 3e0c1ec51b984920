//! Deleting a document, and its passages from past runs if the person wishes.

use leptos::{prelude::*, task::spawn_local};

use super::queue;
use crate::ui::{
    format::counted,
    state::{app, desk, setup},
    widgets::{Check, Dialog},
};

#[derive(Clone)]
pub struct Deletion {
    pub id: String,
    pub name: String,
}

/// Opens whenever `deletion` is set.
#[component]
pub fn Removal(deletion: RwSignal<Option<Deletion>>, #[prop(into)] on_deleted: Callback<()>) -> impl IntoView {
    let (open, from_runs, busy) = (RwSignal::new(false), RwSignal::new(false), RwSignal::new(false));
    let failure = RwSignal::new(None);
    Effect::new(move || {
        from_runs.set(false);
        failure.set(None);
        open.set(deletion.with(Option::is_some));
    });
    let confirm = move |_| {
        let Some(document) = deletion.get_untracked() else { return };
        let from_runs = from_runs.get_untracked();
        busy.set(true);
        spawn_local(async move {
            match delete(&document, from_runs).await {
                Ok(message) => {
                    open.try_set(false);
                    app().toasts.show(message);
                    request_animation_frame(move || on_deleted.try_run(()).unwrap_or_default());
                }
                Err(cause) => drop(failure.try_set(Some(format!("It was not deleted: {cause}")))),
            }
            busy.try_set(false);
        });
    };
    view! {
        <Dialog title="Delete document" open>
            <p>
                <strong><bdi>{move || deletion.get().map(|document| document.name)}</bdi></strong>
                " will be removed from this browser. The file on your computer is not touched."
            </p>
            <div>
                <Check
                    label="Also remove its passages from past runs"
                    checked=from_runs.into()
                    set=Callback::new(move |on| from_runs.set(on))
                />
                <p class="hint">
                    "Otherwise those runs keep their quotes. What a model wrote in its own words stays either way."
                </p>
            </div>
            {move || failure.get().map(|message| view! { <p class="notice bad" role="alert">{message}</p> })}
            <div class="row">
                <button class="danger" disabled=busy on:click=confirm>"Delete"</button>
                <button class="quiet" on:click=move |_| open.set(false)>"Keep it"</button>
            </div>
        </Dialog>
    }
}

/// The runs go first, so that after a failure the document is still listed and the person can try again.
async fn delete(Deletion { id, name }: &Deletion, from_runs: bool) -> Result<String, String> {
    let runs = if from_runs { Some(desk().forget_source(id).await?) } else { None };
    setup().connections.library.delete(id).await.map_err(|error| format!("{error}."))?;
    queue::forget_outcome();
    queue::announce_change();
    Ok(match runs {
        None => format!("Deleted {name}."),
        Some(0) => format!("Deleted {name}. No run held its passages."),
        Some(runs) => format!("Deleted {name}, and its passages in {}.", counted(runs, "run")),
    })
}
