//! Checks that need no model. They can raise doubt about a sentence, but never show that it is supported.

mod dates;
mod explain;
mod figures;
mod names;
mod number_words;
mod numerals;
mod rounding;
mod spelled;
mod statement;
#[cfg(test)]
mod tests;
mod tokens;
mod wording;
mod working;

use std::fmt;

pub use explain::{is_quoted, unexplained};
pub use names::{FirstWord, unseen_names};

use self::{
    figures::{Figure, Form},
    statement::{Sources, Statement},
    working::Outcome,
};
use crate::evidence::letters::head;

/// A longer sentence is doubted without being read.
pub const MAX_CLAIM_CHARS: usize = 4_000;

/// Each holds the words in question, as the sentence or its working has them.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    Figure(String),
    /// The passage has this figure, but for something else.
    Misplaced(String),
    Date(String),
    Quotation(String),
    /// A long run of the passage's own words, with no quotation marks. The sentence may well be true.
    Copied(String),
    /// A number in the working that the passages do not give.
    Operand(String),
    WrongResult {
        stated: String,
        computed: f64,
    },
    FalseWorking(String),
    UnreadableWorking(String),
    TooLong,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Figure(figure) => write!(f, "The figure {figure} is not in the cited passage."),
            Self::Misplaced(figure) => {
                write!(f, "The cited passage gives another figure where the sentence has {figure}.")
            }
            Self::Date(date) => write!(f, "The date {date} is not in the cited passage."),
            Self::Quotation(words) => write!(f, "The quoted words “{words}” are not in the cited passage."),
            Self::Copied(words) => {
                write!(f, "The words “{}…” are copied from the source without quotation marks.", head(words, 60))
            }
            Self::Operand(operand) => write!(f, "The calculation uses {operand}, which is not in the cited passages."),
            Self::WrongResult { stated, computed } => {
                let shown = if computed.abs() < 1.0 { 1e6 } else { 1e2 };
                write!(f, "The calculation gives {}, not {stated}.", (computed * shown).round() / shown)
            }
            Self::FalseWorking(working) => write!(f, "The calculation {working} does not hold."),
            Self::UnreadableWorking(working) => write!(f, "The calculation {working} could not be recomputed."),
            Self::TooLong => write!(f, "The sentence is too long to check: over {MAX_CLAIM_CHARS} characters."),
        }
    }
}

/// Compares `sentence`, without its citation markers, with the passages that it cites. `working` is what stands
/// between `[=` and `]` in a derived sentence: it is recomputed, and its result may then stand as a figure.
pub fn inspect(sentence: &str, passages: &[&str], working: Option<&str>) -> Vec<Doubt> {
    let mut doubts = doubts_about(sentence, passages, working);
    doubts.extend(copied(sentence, passages));
    doubts
}

/// A long run of a passage's own words that `sentence` gives with no quotation marks.
pub fn copied(sentence: &str, passages: &[&str]) -> Option<Doubt> {
    let (_, unquoted) = wording::split_quotations(head(sentence, MAX_CLAIM_CHARS));
    let passages: Vec<_> = passages.iter().map(|passage| tokens::Tokens::new(passage)).collect();
    let run =
        unquoted.iter().find_map(|stretch| passages.iter().find_map(|passage| wording::copied_run(stretch, passage)));
    run.map(|run| Doubt::Copied(run.to_owned()))
}

