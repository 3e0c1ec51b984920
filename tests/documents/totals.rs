//! However a table is saved, it gives its one total, or a question whose true answer gives it.

use footnote::{
    evidence::{Origin, SourceKind, Table},
    sources::documents::{Choices, Guess, Topic, read::no_pause, typed_rows},
};
use futures::FutureExt;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::json;

use crate::{reading, typed};

/// The sum of the last column, the number of rows, and the guesses.
fn total(file: &[u8], choices: &[(Topic, usize)]) -> (f64, usize, Vec<Guess>) {
    let document = reading("sales.csv", file).document;
    assert_eq!(document.tables.len(), 1);
    let typed = typed_rows(&document.tables[0], &document.origin, choices, &no_pause).now_or_never().unwrap();
    let sum: f64 = typed.values().filter_map(|row| row.last()?.as_f64()).sum();
    ((sum * 100.0).round() / 100.0, typed.count(), typed.guesses)
}

fn sheet(rows: &str) -> Vec<u8> {
    format!("Port,Fee\n{}", rows.replace('|', "\n")).into_bytes()
}

#[test]
fn a_sum_is_known_by_its_arithmetic_whatever_it_is_called() {
    let cases = [
        ("Vey,4100|Skarn,5200|Orle,3300|Yhteensä,12600", 12_600.0),
        ("Vey,4100|Skarn,5200|Orle,3300|,12600||Source: the harbour office,", 12_600.0),
        ("World,12600|Vey,4100|Skarn,5200|Orle,3300", 12_600.0),
        ("Vey,2000|Vey,2100|Vey yht.,4100|Orle,3300|Orle yht.,3300|Kaikki,7400", 7_400.0),
        ("Rope,100|Tar,200|Subtotal,300|Tax,60|Total,360", 360.0),
        ("North,4130|Vey,2010|Orle,2120|South,5270|Skarn,5110|Brück,160|Grand Total,9400", 9_400.0),
        ("Vey,333.3|Skarn,333.3|Orle,333.3|Total,1000", 999.9),
        ("Vey,5|Port,Fee|Orle,7", 12.0),
        // These only look like sums.
        ("Vey,100|Skarn,200|Orle,300|Total,600", 600.0),
        ("Shell,40|Total,70|Eni,20|Total,130", 130.0),
        ("Vey,1|Skarn,2|Orle,3|Brück,9|Aldmere,4", 19.0),
        ("Vey,50|Skarn,50|Orle,50|Brück,50", 200.0),
    ];
    for (rows, wanted) in cases {
        let (sum, _, guesses) = total(&sheet(rows), &[]);
        assert_eq!((sum, guesses.iter().find(|guess| guess.chosen.is_none())), (wanted, None), "{rows}");
    }
}

#[test]
fn a_row_that_may_be_data_is_asked_about_and_either_answer_holds() {
    let cases = [
        ("Vey,100|Skarn,200|Orle,300", [300.0, 600.0]),
        ("Vey,100|Skarn,250|Total,420", [350.0, 770.0]),
        ("Vey,4100|Skarn,5300|Orle,3200|Keskiarvo,4200", [12_600.0, 16_800.0]),
        ("Vey,4100|Skarn,5200|Total,9300|Last year,8000", [9_300.0, 17_300.0]),
    ];
    for (rows, sums) in cases {
        let questions: Vec<Guess> =
            total(&sheet(rows), &[]).2.into_iter().filter(|guess| guess.chosen.is_none()).collect();
        assert_eq!(questions.len(), 1, "{rows}: {questions:?}");
        assert_eq!([0, 1].map(|option| total(&sheet(rows), &[(questions[0].topic, option)]).0), sums, "{rows}");
    }
}

#[test]
fn rows_with_fewer_cells_than_most_are_not_taken_for_titles() {
    let (sum, count, _) = total(b"Port,,Fee\nVey,,40\nOrle,late,52\nSkarn,late,33\nAldmere,paid,8", &[]);
    assert_eq!((sum, count), (133.0, 4));
}

#[test]
fn a_table_that_the_first_release_stored_with_its_header_as_data_is_totalled_rightly() {
    let cells = |row: &str| row.split(',').map(str::to_owned).collect();
    let rows = ["1,Port,2022,2023", "2,Vey,1800,2700", "3,Orle,4000,4400", "4,All ports,5800,7100"].map(cells).to_vec();
    let table = Table { headers: cells("Row"), rows, ..Table::default() };
    let origin = Origin { kind: SourceKind::Documents, title: "fees.csv".to_owned(), ..Origin::default() };
    let wanted = json!([
        { "Row": 2, "Port": "Vey", "2022": 1800, "2023": 2700 },
        { "Row": 3, "Port": "Orle", "2022": 4000, "2023": 4400 },
    ]);
    assert_eq!(typed(&table, &origin), (wanted, vec![]));
}

