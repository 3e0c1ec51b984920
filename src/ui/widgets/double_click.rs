//! The second click of a double click never lands on something that the first one moved under the pointer.

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent};

/// Marks a button that stays in its place while what it acts on changes.
const ACTS_ONCE: &str = "data-once";

/// Call it once, when the page starts.
pub fn guard_double_clicks() {
    let mut first = None::<Element>;
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&window(), "click", options, move |event| {
        let control = event.target().and_then(|target| target.dyn_ref::<Element>()?.closest("button, a").ok()?);
        if event.dyn_ref::<MouseEvent>().is_none_or(|click| click.detail() < 2) {
            first = control;
        } else if control.is_some_and(|control| control.has_attribute(ACTS_ONCE) || Some(control) != first) {
            event.prevent_default();
            event.stop_propagation();
        }
    })
    .forget();
}
