//! Deleted runs, until they are restored or erased.

use footnote::desk::{DAYS_IN_THE_BIN, Summary};
use leptos::{prelude::*, task::spawn_local};

use super::row::attempt;
use crate::ui::{
    format::counted,
    state::{app, desk},
    widgets::{Dialog, Hint, focus, unique_id},
};

#[component]
pub fn Bin() -> impl IntoView {
    let (runs, open) = (RwSignal::new(Vec::<Summary>::new()), RwSignal::new(false));
    Effect::new(move || {
        app().runs_changed.track();
        spawn_local(async move { drop(runs.try_set(desk().bin().await)) });
    });
    let empty = move |_| {
        let runs = runs.get_untracked();
        attempt(async move {
            for run in runs {
                desk().erase(&run.id).await?;
            }
            Ok(())
        });
    };
    view! {
        <button class="quiet" on:click=move |_| open.set(true)>{move || format!("Bin ({})", runs.read().len())}</button>
        <Dialog title="Bin" open>
            <Hint text=format!("A deleted run waits here for {}, and is then erased.", counted(DAYS_IN_THE_BIN, "day")) />
            <Show when=move || !runs.read().is_empty() fallback=|| view! { <p class="empty">"The bin is empty."</p> }>
                <ul class="runs plain-list">
                    <For each=move || runs.get() key=|run| run.id.clone() children=|run| view! { <Deleted run /> } />
                </ul>
                <div class="row"><button class="danger" on:click=empty>"Erase them all for good"</button></div>
            </Show>
        </Dialog>
    }
}

#[component]
fn Deleted(run: Summary) -> impl IntoView {
    let (id, title_id) = (StoredValue::new(run.id), unique_id());
    let act = move |erases: bool| {
        let id = id.get_value();
        // The row is about to go, and the focus must stay in the dialog.
        focus("dialog[open] .dialog-head button");
        attempt(async move { if erases { desk().erase(&id).await } else { desk().restore(&id).await } });
    };
    view! {
        <li>
            <p id=title_id.clone() class="run-line" dir="auto">{run.title}</p>
            <div class="row">
                <button class="small" aria-describedby=title_id.clone() on:click=move |_| act(false)>"Restore"</button>
                <button class="small danger" aria-describedby=title_id.clone() on:click=move |_| act(true)>"Erase for good"</button>
            </div>
        </li>
    }
}
