//! Reads the dates of a text, in any order of day, month and year.

use std::{ops::Range, sync::LazyLock};

use fnv::FnvHashMap;

use super::tokens::Tokens;
use crate::evidence::letters::listed;

/// Each month's names, folded, in the languages of `MONTHS_KNOWN`.
const MONTHS: [&str; 12] = [
    "january jan januar janvier enero gennaio janeiro januari январь января январе يناير जनवरी มกราคม",
    "february feb februar fevrier febrero febbraio fevereiro februari февраль февраля феврале فبراير फरवरी กุมภาพันธ์",
    "march mar marz mars marzo marco maart март марта марте مارس मार्च มีนาคม",
    "april apr avril abril aprile апрель апреля апреле ابريل अप्रैल เมษายน",
    "may mai mayo maggio maio mei май мая мае مايو मई พฤษภาคม",
    "june jun juni juin junio giugno junho июнь июня июне يونيو जून มิถุนายน",
    "july jul juli juillet julio luglio julho июль июля июле يوليو जुलाई กรกฎาคม",
    "august aug aout agosto augustus август августа августе اغسطس अगस्त สิงหาคม",
    "september sep sept septembre septiembre settembre setembro сентябрь сентября сентябре سبتمبر सितंबर सितम्बर กันยายน",
    "october oct oktober octobre octubre ottobre outubro октябрь октября октябре اكتوبر अक्टूबर अक्तूबर ตุลาคม",
    "november nov novembre noviembre novembro ноябрь ноября ноябре نوفمبر नवंबर नवम्बर พฤศจิกายน",
    "december dec dezember decembre diciembre dicembre dezembro декабрь декабря декабре ديسمبر दिसंबर दिसम्बर ธันวาคม",
];
/// The languages whose dates are read. The empty one is a text too short to tell.
pub(super) const MONTHS_KNOWN: [&str; 15] =
    ["", "en", "de", "fr", "es", "it", "pt", "nl", "ru", "ar", "hi", "th", "zh", "ja", "ko"];
/// What may stand between the parts of a date.
const FILLERS: &str = "st nd rd th er . , of de del the";
const RANGE_LINKS: &str = "- – — to and & or through until bis und au et al y";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Date {
    pub tokens: Range<usize>,
    pub year: Option<u32>,
    pub month: u32,
    pub day: Option<u32>,
    /// A month's name with nothing to show that it is one: "May" and "August" are other things too.
    pub doubtful: bool,
}

/// Dates that share their first token are the readings of an ambiguous one, such as 3/5/2020.
pub(super) fn dates(tokens: &Tokens) -> Vec<Date> {
    let mut dates = Vec::new();
    for at in 0..tokens.all.len() {
        if tokens.text(at).starts_with(|first: char| first.is_ascii_digit()) {
            dates.extend(in_digits(tokens, at));
            dates.extend(with_characters(tokens, at));
        } else if let Some(month) = month_at(tokens, at) {
            dates.extend(with_name(tokens, at, month));
        }
    }
    dates
}

fn day_at(tokens: &Tokens, at: usize) -> Option<u32> {
    tokens.integer(at).filter(|day| (1..=31).contains(day))
}

fn year_at(tokens: &Tokens, at: usize) -> Option<u32> {
    tokens.integer(at).filter(|year| (100..3000).contains(year))
}

/// "1969-07-20", "20.07.1969", "7/20/69".
fn in_digits(tokens: &Tokens, at: usize) -> Vec<Date> {
    let separated = listed("- /", tokens.text(at + 1)) && tokens.text(at + 3) == tokens.text(at + 1);
    let (parts, end): (Vec<&str>, _) = match separated {
        true => (vec![tokens.text(at), tokens.text(at + 2), tokens.text(at + 4)], at + 5),
        false => (tokens.text(at).split('.').collect(), at + 1),
    };
    let readings = match parts.iter().map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>().as_deref() {
        Some(&[year @ 1000..3000, month, day]) => vec![(year, month, day)],
        Some(&[day, month, year @ 1000..3000]) if !separated => vec![(year, month, day)],
        Some(&[a, b, year @ 1000..3000]) => vec![(year, a, b), (year, b, a)],
        Some(&[a, b, year @ 0..100]) if tokens.text(at + 1) == "/" => {
            [1900, 2000].into_iter().flat_map(|century| [(century + year, a, b), (century + year, b, a)]).collect()
        }
        _ => Vec::new(),
    };
    let valid = readings.into_iter().filter(|(_, month, day)| (1..=12).contains(month) && (1..=31).contains(day));
    valid
        .map(|(year, month, day)| Date { tokens: at..end, year: Some(year), month, day: Some(day), doubtful: false })
        .collect()
}

