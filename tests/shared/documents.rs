//! Real PDF and DOCX files, through the page's own reader.

use std::{collections::BTreeSet, fs, path::Path};

use footnote::sources::documents::{Format, read::native::read_file};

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
        names.filter(|name| matches!(Format::of(name), Some(Format::Pdf | Format::Docx))).collect();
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
