//! The judge of a run that has no model. It finds the closest passages, and can doubt but never pass.

use std::convert::Infallible;

use futures::FutureExt;

use super::{Case, Doubt, Judge, Ruling, Rulings, Statement, case::passages, unexplained};
use crate::{evidence::best_matches, ports::Pending, report::Verdict};

const CLOSEST: usize = 3;
const LEAST_MATCH: f32 = 0.25;

pub struct RulesJudge;

impl RulesJudge {
    pub const NAME: &str = "Footnote's rules";

    pub(super) fn rule_on(case: &Case, statement: &Statement, pointers: Vec<usize>) -> Ruling {
        if pointers.is_empty() {
            return Ruling { reason: "No passage that bears on this was found.".to_owned(), ..Ruling::default() };
        }
        let passages = passages(case.exhibits_at(&pointers));
        let (passages, workings): (Vec<&str>, _) =
            (passages.iter().map(String::as_str).collect(), Vec::from_iter(statement.working.as_deref()));
        let doubts = unexplained(&statement.outer_marks.around(case.sentence(statement)), &passages, &workings).doubts;
        Ruling {
            verdict: if doubts.is_empty() { Verdict::Unchecked } else { Verdict::Doubtful },
            reason: doubts.iter().map(Doubt::to_string).collect::<Vec<_>>().join(" "),
            pointers,
            ..Ruling::default()
        }
    }
}

impl Judge for RulesJudge {
    type Error = Infallible;

    fn rule<'a>(&'a self, case: &'a Case) -> Pending<'a, Result<Option<Rulings>, Infallible>> {
        let wordings = Wordings::of(case);
        let rule = |statement: &Statement| {
            let is_cited = !statement.cited.is_empty();
            let pointers =
                if is_cited { statement.cited.clone() } else { wordings.closest(case.sentence(statement), CLOSEST) };
            Self::rule_on(case, statement, pointers)
        };
        let each = case.statements.iter().map(rule).collect();
        std::future::ready(Ok(Some(Rulings { judge: Self::NAME.to_owned(), each }))).boxed_local()
    }
}

/// Each exhibit of a case, with the title and heading that it stands under.
pub(super) struct Wordings(Vec<String>);

impl Wordings {
    pub fn of(case: &Case) -> Self {
        Self(case.exhibits.iter().map(|exhibit| format!("{} {}", exhibit.place(), exhibit.quote.text)).collect())
    }

    /// The exhibits that share the most words with a sentence, the closest first.
    pub fn closest(&self, sentence: &str, most: usize) -> Vec<usize> {
        let matches = best_matches(sentence, &self.0.iter().map(String::as_str).collect::<Vec<_>>());
        matches.into_iter().take(most).filter(|(_, share)| *share >= LEAST_MATCH).map(|(index, _)| index).collect()
    }
}
