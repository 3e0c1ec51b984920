//! A table as code gets it: its rows of data, with their cells as numbers and dates, and all that had to be guessed.

pub(super) mod cell;
mod columns;
mod dates;
mod guess;
pub(super) mod header;
mod numbers;
mod rows;
mod sums;
mod tally;

use std::borrow::Cow;

pub use columns::{Column, ColumnKind};
pub use guess::{Choices, Guess, Topic};
use serde_json::Value;

use self::{cell::Cell, columns::columns, guess::Guesses, header::FirstRow, rows::Sheet};
use super::Format;
use crate::evidence::{Origin, Pause, SourceKind, Table};

/// The names of the column that leads a sheet's table with each row's number. The second serves if the first is taken.
pub(super) const ROW_HEADERS: [&str; 2] = ["Row", "Sheet row"];

pub struct TypedRows<'a> {
    rows: Vec<Row<'a>>,
    pub columns: Vec<Column>,
    pub guesses: Vec<Guess>,
    /// How many rows are no data. The guesses say which, and why.
    pub left_out: usize,
}

struct Row<'a> {
    /// Its place in the stored table, where the header is 0.
    stored: usize,
    /// As the person would count it.
    number: usize,
    cells: Cow<'a, [String]>,
}

/// Works on the table as it is stored, so that every document gains from what is learned here.
pub async fn typed_rows<'a>(
    table: &'a Table,
    origin: &Origin,
    choices: &[(Topic, usize)],
    pause: Pause<'_>,
) -> TypedRows<'a> {
    let mut guesses = Guesses { choices, made: Vec::new() };
    let is_own = origin.kind == SourceKind::Documents;
    let is_sheet = is_own
        && Format::of(&origin.title).is_sheet()
        && table.headers.first().is_some_and(|header| ROW_HEADERS.contains(&header.as_str()));
    let first_column = usize::from(is_sheet);
    let row = |(stored, cells): (usize, &'a Vec<String>)| {
        let number = cells.first().filter(|_| is_sheet).and_then(|number| number.parse().ok());
        Row { stored, number: number.unwrap_or(stored), cells: Cow::Borrowed(cells) }
    };
    let mut rows: Vec<Row> = (1..).zip(&table.rows).map(row).collect();
    let mut headers = table.headers.clone();
    if is_own {
        settle_header(&mut headers, &mut rows, first_column, &mut guesses);
    }

    // Sums and notes can only be found in typed columns, and must then have no say in the columns' types.
    let mut first_guesses = Guesses { choices, made: Vec::new() };
    let mut typed = columns(&headers, &rows, origin, &mut first_guesses, pause).await;
    let sheet = Sheet { headers: &headers, rows: &rows, columns: &typed, first_column };
    let left_out = sheet.left_out(&mut guesses, pause).await;
    if left_out.is_empty() {
        guesses.made.extend(first_guesses.made);
    } else {
        rows =
            rows.into_iter().enumerate().filter(|(place, _)| !left_out.contains(place)).map(|(_, row)| row).collect();
        typed = columns(&headers, &rows, origin, &mut guesses, pause).await;
    }
    let mut guesses = guesses.made;
    guesses.retain(|guess| !(is_sheet && guess.topic == Topic::Serials(0)));
    TypedRows { rows, columns: typed, guesses, left_out: left_out.len() }
}

fn settle_header(headers: &mut Vec<String>, rows: &mut Vec<Row>, first_column: usize, guesses: &mut Guesses) {
    let has_header = headers.iter().skip(first_column).any(|header| !header.is_empty());
    let lines = has_header.then_some(&**headers).into_iter().chain(rows.iter().map(|row| &*row.cells));
    let lines: Vec<&[String]> =
        lines.take(header::SAMPLE_ROWS).map(|cells| cells.get(first_column..).unwrap_or_default()).collect();
    let [first, below @ ..] = lines.as_slice() else { return };
    // Only a sheet has nothing but its cells to show a header by.
    let is_sheet = first_column > 0;
    let likely = match FirstRow::of(first, below) {
        FirstRow::Unsure if is_sheet => None,
        _ if has_header => Some(0),
        FirstRow::Header if is_sheet => Some(0),
        FirstRow::Data => Some(1),
        FirstRow::Header | FirstRow::Unsure => None,
    };
    let shown: String = first.join(" | ").chars().take(80).collect();
    let finding = format!("The first row ({shown}) may name the columns.");
    let chosen = guesses.make(Topic::Header, finding, ["It names the columns", "It is data"], likely);
    if chosen == Some(0) && !has_header {
        headers.truncate(first_column);
        headers.extend(rows.remove(0).cells.iter().skip(first_column).cloned());
    } else if chosen == Some(1) && has_header {
        let number = rows.first().map_or(1, |row| row.number.saturating_sub(1));
        let cells = is_sheet.then(|| number.to_string()).into_iter().chain(headers.split_off(first_column)).collect();
        rows.insert(0, Row { stored: 0, number, cells });
    }
}

impl TypedRows<'_> {
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// A value for each column of each row, made as it is asked for. Numbers are as written ("12%" is 12, in a column
    /// whose name ends in "(%)"), dates are ISO 8601 text, and a missing value is null.
    pub fn values(&self) -> impl Iterator<Item = Vec<Value>> {
        self.rows.iter().map(|row| {
            let cells = row.cells.iter().map(String::as_str).chain(std::iter::repeat(""));
            self.columns.iter().zip(cells).map(|(column, cell)| column.value(cell)).collect()
        })
    }

    /// Each row as an object by column name.
    pub fn objects(&self) -> impl Iterator<Item = Value> {
        self.values().map(|values| self.columns.iter().map(|column| column.name.clone()).zip(values).collect())
    }

    /// What the person must settle before any code runs.
    pub fn questions(&self) -> impl Iterator<Item = &Guess> {
        self.guesses.iter().filter(|guess| guess.chosen.is_none())
    }
}
