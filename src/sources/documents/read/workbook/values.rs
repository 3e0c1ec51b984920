//! A cell's value as text.

use calamine::{Data, ExcelDateTime};

use crate::sources::documents::read::composed;

pub(super) fn shown(value: Data, format: &str) -> String {
    match value {
        Data::Int(whole) => number(whole as f64, format),
        Data::Float(value) => number(value, format),
        Data::DateTime(moment) => date(moment),
        Data::String(text) => composed(text.trim()),
        Data::DateTimeIso(moment) => moment.trim_end_matches("T00:00:00").replace('T', " "),
        other => other.to_string(),
    }
}

/// The whole value, unrounded, with what its format adds to its meaning: a percentage, a currency or leading zeros.
fn number(value: f64, format: &str) -> String {
    // Excel keeps 15 digits; those beyond are noise from binary fractions.
    let exact = |value: f64| format!("{value:.14e}").parse().unwrap_or(value);
    let unquoted: String = format.split('"').step_by(2).collect();
    let currency = format.replace("[$", "").chars().find(|letter| "$€£¥₹₩".contains(*letter));
    if unquoted.replace("\\%", "").contains('%') {
        format!("{}%", exact(value * 100.0))
    } else if let Some(currency) = currency {
        format!("{}{currency}{}", if value < 0.0 { "-" } else { "" }, exact(value.abs()))
    } else if format.bytes().all(|byte| byte == b'0') {
        format!("{:01$}", exact(value), format.len().min(32))
    } else {
        exact(value).to_string()
    }
}

fn date(moment: ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if moment.is_duration() || (0.0..1.0).contains(&days) {
        let (sign, seconds) = (if days < 0.0 { "-" } else { "" }, (days.abs() * 86_400.0).round() as u64);
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let datetime = Some(moment).filter(|_| days.abs() < LAST_DAY).and_then(|moment| moment.as_datetime());
    datetime.map_or_else(|| days.to_string(), |datetime| datetime.to_string().trim_end_matches(" 00:00:00").to_owned())
}
