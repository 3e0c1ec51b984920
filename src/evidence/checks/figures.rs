//! Reads the figures of a text, however they are spelled.

use std::ops::Range;

use super::{
    number_words::{Hedge, cardinal, hedge, implied, ordinal, scale},
    tokens::Tokens,
};
use crate::evidence::letters::{is_han, listed};

const DASHES: &str = "- – — ‑ − /";
const YEARS: Range<f64> = 1000.0..2101.0;
/// Thailand counts years from 543 BC.
const BUDDHIST_ERA: f64 = 543.0;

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
    fn new(tokens: &Tokens, range: Range<usize>, readings: Vec<Reading>, form: Form) -> Self {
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

    fn also(&mut self, value: f64, step: f64) {
        self.readings.push(Reading { value, step });
    }
}

/// Several figures when the numeral is a list, a version or a date: "1,2,3" or "3.5.2020".
fn in_digits(tokens: &Tokens, start: usize, language: &str) -> Vec<Figure> {
    let mut numeral = tokens.text(start).replace('٫', ".").replace(['٬', '\''], ",");
    let mut end = start + 1;
    let is_group =
        |at: usize| tokens.text(at).split([',', '.']).next().is_some_and(|g| g.len() == 3 && g.parse::<u32>().is_ok());
    while tokens.text(end - 1).len() <= 3 && tokens.integer(end - 1).is_some() && is_group(end) {
        numeral.push_str(tokens.text(end));
        end += 1;
    }
    let mut readings = numeral_readings(&numeral, language);
    if readings.is_empty() {
        let part = |part| Figure::new(tokens, start..end, numeral_readings(part, language), Form::Plain);
        return numeral.split(['.', ',']).map(part).collect();
    }
    let bare = end == start + 1 && numeral.len() == 4 && tokens.integer(start).is_some();
    let fraction = [("½", 0.5), ("¼", 0.25), ("¾", 0.75)].into_iter().find(|sign| sign.0 == tokens.text(end));
    if let Some((_, fraction)) = fraction {
        readings.iter_mut().for_each(|reading| *reading = Reading { value: reading.value + fraction, step: 0.01 });
        end += 1;
    }
    let factor = scales(tokens, &mut end, language);
    readings.iter_mut().for_each(|r| *r = Reading { value: r.value * factor, step: r.step * factor });
    // Chinese, Japanese and Korean go on in smaller units: "1億2000万".
    while tokens.is_attached(end)
        && scale(tokens.text(end - 1)).is_some()
        && let Some(more) = numeral_readings(tokens.text(end), language).first().copied()
    {
        end += 1;
        let factor = scales(tokens, &mut end, language);
        readings
            .iter_mut()
            .for_each(|r| *r = Reading { value: r.value + more.value * factor, step: more.step * factor });
    }
    let value = readings.first().map_or(0.0, |reading| reading.value);
    let suffix = if tokens.is_attached(end) { tokens.text(end + usize::from(tokens.text(end) == "'")) } else { "" };
    let in_name = tokens.is_attached(start) && tokens.before(start, 1).ends_with(|c: char| c.is_ascii_alphabetic());
    let form = match suffix {
        "s" | "er" if bare && value % 10.0 == 0.0 => {
            Form::Period(value, if value % 100.0 == 0.0 && value < 2000.0 { 100.0 } else { 10.0 })
        }
        _ if bare && factor == 1.0 && YEARS.contains(&value) => Form::Year,
        _ if (in_name && value < 10.0) || numeral == "00" => Form::Loose,
        _ => Form::Plain,
    };
    let mut figure = Figure { scale: factor, ..Figure::new(tokens, start..end, readings, form) };
    add_other_readings(tokens, &mut figure, suffix, language);
    // "In round 3 120 cars ran" may hold two figures.
    let parts = (start..end).filter(|_| tokens.integer(start + 1).is_some());
    let parts =
        parts.map(|at| Figure::new(tokens, start..end, numeral_readings(tokens.text(at), language), Form::Loose));
    std::iter::once(figure).chain(parts).collect()
}

fn add_other_readings(tokens: &Tokens, figure: &mut Figure, suffix: &str, language: &str) {
    let Some(Reading { value, step }) = figure.readings.first().copied() else { return };
    let end = figure.tokens.end;
    let letter =
        [("k", 1e3), ("m", 1e6), ("b", 1e9)].into_iter().find(|letter| letter.0 == suffix).map(|letter| letter.1);
    if let Some(factor) = letter.or_else(|| power_of_ten(tokens, end)) {
        figure.also(value * factor, step * factor);
    }
    let after_minutes = tokens.text(if tokens.text(end) == ":" { end + 2 } else { end });
    if value < 12.0 && listed("pm p", after_minutes) {
        figure.also(value + 12.0, step);
    }
    if language == "th" && (2000.0..2700.0).contains(&value) {
        figure.also(value - BUDDHIST_ERA, step);
    }
}

