//! The model client and the online sources, against scripted services.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::string_slice)]

#[path = "../support/mod.rs"]
mod support;

mod cache;
mod calls;
mod connecting;
mod fields;
mod json;
mod papers;
mod properties;
mod provider;
mod replies;
mod shapes;
mod web;
mod wiki;
