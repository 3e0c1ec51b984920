//! The screen of one run. What needs the person comes first, then the report, then detail on demand.

mod behind;
mod caps;
mod connection;
mod conversation;
mod device_offer;
mod dock;
mod findings;
mod further;
mod gates;
mod head;
mod live;
mod markup;
mod operation;
mod paused;
mod rating;
mod requests;
mod selection;
mod status;
mod unsent;
mod versions;
mod worksheet;

use footnote::{desk::OpenRun, graph::LoadError};
use leptos::{prelude::*, task::spawn_local};

use self::{
    behind::Behind,
    conversation::Conversation,
    dock::Dock,
    findings::Findings,
    further::Further,
    gates::Gates,
    head::Head,
    live::Live,
    operation::{Failure, Operation},
    paused::Paused,
    requests::Requests,
    unsent::Unsent,
    versions::Versions,
};
use super::{
    route::{Route, set_title},
    source,
    state::{app, desk},
    transfer::DownloadRun,
};

#[component]
pub fn RunView(id: String) -> impl IntoView {
    let opened = RwSignal::new_local(None::<Result<OpenRun, LoadError>>);
    let open = move |id: String| {
        spawn_local(async move {
            opened.try_set(Some(desk().open(&id).await));
        });
    };
    open(id.clone());
    let is_deleted = is_deleted(id.clone());
    // A run that leaves the bin may have been erased, so it is let go meanwhile and then read afresh.
    let binned = id.clone();
    Effect::new(move |was_deleted: Option<bool>| {
        let (is_deleted, id) = (is_deleted.get() == Some(true), binned.clone());
        if is_deleted {
            opened.set(None);
        } else if was_deleted == Some(true) {
            open(id);
        }
        is_deleted
    });
    move || match (opened.get(), is_deleted.get()) {
        (_, Some(true)) => view! { <InTheBin id=id.clone() /> }.into_any(),
        (None, _) | (_, None) => view! { <p class="empty">"Opening the run…"</p> }.into_any(),
        (Some(Ok(run)), _) => untrack(|| view! { <Screen run /> }.into_any()),
        (Some(Err(error)), _) => unreadable(&id, &error),
    }
}

/// Followed as it changes, here or in another tab. `None` until it is known.
fn is_deleted(id: String) -> Memo<Option<bool>> {
    let is_deleted = RwSignal::new(None);
    Effect::new(move || {
        app().runs_changed.track();
        let id = id.clone();
        spawn_local(async move { _ = is_deleted.try_set(Some(desk().is_deleted(&id).await)) });
    });
    Memo::new(move |_| is_deleted.get())
}

#[component]
fn InTheBin(id: String) -> impl IntoView {
    set_title("In the bin");
    let operation = Operation::default();
    let restore = move |_| {
        let id = id.clone();
        operation.start(Box::pin(async move { desk().restore(&id).await }));
    };
    view! {
        <div class="column stack">
            <h1>"This run is in the bin"</h1>
            <p>"Restore it to read it or go on with it."</p>
            <Failure of=operation />
            <div class="row">
                <button class="primary" on:click=restore>"Restore"</button>
                <a class="button" href=Route::History.href()>"See all runs"</a>
            </div>
        </div>
    }
}

#[component]
fn Screen(run: OpenRun) -> impl IntoView {
    let live = Live::follow(run);
    let requests = Requests::new(live);
    let source_pane = source::pane(live.run(), Signal::derive(move || live.gates()));
    // A writer that failed before its first word leaves the findings on show, not a blank report.
    let has_report =
        move || live.state().drafts.versions.iter().any(|draft| live.is_working() || !draft.markdown().is_empty());
    let shows_findings =
        move || !has_report() && !live.gates().iter().any(|(_, gate)| gates::holds_up_everything(gate));
    view! {
        <div class="page run stack">
            <Head live />
            <Paused live />
            <Gates live />
            <Show when=shows_findings><Findings live /></Show>
            <Show when=has_report><Versions live requests /></Show>
            <Conversation requests />
            <Unsent live />
            <Show when=move || requests.has_report()><Further requests /></Show>
            <Behind live />
            <Dock requests />
        </div>
        {source_pane}
    }
}

fn unreadable(id: &str, error: &LoadError) -> AnyView {
    let is_kept = *error != LoadError::Missing;
    let title = if is_kept { "This run cannot be read" } else { "No such run" };
    set_title(title);
    view! {
        <div class="column stack">
            <h1>{title}</h1>
            <p>{error.to_string()}</p>
            <div class="row">
                {is_kept.then(|| view! { <DownloadRun id=id.to_owned() title="Footnote run".to_owned() /> })}
                <a class="button" href=Route::History.href()>"See all runs"</a>
            </div>
        </div>
    }
    .into_any()
}