/// The factor of "× 10⁶" or "× 10^6", if it starts at `at`.
fn power_of_ten(tokens: &Tokens, at: usize) -> Option<f64> {
    (listed("× x *", tokens.text(at)) && tokens.text(at + 1) == "10").then_some(())?;
    let plain = |at| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().zip("0123456789-".chars()).find(|pair| tokens.text(at).starts_with(pair.0));
    let raised: String = (at + 2..at + 6).map_while(plain).map(|pair| pair.1).collect();
    let exponent = if tokens.text(at + 2) == "^" { tokens.text(at + 3) } else { &raised };
    Some(10_f64.powi(exponent.parse().ok()?))
}

/// Moves `end` past any scale words, and returns their product.
fn scales(tokens: &Tokens, end: &mut usize, language: &str) -> f64 {
    let mut product = 1.0;
    while let Some(factor) = scale(tokens.text(*end)).filter(|factor| *factor > product) {
        // A French or German "billion" is a million millions.
        product *= if tokens.text(*end).starts_with("billion") && listed("fr de", language) { 1e12 } else { factor };
        *end += 1;
    }
    product
}

/// The likelier reading comes first. None if the separators fit no convention.
pub(super) fn numeral_readings(numeral: &str, language: &str) -> Vec<Reading> {
    let read = |(group, point): (char, char)| {
        let (whole, decimals) = numeral.split_once(point).unwrap_or((numeral, ""));
        let groups: Vec<&str> = whole.split(group).collect();
        let grouped = match groups.as_slice() {
            [first, middle @ .., last] => {
                let indian_or_western =
                    middle.iter().all(|group| group.len() == 3 || (group.len() == 2 && point == '.'));
                first.len() <= 3 && !first.starts_with('0') && indian_or_western && last.len() == 3
            }
            _ => true,
        };
        let value: f64 = format!("{}.{decimals}", groups.concat()).parse().ok()?;
        (grouped && value.is_finite()).then(|| Reading { value, step: 0.1_f64.powi(decimals.len().min(300) as i32) })
    };
    let (point, comma) = (read((',', '.')), read(('.', ',')));
    let readings = match language {
        "en" | "zh" | "ja" | "ko" | "th" | "hi" | "he" => [point.or(comma), None],
        "de" | "fr" | "it" | "nl" | "ru" => [comma.or(point), None],
        _ => [point, comma],
    };
    readings.into_iter().flatten().collect()
}

/// "two hundred and five", "twenty-first", "a million", "三千五百".
fn in_words(tokens: &Tokens, start: usize, language: &str) -> Option<Figure> {
    let language = if language.is_empty() { "en" } else { language };
    let (mut total, mut group, mut small) = (0.0, 0.0, 0.0);
    let (mut end, mut step, mut is_ordinal) = (start, 1.0, false);
    while !is_ordinal {
        let joined = end > start
            && (tokens.text(end) == "-" || (listed("and y", tokens.text(end)) && (step > 1.0 || language == "es")));
        let at = end + usize::from(joined);
        let word = tokens.text(at);
        if let Some(value) = cardinal(word, language).or_else(|| ordinal(word)) {
            if word.starts_with(is_han) {
                small = small * 10.0 + value;
            } else if small == 0.0 || (small >= 20.0 && small % 10.0 == 0.0 && value < 10.0) {
                small += value;
            } else {
                break;
            }
            (step, is_ordinal) = (1.0, ordinal(word).is_some());
        } else if let Some(factor) = scale(word).filter(|_| !joined && (end > start || !word.ends_with('s'))) {
            if factor < 1e3 || (factor == 1e3 && word.starts_with(is_han)) {
                group += f64::max(small, 1.0) * factor;
            } else if factor > total {
                (total, group) = (f64::max(total + group + small, 1.0) * factor, 0.0);
            } else {
                (total, group) = (total + (group + small) * factor, 0.0);
            }
            (small, step) = (0.0, if factor < 100.0 { 1.0 } else { factor });
        } else {
            break;
        }
        end = at + 1;
    }
    if end == start {
        let readings = vec![Reading { value: implied(tokens.text(start))?, step }];
        return Some(Figure::new(tokens, start..start + 1, readings, Form::Loose));
    }
    let value = total + group + small;
    let parts = if tokens.text(end) == "-" { tokens.text(end + 1) } else { tokens.text(end) };
    let parts = if parts.starts_with("quarter") {
        Some(4.0)
    } else {
        ordinal(parts.trim_end_matches('s')).filter(|n| *n > value.max(2.0))
    };
    let in_name = start > 0 && tokens.all.get(start).is_some_and(|token| token.capital);
    let counted = cardinal(tokens.text(start), language).is_some() && !tokens.text(start).starts_with(is_han);
    let firm = counted && value > 2.0 && !is_ordinal && !in_name && parts.is_none();
    let mut figure =
        Figure::new(tokens, start..end, vec![Reading { value, step }], if firm { Form::Plain } else { Form::Loose });
    if let Some(parts) = parts {
        figure.also(value / parts * 100.0, 1.0);
    }
    Some(figure)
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
