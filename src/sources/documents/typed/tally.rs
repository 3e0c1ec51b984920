//! What the cells of one column have in common.

use super::{Cell, numbers};

const MAX_UNITS: usize = 8;

/// How the cells of one kind in a column can be read.
#[derive(Clone, Default)]
pub(super) struct Votes {
    pub cells: usize,
    /// Whether some cell allows only the first reading, and whether some cell allows only the second.
    pub only: [bool; 2],
    /// The first cell whose two readings differ, and those readings.
    pub ambiguous: Option<(String, [String; 2])>,
}

impl Votes {
    fn count<T: PartialEq + ToString>(&mut self, cell: &str, readings: &[Option<T>; 2]) {
        self.cells += 1;
        match readings {
            [Some(_), None] => self.only[0] = true,
            [None, Some(_)] => self.only[1] = true,
            [Some(first), Some(second)] if first != second && self.ambiguous.is_none() => {
                self.ambiguous = Some((cell.to_owned(), [first.to_string(), second.to_string()]));
            }
            _ => {}
        }
    }
}

#[derive(Default)]
pub(super) struct Tally {
    pub filled: usize,
    pub dates: Votes,
    pub figures: Votes,
    /// How many figures have each unit, for the first few units met.
    units: Vec<(String, usize)>,
    padded: bool,
    /// The least and the greatest figure.
    pub range: Option<(f64, f64)>,
    /// Some figure is like "4,100", whose zero a decimal would have only in a column of fixed decimals.
    has_round_group: bool,
    /// Some figure is like "900", so the column has no fixed decimals.
    has_bare_hundreds: bool,
}

impl Tally {
    pub fn count(&mut self, cell: &str) {
        match Cell::of(cell) {
            Cell::Missing => return,
            Cell::Date(readings) => self.dates.count(cell, &readings),
            Cell::Figure(figure) => self.count_figure(cell, figure),
            Cell::Text => {}
        }
        self.filled += 1;
    }

    fn count_figure(&mut self, cell: &str, figure: numbers::Figure) {
        self.padded |= figure.padded;
        self.figures.count(cell, &figure.readings);
        let value = figure.readings.into_iter().flatten().next().unwrap_or_default();
        self.range = Some(self.range.map_or((value, value), |(least, most)| (value.min(least), value.max(most))));
        match figure.readings {
            [Some(a), Some(b)] if a != b => self.has_round_group |= a.abs().max(b.abs()) % 10.0 == 0.0,
            [Some(whole), Some(_)] => self.has_bare_hundreds |= (100.0..1000.0).contains(&whole.abs()),
            _ => {}
        }
        let has_room = self.units.len() < MAX_UNITS;
        match self.units.iter_mut().find(|(unit, _)| *unit == figure.unit) {
            Some((_, count)) => *count += 1,
            None if has_room => self.units.push((figure.unit, 1)),
            None => {}
        }
    }

    /// The unit of a column that is mostly figures, and how many of its cells fit that unit.
    pub fn unit(&self) -> Option<(&str, usize)> {
        if self.padded || self.figures.cells * 2 < self.filled || self.figures.cells <= self.dates.cells {
            return None;
        }
        let fitting = |unit: &str| self.units.iter().filter(|(own, _)| fits(own, unit)).map(|(_, count)| count).sum();
        self.units.iter().rev().map(|(unit, _)| (unit.as_str(), fitting(unit))).max_by_key(|(_, cells)| *cells)
    }

    pub fn is_dates(&self) -> bool {
        self.dates.cells * 2 > self.filled
    }

    /// The reading in which the mark of "4,100" parts thousands, if the column's own style shows that it does.
    pub fn grouped_reading(&self) -> Option<usize> {
        let (cell, _) = self.figures.ambiguous.as_ref()?;
        (self.has_round_group && self.has_bare_hundreds).then(|| usize::from(cell.contains('.')))
    }
}

/// Accounts often show the currency only on their first and last lines.
pub(super) fn fits(own: &str, unit: &str) -> bool {
    own == unit || (own.is_empty() && numbers::is_currency(unit))
}
