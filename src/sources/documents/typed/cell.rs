//! What one cell may be, taken alone.

use super::{dates, numbers};
use crate::evidence::narrow;

const MISSING: [&str; 12] = ["", "-", "–", "—", "?", "..", "n/a", "n.a.", "na", "nan", "null", "none"];
/// No number or date is written longer.
const MAX_VALUE_BYTES: usize = 64;

pub enum Cell {
    Missing,
    Figure(numbers::Figure),
    Date([Option<String>; 2]),
    Text,
}

impl Cell {
    pub fn of(cell: &str) -> Self {
        if cell.len() > MAX_VALUE_BYTES {
            return Self::Text;
        }
        let cell: String = cell.trim().chars().map(plain).collect();
        let is_spreadsheet_error = cell.starts_with('#') && (cell.ends_with(['!', '?']) || cell == "#N/A");
        if is_spreadsheet_error || MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(&cell)) {
            return Self::Missing;
        }
        numbers::figure(&cell).map(Self::Figure).or_else(|| dates::date(&cell).map(Self::Date)).unwrap_or(Self::Text)
    }
}

/// With Arabic's decimal and thousands marks too.
fn plain(letter: char) -> char {
    match letter {
        '\u{66B}' => '.',
        '\u{66C}' => ' ',
        _ => narrow(letter),
    }
}
