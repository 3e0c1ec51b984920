//! Controls that every screen shares.

mod dialog;
mod fields;
mod outcome;
mod text_area;

use std::sync::atomic::{AtomicU32, Ordering};

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

pub use self::{
    dialog::Dialog,
    fields::{Check, Field, Segments},
    outcome::Outcome,
    text_area::{TextArea, draft, forget_drafts, submits},
};

/// An element id that nothing else on the page has.
pub fn unique_id() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("id-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// Moves the focus to the first element that matches a CSS selector.
pub fn focus(selector: &str) {
    if let Ok(Some(element)) = leptos::prelude::document().query_selector(selector) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}
