//! The screen of one run. What needs the person comes first, then the report, then detail on demand.

mod behind;
mod findings;
mod gates;
mod head;
mod live;
mod parts;
mod provision;
mod rating;
mod rest;
mod versions;

use footnote::{
    desk::{OpenRun, Status},
    graph::LoadError,
};
use leptos::{prelude::*, task::spawn_local};

use self::{
    live::Live,
    parts::{download, when},
};
use super::{
    desk,
    route::{Route, set_title},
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
        Some(Ok(run)) => untrack(|| screen(run)),
        Some(Err(error)) => unreadable(&id, &error),
    }
}

fn screen(run: OpenRun) -> AnyView {
    let live = Live::follow(run);
    let is = move |status: Status| live.status() == status;
    // A writer that failed before its first word leaves the findings on show, not a blank report.
    let has_report = move || live.state().drafts.iter().any(|draft| live.is_working() || !draft.markdown().is_empty());
    let shows_findings =
        move || !has_report() && !live.gates().iter().any(|(_, gate)| gates::holds_up_everything(gate));
    let sections = vec![
        head::view(live),
        when(move || live.status().message().is_some() || is(Status::Elsewhere), move || rest::view(live)),
        gates::waiting(live),
        when(shows_findings, move || findings::view(live)),
        when(has_report, move || versions::view(live)),
        when(move || is(Status::Working), move || findings::guidance(live)),
        gates::finished(live),
        behind::view(live),
    ];
    view! { <div class="page run stack">{sections}</div> }.into_any()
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
                {is_kept.then(|| download(id, "Footnote run"))}
                <a class="button" href=Route::History.href()>"See all runs"</a>
            </div>
        </div>
    }
    .into_any()
}
