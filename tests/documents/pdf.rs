use footnote::sources::documents::Refusal;
use serde_json::{Value, json};

use crate::{reading, refusal, sentences};

/// Ten-point type in which every letter is five points wide.
fn run(text: &str, x: f32, y: f32) -> Value {
    json!([text, x, y, text.chars().count() * 5, 10, 0])
}

fn column(lines: &[&str], x: f32, y: f32) -> Vec<Value> {
    (0..).zip(lines).map(|(number, line)| run(line, x, y + 12.0 * number as f32)).collect()
}

fn pdf(pages: &[Vec<Value>]) -> String {
    pages.iter().map(|runs| json!({ "runs": runs, "glyphs": [] }).to_string() + "\n").collect()
}

fn texts(pages: &[Vec<Value>]) -> Vec<String> {
    reading("a.pdf", pdf(pages)).document.sentences.into_iter().map(|sentence| sentence.text).collect()
}

#[test]
fn columns_are_read_in_turn_whatever_the_order_of_drawing() {
    let left = column(
        &["The wall was built of granite.", "Its lamps burned whale oil un-", "til the railway brought coal to"],
        50.0,
        100.0,
    );
    let right = column(&["Aldmere. The keeper lived in a", "house at the end of the pier."], 220.0, 103.0);
    let title = vec![run("A history of the harbour until the railway", 100.0, 60.0)];
    let wanted = [
        "A history of the harbour until the railway",
        "The wall was built of granite.",
        "Its lamps burned whale oil until the railway brought coal to Aldmere.",
        "The keeper lived in a house at the end of the pier.",
    ];
    assert_eq!(texts(&[[right, title, left].concat()]), wanted);
}

#[test]
fn a_table_is_read_across_even_when_its_cells_are_long() {
    let table = |rows: &[&[&str]]| -> Vec<Value> {
        let cells = (0..).zip(rows).flat_map(|(y, row)| (0..).zip(*row).map(move |(x, cell)| (cell, x, y)));
        cells.map(|(cell, x, y)| run(cell, 50.0 + 150.0 * x as f32, 100.0 + 12.0 * y as f32)).collect()
    };
    assert_eq!(
        texts(&[table(&[&["Port", "Ships", "Depth"], &["Aldmere", "3", "4.5"]])]),
        ["Port: Aldmere; Ships: 3; Depth: 4.5"]
    );
    let duty: &[&str] = &["Keeper of the north lamp", "Trims the wick at dusk"];
    assert_eq!(texts(&[table(&[duty; 3])]), ["Keeper of the north lamp | Trims the wick at dusk"; 3]);
}

#[test]
fn a_sentence_crosses_a_page_past_its_running_head_and_number() {
    let page = |number: &str, lines: &[&str]| {
        [vec![run("Harbour Gazette", 50.0, 30.0), run(number, 120.0, 700.0)], column(lines, 50.0, 100.0)].concat()
    };
    let pages = [
        page("11", &["The wall was finished in the", "autumn, and the first ship of"]),
        page("12", &["Marsh came in. It brought a", "load of salt."]),
        page("13", &["The second brought a load of", "rope."]),
    ];
    let wanted = [
        "Page 1 # Harbour Gazette",
        "Page 1 # The wall was finished in the autumn, and the first ship of Marsh came in.",
        "Page 2 # It brought a load of salt.",
        "Page 3 # The second brought a load of rope.",
    ];
    assert_eq!(sentences("a.pdf", pdf(&pages)), wanted);
}

#[test]
fn an_unfinished_line_is_not_joined_to_text_beyond_a_heading_or_another_sentence() {
    let unfinished = column(&["The wall was finished in the", "autumn, as is shown by table"], 50.0, 100.0);
    for between in [json!(["Lamps", 50, 160, 40, 14, 0]), run("So it stood.", 50.0, 160.0)] {
        let page =
            [unfinished.clone(), vec![between], column(&["oil was dear in all of those", "years."], 50.0, 220.0)];
        let read = texts(&[page.concat()]);
        assert_eq!((read.len(), &*read[2]), (3, "oil was dear in all of those years."));
    }
}

#[test]
fn a_hyphen_goes_only_where_the_document_shows_that_it_is_the_typesetters() {
    let lines =
        ["The well in the yard is well-", "known, and it is known to con-", "tain salt. The keeper will re-", "sign."];
    let read =
        |more: &[&str]| texts(&[[column(&lines, 50.0, 100.0), column(more, 50.0, 300.0)].concat()])[..2].join(" ");
    assert_eq!(
        read(&[]),
        "The well in the yard is well-known, and it is known to con-tain salt. The keeper will re-sign."
    );
    let hyphenated = ["A harbour has a lantern. The har-", "bour is dark without its own lan-", "tern."];
    assert_eq!(
        read(&hyphenated),
        "The well in the yard is well-known, and it is known to contain salt. The keeper will re-sign."
    );
}

#[test]
fn cells_keep_their_columns_past_blanks_wrapped_lines_and_the_end_of_a_page() {
    let row = |y: f32, cells: [&str; 3]| -> Vec<Value> {
        let lefts = [50.0, 260.0 - 5.0 * cells[1].len() as f32, 360.0 - 5.0 * cells[2].len() as f32];
        cells.iter().zip(lefts).filter(|(cell, _)| !cell.is_empty()).map(|(cell, x)| run(cell, x, y)).collect()
    };
    let header = vec![run("Details", 50.0, 100.0), run("Debit", 190.0, 100.0), run("Credit", 290.0, 100.0)];
    let first = [
        header,
        row(118.0, ["Rope from", "40.50", ""]),
        row(130.0, ["Marsh", "", ""]),
        row(148.0, ["Dues", "", "7.25"]),
    ];
    let pages = [first.concat(), row(100.0, ["Refund", "", "12.00"])];
    let wanted = [
        "Page 1 # Details: Rope from Marsh; Debit: 40.50",
        "Page 1 # Details: Dues; Credit: 7.25",
        "Page 2 # Details: Refund; Credit: 12.00",
    ];
    assert_eq!(sentences("a.pdf", pdf(&pages)), wanted);
    assert_eq!(reading("a.pdf", pdf(&pages)).document.tables.len(), 1);
}

