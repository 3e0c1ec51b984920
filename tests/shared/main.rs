//! Checks against the recorded replies and public data in `../shared`.

#[path = "../support/mod.rs"]
mod support;

mod articles;
mod documents;
mod wire;
