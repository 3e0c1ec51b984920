//! The person's documents: reading each format, typing tables, and keeping the library.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::string_slice)]

#[path = "../support/mod.rs"]
mod support;

mod library;
mod office;
mod pdf;
mod properties;
mod sheets;
mod text;
mod totals;
mod typed;

use footnote::{
    evidence::{Origin, Table},
    sources::documents::{
        Refusal,
        read::{Reading, no_pause, read},
        typed_rows,
    },
};
use futures::FutureExt;
use serde_json::Value;

fn reading(name: &str, bytes: impl AsRef<[u8]>) -> Reading {
    read(name, bytes.as_ref()).unwrap()
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> Refusal {
    read(name, bytes.as_ref()).unwrap_err()
}

/// Each sentence, after its place if it has one.
fn sentences(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let document = reading(name, bytes).document;
    let placed = document.unfolded().map(|sentence| match &*document.sections[sentence.section].heading {
        "" => sentence.text.clone(),
        heading => format!("{heading} # {}", sentence.text),
    });
    placed.collect()
}

/// The rows that the coder gets, and what the person is asked first.
fn typed(table: &Table, origin: &Origin) -> (Value, Vec<String>) {
    let rows = typed_rows(table, origin, &[], &no_pause).now_or_never().unwrap();
    (rows.objects().collect(), rows.questions().map(|guess| guess.finding.clone()).collect())
}
