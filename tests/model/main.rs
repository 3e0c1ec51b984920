//! The model client and the online sources, against scripted services.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::string_slice)]

#[path = "../support/mod.rs"]
mod support;

mod cache;
mod calls;
mod chinese;
mod connecting;
mod continuing;
mod desktop;
mod downloads;
mod fields;
mod json;
mod papers;
mod properties;
mod provider;
mod providers;
mod replies;
mod shapes;
mod thinking;
mod tokens;
mod web;
mod wiki;
