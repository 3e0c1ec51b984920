//! What each export holds, that hostile text stays text in it, and that real readers open it.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::string_slice)]

mod contents;
mod hostile;
mod readers;
mod sample;
mod sources;
mod worksheet;

use std::{
    io::{Cursor, Read},
    sync::Arc,
};

use footnote::report::{
    Report,
    export::{Format, Job},
};

/// What a reader must find in every export of the whole sample.
const KEPT: [&str; 16] = [
    "Why do tides rise?",
    "14 of 19 supported, 1 inferred, 1 from your notes, 2 need a look, 1 not checked",
    "No source gave the height of tides on lakes.",
    "Contradicted: The source says that it is weaker.",
    "Inferred: 6 - 4",
    "The Moon attracts the nearer water more strongly than the farther.",
    "満潮は一日に二回ある。",
    "يحدث المد مرتين كل يوم.",
    "This work has been retracted.",
    "Only the abstract was read.",
    "Your own note, not a source",
    "console.log(a - b);",
    "Input: Northquay: 6 m",
    "CC BY-SA 4.0",
    "Changes: excerpted",
    "48\u{202f}500",
];

fn assert_whole(text: &str) {
    for expected in KEPT {
        assert!(text.contains(expected), "{expected:?} is missing from:\n{text}");
    }
    assert!(text.find(KEPT[2]) < text.find("Tides rise because"), "what is unmet comes first");
}

fn bytes(format: Format, report: &Report) -> Vec<u8> {
    Job::Report(format, Arc::new(report.clone())).run().unwrap()
}

fn text(format: Format, report: &Report) -> String {
    String::from_utf8(bytes(format, report)).unwrap()
}

/// Each part of the Word file, by name.
fn docx_parts(report: &Report) -> Vec<(String, String)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes(Format::Docx, report))).unwrap();
    let parts = (0..archive.len()).map(|index| {
        let (mut file, mut xml) = (archive.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut xml).unwrap();
        (file.name().to_owned(), xml)
    });
    parts.filter(|(_, xml)| !xml.is_empty()).collect()
}

/// The body of an exported page, which is also well-formed XML.
fn body(html: &str) -> roxmltree::Document<'_> {
    roxmltree::Document::parse(&html[html.find("<body>").unwrap()..html.rfind("</html>").unwrap()]).unwrap()
}

fn words(node: roxmltree::Node) -> String {
    node.descendants().filter(roxmltree::Node::is_text).filter_map(|node| node.text()).collect()
}
