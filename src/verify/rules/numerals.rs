//! Reads figures that are written in digits, by any language's conventions.

use std::ops::Range;

use super::{
    figures::{Figure, Form, Reading},
    number_words::scale,
    tokens::Tokens,
};
use crate::evidence::letters::listed;

const YEARS: Range<f64> = 1000.0..2101.0;
/// Thailand counts years from 543 BC.
pub(super) const BUDDHIST_ERA: u16 = 543;

/// Several figures when the numeral is a list, a version or a date: "1,2,3" or "3.5.2020".
pub(super) fn in_digits(tokens: &Tokens, start: usize, language: &str) -> Vec<Figure> {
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
        _ if (in_name && value < 10.0) || (numeral == "00" && listed(": .", tokens.before(start, 1))) => Form::Loose,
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
        figure.also(value - f64::from(BUDDHIST_ERA), step);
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
fn numeral_readings(numeral: &str, language: &str) -> Vec<Reading> {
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
