//! The source viewer: a pane beside the report on a wide screen, and a sheet over it on a narrow one.

mod contents;
mod cursor;
mod picking;
mod search;
mod text;

use std::rc::Rc;

use footnote::{desk::OpenRun, graph::Path, research::Gate};
use leptos::{ev, html, prelude::*};
use web_sys::{HtmlDialogElement, HtmlElement};

use self::{contents::Contents, picking::Notebook};
use super::{
    report::{Place, Viewer},
    widgets::closes_on_back,
};

/// As in `style/evidence.css`.
const WIDE: &str = "(min-width: 64rem)";
/// Marks what the source was opened from.
const VIEWED: &str = "data-viewed";

/// Call it before making the views that open sources. `gates` are those at which the run waits.
pub fn pane(run: OpenRun, gates: Signal<Vec<(Path, Gate)>>) -> AnyView {
    let (viewer, notebook) = (Viewer::provide(), Notebook::new(run, gates));
    let dialog = NodeRef::<html::Dialog>::new();
    closes_on_back(Signal::derive(move || viewer.place.read().is_some()), Callback::new(move |()| viewer.close()));
    let resized = Trigger::new();
    let is_wide = Memo::new(move |_| {
        resized.track();
        window().match_media(WIDE).ok().flatten().is_some_and(|query| query.matches())
    });
    let resizing = window_event_listener(ev::resize, move |_| resized.notify());
    // The browser closes only a modal dialog on Escape, and whatever lies over the pane goes first.
    let escape = window_event_listener(ev::keydown, move |event| {
        let is_on_top = || matches!(document().query_selector(":modal, .footnote-card:not([hidden])"), Ok(None));
        if event.key() == "Escape" && !event.is_composing() && is_on_top() {
            viewer.close();
        }
    });
    on_cleanup(move || {
        resizing.remove();
        escape.remove();
    });
    Effect::new(move |last: Option<Option<HtmlElement>>| {
        let (dialog, place, last) = (dialog.get()?, viewer.place.get(), last.flatten());
        let opener = place.as_ref().and_then(|place| place.opener.clone());
        keep_in_place(opener.as_ref().or(last.as_ref()), &|| {
            present(&dialog, place.is_some(), is_wide.get_untracked())
        });
        if let Some(last) = last {
            let _ = last.remove_attribute(VIEWED);
            if place.is_none() {
                let _ = last.focus();
            }
        }
        opener.inspect(|opener| drop(opener.set_attribute(VIEWED, "")))
    });
    // Between pane and sheet, the source is opened afresh at its passage.
    Effect::new(move || {
        is_wide.track();
        viewer.place.notify();
    });
    // The event comes late, by when the dialog may be open again or gone.
    let closed = move |_| {
        if dialog.try_get_untracked().flatten().is_some_and(|dialog| !dialog.open()) {
            viewer.close();
        }
    };
    let origin = move || viewer.place.get().map(|place: Rc<Place>| place.footnote.origin.clone());
    view! {
        <dialog class="source-pane" aria-label="Source" tabindex="-1" node_ref=dialog on:close=closed>
            <For each=origin key=|origin| origin.id.clone() children=move |origin| view! { <Contents viewer notebook origin /> } />
        </dialog>
    }
    .into_any()
}

fn present(dialog: &HtmlDialogElement, is_open: bool, is_wide: bool) {
    if !is_open || dialog.matches(":modal") == Ok(is_wide) {
        dialog.close();
    }
    if !is_open {
        return;
    }
    if !dialog.open() {
        if is_wide { dialog.show() } else { drop(dialog.show_modal()) }
    }
    let _ = dialog.focus();
}

/// The page reflows as the pane comes and goes, which must not move the sentence that is being read.
fn keep_in_place(element: Option<&HtmlElement>, change: &dyn Fn()) {
    let top =
        || element.map(|element| element.get_bounding_client_rect()).filter(|at| at.height() > 0.0).map(|at| at.top());
    let before = top();
    change();
    if let Some((before, after)) = before.zip(top()) {
        window().scroll_by_with_x_and_y(0.0, after - before);
    }
}
