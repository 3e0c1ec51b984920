//! Which of a sentence's figures are still in doubt once the arithmetic offered for them has been recomputed.

use super::{
    Doubt, doubts_about,
    figures::{Figure, Form},
    statement::{Sources, Statement},
    wording::{bare, is_quoted_from},
    working::{Outcome, recompute},
};

const COUNT: &str = "count(";
/// A judge offers one for each figure, so more than this is noise.
const MOST_WORKINGS: usize = 8;
/// How far a ratio in words may stray from the source's: "seven in ten" is fair for 69.97%.
const RATIO_ERROR: f64 = 0.05;

#[derive(Debug, Default, PartialEq)]
pub struct Unexplained {
    pub doubts: Vec<Doubt>,
    /// The workings that cleared a doubt.
    pub workings: Vec<String>,
}

impl Unexplained {
    /// The workings that calculate something. Counting what a passage lists is only reading it.
    pub fn arithmetic(&self) -> Vec<&str> {
        self.workings.iter().map(String::as_str).filter(|working| !working.starts_with(COUNT)).collect()
    }
}

/// Compares `sentence` with the passages. A figure that they lack is cleared only by a working that draws on them
/// and gives that figure: arithmetic, a ratio such as `16 / 24 = 2 / 3`, or a list such as `count(Ann; Ben)`.
pub fn unexplained(sentence: &str, passages: &[&str], workings: &[&str]) -> Unexplained {
    let mut doubts = doubts_about(sentence, passages, None);
    let mut found = Unexplained::default();
    if doubts.is_empty() || doubts == [Doubt::TooLong] {
        return Unexplained { doubts, ..found };
    }
    let claim = Statement::new(sentence);
    let sources = Sources(passages.iter().map(|passage| Statement::new(passage)).collect());
    let mut faults = Vec::new();
    for working in
        workings.iter().map(|working| working.trim()).filter(|working| !working.is_empty()).take(MOST_WORKINGS)
    {
        match shown_by(working, &claim, &sources, passages) {
            Ok(shown) => {
                let before = doubts.len();
                doubts.retain(|doubt| match doubt {
                    Doubt::Figure(written) | Doubt::Misplaced(written) | Doubt::Date(written) => {
                        !shown.contains(&written.as_str())
                    }
                    _ => true,
                });
                found.workings.extend((doubts.len() < before).then(|| working.to_owned()));
            }
            Err(fault) => faults.push(fault),
        }
    }
    if !doubts.is_empty() {
        doubts.append(&mut faults);
    }
    Unexplained { doubts, ..found }
}

/// The figures and dates of the claim, as it writes them, that a working gives.
fn shown_by<'a>(
    working: &str,
    claim: &Statement<'a>,
    sources: &Sources,
    passages: &[&str],
) -> Result<Vec<&'a str>, Doubt> {
    let figures = |test: &dyn Fn(&Figure) -> bool| {
        claim
            .figures
            .iter()
            .filter(|figure| test(figure))
            .map(|figure| claim.tokens.written(figure.tokens.clone()))
            .collect()
    };
    if let Some(items) = working.strip_prefix(COUNT).and_then(|rest| rest.rsplit_once(')')) {
        let count = count(items.0, passages).ok_or_else(|| Doubt::FalseWorking(working.to_owned()))?;
        return Ok(figures(&|figure| figure.is(count as f64)));
    }
    if let Some((left, [part, whole])) = ratio(working) {
        let share = sound(left, sources)?.number().unwrap_or(f64::NAN);
        if ![share, share / 100.0].iter().any(|share| (part / whole / share - 1.0).abs() <= RATIO_ERROR) {
            return Err(Doubt::FalseWorking(working.to_owned()));
        }
        let is_share = |figure: &Figure| figure.form != Form::Year && part < whole && figure.is(part / whole);
        let has_both =
            part < whole && [part, whole].iter().all(|term| claim.figures.iter().any(|figure| figure.is(*term)));
        let is_term = |figure: &Figure| figure.form != Form::Year && (figure.is(part) || figure.is(whole));
        return Ok(figures(&|figure| is_share(figure) || (has_both && is_term(figure))));
    }
    let outcome = sound(working, sources)?;
    let mut shown: Vec<&str> = figures(&|figure| outcome.is_stated_by(figure));
    for date in &claim.dates {
        // "March 2002" is shown by a working that gives its year, if the passages name the month.
        let has_year = date.day.is_none() && date.year.is_some_and(|year| outcome.number() == Some(f64::from(year)));
        let names_month = sources.0.iter().flat_map(|source| &source.dates).any(|found| found.month == date.month);
        shown.extend(
            (outcome.is_day(date) || (has_year && names_month)).then(|| claim.tokens.written(date.tokens.clone())),
        );
    }
    Ok(shown)
}

fn sound(working: &str, sources: &Sources) -> Result<Outcome, Doubt> {
    let mut outcome = recompute(working, sources)?;
    outcome.doubts.pop().map_or(Ok(outcome), Err)
}

/// What stands before a last `= a / b`, and those two numbers.
fn ratio(working: &str) -> Option<(&str, [f64; 2])> {
    let (left, right) = working.rsplit_once(['=', '≈'])?;
    let (part, whole) = right.split_once('/')?;
    Some((left.trim(), [part.trim().parse().ok()?, whole.trim().parse().ok()?]))
}

/// How many things are listed, if they differ and the passages name each.
fn count(items: &str, passages: &[&str]) -> Option<usize> {
    let text = bare(&passages.join(" "));
    let items: Vec<&str> = items.split(';').collect();
    let distinct: std::collections::BTreeSet<String> = items.iter().map(|item| bare(item)).collect();
    let is_named = |item: &&str| !bare(item).is_empty() && is_quoted_from(item, &text);
    (distinct.len() == items.len() && items.iter().all(is_named)).then_some(items.len())
}

/// Whether `words` stand in `passage`, whatever their spacing, case and punctuation.
pub fn is_quoted(words: &str, passage: &str) -> bool {
    !bare(words).is_empty() && is_quoted_from(words, &bare(passage))
}
