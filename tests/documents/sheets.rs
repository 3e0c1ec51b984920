use footnote::sources::documents::{MAX_COLUMNS, Refusal};
use serde_json::{Value, json};

use crate::{reading, refusal, sentences, typed};

const CLEAN: &str = "Port,Opened,Ships\nAldmere,1901-03-25,1200.5\n\"Brück, north\",1950-11-02,-84\n";

/// The rows of each table, without their numbers.
fn tables(csv: &str) -> Vec<Value> {
    let document = reading("ports.csv", csv).document;
    let mut tables: Vec<Value> = document.tables.iter().map(|table| typed(table, &document.origin).0).collect();
    for row in tables.iter_mut().flat_map(|rows| rows.as_array_mut().unwrap()) {
        row.as_object_mut().unwrap().shift_remove("Row");
    }
    tables
}

#[test]
fn a_table_gives_the_same_values_however_it_was_saved() {
    let wanted = [json!([
        { "Port": "Aldmere", "Opened": "1901-03-25", "Ships": 1200.5 },
        { "Port": "Brück, north", "Opened": "1950-11-02", "Ships": -84 },
    ])];
    let saved = [
        CLEAN.to_owned(),
        "Port;Opened;Ships\r\nAldmere;25.03.1901;1.200,5\r\nBrück, north;02.11.1950;-84".to_owned(),
        "sep=\t\nPort\tOpened\tShips\t\nAldmere\t3/25/1901\t1,200.5\t\nBrück, north\t11/2/1950\t(84)\t\n\t\t\t\n"
            .to_owned(),
        "Port, Opened, Ships\nAldmere, 25 Mar 1901, 1.2005E+03\n \"Brück, north\", \"November 2, 1950\", −84\n"
            .to_owned(),
        format!("Harbour report,,\n,,\n{CLEAN}"),
        format!("Exported,2024-05-01\nBy,Harbour office\n\n{CLEAN}"),
        format!("Exported,2024-05-01\nBy,Harbour office\nPages,One\n{CLEAN}"),
        format!("```csv\n{CLEAN}```\n"),
        format!("{CLEAN}Total,,1116.5\n"),
        CLEAN.replacen('\n', "\n,-,-\n\n", 1),
    ];
    for csv in saved {
        assert_eq!(tables(&csv), wanted, "{csv}");
    }
}

#[test]
fn each_row_is_quoted_with_the_number_that_a_spreadsheet_shows() {
    let csv = "Harbour report\n\nPort,Ships\n\"Ald\nmere\",3\n\nCorvale,4";
    let wanted = ["Harbour report", "Row: 4; Port: Ald mere; Ships: 3", "Row: 6; Port: Corvale; Ships: 4"];
    assert_eq!(sentences("ports.csv", csv), wanted);
}

#[test]
fn headers_are_found_in_their_many_shapes() {
    let cases = [
        ("Port,Depth\n,m\nAldmere,4", json!({ "Port": "Aldmere", "Depth (m)": 4 })),
        (
            "Port,2023,,2024,\n,In,Out,In,Out\nAldmere,1,2,3,4",
            json!({ "Port": "Aldmere", "2023 (In)": 1, "2023 (Out)": 2, "2024 (In)": 3, "2024 (Out)": 4 }),
        ),
        ("Port,1950,2000\nAldmere,3,4", json!({ "Port": "Aldmere", "1950": 3, "2000": 4 })),
        (",In,Out\nAldmere,3,4\nCorvale,5,6", json!({ "Column 2": "Aldmere", "In": 3, "Out": 4 })),
        (
            "Port,2022,2023\nAldmere,1800,2700\nCorvale,4000,4400",
            json!({ "Port": "Aldmere", "2022": 1800, "2023": 2700 }),
        ),
        ("Port,2024-01-31\nAldmere,3", json!({ "Port": "Aldmere", "2024-01-31": 3 })),
        ("Marsh,1950,1990\nTern,1948,2001", json!({ "Column 2": "Marsh", "Column 3": 1950, "Column 4": 1990 })),
        ("Aldmere,3\nCorvale,4", json!({ "Column 2": "Aldmere", "Column 3": 3 })),
        ("Port,Keeper\nAldmere,Marsh", json!({ "Port": "Aldmere", "Keeper": "Marsh" })),
        (
            "Port,Keeper,Ships\nAldmere,,3\nCorvale,,4\nBrück,,5",
            json!({ "Port": "Aldmere", "Keeper": null, "Ships": 3 }),
        ),
        ("Depth\n4,5\n12,25", json!({ "Depth": 4.5 })),
    ];
    for (csv, first_row) in cases {
        assert_eq!(tables(csv)[0][0], first_row, "{csv}");
    }
}

#[test]
fn a_first_row_that_may_be_data_labels_no_quote_and_is_asked_about() {
    let csv = "Marsh,Aldmere\nTern,Corvale";
    assert_eq!(sentences("keepers.csv", csv), ["Row: 1; Marsh; Aldmere", "Row: 2; Tern; Corvale"]);
    assert!(reading("keepers.csv", csv).remarks[0].contains("(Marsh | Aldmere) may name the columns"));
}

#[test]
fn a_web_page_or_a_list_under_excels_name_is_read_as_what_it_is() {
    assert_eq!(sentences("a.xls", "Port\tShips\nAldmere\t3"), ["Row: 2; Port: Aldmere; Ships: 3"]);
    assert_eq!(sentences("a.xls", "<table><tr><th>Port<th>Ships<tr><td>Vey<td>3</table>"), ["Port: Vey; Ships: 3"]);
}

#[test]
fn a_second_table_below_the_first_has_its_own_header() {
    let read = tables("Port,Ships\nAldmere,3\n\nKeepers\nName,Age\nMarsh,61");
    assert_eq!(read, [json!([{ "Port": "Aldmere", "Ships": 3 }]), json!([{ "Name": "Marsh", "Age": 61 }])]);
}

#[test]
fn a_small_file_cannot_grow_without_limit() {
    assert_eq!(refusal("wide.csv", "a,".repeat(MAX_COLUMNS + 1)), Refusal::TooWide);
    let header: Vec<String> = (0..1000).map(|column| format!("{}{column}", "潮".repeat(120))).collect();
    assert_eq!(
        refusal("long.csv", header.join(",") + &format!("\n{}1", "1,".repeat(999)).repeat(800)),
        Refusal::Inflates
    );
}

#[test]
fn a_broken_row_is_named() {
    assert_eq!(refusal("a.csv", "Port,Ships\nAldmere,3\n\"Corvale,4\nBrück,5\n"), Refusal::OpenQuote(3));
    let remarks = reading("a.csv", "Port,Ships\nAldmere,3\nCorvale,1,200\nBrück,5\n").remarks;
    assert!(remarks[0].starts_with("Row 3 has more cells than the header."), "{remarks:?}");
}
