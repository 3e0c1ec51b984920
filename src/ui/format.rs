//! Figures and titles as people read them.

use footnote::ports::Millis;
use js_sys::{Date, Object, Reflect};

/// US dollars to the cent, or to a hundredth of a cent for less than one.
pub fn dollars(amount: f64) -> String {
    let ten_thousandths = (amount * 10_000.0).round() as u64;
    match ten_thousandths {
        1..100 => format!("$0.{ten_thousandths:04}").trim_end_matches('0').to_owned(),
        _ => {
            let cents = (amount * 100.0).round() as u64;
            format!("${}.{:02}", grouped(cents / 100), cents % 100)
        }
    }
}

/// With a comma between thousands.
pub fn grouped(number: u64) -> String {
    if number < 1_000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1_000), number % 1_000) }
}

/// "1 run" or "2 runs".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

pub fn bytes(size: f64) -> String {
    let (unit, name) = [(1e9, "GB"), (1e6, "MB")].into_iter().find(|(unit, _)| size >= *unit).unwrap_or((1e3, "kB"));
    let tenths = (size / unit * 10.0).round() as u64;
    format!("{}.{} {name}", tenths / 10, tenths % 10)
}

/// The date and time, as the person's own locale writes them.
pub fn moment(at: Millis) -> String {
    let options = Object::new();
    for (name, style) in [("dateStyle", "medium"), ("timeStyle", "short")] {
        let _ = Reflect::set(&options, &name.into(), &style.into());
    }
    Date::new(&(at as f64).into()).to_locale_string("default", &options).into()
}

/// "0.4 s" or "3 min 5 s".
pub fn duration(millis: u64) -> String {
    match millis {
        ..1_000 => format!("{millis} ms"),
        1_000..60_000 => format!("{}.{} s", millis / 1_000, millis % 1_000 / 100),
        _ => format!("{} min {} s", millis / 60_000, millis % 60_000 / 1_000),
    }
}

/// The first words of a text, on one line.
pub fn opening_words(text: &str, most: usize) -> String {
    let mut letters = text.chars().map(|letter| if letter.is_whitespace() { ' ' } else { letter });
    let start: String = letters.by_ref().take(most).collect();
    if letters.next().is_some() { start + "…" } else { start }
}
