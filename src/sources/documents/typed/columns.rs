//! The name and type of each column.
//!
//! "1,234" and "01/02/2024" can each be read in two ways. The other cells of the column decide, then what is known of
//! the source, then the rest of the table. If none of them does, the person is asked.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Cell, Row, dates,
    guess::{Guesses, Topic},
    tally::{Tally, Votes, fits},
};
use crate::{
    evidence::{Origin, Pause, SourceKind},
    sources::documents::Format,
};

/// Languages whose wikis write a decimal point, and those that write a decimal comma.
const DECIMAL_MARKS: [&str; 2] = ["en simple ja zh ko he hi th", "de fr it nl pt ru uk pl cs sv da fi tr id vi"];
/// In these, "4,100" is thousands. A point settles nothing, since Chile writes a thousand pesos as $1.000.
const COMMA_CURRENCIES: [&str; 7] = ["$", "£", "¥", "₹", "₩", "円", "元"];
/// A spreadsheet's numbers for the days from 1954 to 2064.
const SERIALS: RangeInclusive<f64> = 20_000.0..=60_000.0;
const DATE_NAMES: [&str; 8] = ["date", "day", "datum", "fecha", "дата", "日付", "日期", "날짜"];
pub(super) const CELLS_BETWEEN_PAUSES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColumnKind {
    Text,
    Number,
    Date,
}

impl ColumnKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Number => "number",
            Self::Date => "date",
        }
    }
}

pub struct Column {
    pub name: String,
    pub kind: ColumnKind,
    unit: String,
    /// Which of a cell's two readings holds, where that is known.
    reading: Option<usize>,
    /// Its cells that are no numbers are null, since adding text to a number gives nonsense and no error.
    drops_strays: bool,
}

