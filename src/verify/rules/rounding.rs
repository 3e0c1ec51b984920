//! When a stated figure is a fair rendering of a source's.

use super::{
    figures::{Figure, Form, Reading},
    number_words::Hedge,
};
use crate::evidence::letters::listed;

/// How far, as a share of the true value, a rounding may stray: bare, and with a word such as "about".
const BARE_ERROR: f64 = 0.05;
const HEDGED_ERROR: f64 = 0.25;

pub(super) fn equal(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= a.abs().min(b.abs()) * 1e-12
}

impl Figure {
    /// Whether this figure says what `source` says, exactly or rounded.
    pub fn renders(&self, source: &Figure) -> bool {
        let in_degrees = self.unit == "°" && source.unit == "°";
        if in_degrees && self.negative != source.negative {
            return false;
        }
        match (self.form, source.form) {
            (Form::Period(first, years), Form::Year | Form::Period(..)) => {
                let year = if let Form::Period(year, _) = source.form { year } else { source.value() };
                (first..first + years).contains(&year)
            }
            (Form::Period(first, _), _) if source.unit == "s" => equal(first % 100.0, source.value()),
            (_, Form::Period(first, _)) if self.unit == "s" => equal(first % 100.0, self.value()),
            (_, Form::Year | Form::Period(..)) => source.readings.iter().any(|reading| self.is(reading.value)),
            _ => source.readings.iter().any(|reading| self.rounds(reading.value)) || self.bounds(source),
        }
    }

    /// "More than 500 cases" is true of "743 cases".
    fn bounds(&self, source: &Figure) -> bool {
        let comparable = self.unit == source.unit && self.counts_something() && source.hedge == Hedge::None;
        let is_round = self.form == Form::Plain && self.value() % 50.0 == 0.0;
        comparable
            && is_round
            && self.hedge == Hedge::Over
            && (self.value()..2.0 * self.value()).contains(&source.value())
    }

    /// Whether the word after it names a thing.
    pub fn counts_something(&self) -> bool {
        self.unit.len() > 3 && self.unit.is_ascii() && !listed("with from that were have when which after", &self.unit)
    }

    pub fn is(&self, value: f64) -> bool {
        self.readings.iter().any(|reading| equal(reading.value, value))
    }

    pub fn rounds(&self, exact: f64) -> bool {
        self.is(exact)
            || (self.form != Form::Year || self.hedge != Hedge::None)
                && self.readings.iter().any(|r| self.reading_rounds(*r, exact))
    }

    fn reading_rounds(&self, Reading { value, step }: Reading, exact: f64) -> bool {
        // Trailing zeros show a rounding if the figure is hedged, or is large and keeps two digits: "8,800".
        let kept = if self.hedge != Hedge::None {
            1.0
        } else if value >= 1000.0 {
            10.0
        } else {
            f64::MAX
        };
        let mut step = step;
        while step >= self.scale * 0.999
            && value.is_finite()
            && value / step / 10.0 >= kept
            && (value / step).round() % 10.0 == 0.0
        {
            step *= 10.0;
        }
        let (steps, error) = ((exact - value) / step, (exact - value).abs() / exact);
        match self.hedge {
            Hedge::None => steps.abs() <= 0.500_001 && error <= BARE_ERROR,
            Hedge::About => steps.abs() <= 0.500_001 && error <= HEDGED_ERROR,
            Hedge::Over => (0.0..0.999_999).contains(&steps) && error <= HEDGED_ERROR,
            Hedge::Under => (-0.999_999..0.0).contains(&steps) && error <= HEDGED_ERROR,
        }
    }
}
