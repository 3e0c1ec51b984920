use footnote::evidence::{Origin, SourceKind, Table};
use serde_json::{Value, json};

use crate::typed;

fn table(headers: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Table {
    Table {
        headers: headers.iter().map(|header| header.to_string()).collect(),
        rows: rows.collect(),
        ..Table::default()
    }
}

fn file(name: &str) -> Origin {
    Origin { kind: SourceKind::Documents, title: name.to_owned(), ..Origin::default() }
}

/// The key and values of one column, and its doubts.
fn column(cells: &[&str], origin: &Origin) -> (String, Value, Vec<String>) {
    let (rows, doubts) = typed(&table(&["A"], cells.iter().map(|cell| vec![cell.to_string()])), origin);
    let key = rows[0].as_object().unwrap().keys().next().unwrap().clone();
    (key.clone(), rows.as_array().unwrap().iter().map(|row| row[&key].clone()).collect(), doubts)
}

#[test]
fn a_column_settles_how_each_of_its_cells_is_read() {
    let cases: &[(&[&str], &str, Value)] = &[
        (&["1,234,567", "1,234", "−3.5", "n/a", "#DIV/0!"], "A", json!([1234567, 1234, -3.5, null, null])),
        (&["1,234", "0,5"], "A", json!([1.234, 0.5])),
        (&["1.234", "1.234.567"], "A", json!([1234, 1234567])),
        (&["1\u{A0}234,5", "1'000", "１２", "٣٤", "5-", "(6)"], "A", json!([1234.5, 1000, 12, 34, -5, -6])),
        (&["12,34,567", ".5", "+2"], "A", json!([1234567, 0.5, 2])),
        (&["12%", "-0.5 %"], "A (%)", json!([12, -0.5])),
        (&["$1,200.50", "-$3", "($4)"], "A ($)", json!([1200.5, -3, -4])),
        (&["$4,100 ", "5,200", " $-   ", "$(500)"], "A ($)", json!([4100, 5200, 0, -500])),
        (&["4,100", "5,200", "900"], "A", json!([4100, 5200, 900])),
        (&["4.100,50 €", "12,- €", "(7) €"], "A (€)", json!([4100.5, 12, -7])),
        (&["CHF 1'200.–", "CHF -3.50"], "A (CHF)", json!([1200, -3.5])),
        (&["'12", "=\"14\""], "A", json!([12, 14])),
        (&["007", "120"], "A", json!(["007", "120"])),
        (&["1234567890123456789"], "A", json!(["1234567890123456789"])),
        (&["1st", "2nd", "NA", "3-4", "1.2.3"], "A", json!(["1st", "2nd", "NA", "3-4", "1.2.3"])),
        (&["01/02/2024", "31/01/2024"], "A", json!(["2024-02-01", "2024-01-31"])),
        (&["01/02/2024", "1/31/2024 1:05 PM"], "A", json!(["2024-01-02", "2024-01-31T13:05"])),
        (
            &["2024年1月31日", "3rd Sept 2024", "2024-01-31T09:30:00Z"],
            "A",
            json!(["2024-01-31", "2024-09-03", "2024-01-31T09:30:00Z"]),
        ),
        (&["2023-02-29", "01/02/24"], "A", json!(["2023-02-29", "01/02/24"])),
    ];
    for (cells, key, values) in cases {
        assert_eq!(column(cells, &file("a.csv")), (key.to_string(), values.clone(), vec![]), "{cells:?}");
    }
}

#[test]
fn what_cannot_be_settled_is_put_to_the_person() {
    let cases: &[(&[&str], Value, &str)] = &[
        (&["1,234", "12"], json!(["1,234", 12]), "such as 1,234"),
        (&["1,234", "1.5", "2,5"], json!(["1,234", 1.5, 2.5]), "such as 1,234"),
        (&["$1.250", "$3"], json!(["$1.250", 3]), "such as $1.250"),
        (&["01/02/2024", "03/03/2024"], json!(["01/02/2024", "2024-03-03"]), "such as 01/02/2024"),
        (&["500", "600", "1.2 million"], json!([500, 600, "1.2 million"]), "“1.2 million” in row 3"),
        (&["$5", "$6", "€7"], json!([5, 6, "€7"]), "“€7” in row 3"),
    ];
    for (cells, values, doubt) in cases {
        let (_, read, doubts) = column(cells, &file("a.csv"));
        assert_eq!(read, *values);
        assert!(doubts[0].contains(doubt), "{doubts:?}");
    }
}

#[test]
fn the_source_or_another_column_settles_the_rest() {
    let wiki = |language: &str| Origin { language: language.to_owned(), ..Origin::default() };
    assert_eq!(column(&["83,879"], &wiki("en")).1, json!([83879]));
    assert_eq!(column(&["83,879"], &wiki("de")).1, json!([83.879]));
    assert_eq!(column(&["3.252"], &file("a.xlsx")).1, json!([3.252]));
    assert_eq!(column(&["3,142"], &file("a.xlsx")).1, json!(["3,142"]));
    let row = ["83,879", "8.9", "45000"].map(String::from).to_vec();
    let (rows, doubts) = typed(&table(&["A", "A", "Due date"], [row].into_iter()), &file("a.csv"));
    assert_eq!(rows, json!([{ "A": 83879, "A (2)": 8.9, "Due date": "2023-03-15" }]));
    assert_eq!(doubts, [""; 0]);
    assert_eq!(column(&["45000"], &file("a.csv")).1, json!([45000]));
}