#[test]
fn line_numbers_are_dropped_and_the_numbers_of_a_tables_rows_are_not() {
    let numbers = column(&["7", "8", "9"], 20.0, 100.0);
    let lines = ["The dredging of the harbour cost 3", "million crowns, and was done before", "the winter."];
    let wanted = "The dredging of the harbour cost 3 million crowns, and was done before the winter.";
    assert_eq!(texts(&[[numbers.clone(), column(&lines, 50.0, 100.0)].concat()]), [wanted]);
    assert_eq!(
        texts(&[[numbers, column(&["Rope", "Tar", "Oil"], 50.0, 100.0)].concat()]),
        ["7 | Rope", "8 | Tar", "9 | Oil"]
    );
}

#[test]
fn a_head_that_counts_up_like_a_page_number_is_kept() {
    let page = |number: u32| {
        vec![
            run(&format!("Invoice {number}"), 50.0, 30.0),
            run(&format!("Sold {}.", "rope ".repeat(number as usize)), 50.0, 100.0),
        ]
    };
    let read = texts(&[page(1), page(2), page(3)]);
    assert_eq!([&read[0], &read[2], &read[4]], ["Invoice 1", "Invoice 2", "Invoice 3"]);
}

#[test]
fn what_may_mislead_is_marked_and_has_a_remark_on_the_origin() {
    let cases = [
        (
            json!({ "runs": [run("It is not approved.", 50.0, 100.0)], "rules": [[78, 93, 97], [50, 150, 102]] }),
            "It is ~~not~~ approved.",
            "struck out",
        ),
        (
            json!({ "runs": [run("The sta\0on opened.", 50.0, 100.0)] }),
            "The sta\u{FFFD}on opened.",
            "could not be read",
        ),
        (json!({ "runs": [run("िकला", 50.0, 100.0)] }), "िकला", "out of order"),
        (
            json!({ "runs": [run("Paid:", 50.0, 100.0)], "fields": [["40", 78, 90, 150, 103]], "invisible": true }),
            "Paid: 40",
            "scan",
        ),
    ];
    for (page, text, remark) in cases {
        let document = reading("a.pdf", page.to_string()).document;
        assert_eq!(document.sentences[0].text, text);
        assert!(
            matches!(&document.origin.remarks[..], [only] if only.starts_with("On page 1") && only.contains(remark))
        );
    }
}

#[test]
fn hebrew_keeps_its_numbers_stops_and_brackets_in_order() {
    let seen = [(".300 ,1987", 50.0), ("בשנת", 105.0), ("(", 130.0), ("הישן", 135.0), (")", 155.0), ("הנמל", 165.0)];
    assert_eq!(texts(&[seen.map(|(text, x)| run(text, x, 100.0)).to_vec()]), ["הנמל (הישן) בשנת 1987, 300."]);
}

#[test]
fn raised_digits_ligatures_accents_and_doubled_runs_read_as_they_look() {
    let page = vec![
        run("ﬁve ", 50.0, 100.0),
        run("ﬁve ", 50.3, 100.0),
        run("caf´", 70.0, 100.0),
        run("es seat 750", 85.0, 100.0),
        json!(["2", 140, 96, 3, 6, 0]),
    ];
    assert_eq!(texts(&[page]), ["five cafés seat 750²"]);
}

#[test]
fn arabic_reads_from_the_right_with_its_ligatures_the_right_way_round() {
    let runs = [
        run("ال شيء", 50.0, 100.0),
        run("New", 85.0, 100.0),
        run("York", 105.0, 100.0),
        run("السالم في", 130.0, 100.0),
    ];
    let glyphs = ["ء", "ي", "ش", " ", "لا", "ي", "ف", " ", "م", "لا", "س", "ل", "ا"].map(|glyph| json!([glyph, 1]));
    let page = json!({ "runs": runs, "glyphs": glyphs }).to_string();
    assert_eq!(sentences("a.pdf", page), ["Page 1 # السلام في New York لا شيء"]);
}

#[test]
fn vertical_japanese_reads_from_the_rightmost_line() {
    let line = |text: &str, x: u32| json!([text, x, 50, text.chars().count() * 10, 10, 90]);
    assert_eq!(
        texts(&[vec![line("で起こる︒", 85), line("潮の満ち引きは月の引力", 100)]]),
        ["潮の満ち引きは月の引力で起こる。"]
    );
}

#[test]
fn pages_with_no_text_are_named() {
    assert_eq!(refusal("a.pdf", pdf(&[vec![], vec![]])), Refusal::Scanned);
    assert_eq!(refusal("a.pdf", pdf(&[vec![run("\u{1}\u{2}\u{3}$\u{4}", 0.0, 0.0)]])), Refusal::Unmapped);
    let remarks = reading("a.pdf", pdf(&[vec![], vec![run("Index", 0.0, 0.0)], vec![]])).remarks;
    assert!(remarks[0].starts_with("No text was found on 2 of 3 pages (1 and 3)."), "{remarks:?}");
}
