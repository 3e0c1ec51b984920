//! The screen of one run. What needs the person comes first, then the report, then detail on demand.

mod behind;
mod caps;
mod connection;
mod findings;
mod gates;
mod head;
mod live;
mod markup;
mod operation;
mod paused;
mod rating;
mod status;
mod versions;
mod worksheet;

use footnote::{desk::OpenRun, graph::LoadError};
use leptos::{prelude::*, task::spawn_local};

use self::{
    behind::Behind,
    findings::{Findings, Guidance},
    gates::Gates,
    head::Head,
    live::Live,
    paused::Paused,
    versions::Versions,
};
use super::{
    route::{Route, set_title},
    state::desk,
    transfer::DownloadRun,
};

#[component]
pub fn RunView(id: String) -> impl IntoView {
    let opened = RwSignal::new_local(None);
    let wanted = id.clone();
    spawn_local(async move {
        opened.try_set(Some(desk().open(&wanted).await));
    });
    move || match opened.get() {
        None => view! { <p class="empty">"Opening the run…"</p> }.into_any(),
        Some(Ok(run)) => view! { <Screen run /> }.into_any(),
        Some(Err(error)) => unreadable(&id, &error),
    }
}

#[component]
fn Screen(run: OpenRun) -> impl IntoView {
    let live = Live::follow(run);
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
            <Show when=has_report><Versions live /></Show>
            <Guidance live />
            <Gates live finished=true />
            <Behind live />
        </div>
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
