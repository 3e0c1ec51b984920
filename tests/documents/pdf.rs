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
    let title = vec![run("A short history of the harbour at Aldmere", 100.0, 60.0)];
    let wanted = [
        "A short history of the harbour at Aldmere",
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
fn a_hyphen_stays_in_a_compound_word() {
    let lines =
        ["The well in the yard is well-", "known, and it is known to con-", "tain salt from the Anglo-", "Dutch wars."];
    let wanted = "The well in the yard is well-known, and it is known to contain salt from the Anglo-Dutch wars.";
    assert_eq!(texts(&[column(&lines, 50.0, 100.0)]), [wanted]);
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
    assert!(remarks[0].starts_with("No text was found on 2 of 3 pages (1, 3)."), "{remarks:?}");
}
