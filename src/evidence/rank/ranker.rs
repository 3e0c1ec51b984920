//! A second opinion on the sentences that matching words has put first.

use futures::future::LocalBoxFuture;

use crate::evidence::{Document, clipped};

/// A longer sentence is ranked by its start, so that no page takes much longer than another.
const MOST_CHARS: usize = 600;

pub trait Ranker {
    /// For each text, the logarithm of its odds of answering the question. `Err` is a message for the person.
    fn scores<'a>(&'a self, question: &'a str, texts: Vec<String>) -> LocalBoxFuture<'a, Result<Vec<f32>, String>>;
}

/// A sentence after its title and headings, which say what it is about.
pub(super) fn in_its_place(document: &Document, number: usize) -> String {
    let Some(sentence) = document.sentences.get(number) else { return String::new() };
    let heading = document.sections.get(sentence.section).map_or("", |section| &section.heading);
    let place: Vec<&str> = [document.origin.title.as_str()].into_iter().chain(heading.split(" › ")).collect();
    clipped(&format!("{}: {}", place.join(", ").trim_end_matches(", "), sentence.text), MOST_CHARS)
}
