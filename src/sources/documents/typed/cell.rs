//! What one cell may be, taken alone.

use std::borrow::Cow;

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
        let cell: Cow<str> = if cell.is_ascii() { cell.into() } else { cell.chars().map(plain).collect() };
        // A spreadsheet's ways of keeping a number as text: '12 and ="12".
        let cell = cell.trim().trim_start_matches(['\'', '=']).trim_matches('"');
        if !cell.contains(|letter: char| letter.is_ascii_digit()) {
            let is_missing = MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(cell));
            return match numbers::accountants_zero(cell) {
                Some(zero) => Self::Figure(zero),
                None if is_missing || is_spreadsheet_error(cell) => Self::Missing,
                None => Self::Text,
            };
        }
        if is_spreadsheet_error(cell) {
            return Self::Missing;
        }
        dates::iso(cell)
            .map(Self::Date)
            .or_else(|| numbers::figure(cell).map(Self::Figure))
            .or_else(|| dates::date(cell).map(Self::Date))
            .unwrap_or(Self::Text)
    }
}

fn is_spreadsheet_error(cell: &str) -> bool {
    cell.starts_with('#') && (cell.ends_with(['!', '?']) || cell == "#N/A")
}

/// With Arabic's decimal and thousands marks too.
fn plain(letter: char) -> char {
    match letter {
        '\u{66B}' => '.',
        '\u{66C}' | '\u{A0}' | '\u{202F}' | '\u{2009}' => ' ',
        '￥' => '¥',
        _ => narrow(letter),
    }
}
