//! Opens each export in the program that a person would use.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use footnote::report::export::{Format, markdown};
use serde_json::Value;

use crate::{assert_whole, bytes, hostile, sample, words, worksheet};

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

/// The file as one XML document of the kind `to`. Each file has its own profile, so that tests can run side by side.
fn libreoffice(file: &Path, to: &str) -> String {
    let converted = file.with_extension(to);
    let _ = fs::remove_file(&converted);
    let profile = format!("-env:UserInstallation=file://{}.profile", file.display());
    output(
        Command::new("soffice")
            .args([&profile, "--headless", "--convert-to", to, "--outdir"])
            .args([file.parent().unwrap(), file]),
    );
    fs::read_to_string(converted).unwrap()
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
    let xml = libreoffice(&file, "fodt");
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

#[test]
#[ignore = "needs pandoc and LibreOffice"]
fn both_readers_find_a_comment_on_each_doubted_sentence_of_a_word_file_with_charts() {
    let file = saved("comments.docx", &bytes(Format::Docx, &worksheet::worked()));
    let doubted = ["The Sun's pull matters more than the Moon's.", "Neap tides are the weakest.", "4 m"];
    let says = ["Contradicted. The source says that it is weaker.", "Not found in the source.", "Partly supported."];

    let html = output(Command::new("pandoc").args(["--wrap=none", "--track-changes=all", "--to", "html"]).arg(&file));
    let comments: Vec<&str> = html.split("class=\"comment-start\"").skip(1).collect();
    assert_eq!(comments.len(), doubted.len(), "{html}");
    for (comment, (sentence, verdict)) in comments.iter().zip(doubted.iter().zip(says)) {
        let (comment, _) = comment.split_once("<span class=\"comment-end\"").unwrap();
        assert!(comment.contains(verdict) && comment.replace("&#39;", "'").ends_with(sentence), "{comment}");
    }

    let xml = libreoffice(&file, "fodt");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let comments: Vec<_> = document.descendants().filter(|node| node.tag_name().name() == "annotation").collect();
    assert_eq!(comments.len(), doubted.len());
    for (comment, (sentence, verdict)) in comments.iter().zip(doubted.iter().zip(says)) {
        let marked = comment.next_siblings().skip(1).take_while(|node| node.tag_name().name() != "annotation-end");
        assert_eq!(marked.map(words).collect::<String>(), *sentence);
        assert!(words(*comment).contains(verdict));
    }
    for line in [worksheet::CORRECTION, "The solar tide is under half", "Judged by stand-in"] {
        assert!(words(comments[0]).contains(line), "{line}");
    }
}

#[test]
#[ignore = "needs pandoc and LibreOffice"]
fn libreoffice_reads_every_claim_of_the_worksheet_as_text() {
    let file = saved("worksheet.csv", &bytes(Format::Worksheet, &worksheet::of_sentences(&worksheet::NOT_PROSE)));
    let xml = libreoffice(&file, "fods");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let rows = document.descendants().filter(|node| node.tag_name().name() == "table-row").skip(1);
    let claims: Vec<_> = rows.filter_map(|row| row.children().filter(roxmltree::Node::is_element).nth(1)).collect();
    assert_eq!(claims.len(), worksheet::NOT_PROSE.len());
    for (cell, claim) in claims.iter().zip(worksheet::NOT_PROSE) {
        let attribute = |name| cell.attributes().find(|found| found.name() == name).map(|found| found.value());
        assert_eq!((attribute("value-type"), attribute("formula")), (Some("string"), None), "{claim}");
        assert!(words(*cell).contains(claim.trim()), "{claim}");
    }
}
