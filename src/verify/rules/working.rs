//! Recomputes a writer's working, such as `(8.8 - 3.4) / 3.4 * 100`, `8849 > 8611` or `1969-07-20 - 1969-07-16`.

use chrono::NaiveDate;

use super::{
    Doubt,
    dates::Date,
    figures::{Figure, Form},
    rounding::equal,
    statement::{Sources, Statement},
};
use crate::evidence::letters::listed;

/// A longer working is not read, which also bounds how deep its brackets go.
pub const MAX_WORKING_CHARS: usize = 1_000;
/// Factors that need no source: powers of ten, the calendar and the clock, and common conversions of units.
const FACTORS: [f64; 25] = [
    2.0, 10.0, 100.0, 1e3, 1e6, 1e9, 7.0, 12.0, 24.0, 30.0, 52.0, 60.0, 365.0, 365.25, 3600.0, 1.8, 2.54, 0.3048, 3.28,
    3.281, 1.6, 1.609, 0.621, 2.2, 0.4536,
];
/// Terms that need no source: an inclusive count, a remainder of a hundred per cent, and the scales of temperature.
const OFFSETS: [f64; 4] = [1.0, 100.0, 32.0, 273.15];
/// The names of the units that a span of time is told in, with their days.
const DAYS: (&str, f64) = ("day days tag tage tagen jour jours dia dias", 1.0);
const WEEKS: (&str, f64) = ("week weeks woche wochen semaine semaines semana semanas", 7.0);
const MONTHS: (&str, f64) = ("month months monat monate monaten mois mes meses", 30.44);
const YEARS: (&str, f64) = ("year years jahr jahre jahren an ans annee annees ano anos", 365.25);
/// Stands for the day in a date that gives only its month.
const MID_MONTH: u32 = 15;
const DEEPEST_BRACKETS: usize = 32;

#[derive(Clone, Copy)]
enum Value {
    Number(f64),
    Day(NaiveDate),
    /// From the earlier day to the later.
    Span(NaiveDate, NaiveDate),
}

/// A working that was computed.
pub(super) struct Outcome {
    /// `None` for a comparison.
    result: Option<Value>,
    operands: Vec<f64>,
    /// A million, if the working has 8.8 where the passage has 8.8 million.
    scale: f64,
    pub doubts: Vec<Doubt>,
}

pub(super) fn recompute(working: &str, sources: &Sources) -> Result<Outcome, Doubt> {
    let unreadable = || Doubt::UnreadableWorking(crate::evidence::letters::head(working, 80).to_owned());
    if working.chars().count() > MAX_WORKING_CHARS {
        return Err(unreadable());
    }
    let statement = Statement::new(working);
    let outcome = Outcome { result: None, operands: Vec::new(), scale: 1.0, doubts: Vec::new() };
    let mut parser = Parser { working: &statement, sources, at: 0, depth: 0, sourced: false, outcome };
    let holds = parser.comparison().filter(|_| parser.at >= statement.tokens.all.len()).ok_or_else(unreadable)?;
    if !holds {
        parser.outcome.doubts.push(Doubt::FalseWorking(working.to_owned()));
    } else if !parser.sourced && parser.outcome.doubts.is_empty() {
        parser.outcome.doubts.push(Doubt::Operand(working.to_owned()));
    }
    Ok(parser.outcome)
}

impl Outcome {
    /// The result as a plain number; a span of time in days.
    pub fn number(&self) -> Option<f64> {
        self.result?.number()
    }

    pub fn has_operand(&self, figure: &Figure) -> bool {
        self.operands.iter().any(|operand| figure.rounds(*operand) || figure.rounds(operand * self.scale))
    }

    /// Whether a figure of the sentence states the result. Its sign may be in the words: "fell by 3".
    pub fn is_stated_by(&self, figure: &Figure) -> bool {
        let Some(number) = self.number().map(f64::abs) else { return false };
        if let Some(Value::Span(first, last)) = self.result {
            let whole_years = last.years_since(first).map_or(0.0, f64::from);
            let in_years = figure.is(whole_years) || figure.rounds(number / YEARS.1);
            return match [DAYS, WEEKS, MONTHS].iter().find(|(names, _)| listed(names, &figure.unit)) {
                Some((_, days)) => figure.rounds(number / days),
                None if listed(YEARS.0, &figure.unit) => in_years,
                None => figure.rounds(number) || (whole_years > 0.0 && in_years),
            };
        }
        let is_share = listed("% percent per", &figure.unit) && figure.rounds(number * 100.0);
        let in_whole_numbers = figure.form != Form::Year && number >= 1.0 && figure.is(number.round());
        figure.rounds(number) || figure.rounds(number * self.scale) || is_share || in_whole_numbers
    }

    /// Whether a working's own `= 2` is right. A span may be in any unit there, since the sentence must name one.
    fn is_equal_to(&self, figure: &Figure) -> bool {
        let span = self.number().filter(|_| matches!(self.result, Some(Value::Span(..))) && figure.unit.is_empty());
        self.is_stated_by(figure)
            || span.is_some_and(|days| figure.rounds(days / WEEKS.1) || figure.rounds(days / MONTHS.1))
    }

    pub fn is_day(&self, date: &Date) -> bool {
        use chrono::Datelike;
        let Some(Value::Day(day)) = self.result else { return false };
        date.month == day.month()
            && date.day.is_none_or(|d| d == day.day())
            && date.year.is_none_or(|year| i64::from(year) == i64::from(day.year()))
    }
}

impl Value {
    fn number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number).filter(|number| number.is_finite()),
            Self::Span(first, last) => Some((last - first).num_days() as f64),
            Self::Day(_) => None,
        }
    }
}

