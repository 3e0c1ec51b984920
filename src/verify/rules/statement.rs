//! The figures and dates of a sentence, or of the passages that it cites.

use std::collections::BTreeSet;

use super::{
    dates::{Date, MONTHS_KNOWN, dates},
    figures::{Figure, Form, figures},
    numerals::BUDDHIST_ERA,
    tokens::Tokens,
};
use crate::evidence::{language::known_language, letters::listed};

/// Up to here, a language whose number words are not listed may well have spelled a figure out.
const OFTEN_SPELLED: f64 = 12.0;

pub(super) struct Statement<'a> {
    pub tokens: Tokens<'a>,
    /// Empty if the text is too short to tell.
    pub language: &'static str,
    pub figures: Vec<Figure>,
    pub dates: Vec<Date>,
    /// The tokens that are part of a date.
    dated: BTreeSet<usize>,
}

impl<'a> Statement<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = Tokens::new(text);
        let language = known_language(text).unwrap_or_default();
        let dates = dates(&tokens);
        let dated = dates.iter().filter(|date| !date.doubtful).flat_map(|date| date.tokens.clone()).collect();
        Self { figures: figures(&tokens, language), dates, dated, tokens, language }
    }

    /// Small numbers that one of `links` joins: a score or a range.
    fn pairs(&self, links: &'static str) -> impl Iterator<Item = [&Figure; 2]> {
        let is_small = |figure: &Figure| {
            self.tokens.integer(figure.tokens.start).is_some() && figure.value() < 100.0 && !self.is_in_date(figure)
        };
        let joined = move |[a, b]: &[&Figure; 2]| {
            a.tokens.end + 1 == b.tokens.start
                && listed(links, self.tokens.text(a.tokens.end))
                && is_small(a)
                && is_small(b)
        };
        self.figures.iter().zip(self.figures.iter().skip(1)).map(|(a, b)| [a, b]).filter(joined)
    }

    fn words_around(&self, figure: &Figure) -> [&str; 4] {
        let (tokens, start, end) = (&self.tokens, figure.tokens.start, figure.tokens.end);
        [tokens.before(start, 2), tokens.before(start, 1), tokens.text(end), tokens.text(end + 1)]
    }

    /// Whether the figure is the day, month or year of a date.
    pub fn is_in_date(&self, figure: &Figure) -> bool {
        self.dated.contains(&figure.tokens.start)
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
        // The day of a date is no count, but it may be "the 20th".
        let is_ordinal = listed("st nd rd th .", claim.tokens.text(figure.tokens.end));
        let fits = |source: &Statement, found: &Figure| is_ordinal || found.value() > 31.0 || !source.is_in_date(found);
        if self.0.iter().any(|source| source.figures.iter().any(|found| figure.renders(found) && fits(source, found))) {
            return true;
        }
        if figure.form == Form::Loose {
            // "The two rivers" is doubted only if the source counts rivers otherwise.
            let is_count = |source: &Figure| source.form != Form::Year && source.unit == figure.unit;
            return !figure.counts_something() || !self.figures().any(is_count);
        }
        let may_be_spelled = |source: &Statement| {
            !matches!(source.language, "" | "en" | "de" | "fr" | "es" | "zh") && source.language != claim.language
        };
        figure.value() <= OFTEN_SPELLED && figure.value().fract() == 0.0 && self.0.iter().any(may_be_spelled)
    }

    /// Whether a passage has another figure amid the very words that `claim` has around this one, and has this one
    /// only amid others. That shows a figure which was taken from the wrong place.
    pub fn put_another_for(&self, figure: &Figure, claim: &Statement) -> bool {
        let around = claim.words_around(figure);
        let (mut own, mut rival) = (0, 0);
        for source in &self.0 {
            for found in &source.figures {
                let theirs = source.words_around(found);
                let shared = around.iter().zip(theirs).filter(|(a, b)| *a == b && !b.is_empty()).count();
                if figure.renders(found) {
                    own = own.max(shared);
                } else if found.form == figure.form {
                    rival = rival.max(shared);
                }
            }
        }
        figure.form != Form::Loose && rival >= own + 2 && rival >= 3
    }

    /// The pairs in `claim`, such as 3–1, that the passages do not give although they give others.
    pub fn altered_pairs<'c>(&self, claim: &Statement<'c>) -> Vec<&'c str> {
        let given: Vec<[&Figure; 2]> =
            self.0.iter().flat_map(|source| source.pairs("- – to and bis und a et y")).collect();
        let is_given = |[a, b]: &[&Figure; 2]| {
            given.iter().any(|[c, d]| (a.renders(c) && b.renders(d)) || (a.renders(d) && b.renders(c)))
        };
        // A figure that is missing altogether is doubted by itself.
        let has_parts = |pair: &[&Figure; 2]| pair.iter().all(|figure| self.support_figure(figure, claim));
        let altered = claim.pairs("- –").filter(|pair| !given.is_empty() && has_parts(pair) && !is_given(pair));
        altered.map(|[a, b]| claim.tokens.written(a.tokens.start..b.tokens.end)).collect()
    }

    pub fn support_date(&self, date: &Date) -> bool {
        let has = |number: u32| self.figures().any(|figure| figure.is(f64::from(number)));
        let same_year = |a: u32, b: u32| a == b || a.abs_diff(b) == u32::from(BUDDHIST_ERA);
        let (has_year, has_day) = (date.year.is_none_or(has), date.day.is_none_or(has));
        let agrees = |source: &Date| {
            let year = match (date.year, source.year) {
                (Some(year), Some(other)) => same_year(year, other),
                _ => has_year,
            };
            source.month == date.month && year && (date.day.is_none() || date.day == source.day)
        };
        self.0.iter().any(|source| {
            let month_unreadable = !MONTHS_KNOWN.contains(&source.language)
                || (source.language.is_empty() && source.dates.is_empty() && date.day.is_some());
            source.dates.iter().any(agrees) || (month_unreadable && has_year && has_day)
        })
    }
}