pub(super) async fn columns(
    headers: &[String],
    rows: &[Row<'_>],
    origin: &Origin,
    guesses: &mut Guesses<'_>,
    pause: Pause<'_>,
) -> Vec<Column> {
    let mut tallies: Vec<Tally> = Vec::new();
    for (seen, (index, cell)) in rows.iter().flat_map(|row| row.cells.iter().enumerate()).enumerate() {
        if seen % CELLS_BETWEEN_PAUSES == 0 {
            pause().await;
        }
        tallies.resize_with(tallies.len().max(index + 1), Tally::default);
        if let Some(tally) = tallies.get_mut(index) {
            tally.count(cell);
        }
    }
    let date_order = agreed(tallies.iter().filter(|tally| tally.is_dates()).map(|tally| &tally.dates));
    let decimal_mark = agreed(tallies.iter().filter(|tally| tally.unit().is_some()).map(|tally| &tally.figures));
    let mut names = fnv::FnvHashSet::default();
    let mut columns = Vec::new();
    for (index, tally) in tallies.iter().enumerate() {
        let header = headers.get(index).filter(|header| !header.is_empty());
        let name = header.cloned().unwrap_or_else(|| format!("Column {}", index + 1));
        let mut column =
            Column { name, kind: ColumnKind::Text, unit: String::new(), reading: None, drops_strays: false };
        if let Some((unit, fitting)) = tally.unit() {
            (column.kind, column.unit) = (ColumnKind::Number, unit.to_owned());
            let has_comma = tally.figures.ambiguous.as_ref().is_some_and(|(cell, _)| cell.contains(','));
            let by_currency = (has_comma && COMMA_CURRENCIES.contains(&unit)).then_some(0);
            let likely = known_decimal_mark(origin, &tally.figures).or(decimal_mark);
            column.settle_notation(index, &tally.figures, likely.or(tally.grouped_reading()).or(by_currency), guesses);
            column.settle_strays(index, tally.filled - fitting, rows, guesses);
            column.settle_serials(index, tally, guesses);
        } else if tally.is_dates() {
            column.kind = ColumnKind::Date;
            column.settle_notation(index, &tally.dates, date_order, guesses);
        }
        let unit = format!("({})", column.unit);
        if column.kind == ColumnKind::Number && !column.unit.is_empty() && !column.name.contains(&unit) {
            column.name = format!("{} {unit}", column.name);
        }
        while !names.insert(column.name.clone()) {
            column.name = format!("{} ({})", column.name, index + 1);
        }
        columns.push(column);
    }
    columns
}

impl Column {
    fn settle_notation(&mut self, index: usize, votes: &Votes, elsewhere: Option<usize>, guesses: &mut Guesses) {
        let Some((cell, [first, second])) = &votes.ambiguous else { return };
        let likely = if votes.only == [false; 2] { elsewhere } else { agreed([votes].into_iter()) };
        let finding = format!("In “{}”, a cell such as {cell} can be read in two ways.", self.name);
        let [first, second] = match self.kind {
            ColumnKind::Date => [format!("Day first: {first}"), format!("Month first: {second}")],
            _ => [format!("Decimal point: it is {first}"), format!("Decimal comma: it is {second}")],
        };
        self.reading = guesses.make(Topic::Notation(index), finding, [&first, &second], likely);
    }

    fn settle_strays(&mut self, index: usize, count: usize, rows: &[Row], guesses: &mut Guesses) {
        if count == 0 {
            return;
        }
        let mut cells = rows.iter().filter_map(|row| Some((row.number, row.cells.get(index)?)));
        let is_stray = |cell: &str| !matches!(Cell::of(cell), Cell::Missing) && self.figure(cell).is_none();
        let Some((number, cell)) = cells.find(|(_, cell)| is_stray(cell)) else { return };
        let cell: String = cell.chars().take(40).collect();
        let finding = match count {
            1 => format!("In “{}”, “{cell}” in row {number} is not a number like the others.", self.name),
            _ => format!(
                "In “{}”, {count} cells are not numbers like the others, such as “{cell}” in row {number}.",
                self.name
            ),
        };
        let options = ["Count such cells as empty", "Give the code the whole column as text"];
        match guesses.make(Topic::Strays(index), finding, options, None) {
            Some(0) => self.drops_strays = true,
            Some(_) => {
                self.kind = ColumnKind::Text;
                guesses.made.retain(|guess| guess.topic != Topic::Notation(index));
            }
            None => {}
        }
    }

    fn settle_serials(&mut self, index: usize, tally: &Tally, guesses: &mut Guesses) {
        let is_plain = self.kind == ColumnKind::Number && self.unit.is_empty() && tally.figures.ambiguous.is_none();
        let in_range = |(least, most): &(f64, f64)| is_plain && SERIALS.contains(least) && SERIALS.contains(most);
        let Some((least, _)) = tally.range.filter(in_range) else { return };
        let name = self.name.to_lowercase();
        let is_named = DATE_NAMES.iter().any(|word| name.split([' ', '_']).any(|part| part == *word));
        let finding =
            format!("“{}” holds numbers such as {least}, which is how a spreadsheet stores a day.", self.name);
        let dates = format!("Dates: it is {}", dates::from_serial(least).unwrap_or_default());
        if guesses.make(Topic::Serials(index), finding, ["Numbers", &dates], Some(is_named.into())) == Some(1) {
            self.kind = ColumnKind::Date;
        }
    }

    /// A cell's number. While the notation is unsettled, its mark is taken to part thousands.
    pub(super) fn figure(&self, cell: &str) -> Option<f64> {
        match Cell::of(cell) {
            Cell::Figure(figure) if fits(&figure.unit, &self.unit) => {
                choose(figure.readings, self.reading.or(Some(cell.contains('.').into())))
            }
            _ => None,
        }
    }

    pub(super) fn value(&self, cell: &str) -> Value {
        if self.kind == ColumnKind::Text {
            return if cell.is_empty() { Value::Null } else { cell.into() };
        }
        let typed = match (self.kind, Cell::of(cell)) {
            (_, Cell::Missing) => Some(Value::Null),
            (ColumnKind::Date, Cell::Date(readings)) => choose(readings, self.reading).map(Value::from),
            (ColumnKind::Date, Cell::Figure(figure)) => {
                let serial = choose(figure.readings, None).filter(|days| SERIALS.contains(days));
                serial.and_then(dates::from_serial).map(Value::from)
            }
            (ColumnKind::Number, Cell::Figure(figure)) if fits(&figure.unit, &self.unit) => {
                let is_whole = |number: f64| number.fract() == 0.0 && number.abs() < 1e15;
                let number = choose(figure.readings, self.reading);
                number.map(|number| if is_whole(number) { (number as i64).into() } else { number.into() })
            }
            _ => self.drops_strays.then_some(Value::Null),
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

/// The reading that some cell demands, unless another cell demands the other.
fn agreed<'a>(votes: impl Iterator<Item = &'a Votes>) -> Option<usize> {
    match votes.fold([false; 2], |[first, second], votes| [first || votes.only[0], second || votes.only[1]]) {
        [true, false] => Some(0),
        [false, true] => Some(1),
        _ => None,
    }
}

fn known_decimal_mark(origin: &Origin, votes: &Votes) -> Option<usize> {
    match origin.kind {
        SourceKind::Wiki | SourceKind::Samples => {
            DECIMAL_MARKS.iter().position(|languages| languages.split(' ').any(|known| known == origin.language))
        }
        // A workbook holds real numbers, which its reader writes with a point and no last zero. Anything else was typed.
        SourceKind::Documents => {
            let (cell, _) = votes.ambiguous.as_ref()?;
            (Format::of(&origin.title).is_workbook() && !cell.contains(',') && !cell.ends_with('0')).then_some(0)
        }
        _ => None,
    }
}
