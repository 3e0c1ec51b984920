//! Sentences, passage ranking and claim checks. Pure functions that know of no other layer.

mod document;

pub use document::*;

/// Awaited often during long work, so that the caller can let the page paint.
pub type Pause<'a> = &'a dyn Fn() -> futures::future::LocalBoxFuture<'static, ()>;
