//! From a file's bytes to a [`Document`]. Only the reader binary calls this, which keeps its libraries off the page.

mod archive;
mod delimited;
mod docx;
mod grid;
mod markdown;
#[cfg(not(target_arch = "wasm32"))]
pub mod native;
mod pdf;
mod text;
mod xlsx;

use futures::{FutureExt, future::LocalBoxFuture};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::{Format, Refusal, typed_rows};
use crate::evidence::{Document, DocumentBuilder, Origin, SourceKind, guess_language, read_html, superscript};

const MAX_REMARKS: usize = 8;
const MAX_NAME_CHARS: usize = 200;

#[derive(Debug)]
pub struct Reading {
    pub document: Document,
    /// What the person should know: pages with no text, columns that can be read in two ways, and the like.
    pub remarks: Vec<String>,
}

/// What the readers write to.
struct Draft {
    builder: DocumentBuilder,
    remarks: Vec<String>,
}

/// For a PDF, `bytes` are the positioned text that `web/pdf-text.js` makes of it.
pub fn read(name: &str, bytes: &[u8]) -> Result<Reading, Refusal> {
    let format = Format::of(name).ok_or(Refusal::Unsupported)?;
    let mut draft = Draft { builder: DocumentBuilder::new(Origin::default()), remarks: Vec::new() };
    match format {
        Format::Pdf => pdf::read(bytes, &mut draft)?,
        Format::Docx => docx::read(bytes, &mut draft.builder)?,
        Format::Markdown => markdown::read(&decode(bytes)?, &mut draft.builder),
        Format::Text => text::read(&decode(bytes)?, &mut draft.builder),
        Format::Delimited => delimited::read(&decode(bytes)?, &mut draft)?,
        Format::Xlsx => xlsx::read(bytes, &mut draft)?,
        Format::Html => return finish(name, html(&decode(bytes)?), draft.remarks),
    }
    finish(name, draft.builder.finish(), draft.remarks)
}

fn finish(name: &str, mut document: Document, mut remarks: Vec<String>) -> Result<Reading, Refusal> {
    if document.sentences.is_empty() {
        return Err(Refusal::Empty);
    }
    let sample: Vec<&str> = document.sentences.iter().take(50).map(|sentence| sentence.text.as_str()).collect();
    let id = content_id(&document);
    document.origin = Origin {
        locator: id.clone(),
        id,
        kind: SourceKind::Documents,
        title: name.nfc().take(MAX_NAME_CHARS).collect(),
        publisher: "Your documents".to_owned(),
        language: guess_language(&sample.join(" ")).to_owned(),
        ..Origin::default()
    };
    for table in &document.tables {
        let typed = typed_rows(table, &document.origin, &no_pause).now_or_never();
        remarks.extend(typed.into_iter().flat_map(|typed| typed.doubts));
    }
    remarks.dedup();
    if remarks.len() > MAX_REMARKS {
        let more = remarks.split_off(MAX_REMARKS - 1).len();
        remarks.push(format!("There are {more} more remarks like these."));
    }
    Ok(Reading { document, remarks })
}

/// Depends on the text and its places alone, so a renamed copy is the same document.
fn content_id(document: &Document) -> String {
    let mut hash = Sha256::new();
    document.sections.iter().for_each(|section| hash.update(format!("{}\n", section.heading)));
    document.sentences.iter().for_each(|sentence| hash.update(format!("{} {}\n", sentence.section, sentence.text)));
    hash.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}

fn html(text: &str) -> Document {
    read_html(text, Origin::default(), &no_pause).now_or_never().unwrap_or_default()
}

/// A worker has no page to keep responsive, so its long work is ready as soon as it is asked for.
pub fn no_pause() -> LocalBoxFuture<'static, ()> {
    async {}.boxed_local()
}

/// Text with one kind of line end.
fn decode(bytes: &[u8]) -> Result<String, Refusal> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed { Err(Refusal::Encoding) } else { Ok(composed(&text.replace("\r\n", "\n").replace('\r', "\n"))) }
}

/// With each accent and its letter as one character, which is how a search spells them.
fn composed(text: &str) -> String {
    if unicode_normalization::is_nfc(text) { text.to_owned() } else { text.nfc().collect() }
}

fn damaged(cause: impl ToString) -> Refusal {
    Refusal::Damaged(cause.to_string())
}

/// Raised digits as superscript characters, so that "10²" or a footnote mark after "750" is no larger number.
fn raised(text: &str) -> String {
    text.chars().map(|letter| superscript(letter).unwrap_or(letter)).collect()
}
