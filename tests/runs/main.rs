//! Whole runs through the desk, on a virtual clock, against the stand-in services.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::string_slice)]

#[allow(dead_code)]
#[path = "../stand_ins/mod.rs"]
mod stand_ins;
#[path = "../support/mod.rs"]
mod support;

mod lab;

mod calculating;
mod checking;
mod conversation;
mod faults;
mod forgetting;
mod fuzzing;
mod gates;
mod journeys;
mod keeping;
mod keyless;
mod pasted;
mod providers;
mod reading;
mod refreshing;
mod resuming;
mod runtime;
mod simulation;
mod spending;
mod stored;
mod worksheet;
