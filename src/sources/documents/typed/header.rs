//! Whether a table's first row names its columns.

use super::cell::Cell;

/// How many rows below the first are compared with it.
pub const SAMPLE_ROWS: usize = 50;
/// Where a table is all words, one of these in its first row suggests a header. The person can overrule that.
const COLUMN_NAMES: &str = "name id title type status description category email address city country date item \
    product customer notes comment question answer role department port nom nombre nome titel stadt ville";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstRow {
    Header,
    Data,
    Unsure,
}

impl FirstRow {
    pub fn of(first: &[String], below: &[&[String]]) -> Self {
        let column = |index: usize| -> Vec<&str> {
            let cells = below.iter().take(SAMPLE_ROWS).filter_map(|row| row.get(index)).map(String::as_str);
            cells.filter(|cell| !matches!(Cell::of(cell), Cell::Missing)).collect()
        };
        let columns: Vec<(&str, Vec<&str>)> =
            first.iter().enumerate().map(|(index, top)| (top.as_str(), column(index))).collect();
        let (mut years, mut has_values) = (Vec::new(), false);
        for (top, cells) in &columns {
            let over_values = half(cells, is_value);
            match Cell::of(top) {
                Cell::Text if over_values => return Self::Header,
                Cell::Date(_) if over_values && !half(cells, is_date) => return Self::Header,
                Cell::Figure(_) if !cells.iter().all(|cell| year(cell).is_some()) && year(top).is_some() => {
                    years.extend(year(top));
                }
                Cell::Figure(_) | Cell::Date(_) => has_values = true,
                Cell::Text | Cell::Missing => {}
            }
        }
        match years.as_slice() {
            _ if has_values || below.is_empty() => Self::Data,
            [] => Self::of_words(&columns),
            [_, _, ..] if are_periods(&years) => Self::Header,
            _ => Self::Unsure,
        }
    }

    fn of_words(columns: &[(&str, Vec<&str>)]) -> Self {
        if columns.iter().any(|(top, cells)| cells.contains(top)) {
            return Self::Data;
        }
        let is_column_name = |top: &str| {
            let top = top.to_lowercase();
            top.split([' ', '_']).any(|word| COLUMN_NAMES.split_whitespace().any(|name| name == word))
        };
        let has_code = |cell: &str| cell.contains(|letter: char| letter.is_ascii_digit() || letter == '@');
        let stands_out = |(top, cells): &(&str, Vec<&str>)| {
            let kinds: fnv::FnvHashSet<&&str> = cells.iter().collect();
            let over_categories = cells.len() >= 4 * kinds.len() && cells.len() >= 8;
            let over_codes = cells.len() > 1 && cells.iter().all(|cell| has_code(cell)) && !has_code(top);
            !top.is_empty() && (is_column_name(top) || over_categories || over_codes)
        };
        if columns.iter().any(stands_out) { Self::Header } else { Self::Unsure }
    }
}

/// Years that follow one another, or are round and in order, as amounts seldom are.
fn are_periods(years: &[i32]) -> bool {
    let steps: Vec<i32> = years.iter().zip(years.iter().skip(1)).map(|(a, b)| b - a).collect();
    let in_order = steps.iter().all(|step| *step > 0) || steps.iter().all(|step| *step < 0);
    let round = years.iter().all(|year| year % 10 == 0 && (1900..=2050).contains(year))
        && steps.iter().all(|step| step.abs() <= 50);
    in_order && (round || steps.iter().all(|step| step.abs() <= 5))
}

fn half(cells: &[&str], test: fn(&str) -> bool) -> bool {
    !cells.is_empty() && cells.iter().filter(|cell| test(cell)).count() * 2 >= cells.len()
}

pub fn is_value(cell: &str) -> bool {
    matches!(Cell::of(cell), Cell::Figure(_) | Cell::Date(_))
}

fn is_date(cell: &str) -> bool {
    matches!(Cell::of(cell), Cell::Date(_))
}

pub fn year(cell: &str) -> Option<i32> {
    cell.parse().ok().filter(|year| (1500..=2200).contains(year))
}
