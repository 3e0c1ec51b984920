//! Settings, keys, the list of models and the estimate.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::string_slice)]

mod choices;
mod keys;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod typed;
