use footnote::sources::documents::read::read;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::json;

use crate::{
    office::{docx, xlsx},
    reading, typed,
};

fn soup(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 0..40).prop_map(|pieces| pieces.concat())
}

/// Any file gives a refusal, or a document whose every place exists.
fn check(name: &str, bytes: &[u8]) {
    if let Ok(reading) = read(name, bytes) {
        let document = reading.document;
        assert!(document.sentences.iter().all(|sentence| sentence.section < document.sections.len()));
        for table in &document.tables {
            assert!(typed(table, &document.origin).0.as_array().unwrap().len() <= table.rows.len());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_or_refused(text in soup(&[
        "\n", "\n\n", ",", ";", "\t", "\"", " ", "|", "|-|\n", "- ", "# ", "```", "[^a]", ":", "<p>", "1", ".", "e9", "2024", "/", "é", "潮", "(", "%",
    ])) {
        ["a.txt", "a.md", "a.csv", "a.html", "a.xls"].iter().for_each(|name| check(name, text.as_bytes()));
    }

    #[test]
    fn any_office_file_is_read_or_refused(
        body in soup(&["<p>{a}</p>", "<tbl><tr><tc/><tc/></tr><tr><tc><tcPr><gridSpan val=\"999\"/></tcPr></tc></tr></tbl>", "<footnoteReference id=\"7\"/>"]),
        value in any::<f64>(), style in 0..6, place in any::<prop::sample::Index>(), byte in any::<u8>(),
    ) {
        let sheet = format!(r#"<sheetData><row><c r="A1" s="{style}"><v>{value:e}</v></c></row></sheetData>"#);
        for (name, mut bytes) in [("a.docx", docx(&body)), ("a.xlsx", xlsx(&sheet))] {
            check(name, &bytes);
            *place.get_mut(&mut bytes) = byte;
            check(name, &bytes);
        }
    }

    #[test]
    fn a_pdf_page_loses_no_word_and_repeats_none(places in prop::collection::vec((0..6, 0..30, 0..200, 0..30, select(&[0, 0, 0, 90, -45][..])), 1..40)) {
        let runs: Vec<_> = (0..).zip(&places).map(|(n, (x, y, width, size, angle))| json!([format!("W{n}x"), x * 100, y * 6, width, size, angle])).collect();
        let document = reading("a.pdf", json!({ "runs": runs, "glyphs": [] }).to_string()).document;
        let text: String = document.sentences.iter().map(|sentence| sentence.text.as_str()).collect();
        prop_assert_eq!(text.matches('W').count(), places.len());
    }

    #[test]
    fn numbers_come_back_as_they_were_written(cents in prop::collection::vec(-999_999_999_i64..999_999_999, 1..20), marks in select(&[(",", "."), (".", ","), (" ", ",")][..])) {
        let written = |cents: &i64| {
            let digits = (cents.abs() / 100).to_string();
            let groups: Vec<&str> = digits.as_bytes().rchunks(3).rev().map(|group| str::from_utf8(group).unwrap()).collect();
            format!("Fee;{}{}{}{:02}\n", if *cents < 0 { "-" } else { "" }, groups.join(marks.0), marks.1, cents.abs() % 100)
        };
        let document = reading("a.csv", format!("Item;Sum\n{}", cents.iter().map(written).collect::<String>())).document;
        let rows = typed(&document.tables[0], &document.origin).0;
        let read: Vec<i64> = rows.as_array().unwrap().iter().map(|row| (row["Sum"].as_f64().unwrap() * 100.0).round() as i64).collect();
        prop_assert_eq!(read, cents);
    }
}
