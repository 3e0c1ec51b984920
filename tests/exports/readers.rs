//! Opens each export in the program that a person would use.

use std::{fs, path::PathBuf, process::Command};

use footnote::report::export::{Format, markdown};
use serde_json::Value;

use crate::{assert_whole, bytes, hostile, sample, words};

fn saved(name: &str, contents: &[u8]) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("exports");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(name), contents).unwrap();
    folder.join(name)
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn pandoc(file: &PathBuf, from: &str, to: &str) -> String {
    output(Command::new("pandoc").args(["--wrap=none", "--from", from, "--to", to]).arg(file))
}

/// The contents of each element of one type in pandoc's tree.
fn elements(tree: &Value, kind: &str) -> Vec<Value> {
    let inner: Vec<&Value> = match tree {
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => Vec::new(),
    };
    let own = (tree["t"] == kind).then(|| tree["c"].clone());
    own.into_iter().chain(inner.into_iter().flat_map(|item| elements(item, kind))).collect()
}

#[test]
#[ignore = "needs pandoc and LibreOffice"]
fn pandoc_reads_the_markdown_with_its_footnotes_and_formulas() {
    let file = saved("report.md", markdown(&sample::report()).as_bytes());
    for dialect in ["markdown-smart", "gfm+footnotes+tex_math_dollars"] {
        assert_whole(&pandoc(&file, dialect, "plain"));
        let tree: Value = serde_json::from_str(&pandoc(&file, dialect, "json")).unwrap();
        let notes = elements(&tree, "Note");
        assert_eq!(notes.len(), 19);
        assert!(notes[0].to_string().contains("nearer") && notes[3].to_string().contains("solar"));
        let formulas: Vec<Value> = elements(&tree, "Math").iter().map(|math| math[1].clone()).collect();
        assert_eq!(formulas, ["a_1 + b_1", r"\frac{x}{2}"]);
        assert_eq!(elements(&tree, "Table").len(), 3);
    }
}

#[test]
#[ignore = "needs pandoc and LibreOffice"]
fn pandoc_finds_no_markup_in_hostile_text() {
    let file =
        saved("hostile.md", hostile::PIECES.map(|piece| markdown(&hostile::report(piece))).join("\n").as_bytes());
    for dialect in ["markdown", "gfm+footnotes"] {
        let tree: Value = serde_json::from_str(&pandoc(&file, dialect, "json")).unwrap();
        for kind in ["RawInline", "RawBlock", "Image", "Cite"] {
            assert_eq!(elements(&tree, kind), [] as [Value; 0], "{dialect}");
        }
        for link in elements(&tree, "Link") {
            assert!(link[2][0].as_str().unwrap().starts_with("https://source.example/"), "{dialect}: {link}");
        }
    }
}

#[test]
#[ignore = "needs pandoc and LibreOffice"]
fn pandoc_reads_each_bibliography() {
    let formats = [(Format::Bibtex, "bibtex"), (Format::Ris, "ris"), (Format::CslJson, "csljson")];
    for (format, name) in formats {
        let file = saved(name, &bytes(format, &sample::report()));
        let items: Vec<Value> = serde_json::from_str(&pandoc(&file, name, "csljson")).unwrap();
        assert_eq!(items.len(), 5, "{name}");
        let titled = |title: &str| items.iter().find(|item| item["title"].as_str().unwrap().contains(title)).unwrap();
        let paper = titled("Solar & lunar tides: 46% of");
        assert_eq!(paper["author"][0]["family"], "Äuthor", "{name}");
        assert_eq!(paper["issued"]["date-parts"][0][0], 2019, "{name}");
        assert_eq!(paper["DOI"], "10.5555/tide_1", "{name}");
        assert_eq!(paper["container-title"], "Journal of Examples", "{name}");
        assert!(titled("潮汐")["URL"].as_str().unwrap().ends_with("&oldid=41"), "{name}");
    }
}

#[test]
#[ignore = "needs pandoc and LibreOffice"]
fn libreoffice_reads_the_word_file_with_real_footnotes_and_charts() {
    let report = sample::report();
    let file = saved("report.docx", &bytes(Format::Docx, &report));
    let folder = file.parent().unwrap();
    let converted = file.with_extension("fodt");
    let _ = fs::remove_file(&converted);
    let profile = format!("-env:UserInstallation=file://{}/profile", folder.display());
    output(
        Command::new("soffice")
            .args([&profile, "--headless", "--convert-to", "fodt", "--outdir"])
            .args([folder, &file]),
    );
    let xml = fs::read_to_string(converted).unwrap();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let named = |name: &'static str| document.descendants().filter(move |node| node.tag_name().name() == name);
    assert_whole(&words(named("body").next().unwrap()));
    let notes: Vec<String> = named("note-body").map(words).collect();
    assert_eq!(notes.len(), report.footnotes.len());
    for (note, footnote) in notes.iter().zip(&report.footnotes) {
        assert!(note.contains(&footnote.quotes[0].0.text), "{note}");
    }
    assert!(named("list-item").any(|item| words(item).contains("Neap tides")));
    assert_eq!(named("series").count(), 4);
    assert!(named("a").any(|link| link.attributes().any(|to| to.value().contains("title=Tide&oldid=41"))));
}