/// The doubts about whether it is true.
fn doubts_about(sentence: &str, passages: &[&str], working: Option<&str>) -> Vec<Doubt> {
    if sentence.chars().count() > MAX_CLAIM_CHARS {
        return vec![Doubt::TooLong];
    }
    let claim = Statement::new(sentence);
    let sources = Sources(passages.iter().map(|passage| Statement::new(passage)).collect());
    let working =
        working.map(|working| working.trim_matches(['[', '=', ']', ' '])).filter(|working| !working.is_empty());
    let (outcome, mut doubts) = match working.map(|working| working::recompute(working, &sources)) {
        Some(Ok(mut outcome)) => {
            let doubts = std::mem::take(&mut outcome.doubts);
            (Some(outcome), doubts)
        }
        Some(Err(doubt)) => (None, vec![doubt]),
        None => (None, Vec::new()),
    };
    doubts.extend(date_doubts(&claim, &sources, outcome.as_ref()));
    doubts.extend(figure_doubts(&claim, &sources, outcome.as_ref()));
    if outcome.is_none() {
        doubts.extend(sources.altered_pairs(&claim).into_iter().map(|pair| Doubt::Figure(pair.to_owned())));
    }
    doubts.extend(quotation_doubts(sentence, passages, &claim, &sources));
    let mut distinct = Vec::new();
    for doubt in doubts {
        if !distinct.contains(&doubt) {
            distinct.push(doubt);
        }
    }
    distinct
}

/// Whether `text` gives `value`, in full or in its own scale: "1.2 million" gives both 1,200,000 and 1.2.
pub fn has_figure(text: &str, value: f64) -> bool {
    let gives = |figure: &Figure| figure.is(value.abs()) || figure.is(value.abs() * figure.scale);
    Statement::new(text).figures.iter().any(|figure| gives(figure) && (value <= 0.0 || !figure.negative))
}

fn date_doubts(claim: &Statement, sources: &Sources, outcome: Option<&Outcome>) -> Vec<Doubt> {
    let stands =
        |date: &dates::Date| date.doubtful || sources.support_date(date) || outcome.is_some_and(|o| o.is_day(date));
    let dates = claim.dates.chunk_by(|a, b| a.tokens == b.tokens);
    let doubted = dates.filter(|readings| !readings.iter().any(stands)).filter_map(<[_]>::first);
    doubted.map(|date| Doubt::Date(claim.tokens.written(date.tokens.clone()).to_owned())).collect()
}

fn figure_doubts(claim: &Statement, sources: &Sources, outcome: Option<&Outcome>) -> Vec<Doubt> {
    let is_result = |figure: &Figure| outcome.is_some_and(|outcome| outcome.is_stated_by(figure));
    let unstated = outcome.filter(|_| !claim.figures.iter().any(is_result));
    let mut doubts = Vec::new();
    let mut strays = Vec::new();
    for figure in claim.figures.iter().filter(|figure| !claim.is_in_date(figure) && !is_result(figure)) {
        let written = claim.tokens.written(figure.tokens.clone()).to_owned();
        let supported = sources.support_figure(figure, claim);
        match unstated.and_then(|outcome| Some((outcome, outcome.number()?))) {
            // A wrong result does not pass just because the passages have that number for something else.
            Some((outcome, computed)) if !supported || (figure.form == Form::Plain && !outcome.has_operand(figure)) => {
                let list = if supported { &mut strays } else { &mut doubts };
                list.push(Doubt::WrongResult { stated: written, computed });
            }
            _ if !supported => doubts.push(Doubt::Figure(written)),
            _ if sources.put_another_for(figure, claim) => doubts.push(Doubt::Misplaced(written)),
            _ => {}
        }
    }
    if doubts.is_empty() { strays.pop().into_iter().collect() } else { doubts }
}

fn quotation_doubts(sentence: &str, passages: &[&str], claim: &Statement, sources: &Sources) -> Vec<Doubt> {
    let (quoted, _) = wording::split_quotations(sentence);
    let mut doubts = Vec::new();
    if !sources.are_translated_by(claim) {
        let text = passages.join(" ");
        let bare = wording::bare(&text);
        let is_there = |words: &&str| wording::is_quoted_from(words, &bare) || wording::is_title_from(words, &text);
        let missing = quoted.into_iter().filter(|words| !is_there(words));
        doubts.extend(missing.map(|words| Doubt::Quotation(words.trim().to_owned())));
    }
    doubts
}
