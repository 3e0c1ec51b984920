//! Footnote's core. Imports point down this list only; `docs/architecture.md` is the map.

#[cfg(target_arch = "wasm32")]
pub mod browser;

#[cfg(not(target_arch = "wasm32"))]
pub mod native;

pub mod desk;

pub mod research;

pub mod verify;

pub mod report;

pub mod sources;

pub mod device;

pub mod model;

pub mod net;

pub mod evidence;

pub mod graph;

pub mod ports;
