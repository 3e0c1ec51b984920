//! Reads the figures of a text, however they are spelled.

use std::ops::Range;

use super::{
    number_words::{Hedge, hedge},
    numerals::in_digits,
    spelled::in_words,
    tokens::Tokens,
};
use crate::evidence::letters::listed;

const DASHES: &str = "- – — ‑ − /";

#[derive(Clone, Debug)]
pub(super) struct Figure {
    pub tokens: Range<usize>,
    /// Everything that it can mean: "1.200" has two readings unless the language is known.
    pub readings: Vec<Reading>,
    /// What its scale word multiplies by: a million in "1.2 million".
    pub scale: f64,
    pub form: Form,
    pub hedge: Hedge,
    pub negative: bool,
    /// The word or sign that follows it.
    pub unit: String,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub value: f64,
    /// The worth of its last written digit: 100,000 in "1.2 million".
    pub step: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Plain,
    /// Four bare digits that could be a year, and so are not a rounding.
    Year,
    /// "1990s" or "19th century": the first year, and the number of years.
    Period(f64, f64),
    /// Often no figure at all: "one of them", "the two", "first", the 2 of "CO2".
    Loose,
}

pub(super) fn figures(tokens: &Tokens, language: &str) -> Vec<Figure> {
    let mut figures: Vec<Figure> = Vec::new();
    let mut at = 0;
    while at < tokens.all.len() {
        let found = if tokens.text(at).starts_with(|first: char| first.is_ascii_digit()) {
            in_digits(tokens, at, language)
        } else {
            in_words(tokens, at, language).into_iter().collect()
        };
        at = found.first().map_or(at + 1, |figure| figure.tokens.end);
        for mut figure in found {
            if let Some(previous) = figures.last_mut() {
                join_range(tokens, previous, &mut figure);
            }
            figures.push(figure);
        }
    }
    figures
}

impl Figure {
    pub fn new(tokens: &Tokens, range: Range<usize>, readings: Vec<Reading>, form: Form) -> Self {
        let (start, end) = (range.start, range.end);
        let signed = listed("- − –", tokens.before(start, 1)) && tokens.is_attached(start);
        let follows_word = tokens.is_attached(start.saturating_sub(1)) && tokens.before(start, 2) != "(";
        let after = end + usize::from(listed("- st nd rd th", tokens.text(end)) && tokens.is_attached(end));
        let unit = tokens.text(after + usize::from(tokens.text(after) == "-"));
        let form = match readings.first() {
            Some(Reading { value: ordinal @ 1.0..=21.0, .. }) if listed("century centuries", unit) => {
                Form::Period((ordinal - 1.0) * 100.0, 101.0)
            }
            _ => form,
        };
        Self {
            tokens: range,
            readings,
            scale: 1.0,
            form,
            hedge: hedge(tokens, start, end),
            negative: (signed && !follows_word) || tokens.before(start, 1) == "minus",
            unit: unit.to_owned(),
        }
    }

    pub fn value(&self) -> f64 {
        self.readings.first().map_or(0.0, |reading| reading.value)
    }

    pub fn also(&mut self, value: f64, step: f64) {
        self.readings.push(Reading { value, step });
    }
}

/// Lets each end of a range borrow from the other: "3 to 5 million", "1914–18".
fn join_range(tokens: &Tokens, first: &mut Figure, second: &mut Figure) {
    let link = tokens.text(first.tokens.end);
    if second.tokens.start != first.tokens.end + 1
        || !(listed(DASHES, link) || listed("to and or bis und a et y 至 到 ~", link))
    {
        return;
    }
    if second.hedge == Hedge::None {
        second.hedge = first.hedge;
    }
    if let Some(Reading { value, step }) = first.readings.first().copied().filter(|_| first.scale == 1.0) {
        if second.scale > 1.0 && first.form != Form::Year {
            first.also(value * second.scale, step * second.scale);
        }
        let year = value - value % 100.0 + second.value();
        let year = if year + 90.0 < value { year + 100.0 } else { year };
        let is_date = listed(DASHES, tokens.text(second.tokens.end));
        if first.form == Form::Year
            && tokens.text(second.tokens.start).len() == 2
            && listed(DASHES, link)
            && !is_date
            && year > value
        {
            second.readings.insert(0, Reading { value: year, step });
            second.form = Form::Year;
        }
    }
}
