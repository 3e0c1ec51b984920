//! Real files, through the page's own reader.

use std::{collections::BTreeSet, fs, path::Path};

use footnote::sources::documents::{
    Format,
    read::{native::read_file, no_pause},
    typed_rows,
};
use futures::FutureExt;

/// For each file, passages that must come in this order, or the cause that its refusal must name.
const FILES: [(&str, Result<&[&str], &str>); 12] = [
    ("arabic-habibi.pdf", Ok(&["حَبيبي habibi"])),
    ("footnotes.docx", Ok(&["Ouch[1].[2]\n[1] A tachyon walks into a bar.\n[2] Fin."])),
    (
        "google-doc-document.pdf",
        Ok(&["Example document\nBeautiful", "Capital | Jakarta", "273.879.750¹", "¹ 2021", "³ 2020"]),
    ),
    ("headers.docx", Ok(&["A Test of Headers › Second Level\nSome plain text.", "› Sixth level\n", "Seventh level"])),
    (
        "japanese-jo.pdf",
        Ok(&["序\nわたくしといふ現象は", "（ひかりはたもち、", "すべてですから）", "けれどもこれら", "宮澤賢治"]),
    ),
    ("libreoffice-writer-password.pdf", Err("password")),
    (
        "multicolumn.pdf",
        Ok(&["Abstract\n", "consectetuer adipiscing elit.", "Page 2", "Country: Austria; Population (millions): 8.9"]),
    ),
    (
        "paper-naacl06-shinyama.pdf",
        Ok(&["Existing IE systems", "1 Background", "specify articles and adjust", "Page 2", "References"]),
    ),
    ("scanned-linn.pdf", Err("scanned")),
    ("tables.docx", Ok(&["Name: Lebron James; Game: Basketball", "Sinple; Table\nWithout; Header", "In each Cell."])),
    ("track_changes_deletion.docx", Ok(&["This is a text with a deletion."])),
    ("unicode.docx", Ok(&["Hello, 世界.", "This costs €10.∨∨"])),
];

#[test]
fn every_file_gives_its_text_in_order_or_the_cause() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/documents");
    let names = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let documents: BTreeSet<String> =
        names.filter(|name| matches!(Format::of(name), Format::Pdf | Format::Docx)).collect();
    assert_eq!(documents, FILES.iter().map(|(name, _)| name.to_string()).collect());
    for (name, wanted) in FILES {
        match (read_file(&folder.join(name)), wanted) {
            (Ok(reading), Ok(passages)) => {
                let document = reading.document;
                let section = |sentences: &[footnote::evidence::Sentence]| {
                    let texts: Vec<&str> = sentences.iter().map(|sentence| sentence.text.as_str()).collect();
                    format!("{}\n{}\n", document.sections[sentences[0].section].heading, texts.join("\n"))
                };
                let text: String = document.sentences.chunk_by(|a, b| a.section == b.section).map(section).collect();
                passages.iter().fold(text.as_str(), |rest, passage| {
                    rest.split_once(passage).unwrap_or_else(|| panic!("{name} lacks {passage:?} in its place")).1
                });
            }
            (Err(refusal), Err(cause)) => assert!(refusal.to_string().contains(cause), "{name}: {refusal}"),
            (read, _) => panic!("{name}: {:?}", read.map(|reading| reading.document.origin)),
        }
    }
}

fn faulty(name: &str) -> footnote::evidence::Document {
    read_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/faulty").join(name)).unwrap().document
}

#[test]
fn sheets_as_offices_save_them_give_their_total_without_a_question() {
    let names =
        "total-named total-unlabelled total-then-note subtotals dollars accounting windows-pounds windows-accents";
    for (name, wanted) in
        names.split(' ').map(|name| (name, 12_600.0)).chain([("thousands", 13_500.0), ("year-headers", 8_700.0)])
    {
        let document = faulty(&format!("{name}.csv"));
        let typed = typed_rows(&document.tables[0], &document.origin, &[], &no_pause).now_or_never().unwrap();
        let total: f64 = typed.values().map(|row| row.last().unwrap().as_f64().unwrap()).sum();
        assert_eq!((total, typed.questions().count()), (wanted, 0), "{name}");
    }
}

#[test]
fn awkward_files_are_quoted_as_they_read() {
    let cases = [
        ("line-numbers.pdf", "The dredging cost about 3 million crowns"),
        ("invoices.pdf", "Invoice 1003"),
        ("hyphens.pdf", "would re-sign the contract"),
        ("right-to-left.pdf", "يبلغ طول الجدار (القديم) 412 مترا."),
        ("right-to-left.pdf", "הנמל (הישן) נפתח בשנת 1987."),
        ("windows.txt", "The keeper’s wage is £40 – paid monthly."),
        ("windows.html", "Le café coûte deux euros."),
    ];
    for (name, words) in cases {
        assert!(faulty(name).sentences.iter().any(|sentence| sentence.text.contains(words)), "{name} lacks {words}");
    }
    assert!(faulty("hindi.pdf").origin.remarks[0].contains("unreliable"));
    assert!(faulty("hidden-column.xlsx").sentences.iter().all(|sentence| !sentence.text.contains("000")));
}
