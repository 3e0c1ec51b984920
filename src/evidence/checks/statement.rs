//! The figures and dates of a sentence, or of the passages that it cites.

use super::{
    dates::{Date, MONTHS_KNOWN, dates},
    figures::{Figure, Form, figures},
    tokens::Tokens,
};
use crate::evidence::language::known_language;

/// Up to here, a language whose number words are not listed may well have spelled a figure out.
const OFTEN_SPELLED: f64 = 12.0;

pub(super) struct Statement<'a> {
    pub tokens: Tokens<'a>,
    /// Empty if the text is too short to tell.
    pub language: &'static str,
    pub figures: Vec<Figure>,
    pub dates: Vec<Date>,
}

impl<'a> Statement<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = Tokens::new(text);
        let language = known_language(text).unwrap_or_default();
        Self { figures: figures(&tokens, language), dates: dates(&tokens), tokens, language }
    }

    /// Whether the figure is the day, month or year of a date.
    pub fn is_in_date(&self, figure: &Figure) -> bool {
        self.dates.iter().any(|date| !date.doubtful && date.tokens.contains(&figure.tokens.start))
    }
}

pub(super) struct Sources<'a>(pub Vec<Statement<'a>>);

impl Sources<'_> {
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.0.iter().flat_map(|source| &source.figures)
    }

    /// Whether `claim` is in another language than any one of the passages, and so may translate it.
    pub fn are_translated_by(&self, claim: &Statement) -> bool {
        let is_latin = |language| matches!(language, "" | "en");
        self.0
            .iter()
            .any(|source| source.language != claim.language && !(is_latin(source.language) && is_latin(claim.language)))
    }

    pub fn support_figure(&self, figure: &Figure, claim: &Statement) -> bool {
        if self.figures().any(|source| figure.renders(source)) {
            return true;
        }
        if figure.form == Form::Loose {
            // "The two rivers" is doubted only if the source counts rivers otherwise.
            let names_thing =
                figure.unit.len() > 3 && figure.unit.is_ascii() && !matches!(&*figure.unit, "with" | "from" | "that");
            let is_count = |source: &&Figure| source.form != Form::Year && source.unit == figure.unit;
            return !names_thing || !self.figures().any(|source| is_count(&source));
        }
        let may_be_spelled = |source: &Statement| {
            !matches!(source.language, "" | "en" | "de" | "fr" | "es" | "zh") && source.language != claim.language
        };
        figure.value() <= OFTEN_SPELLED && figure.value().fract() == 0.0 && self.0.iter().any(may_be_spelled)
    }

    pub fn support_date(&self, date: &Date) -> bool {
        let has = |number: u32| self.figures().any(|figure| figure.is(f64::from(number)));
        let same_year = |a: u32, b: u32| a == b || a.abs_diff(b) == 543;
        let agrees = |source: &Date| {
            let year = match (date.year, source.year) {
                (Some(year), Some(other)) => same_year(year, other),
                (year, _) => year.is_none_or(has),
            };
            source.month == date.month && year && (date.day.is_none() || date.day == source.day)
        };
        self.0.iter().any(|source| {
            let month_unreadable = !MONTHS_KNOWN.contains(&source.language)
                || (source.language.is_empty() && source.dates.is_empty() && date.day.is_some());
            source.dates.iter().any(agrees)
                || (month_unreadable && date.year.is_none_or(has) && date.day.is_none_or(has))
        })
    }
}