struct Parser<'a> {
    working: &'a Statement<'a>,
    sources: &'a Sources<'a>,
    at: usize,
    depth: usize,
    /// Whether any operand came from the passages.
    sourced: bool,
    outcome: Outcome,
}

impl Parser<'_> {
    fn take(&mut self, signs: &str) -> bool {
        let found = listed(signs, self.working.tokens.text(self.at));
        self.at += usize::from(found);
        found
    }

    /// Whether every comparison holds. A last `= 8` is the writer's own result, which may be rounded.
    fn comparison(&mut self) -> Option<bool> {
        let mut left = self.sum()?;
        self.outcome.result = Some(left);
        let mut holds = true;
        loop {
            let (less, greater) = (self.take("<"), self.take(">"));
            let (at_most, at_least, same) = (self.take("≤"), self.take("≥"), self.take("= ≈"));
            if !(less || greater || at_most || at_least || same) {
                return Some(holds);
            }
            let stated = self.working.figures.last().filter(|last| (self.at..self.at + 2).contains(&last.tokens.start));
            if let Some(stated) = stated.filter(|_| !(less || greater || at_most || at_least)) {
                self.at = usize::MAX;
                return Some(holds && self.outcome.is_equal_to(stated));
            }
            let right = self.sum()?;
            let order = match (left, right) {
                (Value::Day(left), Value::Day(right)) => left.cmp(&right),
                _ if equal(left.number()?, right.number()?) => std::cmp::Ordering::Equal,
                _ => left.number()?.total_cmp(&right.number()?),
            };
            holds &= (order.is_lt() && (less || at_most))
                || (order.is_gt() && (greater || at_least))
                || (order.is_eq() && (same || at_most || at_least));
            self.outcome.result = self.outcome.result.filter(|_| order.is_eq());
            left = right;
        }
    }

    fn sum(&mut self) -> Option<Value> {
        let mut total = self.product()?;
        loop {
            let sign = if self.take("+") {
                1.0
            } else if self.take("- − –") {
                -1.0
            } else {
                return Some(total);
            };
            total = match (total, self.product()?) {
                (Value::Day(a), Value::Day(b)) if sign < 0.0 => Value::Span(a.min(b), a.max(b)),
                (Value::Day(day), days) => {
                    Value::Day(day.checked_add_signed(chrono::TimeDelta::try_days((sign * days.number()?) as i64)?)?)
                }
                (a, b) => Value::Number(a.number()? + sign * b.number()?),
            };
        }
    }

    fn product(&mut self) -> Option<Value> {
        let mut product = self.operand()?;
        loop {
            let divides = self.take("/ ÷");
            if !divides && !self.take("* × x ·") {
                return Some(product);
            }
            let (left, right) = (product.number()?, self.operand()?.number()?);
            product = Value::Number(Some(if divides { left / right } else { left * right }).filter(|n| n.is_finite())?);
        }
    }

    fn operand(&mut self) -> Option<Value> {
        let negated = self.take("- − –");
        self.take("$ € £ ¥");
        let value = if self.take("(") {
            self.depth = Some(self.depth + 1).filter(|depth| *depth <= DEEPEST_BRACKETS)?;
            let inner = self.sum().filter(|_| self.take(")"))?;
            self.depth -= 1;
            inner
        } else {
            self.day().or_else(|| self.number())?
        };
        if negated { Some(Value::Number(-value.number()?)) } else { Some(value) }
    }

    fn day(&mut self) -> Option<Value> {
        let tokens = &self.working.tokens;
        // "1200 / 4 / 3" and "1969 - 12 - 1" are arithmetic.
        let is_date = |date: &&Date| {
            tokens.integer(self.at + 2).is_none() || !tokens.written(date.tokens.clone()).contains([' ', '/'])
        };
        let date = self.working.dates.iter().filter(|date| date.tokens.start == self.at).find(is_date)?;
        let day = NaiveDate::from_ymd_opt(date.year?.try_into().ok()?, date.month, date.day.unwrap_or(MID_MONTH))?;
        self.note_operand(self.sources.support_date(date), false, date.tokens.end);
        Some(Value::Day(day))
    }

    fn number(&mut self) -> Option<Value> {
        let tokens = &self.working.tokens;
        let figure = self.working.figures.iter().find(|figure| figure.tokens.start == self.at)?;
        let value = figure.value();
        let scaled =
            self.sources.figures().find(|source| source.scale > 1.0 && equal(value * source.scale, source.value()));
        self.outcome.scale = scaled.map_or(self.outcome.scale, |source| source.scale);
        let found = scaled.is_some() || self.sources.figures().any(|source| figure.renders(source));
        let scales =
            listed("* × x · / ÷", tokens.before(self.at, 1)) || listed("* × x ·", tokens.text(figure.tokens.end));
        let is_count = tokens.before(self.at, 1) == "/" && value == self.outcome.operands.len() as f64;
        let is_constant = if scales { FACTORS.contains(&value) || is_count } else { OFFSETS.contains(&value) };
        self.outcome.operands.push(value);
        self.note_operand(found, is_constant, figure.tokens.end);
        self.take("%");
        Some(Value::Number(value))
    }

    /// Moves past the operand that ends at token `end`.
    fn note_operand(&mut self, found: bool, is_constant: bool, end: usize) {
        self.sourced |= found;
        if !found && !is_constant {
            self.outcome.doubts.push(Doubt::Operand(self.working.tokens.written(self.at..end).to_owned()));
        }
        self.at = end;
    }
}
