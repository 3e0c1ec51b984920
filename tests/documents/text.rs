use footnote::sources::documents::{Format, MAX_FILE_MB, Refusal};

use crate::{reading, refusal, sentences};

#[test]
fn a_file_is_refused_by_its_name_and_size_alone() {
    assert_eq!(Format::admit("Notes.v2.PDF", MAX_FILE_MB << 20), Ok(Format::Pdf));
    assert_eq!(Format::admit("notes.pdf", (MAX_FILE_MB << 20) + 1), Err(Refusal::TooLarge));
    assert_eq!(Format::admit("notes.txt", 0), Err(Refusal::Empty));
    assert_eq!(Format::admit("slides.ppt", 10), Err(Refusal::Unsupported));
    assert_eq!(Format::admit("pdf", 10), Ok(Format::Text));
}

#[test]
fn wrapped_lines_are_joined_and_separate_lines_are_not() {
    let text = "The harbour wall was rebuilt after the great storm by\nMarsh & Sons in one summer.\n\n\
                Rope\nTar\n- two lamps for the\n  outer pier\n- oil";
    let wanted = [
        "The harbour wall was rebuilt after the great storm by Marsh & Sons in one summer.",
        "Rope",
        "Tar",
        "- two lamps for the outer pier",
        "- oil",
    ];
    assert_eq!(sentences("notes.txt", text), wanted);
}

#[test]
fn a_long_text_is_cited_by_line() {
    let text: String = (1..=90).map(|line| format!("Entry {line}\n")).collect();
    let read = sentences("log.txt", text);
    assert_eq!([&read[10], &read[11]], ["From line 1 # Entry 11", "From line 12 # Entry 12"]);
    assert_eq!(sentences("log.txt", "Entry\n".repeat(40))[39], "From line 31 # Entry");
}

#[test]
fn the_same_text_saved_in_other_ways_is_the_same_document() {
    let text = "The café opens\nat dawn.\n\nIt shuts at dusk.\n";
    let utf16 = [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let saved = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('é', "e\u{301}"),
        format!("\u{FEFF}{text}"),
    ];
    let id = reading("a.txt", text).document.origin.id;
    for bytes in saved.into_iter().map(String::into_bytes).chain([utf16]) {
        assert_eq!(reading("b.TXT", bytes).document.origin.id, id);
    }
    assert_ne!(reading("a.txt", text.replace("dawn", "noon")).document.origin.id, id);
}

#[test]
fn text_in_a_legacy_encoding_is_read_under_any_name_and_says_so() {
    let cases = [
        ("The keeper’s wage is £40 – paid at the café.", encoding_rs::WINDOWS_1252),
        ("The wage is £40 or 1\u{A0}250\u{A0}€.", encoding_rs::WINDOWS_1252),
        ("Przystań została otwarta po wielkim sztormie, a śledzie wróciły już jesienią.", encoding_rs::WINDOWS_1250),
        ("Гавань открылась после большого шторма.", encoding_rs::WINDOWS_1251),
        ("港は大きな嵐のあとに開かれた。", encoding_rs::SHIFT_JIS),
    ];
    for (text, encoding) in cases {
        let document = reading("harbour.log", encoding.encode(text).0).document;
        assert_eq!(document.sentences[0].text, text.replace('\u{A0}', " "));
        assert!(document.origin.remarks[0].contains(encoding.name()));
        assert_eq!(reading("harbour.log", text).remarks, [""; 0]);
    }
}

#[test]
fn struck_text_is_left_out_with_a_remark() {
    let files = [
        ("a.html", "<p>It is <s>not</s> approved at <del>500. Or 400.</del> 300."),
        ("a.html", "<style>.c1{text-decoration:line-through}</style>It is <span class=c1>not</span> approved at 300."),
        ("a.html", "It is <span style='text-decoration: line-through'><b>not</b></span> approved at 300."),
        ("a.md", "It is ~~not~~ approved at <del>500</del> 300."),
    ];
    for (name, text) in files {
        assert_eq!(sentences(name, text), ["It is approved at 300."]);
        assert_eq!(reading(name, text).document.origin.remarks, [footnote::evidence::STRUCK_OUT]);
    }
    let table = "<table><tr><th>Old<th>New<tr><td style='text-decoration:line-through'>500<td>300</table>";
    assert_eq!(sentences("a.html", table), ["New: 300"]);
}

#[test]
fn a_box_of_bold_labels_is_read_as_facts() {
    let page = "<table><tr><td><b>Capital</b><td>Aldmere<tr><td><b>Ports</b><td><ul><li>Skarn<li>Vey</ul></table>";
    assert_eq!(sentences("a.html", page), ["Capital: Aldmere", "Ports: Skarn, Vey"]);
}

#[test]
fn bytes_that_are_no_text_are_refused() {
    assert_eq!(refusal("tool.bin", b"\x7FELF\x02\x01\0\0"), Refusal::Encoding);
    assert_eq!(refusal("blank.md", " \n---\n"), Refusal::Empty);
}

#[test]
fn markdown_keeps_its_headings_lists_tables_notes_and_code() {
    let markdown = "# Harbour\n\nThe *wall* is\n[long](https://a.example).[^n] It is ~~old~~ new.\n\n## Stores\n\n\
                    - Rope\n  - Hemp\n- Tar\n\n| Item | Count |\n|--|--|\n| Lamp | 2 |\n\n```\nlet a = 1\n```\n\n\
                    <p>Keys are <b>inside</b>.</p>\n\n[^n]: Measured in spring.\n";
    let stores =
        ["Rope", "Hemp", "Tar", "Item: Lamp; Count: 2", "let a = 1", "Keys are inside.", "[1] Measured in spring."];
    let read = sentences("harbour.md", markdown);
    assert_eq!(read[..2].join(" ").replace("Harbour # ", ""), "The wall is long.[1] It is new.");
    assert_eq!(read[2..], stores.map(|text| format!("Harbour › Stores # {text}")));
}

#[test]
fn html_is_read_without_its_scripts_and_keeps_the_name_of_its_file() {
    let html = "<title>Saved</title><script>steal()</script><h2>Wall</h2><p>It is 40&nbsp;m long.</p>";
    assert_eq!(sentences("page.html", html), ["Wall # It is 40 m long."]);
    assert_eq!(reading("page.html", html).document.origin.title, "page.html");
}

#[test]
fn markdown_keeps_the_stars_of_a_product_and_leaves_out_a_picture() {
    let text = "The hold takes 2*3*4 crates. ![A laden ship](ship.png) It is *very* full.";
    assert_eq!(sentences("hold.md", text), ["The hold takes 2*3*4 crates.", "It is very full."]);
}

#[test]
fn a_wikis_class_names_cost_another_sites_page_nothing() {
    let page = r#"<body class="home sidebar"><p>Never call <a class="reference internal">moor</a> twice.</p>
        <table><tr><th>Ship<th>State<th>Tries<tr><td>Tern<td class="error">failed<td>3<tr><td>Gull<td class="metadata">moored<td>1</table>"#;
    let document = reading("log.html", page).document;
    assert_eq!(document.sentences[0].text, "Never call moor twice.");
    assert_eq!(document.tables[0].rows, [["Tern", "failed", "3"], ["Gull", "moored", "1"]]);
}

#[test]
fn a_column_of_devanagari_digits_is_numbers() {
    let document = reading("ports.csv", "Port,Ships\nKochi,१२\nSurat,७").document;
    assert_eq!(crate::typed(&document.tables[0], &document.origin).0[0]["Ships"], 12);
}
