//! The list of runs.

mod bin;
mod row;

use std::{cell::Cell, sync::Arc};

use footnote::desk::Summary;
use leptos::{ev::MouseEvent, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use self::{bin::Bin, row::Row};
use super::{
    format::counted,
    route::{Route, set_title},
    state::{app, desk},
    transfer::Transfer,
    widgets::{Field, focus},
};

const PAGE: usize = 30;
const RECENT: usize = 4;

/// `None` until the first answer.
type Runs = RwSignal<Option<Arc<Vec<Summary>>>>;

/// Where the person was in the list when they opened a run from it.
struct Place {
    query: String,
    most: usize,
    scroll: f64,
}

thread_local! {
    static LEFT_AT: Cell<Option<Place>> = const { Cell::new(None) };
}

/// The runs that match `query`, kept up to date. One search is under way at a time, however fast the typing.
fn matching(query: Signal<String>) -> Runs {
    let runs = RwSignal::new(None);
    let (searching, outdated) = (StoredValue::new(false), StoredValue::new(false));
    Effect::new(move || {
        query.track();
        app().runs_changed.track();
        outdated.set_value(true);
        if searching.get_value() {
            return;
        }
        searching.set_value(true);
        spawn_local(async move {
            while outdated.try_update_value(std::mem::take) == Some(true) {
                let (desk, query) = (desk(), query.get_untracked());
                let found = if query.trim().is_empty() { desk.history().await } else { desk.search(&query).await };
                keep_focus();
                runs.try_set(Some(Arc::new(found)));
            }
            searching.try_set_value(false);
        });
    });
    runs
}

/// A row loses the focus when it moves, and takes it along when it goes.
fn keep_focus() {
    let in_a_row = document().active_element().filter(|it| it.closest(".runs").is_ok_and(|list| list.is_some()));
    let Some(focused) = in_a_row.map(JsCast::unchecked_into::<HtmlElement>) else { return };
    request_animation_frame(move || match document().active_element() {
        Some(now) if now.tag_name() != "BODY" => {}
        _ if focused.is_connected() => _ = focused.focus(),
        _ => focus("main"),
    });
}

fn count(runs: Runs) -> usize {
    runs.with(|runs| runs.as_ref().map_or(0, |runs| runs.len()))
}

#[component]
fn RunList(runs: Runs, most: Signal<usize>, editable: bool) -> impl IntoView {
    let shown =
        Memo::new(move |_| runs.get().iter().flat_map(|it| it.iter()).take(most.get()).cloned().collect::<Vec<_>>());
    let row = move |first: Summary| {
        let latest = move |last: Option<&Summary>| {
            shown.with(|shown| shown.iter().find(|run| run.id == first.id).or(last).unwrap_or(&first).clone())
        };
        view! { <Row run=Memo::new(latest) editable /> }
    };
    view! {
        <ul class="runs plain-list">
            <For each=move || shown.get() key=|run| run.id.clone() children=row />
        </ul>
    }
}

#[component]
pub fn History() -> impl IntoView {
    set_title("History");
    let place = LEFT_AT.take().unwrap_or(Place { query: String::new(), most: PAGE, scroll: 0.0 });
    let (query, most) = (RwSignal::new(place.query), RwSignal::new(place.most));
    let runs = matching(query.into());
    let is_listed = Memo::new(move |_| runs.read().is_some());
    Effect::new(move || {
        if is_listed.get() && place.scroll > 0.0 {
            request_animation_frame(move || window().scroll_to_with_x_and_y(0.0, place.scroll));
        }
    });
    let mark_place = move |event: MouseEvent| {
        if event_target::<HtmlElement>(&event).matches("a") == Ok(true) {
            let scroll = window().scroll_y().unwrap_or_default();
            LEFT_AT.set(Some(Place { query: query.get_untracked(), most: most.get_untracked(), scroll }));
        }
    };
    let accept = Callback::new(move |text| {
        query.set(text);
        most.set(PAGE);
        Ok(())
    });
    let status = move || match (runs.get().map(|runs| runs.len()), query.with(|query| query.trim().is_empty())) {
        (None, _) => "Opening your runs…".to_owned(),
        (Some(0), true) => "No runs yet. Start one, or import a file from another browser.".to_owned(),
        (Some(0), false) => "No run has all of those words. Try fewer.".to_owned(),
        (Some(count), true) => counted(count, "run"),
        (Some(count), false) => counted(count, "run") + " found",
    };
    view! {
        <div class="column stack">
            <div class="row spread"><h1>"History"</h1><Bin /></div>
            <Field label="Search" placeholder="Words from a title, a report or its notes" value=query.into() accept />
            <div on:click=mark_place>
                <p class=move || if count(runs) == 0 { "empty" } else { "eyebrow" } role="status">{status}</p>
                <RunList runs most=most.into() editable=true />
            </div>
            <button hidden=move || count(runs) <= most.get() on:click=move |_| most.update(|most| *most += PAGE)>
                "Show more"
            </button>
            <Show when=|| !app().settings_open.get()>
                <Transfer />
            </Show>
        </div>
    }
}

#[component]
pub fn Recent() -> impl IntoView {
    let runs = matching(Signal::default());
    let any = move || count(runs) > 0;
    view! {
        <Show when=any>
            <section>
                <div class="row spread">
                    <h2 class="eyebrow">"Your runs"</h2>
                    <a class="hint" href=Route::History.href()>"See all"</a>
                </div>
                <RunList runs most=RECENT.into() editable=false />
            </section>
        </Show>
    }
}
