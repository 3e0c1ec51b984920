//! Deleting a document and, if the person wishes, all that came from it in past runs.

use footnote::research::{Forgetting, Loss};
use leptos::{prelude::*, task::spawn_local};

use super::{loss, queue};
use crate::ui::{
    format::counted,
    state::{app, desk, setup},
    widgets::{Check, Dialog},
};

#[derive(Clone)]
pub struct Deletion {
    pub id: String,
    pub name: String,
    /// It has left the library already, so only the runs are left to clear.
    pub is_gone: bool,
}

/// Opens whenever `deletion` is set.
#[component]
pub fn Removal(deletion: RwSignal<Option<Deletion>>, #[prop(into)] on_deleted: Callback<()>) -> impl IntoView {
    let [open, from_runs, spares_reports, busy] = [(); 4].map(|()| RwSignal::new(false));
    let (failure, foreseen) = (RwSignal::new(None), RwSignal::new(None::<Loss>));
    let is_gone = move || deletion.with(|document| document.as_ref().is_some_and(|document| document.is_gone));
    Effect::new(move || {
        from_runs.set(is_gone());
        spares_reports.set(false);
        open.set(deletion.with(Option::is_some));
    });
    let (can_spare, counts_begun) = (RwSignal::new(0), StoredValue::new(0_u32));
    Effect::new(move || {
        let (document, is_wanted, spares_reports) = (deletion.get(), from_runs.get(), spares_reports.get());
        counts_begun.update_value(|begun| *begun += 1);
        let count = counts_begun.get_value();
        failure.set(None);
        foreseen.set(None);
        let Some(document) = document.filter(|_| is_wanted) else { return can_spare.set(0) };
        spawn_local(async move {
            let outcome = desk().loss_of_forgetting(Forgetting { source: &document.id, spares_reports }).await;
            match outcome {
                _ if counts_begun.try_get_value() != Some(count) => {}
                Ok(loss) => {
                    can_spare.set(loss.uncited_reports);
                    foreseen.set(Some(loss));
                }
                Err(cause) => failure.set(Some(cause)),
            }
        });
    });
    let confirm = move |_| {
        let Some(document) = deletion.get_untracked() else { return };
        let (from_runs, spares_reports) = (from_runs.get_untracked(), spares_reports.get_untracked());
        busy.set(true);
        spawn_local(async move {
            match delete(&document, from_runs.then_some(Forgetting { source: &document.id, spares_reports })).await {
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
    let is_counting = move || from_runs.get() && foreseen.read().is_none();
    let consequences = move || match foreseen.get() {
        Some(loss) => loss::described(loss),
        None if !from_runs.get() => {
            vec![
                "Otherwise those runs keep its quotes and all that was written from it. You can remove them later."
                    .to_owned(),
            ]
        }
        None => Vec::from_iter(failure.read().is_none().then(|| "Looking through past runs…".to_owned())),
    };
    view! {
        <Dialog title="Delete document" open>
            <p>
                <strong><bdi>{move || deletion.get().map(|document| document.name)}</bdi></strong>
                {move || if is_gone() { " will be removed from past runs." } else { " will be removed from this browser." }}
                " The file on your computer is not touched."
            </p>
            <Show when=move || !is_gone()>
                <Check
                    label="Also remove its passages from past runs"
                    checked=from_runs.into()
                    set=Callback::new(move |on| from_runs.set(on))
                />
            </Show>
            <div class="stack close" aria-live="polite">
                {move || consequences().into_iter().map(|line| view! { <p class:hint=!from_runs.get()>{line}</p> }).collect_view()}
            </div>
            <Show when=move || { can_spare.get() > 0 }>
                <div>
                    <Check
                        label="Keep the reports that do not cite it"
                        checked=spares_reports.into()
                        set=Callback::new(move |on| spares_reports.set(on))
                    />
                    <p class="hint">{move || loss::spared(can_spare.get())}</p>
                </div>
            </Show>
            {move || failure.get().map(|message| view! { <p class="notice bad" role="alert">{message}</p> })}
            <div class="row">
                <button class="danger" disabled=move || busy.get() || is_counting() on:click=confirm>"Delete"</button>
                <button class="quiet" on:click=move |_| open.set(false)>"Keep it"</button>
            </div>
        </Dialog>
    }
}

/// The runs go first, so that after a failure the document is still listed and the person can try again.
async fn delete(Deletion { id, name, .. }: &Deletion, from_runs: Option<Forgetting<'_>>) -> Result<String, String> {
    let loss = match from_runs {
        Some(forgetting) => Some(desk().forget_source(forgetting).await?),
        None => None,
    };
    setup().connections.library.delete(id).await.map_err(|error| format!("{error}."))?;
    queue::forget_outcome();
    queue::announce_change();
    let done = match loss.map(|loss| loss.runs) {
        None => format!("Deleted {name}."),
        Some(0) => format!("Deleted {name}. No run lost anything."),
        Some(runs) => format!("Deleted {name}, and its passages in {}.", counted(runs, "run")),
    };
    Ok([done].into_iter().chain(loss.and_then(loss::left_behind)).collect::<Vec<_>>().join(" "))
}
