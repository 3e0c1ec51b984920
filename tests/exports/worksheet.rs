//! The worksheet as CSV, the comments of the Word file, and what every export says of repairs and unsound charts.

use footnote::report::{
    Block, Claim, Look, Repair, Report, Verdict, claims_mut,
    export::{Format, markdown, plain},
    parse,
};
use pulldown_cmark::{Event, Parser, Tag};

use crate::{body, bytes, docx_parts, sample, text, words};

pub const CORRECTION: &str = "The Sun's pull matters less than the Moon's.";
/// What a spreadsheet would compute or convert.
pub const NOT_PROSE: [&str; 10] =
    ["=1+1", "+2*3", "-4+5", "@SUM(1;2)", " =6*7", "\t=8*9", "007", "1/2", "5 March 2020", "TRUE"];

/// The sample after a fact checker's work, with a doubted row in its table.
pub fn worked() -> Report {
    let mut report = sample::report();
    for claim in claims_mut(&mut report.blocks) {
        (claim.check.judge, claim.check.looked) = ("stand-in".into(), Some(Look::Pages));
        if claim.text.starts_with("The Sun's") {
            claim.check.correction = CORRECTION.into();
        } else if claim.text.starts_with("Most coasts") {
            claim.repair = Some(Box::new(Repair { before: "All coasts see three [2].".into(), ..Repair::default() }));
        } else if claim.text.starts_with("Neap") {
            claim.signed_off = true;
        } else if claim.text.contains("Southquay") {
            claim.check.verdict = Verdict::Partly;
        }
    }
    report
}

pub fn of_sentences(sentences: &[&str]) -> Report {
    let claim = |text: &&str| Claim { text: (*text).to_owned(), ..Claim::default() };
    Report { blocks: vec![Block::Paragraph(sentences.iter().map(claim).collect())], ..Report::default() }
}

fn rows(report: &Report) -> Vec<std::collections::BTreeMap<String, String>> {
    let file = bytes(Format::Worksheet, report);
    assert!(file.starts_with("\u{feff}".as_bytes()));
    csv::Reader::from_reader(&*file).deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_worksheet_has_a_row_for_each_claim_of_the_tally() {
    let report = worked();
    let rows = rows(&report);
    assert_eq!(rows.len(), report.tally().total() + report.tally().no_claim);
    let row = |start: &str| rows.iter().find(|row| row["Claim"].starts_with(start)).unwrap();
    let wrong = row("The Sun's");
    assert_eq!([&wrong["Number"], &wrong["Verdict"], &wrong["Proposed correction"]], ["3", "Contradicted", CORRECTION]);
    assert_eq!(wrong["Reason"], "The source says that it is weaker.");
    assert_eq!(wrong["Judge"], "Judged by stand-in, against whole pages.");
    assert!(wrong["Passages"].contains("The solar tide is under half"));
    assert!(wrong["Sources"].contains("doi.org/10.5555/tide_1") && wrong["Sources"].contains("retracted"));
    assert_eq!(row("Most coasts")["Before its repair"], "All coasts see three.");
    assert!(row("Most coasts")["Credit"].contains("CC BY-SA 4.0"));
    assert_eq!([&row("Neap")["Verdict"], &row("Neap")["Signed off by you"]], ["Not found in the source", "Yes"]);
}

#[test]
fn only_what_a_spreadsheet_would_convert_gets_an_apostrophe() {
    assert!(rows(&of_sentences(&NOT_PROSE)).iter().all(|row| row["Claim"].starts_with('\'')));
    for prose in ["1969 was a wet year.", "She said \"no, never\"; he left.", "潮は満ちる。"] {
        assert_eq!(rows(&of_sentences(&[prose]))[0]["Claim"], prose);
    }
}

#[test]
fn no_export_lets_a_repair_or_a_sign_off_pass_as_a_plain_tick() {
    let report = worked();
    let (_, document) = docx_parts(&report).into_iter().find(|(name, _)| name == "word/document.xml").unwrap();
    let document = words(roxmltree::Document::parse(&document).unwrap().root());
    for export in [plain(&report), markdown(&report), words(body(&text(Format::Html, &report)).root()), document] {
        let (_, after) = export.split_once("two high tides a day").unwrap();
        assert!(after[..after.find("The Sun's").unwrap()].contains("Repaired"), "{export}");
        assert!(export.contains("never mentions neap tides. · Signed off by you"), "{export}");
    }
}

#[test]
fn a_chart_with_a_failed_value_is_listed_and_not_drawn() {
    let mut report = sample::report();
    let Some(Block::Chart(chart)) = report.blocks.last_mut() else { panic!("the sample ends with a chart") };
    chart.points[1].claim.check.verdict = Verdict::Contradicted;
    let html = text(Format::Html, &report);
    assert_eq!(html.matches("<svg").count(), 1);
    let parts = docx_parts(&report);
    assert_eq!(parts.iter().filter(|(name, _)| name.contains("chart")).count(), 1);
    let (_, document) = parts.iter().find(|(name, _)| name == "word/document.xml").unwrap();
    assert_eq!(document.matches("<w:drawing>").count(), 1);
    for export in [&html, document] {
        assert!(export.split_once("This chart is not drawn").unwrap().1.contains("48\u{202f}500"));
    }
}

#[test]
fn a_word_file_with_charts_has_one_directory_and_ends_with_it() {
    const END_OF_DIRECTORY: &[u8] = b"PK\x05\x06";
    let file = bytes(Format::Docx, &sample::report());
    let ends: Vec<usize> = (0..file.len()).filter(|at| file[*at..].starts_with(END_OF_DIRECTORY)).collect();
    assert_eq!(ends, [file.len() - 22]);
}

#[test]
fn bold_beside_cjk_punctuation_is_read_as_bold_and_written_so() {
    let cases = [
        ("**月（Moon）**は衛星だ。", "月（Moon）"),
        ("これは**「潮」**である。", "「潮」"),
        ("**달(Moon)**은 위성이다.", "달(Moon)"),
    ];
    for (source, bold) in cases {
        let report = Report { blocks: parse(source), ..Report::default() };
        assert_eq!(report.plain_text(), source.replace("**", ""));
        assert!(text(Format::Html, &report).contains(&format!("<strong>{bold}</strong>")));
        let exported = markdown(&report);
        let events: Vec<Event> = Parser::new(&exported).collect();
        let start = events.iter().position(|event| *event == Event::Start(Tag::Strong));
        assert_eq!(start.map(|start| &events[start + 1]), Some(&Event::Text(bold.into())), "{exported}");
    }
}
