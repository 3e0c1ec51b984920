//! Numbers as people write them in tables.

const CURRENCY_SIGNS: &str = "$€£¥₹₩₽₺₪฿₫₴₦₱円元";
/// Those that are written before an amount. After one, any short word is its unit.
const CURRENCY_CODES: &str = "USD EUR GBP CHF JPY CNY RMB INR AUD CAD NZD SEK NOK DKK PLN CZK HUF BRL MXN ZAR SGD HKD \
    AED KRW TRY RUB Rs Rs. kr kr. Fr. Rp RM";
const MINUS: [char; 5] = ['-', '−', '–', '▲', '△'];
const GROUPING: [char; 3] = [' ', '\'', '’'];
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

pub(super) fn is_currency(unit: &str) -> bool {
    let has_sign = unit.ends_with(|letter| CURRENCY_SIGNS.contains(letter)) && unit.chars().count() <= 3;
    has_sign || (!unit.is_empty() && CURRENCY_CODES.split_whitespace().any(|code| code == unit))
}

/// The accounting format writes zero as a dash beside the currency.
pub(super) fn accountants_zero(cell: &str) -> Option<Figure> {
    let unit = cell.strip_suffix(MINUS).or(cell.strip_prefix(MINUS))?.trim();
    is_currency(unit).then(|| Figure { readings: [Some(0.0); 2], unit: unit.to_owned(), padded: false })
}

pub(super) fn figure(cell: &str) -> Option<Figure> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    if !cell.is_empty() && cell.len() <= MAX_DIGITS && cell.bytes().all(|byte| byte.is_ascii_digit()) {
        let padded = cell.len() > 1 && cell.starts_with('0');
        return Some(Figure { readings: [cell.parse().ok(); 2], unit: String::new(), padded });
    }
    let first_digit = cell.find(is_digit)?;
    // The point of ".5" is part of the number, and that of "Rs.5" is not.
    let before = cell.get(..first_digit)?;
    let before = before.strip_suffix('.').filter(|rest| !rest.ends_with(char::is_alphabetic)).unwrap_or(before);
    let (digits, after) = cell.get(before.len()..)?.split_at_checked(cell.rfind(is_digit)? + 1 - before.len())?;
    // "12,-" and "12.–" are whole amounts.
    let after = after.strip_prefix([',', '.']).and_then(|rest| rest.strip_prefix(MINUS)).unwrap_or(after);

    let bracketed = before.contains('(') && after.contains(')');
    let is_sign = |letter: char| MINUS.contains(&letter) || (bracketed && "()".contains(letter));
    let signs = before.matches(MINUS).count() + after.matches(MINUS).count() + usize::from(bracketed);
    let currency = before.trim_matches(|letter| is_sign(letter) || letter == '+' || letter == ' ');
    let after = after.trim_matches(is_sign);
    // "3rd" and "12B" are names, where "3 km" and "12%" are amounts.
    let is_unit = after.starts_with(|letter| " %‰°".contains(letter) || CURRENCY_SIGNS.contains(letter))
        && after.chars().count() <= MAX_UNIT_CHARS
        && !after.contains(MINUS);
    if signs > 1 || !(currency.is_empty() || is_currency(currency)) || !(after.is_empty() || is_unit) {
        return None;
    }
    let sign = if signs == 1 { -1.0 } else { 1.0 };
    let is_whole = digits.chars().all(is_digit);
    let is_plain_decimal = digits.len() <= MAX_DIGITS
        && digits
            .split_once('.')
            .is_some_and(|(whole, part)| part.len() != 3 && whole.chars().chain(part.chars()).all(is_digit));
    // The two commonest forms need none of the work of `value`.
    let readings = if is_whole {
        [digits.parse().ok().filter(|_| digits.len() <= MAX_DIGITS); 2]
    } else if is_plain_decimal {
        [digits.parse().ok(), None]
    } else {
        [value(digits, '.', ','), value(digits, ',', '.')]
    };
    let readings = readings.map(|value| Some(sign * value?));
    let padded = is_whole && digits.len() > 1 && digits.starts_with('0');
    let unit = match (currency, after.trim()) {
        ("", unit) | (unit, "") => unit.to_owned(),
        (currency, unit) => format!("{currency} {unit}"),
    };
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
