//! From a file's bytes to a [`Document`]. Only the reader binary calls this, which keeps its libraries off the page.

mod archive;
mod delimited;
mod docx;
mod epub;
mod grid;
mod markdown;
#[cfg(not(target_arch = "wasm32"))]
pub mod native;
mod pdf;
mod pptx;
mod text;
mod workbook;
mod xml;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use futures::{FutureExt, future::LocalBoxFuture};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::{ColumnKind, Format, MAX_CELLS_FOR_CODE, Refusal, cell_count, typed_rows};
use crate::evidence::{Document, DocumentBuilder, Origin, SourceKind, guess_language, read_html, superscript};

const MAX_REMARKS: usize = 8;
const MAX_NAME_CHARS: usize = 200;
/// How many words with other letters than ASCII's the detector sees.
const DETECTED_WORDS: usize = 20_000;
/// €, the no-break space and £ in windows-1252. Beside a figure, the detector takes them for Polish or Russian letters.
const SIGNS_OF_AMOUNTS: [u8; 3] = [0x80, 0xA0, 0xA3];

#[derive(Debug)]
pub struct Reading {
    /// Its long tables are folded: see [`Document::unfolded`].
    pub document: Document,
    /// The origin's remarks, and what will be asked before a calculation.
    pub remarks: Vec<String>,
}

/// For a PDF, `bytes` are the positioned text that `web/pdf-text.js` makes of it.
pub fn read(name: &str, bytes: &[u8]) -> Result<Reading, Refusal> {
    let mut builder = DocumentBuilder::new(Origin::default());
    let into = &mut builder;
    match true_format(name, bytes) {
        Format::Pdf => pdf::read(bytes, into)?,
        Format::Docx => docx::read(bytes, into)?,
        Format::Pptx => pptx::read(bytes, into)?,
        Format::Epub => epub::read(bytes, into)?,
        Format::Markdown => markdown::read(&decode(bytes, into)?, into),
        Format::Text => text::read(&decode(bytes, into)?, into),
        Format::Delimited => delimited::read(&decode(bytes, into)?, into)?,
        Format::Xlsx => workbook::read_xlsx(bytes, into)?,
        Format::Xls => workbook::read_xls(bytes, into)?,
        Format::Ods => workbook::read_ods(bytes, into)?,
        Format::Html => {
            let page = html(&decode(bytes, into)?);
            into.append(page);
        }
        Format::Unsupported => return Err(Refusal::Unsupported),
    }
    finish(name, builder.finish())
}

/// Banks and web shops export all sorts of tables under the name of Excel's older format.
fn true_format(name: &str, bytes: &[u8]) -> Format {
    match Format::of(name) {
        Format::Xls if bytes.starts_with(b"PK") => Format::Xlsx,
        Format::Xls
            if bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).trim_ascii_start().starts_with(b"<") =>
        {
            Format::Html
        }
        Format::Xls if !archive::is_compound_file(bytes) => Format::Delimited,
        format => format,
    }
}

fn finish(name: &str, mut document: Document) -> Result<Reading, Refusal> {
    if document.sentences.is_empty() {
        return Err(Refusal::Empty);
    }
    let sample: Vec<String> = document.unfolded().take(50).map(|sentence| sentence.into_owned().text).collect();
    let id = content_id(&document);
    document.origin = Origin {
        locator: id.clone(),
        id,
        kind: SourceKind::Documents,
        title: name.nfc().take(MAX_NAME_CHARS).collect(),
        publisher: "Your documents".to_owned(),
        language: guess_language(&sample.join(" ")).to_owned(),
        remarks: at_most(std::mem::take(&mut document.origin.remarks)),
        ..Origin::default()
    };
    let mut remarks = document.origin.remarks.clone();
    for table in &document.tables {
        if cell_count(table) > MAX_CELLS_FOR_CODE {
            remarks.push(format!(
                "A table has over {MAX_CELLS_FOR_CODE} cells. It can be quoted, but is too large for a calculation."
            ));
        } else if let Some(typed) = typed_rows(table, &document.origin, &[], &no_pause).now_or_never()
            && (Format::of(name).is_sheet() || typed.columns.iter().any(|column| column.kind == ColumnKind::Number))
        {
            remarks.extend(
                typed.questions().map(|guess| format!("{} You will be asked before a calculation.", guess.finding)),
            );
        }
    }
    remarks.dedup();
    Ok(Reading { document, remarks: at_most(remarks) })
}

fn at_most(mut remarks: Vec<String>) -> Vec<String> {
    if remarks.len() > MAX_REMARKS {
        let more = remarks.split_off(MAX_REMARKS - 1).len();
        remarks.push(format!("There are {more} more remarks like these."));
    }
    remarks
}

/// Depends on the text and its places alone, so a renamed copy is the same document.
fn content_id(document: &Document) -> String {
    let mut hash = Sha256::new();
    document.sections.iter().for_each(|section| hash.update(format!("{}\n", section.heading)));
    for sentence in document.unfolded() {
        [&sentence.section.to_string(), " ", &sentence.text, "\n"].into_iter().for_each(|part| hash.update(part));
    }
    hash.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}

fn html(text: &str) -> Document {
    read_html(text, Origin::default(), &no_pause).now_or_never().unwrap_or_default()
}

/// A worker has no page to keep responsive, so its long work is ready as soon as it is asked for.
pub fn no_pause() -> LocalBoxFuture<'static, ()> {
    async {}.boxed_local()
}

/// Text with one kind of line end. A byte-order mark overrides the detector.
fn decode<'a>(bytes: &'a [u8], builder: &mut DocumentBuilder) -> Result<Cow<'a, str>, Refusal> {
    let (mut text, encoding, malformed) = encoding_of(bytes).decode(bytes);
    if malformed || text.contains('\0') {
        return Err(Refusal::Encoding);
    }
    if encoding.output_encoding() != UTF_8 {
        builder.remark(&format!(
            "The file names no encoding, and was read as {}. If letters look wrong, save it as UTF-8.",
            encoding.name()
        ));
    }
    for line_end in ["\r\n", "\r"] {
        if text.contains(line_end) {
            text = text.replace(line_end, "\n").into();
        }
    }
    Ok(if text.is_ascii() || unicode_normalization::is_nfc(&text) { text } else { composed(&text).into() })
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    // No encoding has a byte below '@' inside a letter.
    let words = bytes.split(|byte| *byte < b'@').filter(|word| !word.is_ascii());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for word in words.filter(|word| !word.iter().all(|byte| SIGNS_OF_AMOUNTS.contains(byte))).take(DETECTED_WORDS) {
        detector.feed(word, false);
        detector.feed(b" ", false);
    }
    detector.guess(None, Utf8Detection::Deny)
}

/// With each accent and its letter as one character, which is how a search spells them.
fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// "3", "3 and 5", or "1, 2, 3 and 9 more", for a remark.
fn enumerated(items: &[impl ToString]) -> String {
    const NAMED: usize = 10;
    let mut names: Vec<String> = items.iter().take(NAMED).map(ToString::to_string).collect();
    names.extend((items.len() > NAMED).then(|| format!("{} more", items.len() - NAMED)));
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

fn damaged(cause: impl ToString) -> Refusal {
    Refusal::Damaged(cause.to_string())
}

/// Raised digits as superscript characters, so that "10²" or a footnote mark after "750" is no larger number.
fn raised(text: &str) -> String {
    text.chars().map(|letter| superscript(letter).unwrap_or(letter)).collect()
}