#[test]
fn a_sure_guess_can_be_overruled() {
    let file = sheet("Vey,4100|Skarn,5200|Total,9300");
    assert_eq!(total(&file, &[(Topic::Rows(3), 1)]).0, 18_600.0);
    assert_eq!(total(b"Port,2022,2023\nVey,1,2", &[(Topic::Header, 1)]).0, 2_025.0);
    assert_eq!(total(&sheet("Vey,\"$1,250\"|Orle,$3"), &[(Topic::Notation(2), 1)]).0, 4.25);
    let stray = sheet("Vey,4|Skarn,tbc|Orle,7");
    assert_eq!([0, 1].map(|option| total(&stray, &[(Topic::Strays(2), option)]).0), [11.0, 0.0]);
}

#[test]
fn a_long_table_keeps_equal_amounts_and_loses_its_subtotals() {
    assert_eq!(total(&sheet(&["Vey,40"; 5000].join("|")), &[]).0, 200_000.0);
    let group = |number: u32| {
        let fees = [1203 + number * 7, 457 + number * 13, 88 + number];
        format!("Vey,{}|Orle,{}|Skarn,{}|Välisumma,{}", fees[0], fees[1], fees[2], fees.iter().sum::<u32>())
    };
    let file = sheet(&(0..100).map(group).collect::<Vec<_>>().join("|"));
    let (sum, count, guesses) = total(&file, &[]);
    assert_eq!((sum, count), (278_750.0, 300), "{guesses:?}");
}

#[test]
fn a_ledger_of_small_amounts_loses_no_row_to_a_chance_sum() {
    let mut random = fastrand::Rng::with_seed(3);
    let lengths = [[12; 40].as_slice(), &[60; 20], &[400; 4], &[3000; 2]].concat();
    let mut asked = 0;
    for (number, length) in lengths.iter().enumerate() {
        let amounts: Vec<i32> = (0..*length).map(|_| random.i32([1, -40][number % 2]..40)).collect();
        let mut row = |amount: &i32| {
            let memo = if random.u8(..10) == 0 { "" } else { "paid" };
            format!("{},{memo},{amount}\n", ["Vey", "Orle", "Skarn"][random.usize(..3)])
        };
        let file = format!("Port,Memo,Fee\n{}", amounts.iter().map(&mut row).collect::<String>());
        let (sum, count, guesses) = total(file.as_bytes(), &[]);
        assert_eq!((sum, count), (amounts.iter().sum::<i32>().into(), *length), "{guesses:?}");
        asked += usize::from(guesses.iter().any(|guess| guess.chosen.is_none()));
    }
    assert!(asked * 4 < lengths.len(), "{asked} of {} ledgers raise a question", lengths.len());
}

#[derive(Clone, Debug)]
struct Dress {
    separator: char,
    /// For thousands and for decimals.
    marks: (&'static str, &'static str),
    /// `#` stands for the digits: of an amount, and of one below zero.
    patterns: (&'static str, &'static str),
    has_cents: bool,
    has_units: bool,
    encoding: &'static str,
    title: &'static str,
    /// `#` stands for the name of the group.
    subtotal: Option<&'static str>,
    total: Option<&'static str>,
    note: &'static str,
}

fn dresses() -> impl Strategy<Value = Dress> {
    let patterns = [("#", "-#"), ("$#", "-$#"), (" £# ", " £(#)"), ("# €", "-# €"), ("#", "(#)"), ("EUR #", "EUR #-")];
    let parts = (
        select(&[',', ';', '\t'][..]),
        select(&[("", "."), (",", "."), (".", ","), ("\u{A0}", ","), ("'", ".")][..]),
        select(patterns.to_vec()),
        any::<(bool, bool)>(),
        select(&["UTF-8", "marked UTF-8", "UTF-16", "windows-1252"][..]),
        select(&["", "Café sales\n\n", "Harbour office\nFirst quarter of 2024\n"][..]),
        prop::option::of(select(&["# Total", "Subtotal", "Välisumma", ""][..])),
        prop::option::of(select(&["Total revenue", "Yhteensä", "Összesen", ""][..])),
        select(&["", "\nSource: the café’s till\n", "* Before tax\n"][..]),
    );
    let dress = |(separator, marks, patterns, (has_cents, has_units), encoding, title, subtotal, total, note)| Dress {
        separator,
        marks,
        patterns,
        has_cents,
        has_units,
        encoding,
        title,
        subtotal,
        total,
        note,
    };
    // Dollars and pounds are written with a decimal point.
    parts
        .prop_map(dress)
        .prop_filter("notation", |dress| dress.marks.1 == "." || !dress.patterns.0.contains(['$', '£']))
}

