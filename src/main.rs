//! The page.

#[cfg(target_arch = "wasm32")]
mod ui;

fn main() {}
