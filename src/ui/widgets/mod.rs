//! Controls that every screen shares.

mod dialog;
mod fields;
mod text_area;

use std::sync::atomic::{AtomicU32, Ordering};

pub use self::{
    dialog::Dialog,
    fields::{Check, Field, Segments},
    text_area::{TextArea, draft, submits},
};

/// An element id that nothing else on the page has.
pub fn unique_id() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("id-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}
