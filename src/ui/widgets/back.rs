//! The browser's Back closes whatever lies over the screen, before it leaves the screen.
//!
//! A layer adds an entry to the history. Closing it by hand leaves that entry, since going back takes a while and could
//! undo what the person does next. Back and Forward then pass over it.

use std::cell::RefCell;

use gloo_events::EventListener;
use leptos::prelude::*;

use super::elements::unique_id;

/// The state of an entry that a layer added.
const LAYER: &str = "layer";

thread_local! {
    /// The way to close each open layer, the topmost last.
    static LAYERS: RefCell<Vec<(String, Callback<()>)>> = RefCell::default();
    /// The address of the current entry, and whether a layer added it.
    static ENTRY: RefCell<(String, bool)> = RefCell::default();
}

pub fn closes_on_back(is_open: Signal<bool>, close: Callback<()>) {
    let id = StoredValue::new(unique_id());
    let leave = move || LAYERS.with_borrow_mut(|layers| layers.retain(|(other, _)| *other != *id.read_value()));
    let is_open = Memo::new(move |_| is_open.get());
    Effect::new(move || {
        leave();
        if is_open.get() {
            LAYERS.with_borrow_mut(|layers| layers.push((id.get_value(), close)));
            add_entry();
        }
    });
    on_cleanup(leave);
}

/// Call it once, when the page starts.
pub fn follow_back() {
    ENTRY.set(current_entry());
    EventListener::new(&window(), "popstate", |_| moved()).forget();
}

fn moved() {
    let (address, is_layer) = current_entry();
    let (last_address, was_layer) = ENTRY.replace((address.clone(), is_layer));
    let Ok(history) = window().history() else { return };
    if address != last_address {
        return LAYERS.take().into_iter().for_each(|(_, close)| close.run(()));
    }
    if is_layer && !was_layer {
        history.forward().ok();
    } else if was_layer && !is_layer {
        match LAYERS.with_borrow_mut(Vec::pop) {
            Some((_, close)) => close.run(()),
            None => drop(history.back()),
        }
        if LAYERS.with_borrow(|layers| !layers.is_empty()) {
            add_entry();
        }
    }
}

fn add_entry() {
    if let (Ok(history), (_, false)) = (window().history(), current_entry()) {
        history.push_state(&LAYER.into(), "").ok();
    }
    ENTRY.set(current_entry());
}

fn current_entry() -> (String, bool) {
    let state = window().history().and_then(|history| history.state()).unwrap_or_default();
    (location().href().unwrap_or_default(), state == LAYER)
}
