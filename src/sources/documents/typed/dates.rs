//! Dates as people write them in tables.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// A cell in ISO 8601 form if its day comes before its month, and if it comes after. At least one is present.
/// A year of two digits is no date, since its century would be a guess.
pub(super) fn date(cell: &str) -> Option<[Option<String>; 2]> {
    let (day, time) = split_time(cell)?;
    let parts: Vec<&str> = day.split(|letter| "-/., 年月日".contains(letter)).filter(|part| !part.is_empty()).collect();
    let &[first, second, third] = parts.as_slice() else { return None };
    let number =
        |part: &str| ["st", "nd", "rd", "th"].iter().fold(part, |part, end| part.trim_end_matches(end)).parse().ok();
    let iso = |year: &str, month: Option<u32>, day: Option<u32>| {
        let year = year.parse().ok().filter(|_| year.len() == 4)?;
        let (month, day) = (month?, day?);
        chrono::NaiveDate::from_ymd_opt(year, month, day).map(|_| format!("{year:04}-{month:02}-{day:02}{time}"))
    };
    let certain = iso(first, number(second).or(month(second)), number(third))
        .or_else(|| iso(third, month(second), number(first)))
        .or_else(|| iso(third, month(first), number(second)));
    let readings = match certain {
        Some(date) => [Some(date.clone()), Some(date)],
        // Where dates are written with points, the day comes first.
        None if day.contains('.') => [(); 2].map(|()| iso(third, number(second), number(first))),
        None => [iso(third, number(second), number(first)), iso(third, number(first), number(second))],
    };
    readings.iter().any(Option::is_some).then_some(readings)
}

/// A quick way for the commonest form, "2024-01-31".
pub(super) fn iso(cell: &str) -> Option<[Option<String>; 2]> {
    let [_, _, _, _, b'-', _, _, b'-', _, _] = cell.as_bytes() else { return None };
    let (year, month, day) =
        (cell.get(..4)?.parse().ok()?, cell.get(5..7)?.parse().ok()?, cell.get(8..)?.parse().ok()?);
    chrono::NaiveDate::from_ymd_opt(year, month, day).map(|_| [Some(cell.to_owned()), Some(cell.to_owned())])
}

/// The day that a spreadsheet stores as this number.
pub(super) fn from_serial(days: f64) -> Option<String> {
    let day = chrono::NaiveDate::from_ymd_opt(1899, 12, 30)?.checked_add_days(chrono::Days::new(days as u64))?;
    Some(day.to_string())
}

fn month(name: &str) -> Option<u32> {
    let name = name.to_ascii_lowercase();
    (1..).zip(MONTHS).find(|(_, month)| name.len() >= 3 && month.starts_with(&name)).map(|(number, _)| number)
}

/// The day, and any time after it as "T09:30" with its seconds and zone.
fn split_time(cell: &str) -> Option<(&str, String)> {
    let Some((before, rest)) = cell.split_once(':') else { return Some((cell, String::new())) };
    let (day, hour) = before.rsplit_once([' ', 'T'])?;
    let (hour, rest) = (hour.parse::<u8>().ok().filter(|hour| *hour < 24)?, rest.to_ascii_uppercase());
    let (hour, rest) = match (rest.strip_suffix("AM"), rest.strip_suffix("PM")) {
        (Some(rest), _) => (hour % 12, rest.trim_end()),
        (_, Some(rest)) => (hour % 12 + 12, rest.trim_end()),
        _ => (hour, rest.as_str()),
    };
    let plain = rest.len() >= 2 && rest.chars().all(|letter| letter.is_ascii_digit() || ":.+-Z".contains(letter));
    plain.then(|| (day, format!("T{hour:02}:{rest}")))
}
