//! What one cell may be, taken alone.

use super::{dates, numbers};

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
        let cell: String = cell.trim().chars().map(narrow).collect();
        let is_spreadsheet_error = cell.starts_with('#') && (cell.ends_with(['!', '?']) || cell == "#N/A");
        if is_spreadsheet_error || MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(&cell)) {
            return Self::Missing;
        }
        numbers::figure(&cell).map(Self::Figure).or_else(|| dates::date(&cell).map(Self::Date)).unwrap_or(Self::Text)
    }
}

/// Full-width and Arabic digits and separators, as ASCII.
fn narrow(letter: char) -> char {
    let code = u32::from(letter);
    let ascii = match code {
        0xFF01..=0xFF5E => code - 0xFEE0,
        0x660..=0x669 | 0x6F0..=0x6F9 => code % 16 + u32::from('0'),
        0x66B => '.'.into(),
        0x66C => ' '.into(),
        _ => code,
    };
    char::from_u32(ascii).unwrap_or(letter)
}
