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
        let doubts = unexplained(case.sentence(statement), &passages, &workings).doubts;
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
        let rule = |statement: &Statement| {
            let is_cited = !statement.cited.is_empty();
            let pointers = if is_cited { statement.cited.clone() } else { closest(case, statement, CLOSEST) };
            Self::rule_on(case, statement, pointers)
        };
        let each = case.statements.iter().map(rule).collect();
        std::future::ready(Ok(Some(Rulings { judge: Self::NAME.to_owned(), each }))).boxed_local()
    }
}

/// The exhibits that share the most words with a statement, the closest first.
pub(super) fn closest(case: &Case, statement: &Statement, most: usize) -> Vec<usize> {
    let wordings: Vec<String> =
        case.exhibits.iter().map(|exhibit| format!("{} {}", exhibit.place(), exhibit.quote.text)).collect();
    let matches = best_matches(case.sentence(statement), &wordings.iter().map(String::as_str).collect::<Vec<_>>());
    matches.into_iter().take(most).filter(|(_, share)| *share >= LEAST_MATCH).map(|(index, _)| index).collect()
}