/// "1969年7月20日", where `at` is the month's number.
fn with_characters(tokens: &Tokens, at: usize) -> Option<Date> {
    let month = tokens.integer(at).filter(|month| (1..=12).contains(month) && listed("月 월", tokens.text(at + 1)))?;
    let year = at.checked_sub(2).and_then(|at| year_at(tokens, at)).filter(|_| listed("年 년", tokens.before(at, 1)));
    let day = day_at(tokens, at + 2).filter(|_| listed("日 号 號 일", tokens.text(at + 3)));
    let range = at - if year.is_some() { 2 } else { 0 }..at + if day.is_some() { 4 } else { 2 };
    Some(Date { tokens: range, year, month, day, doubtful: false })
}

/// "20 July 1969", "July 20th, 1969", "July 1969", and both ends of "16–24 July" or "July 16–24".
fn with_name(tokens: &Tokens, at: usize, month: u32) -> Vec<Date> {
    let is_filler = |at: usize| listed(FILLERS, tokens.text(at));
    let next = |from: usize| (from + 1..from + 4).find(|at| !is_filler(*at)).unwrap_or(from + 1);
    let previous = |from: usize| (from.saturating_sub(3)..from).rfind(|at| !is_filler(*at) || tokens.text(*at) == ",");
    let day = |at: &usize| day_at(tokens, *at).is_some();
    let is_link = |at: &usize| listed(RANGE_LINKS, tokens.text(*at));
    let hyphenated = tokens.before(at, 1) == "-" && tokens.text(at + 1) == "-";
    let before = if hyphenated { at.checked_sub(2) } else { previous(at) }.filter(day);
    let after =
        Some(next(at)).filter(|after| day(after) && (before.is_none() || year_at(tokens, next(*after)).is_some()));
    let days = match after {
        Some(first) => [
            after,
            Some(next(first))
                .filter(is_link)
                .map(next)
                .filter(|last| day(last) && month_at(tokens, next(*last)).is_none()),
        ],
        None => [before.and_then(previous).filter(is_link).and_then(previous).filter(day), before],
    };
    let last = days.iter().flatten().fold(at, |last, day| last.max(*day));
    let year_place = if hyphenated { at + 2 } else { next(last) };
    let year = year_at(tokens, year_place).filter(|year| *year >= 1000 || tokens.text(last + 1) != ",");
    let end = if year.is_some() { year_place } else { last } + 1;
    let capital = tokens.all.get(at).is_some_and(|token| token.capital);
    let is_verb = !capital && listed("may march mar", tokens.text(at));
    let date = |start: usize, day, doubtful| Date { tokens: start..end, year, month, day, doubtful };
    let mut dates: Vec<Date> = Vec::new();
    for place in days.into_iter().flatten() {
        dates.push(date(
            if dates.is_empty() { place.min(at) } else { place },
            day_at(tokens, place),
            is_verb && year.is_none(),
        ));
    }
    if dates.is_empty() && (year.is_some() || !is_verb) {
        let introduced = listed("in since until early late mid from through during last", tokens.before(at, 1))
            && MONTHS.iter().any(|names| names.split(' ').next() == Some(tokens.text(at)));
        dates.push(date(at, None, year.is_none() && !introduced));
    }
    dates
}

fn month_at(tokens: &Tokens, at: usize) -> Option<u32> {
    static NUMBERS: LazyLock<FnvHashMap<&str, u32>> = LazyLock::new(|| {
        (1..).zip(MONTHS).flat_map(|(month, names)| names.split(' ').map(move |name| (name, month))).collect()
    });
    NUMBERS.get(tokens.text(at)).copied()
}