impl Dress {
    fn amount(&self, value: i64) -> String {
        let (whole, cents) = if self.has_cents {
            (value / 100, format!("{}{:02}", self.marks.1, value.abs() % 100))
        } else {
            (value, String::new())
        };
        let digits = whole.abs().to_string();
        let groups: Vec<&str> =
            digits.as_bytes().rchunks(3).rev().map(|group| str::from_utf8(group).unwrap()).collect();
        if value < 0 { self.patterns.1 } else { self.patterns.0 }.replace('#', &(groups.join(self.marks.0) + &cents))
    }

    /// The file, and for each of its table's rows whether it is data.
    fn save(&self, groups: &[Vec<(i64, i64)>]) -> (Vec<u8>, Vec<bool>) {
        let line = |label: &str, units: String, amount: String| {
            let cells = [Some(label.to_owned()), self.has_units.then_some(units), Some(amount)];
            let quoted = |cell: String| if cell.contains(self.separator) { format!("\"{cell}\"") } else { cell };
            cells.into_iter().flatten().map(quoted).collect::<Vec<_>>().join(&self.separator.to_string()) + "\r\n"
        };
        let sum = |label: &str, rows: &[(i64, i64)]| {
            line(
                label,
                rows.iter().map(|row| row.0).sum::<i64>().to_string(),
                self.amount(rows.iter().map(|row| row.1).sum()),
            )
        };
        let mut rows: Vec<(String, bool)> = Vec::new();
        for (group, name) in groups.iter().zip(["Café north", "South", "East", "West"]) {
            rows.extend(group.iter().map(|row| (sum(name, &[*row]), true)));
            rows.extend(self.subtotal.map(|label| (sum(&label.replace('#', name), group), false)));
        }
        rows.extend(self.total.map(|label| (sum(label, &groups.concat()), false)));
        let (lines, is_data): (String, Vec<bool>) = rows.into_iter().unzip();
        let text = [self.title, &line("Region", "Units".into(), "Revenue".into()), &lines, self.note].concat();
        let bytes = match self.encoding {
            "UTF-8" => text.into_bytes(),
            "marked UTF-8" => format!("\u{FEFF}{text}").into_bytes(),
            "UTF-16" => [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
            _ => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        };
        (bytes, is_data)
    }
}

fn groups() -> impl Strategy<Value = Vec<Vec<(i64, i64)>>> {
    let amount =
        prop_oneof![6 => 100..900_000_i64, 3 => (1..90_i64).prop_map(|hundreds| hundreds * 100), 1 => -900..-1_i64];
    (
        prop::collection::vec((1..40_i64, amount), 2..6),
        prop::collection::vec(prop::collection::vec((1..40_i64, 100..900_000_i64), 1..6), 1..4),
    )
        .prop_map(|(first, rest)| [vec![first], rest].concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn one_table_gives_one_total_however_it_is_dressed(groups in groups(), dress in dresses()) {
        let (file, is_data) = dress.save(&groups);
        let rows = groups.concat();
        let wanted = rows.iter().map(|row| row.1).sum::<i64>() as f64 / if dress.has_cents { 100.0 } else { 1.0 };
        let mut choices = Choices::new();
        loop {
            let (sum, count, guesses) = total(&file, &choices);
            let Some(question) = guesses.iter().find(|guess| guess.chosen.is_none()) else {
                prop_assert_eq!((sum, count), (wanted, rows.len()), "{}\n{:?}", String::from_utf8_lossy(&file), guesses);
                break;
            };
            choices.push((question.topic, match question.topic {
                Topic::Notation(_) => usize::from(dress.marks.1 == ","),
                Topic::Rows(row) => usize::from(is_data[row - 1]),
                _ => panic!("nothing else is in doubt: {question:?}\n{}", String::from_utf8_lossy(&file)),
            }));
        }
    }
}
