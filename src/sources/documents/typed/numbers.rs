//! Numbers as people write them in tables.

const CURRENCIES: &str = "$€£¥₹₩₽₺₪฿";
const MINUS: [char; 3] = ['-', '−', '–'];
const GROUPING: [char; 6] = [' ', '\u{A0}', '\u{202F}', '\u{2009}', '\'', '’'];
/// A double holds this many digits exactly. A longer whole number is an identifier.
const MAX_DIGITS: usize = 15;
const MAX_UNIT_CHARS: usize = 12;

/// A cell's value if its decimal mark is a point, and if it is a comma. At least one is present.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub readings: [Option<f64>; 2],
    /// "%", "$", "km", "$ million", or empty.
    pub unit: String,
    /// Begins as "007" does: a code, which would lose its zeros as a number.
    pub padded: bool,
}

pub(super) fn figure(cell: &str) -> Option<Figure> {
    let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let text = bracketed.unwrap_or(cell);
    let is_digit = |letter: char| letter.is_ascii_digit();
    let (before, rest) = text.split_at_checked(text.find(|letter| is_digit(letter) || letter == '.')?)?;
    let (digits, after) = rest.split_at_checked(rest.rfind(is_digit)? + 1)?;

    let signs = before.matches(MINUS).count() + usize::from(bracketed.is_some()) + usize::from(after.ends_with(MINUS));
    let currency = before.trim_matches(|letter| MINUS.contains(&letter) || letter == '+' || letter == ' ');
    let is_currency = currency.ends_with(|letter| CURRENCIES.contains(letter)) && currency.chars().count() <= 3;
    let after = after.trim_end_matches(MINUS);
    // "3rd" and "12B" are names, where "3 km" and "12%" are amounts.
    let is_unit = after.starts_with(|letter| " %‰°".contains(letter) || CURRENCIES.contains(letter))
        && after.chars().count() <= MAX_UNIT_CHARS;
    if signs > 1 || !(currency.is_empty() || is_currency) || !(after.is_empty() || is_unit) {
        return None;
    }
    let sign = if signs == 1 { -1.0 } else { 1.0 };
    let readings = [value(digits, '.', ','), value(digits, ',', '.')].map(|value| Some(sign * value?));
    let padded = digits.len() > 1 && digits.starts_with('0') && digits.chars().all(is_digit);
    let unit = [currency, after.trim()].join(" ").trim().to_owned();
    readings.iter().any(Option::is_some).then_some(Figure { readings, unit, padded })
}

fn value(digits: &str, decimal: char, thousands: char) -> Option<f64> {
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
    let groups: Vec<&str> = whole.split(|letter| letter == thousands || GROUPING.contains(&letter)).collect();
    let well_grouped = match groups.as_slice() {
        // Pairs in the middle are the Indian way: 12,34,567.
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && (middle.iter().all(|group| group.len() == 3)
                    || (thousands == ',' && middle.iter().all(|group| group.len() == 2)))
        }
        _ => true,
    };
    let whole = groups.concat();
    let plain = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) && whole.len() <= MAX_DIGITS;
    let value: f64 = (well_grouped && plain).then(|| format!("0{whole}.{fraction}e{exponent}"))?.parse().ok()?;
    value.is_finite().then_some(value)
}
