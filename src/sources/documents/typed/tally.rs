//! What the cells of one column have in common.

use super::{Cell, Kind};

/// How the cells of one kind in a column can be read.
#[derive(Clone, Default)]
pub(super) struct Votes {
    cells: usize,
    /// Whether some cell allows only the first reading, and whether some cell allows only the second.
    pub only: [bool; 2],
    /// The first cell whose two readings differ.
    pub ambiguous: Option<String>,
}

impl Votes {
    fn count<T: PartialEq>(&mut self, cell: &str, readings: &[Option<T>; 2]) {
        self.cells += 1;
        match readings {
            [Some(_), None] => self.only[0] = true,
            [None, Some(_)] => self.only[1] = true,
            [first, second] if first != second && self.ambiguous.is_none() => self.ambiguous = Some(cell.to_owned()),
            _ => {}
        }
    }
}

#[derive(Default)]
pub(super) struct Tally {
    filled: usize,
    dates: Votes,
    /// By unit, for the first few units met.
    figures: Vec<(String, Votes)>,
    padded: bool,
}

impl Tally {
    const MAX_UNITS: usize = 8;

    pub fn count(&mut self, cell: &str) {
        match Cell::of(cell) {
            Cell::Missing => return,
            Cell::Date(readings) => self.dates.count(cell, &readings),
            Cell::Figure(figure) => {
                self.padded |= figure.padded;
                if self.figures.len() < Self::MAX_UNITS && !self.figures.iter().any(|(unit, _)| *unit == figure.unit) {
                    self.figures.push((figure.unit.clone(), Votes::default()));
                }
                if let Some((_, votes)) = self.figures.iter_mut().find(|(unit, _)| *unit == figure.unit) {
                    votes.count(cell, &figure.readings);
                }
            }
            Cell::Text => {}
        }
        self.filled += 1;
    }

    pub fn kind(&self) -> Kind {
        let most = |votes: &Votes| votes.cells * 2 > self.filled;
        match self.figures.iter().find(|(_, votes)| most(votes) && !self.padded) {
            Some((unit, _)) => Kind::Number { unit: unit.clone() },
            None if most(&self.dates) => Kind::Date,
            None => Kind::Text,
        }
    }

    pub fn votes(&self, kind: &Kind) -> Votes {
        match kind {
            Kind::Text => None,
            Kind::Date => Some(&self.dates),
            Kind::Number { unit } => self.figures.iter().find(|(known, _)| known == unit).map(|(_, votes)| votes),
        }
        .cloned()
        .unwrap_or_default()
    }

    pub fn doubt(&self, name: &str, kind: &Kind, reading: Option<usize>) -> Option<String> {
        let (plural, cause, cure) = match kind {
            Kind::Text => return None,
            Kind::Date => ("dates", "the day or the month may come first", "Write dates as 2024-01-31"),
            Kind::Number { .. } => {
                ("numbers", "the mark may be for thousands or for decimals", "Save them as numbers in an XLSX file")
            }
        };
        let votes = self.votes(kind);
        match (votes.ambiguous, self.filled - votes.cells) {
            (Some(cell), _) if reading.is_none() => {
                Some(format!("In “{name}”, {plural} such as {cell} stay text, because {cause}. {cure} to settle it."))
            }
            _ if *kind != Kind::Date && name.to_lowercase().split([' ', '_']).any(|word| word == "date") => {
                Some(format!(
                    "“{name}” holds numbers, not dates. If they stand for days, format them as dates and save again."
                ))
            }
            (_, 0) => None,
            (_, others) => {
                Some(format!("In “{name}”, cells that are not plain {plural} stay text: {others} of {}.", self.filled))
            }
        }
    }
}
