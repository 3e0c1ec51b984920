//! A table's cells as numbers and dates, for code to calculate on.
//!
//! "1,234" and "01/02/2024" can each be read in two ways. The other cells of the column decide, then what is known of
//! the source, then the rest of the table. If none of them does, the cell stays text and a doubt says so.

pub(super) mod cell;
mod dates;
mod numbers;
mod tally;

use serde_json::Value;

use self::{cell::Cell, tally::Tally};
use super::Format;
use crate::evidence::{Origin, Pause, SourceKind, Table};

const TOTALS: [&str; 10] =
    ["total", "totals", "grand total", "sum", "gesamt", "summe", "totale", "итого", "合計", "合计"];
/// Languages whose wikis write a decimal point, and those that write a decimal comma.
const DECIMAL_MARKS: [&str; 2] = ["en simple ja zh ko he hi th", "de fr it nl pt ru uk pl cs sv da fi tr id vi"];
const CELLS_BETWEEN_PAUSES: usize = 256;

pub struct TypedRows<'a> {
    rows: &'a [Vec<String>],
    columns: Vec<Column>,
    /// What was left as text or left out, and why. For the person and for the coder.
    pub doubts: Vec<String>,
}

struct Column {
    name: String,
    kind: Kind,
    /// Which of a cell's two readings holds, where that is known.
    reading: Option<usize>,
}

#[derive(Clone, PartialEq)]
enum Kind {
    Text,
    Number { unit: String },
    Date,
}

/// Reads `table` once to settle the type of each column. A last row of totals is left out.
pub async fn typed_rows<'a>(table: &'a Table, origin: &Origin, pause: Pause<'_>) -> TypedRows<'a> {
    let mut doubts = Vec::new();
    let is_total = |cell: &String| TOTALS.contains(&cell.trim_end_matches(':').to_lowercase().as_str());
    let rows = match table.rows.split_last() {
        Some((last, rows)) if rows.len() > 1 && last.iter().take(2).any(is_total) => {
            doubts.push("The last row holds totals, so calculations leave it out.".to_owned());
            rows
        }
        _ => &table.rows,
    };
    let mut tallies: Vec<Tally> = Vec::new();
    let cells = rows.iter().flat_map(|row| row.iter().enumerate());
    for (seen, (column, cell)) in cells.enumerate() {
        if seen % CELLS_BETWEEN_PAUSES == 0 {
            pause().await;
        }
        if tallies.len() <= column {
            tallies.push(Tally::default());
        }
        if let Some(tally) = tallies.get_mut(column) {
            tally.count(cell);
        }
    }
    let kinds: Vec<Kind> = tallies.iter().map(Tally::kind).collect();
    let across = |is_date: bool| {
        let alike =
            tallies.iter().zip(&kinds).filter(|(_, kind)| **kind != Kind::Text && (**kind == Kind::Date) == is_date);
        alike.fold([false; 2], |[a, b], (tally, kind)| {
            let [first, second] = tally.votes(kind).only;
            [a || first, b || second]
        })
    };
    let (date_order, decimal_mark) = (sole(across(true)), sole(across(false)));
    let mut names = fnv::FnvHashSet::default();
    let mut columns = Vec::new();
    for (index, (tally, kind)) in tallies.iter().zip(kinds).enumerate() {
        let votes = tally.votes(&kind);
        let elsewhere = if kind == Kind::Date {
            date_order
        } else {
            known_decimal_mark(origin, votes.ambiguous.as_deref()).or(decimal_mark)
        };
        let reading = if votes.only == [false; 2] { elsewhere } else { sole(votes.only) };
        let mut name = column_name(table.headers.get(index), index, &kind);
        while !names.insert(name.clone()) {
            name = format!("{name} ({})", index + 1);
        }
        doubts.extend(tally.doubt(&name, &kind, reading));
        columns.push(Column { name, kind, reading });
    }
    TypedRows { rows, columns, doubts }
}

impl TypedRows<'_> {
    /// An object for each row, made as it is asked for. Numbers are as written ("12%" is 12, under a name that ends
    /// in "(%)"), dates are ISO 8601 text, and a missing value is null.
    pub fn iter(&self) -> impl Iterator<Item = Value> {
        self.rows.iter().map(|row| {
            let cells = row.iter().map(String::as_str).chain(std::iter::repeat(""));
            self.columns.iter().zip(cells).map(|(column, cell)| (column.name.clone(), column.value(cell))).collect()
        })
    }
}

impl Column {
    fn value(&self, cell: &str) -> Value {
        let typed = match (&self.kind, Cell::of(cell)) {
            (Kind::Text, _) => cell.is_empty().then_some(Value::Null),
            (_, Cell::Missing) => Some(Value::Null),
            (Kind::Date, Cell::Date(readings)) => choose(readings, self.reading).map(Value::from),
            (Kind::Number { unit }, Cell::Figure(figure)) if figure.unit == *unit => {
                let is_whole = |number: f64| number.fract() == 0.0 && number.abs() < 1e15;
                let number = choose(figure.readings, self.reading);
                number.map(|number| if is_whole(number) { (number as i64).into() } else { number.into() })
            }
            _ => None,
        };
        typed.unwrap_or_else(|| cell.into())
    }
}

fn choose<T: PartialEq>(readings: [Option<T>; 2], reading: Option<usize>) -> Option<T> {
    match readings {
        [Some(first), Some(second)] if first != second => [first, second].into_iter().nth(reading?),
        [first, second] => first.or(second),
    }
}

fn sole(possible: [bool; 2]) -> Option<usize> {
    match possible {
        [true, false] => Some(0),
        [false, true] => Some(1),
        _ => None,
    }
}

fn known_decimal_mark(origin: &Origin, cell: Option<&str>) -> Option<usize> {
    match origin.kind {
        SourceKind::Wiki | SourceKind::Samples => {
            DECIMAL_MARKS.iter().position(|languages| languages.split(' ').any(|known| known == origin.language))
        }
        // A workbook holds real numbers, which its reader writes with a point. A comma shows text that someone typed.
        SourceKind::Documents => (Format::of(&origin.title) == Some(Format::Xlsx) && !cell?.contains(',')).then_some(0),
        _ => None,
    }
}

fn column_name(header: Option<&String>, index: usize, kind: &Kind) -> String {
    let header = header.filter(|header| !header.is_empty()).cloned().unwrap_or_else(|| format!("Column {}", index + 1));
    match kind {
        Kind::Number { unit } if !unit.is_empty() && !header.contains(&format!("({unit})")) => {
            format!("{header} ({unit})")
        }
        _ => header,
    }
}
