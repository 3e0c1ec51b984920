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
}

impl Judge for RulesJudge {
    type Error = Infallible;

    fn rule<'a>(&'a self, case: &'a Case) -> Pending<'a, Result<Option<Rulings>, Infallible>> {
        let wordings: Vec<String> =
            case.exhibits.iter().map(|exhibit| format!("{} {}", exhibit.place(), exhibit.quote.text)).collect();
        let wordings: Vec<&str> = wordings.iter().map(String::as_str).collect();
        let each = case.statements.iter().map(|statement| rule(case, statement, &wordings)).collect();
        std::future::ready(Ok(Some(Rulings { judge: Self::NAME.to_owned(), each }))).boxed_local()
    }
}

fn rule(case: &Case, statement: &Statement, wordings: &[&str]) -> Ruling {
    let sentence = case.sentence(statement);
    let mut pointers = statement.cited.clone();
    if pointers.is_empty() {
        let closest = best_matches(sentence, wordings).into_iter().take(CLOSEST);
        pointers.extend(closest.filter(|(_, share)| *share >= LEAST_MATCH).map(|(index, _)| index));
    }
    if pointers.is_empty() {
        return Ruling { reason: "No passage that bears on this was found.".to_owned(), ..Ruling::default() };
    }
    let passages = passages(case.exhibits_at(&pointers));
    let workings = Vec::from_iter(statement.working.as_deref());
    let doubts = unexplained(sentence, &passages.iter().map(String::as_str).collect::<Vec<_>>(), &workings).doubts;
    Ruling {
        verdict: if doubts.is_empty() { Verdict::Unchecked } else { Verdict::Doubtful },
        reason: doubts.iter().map(Doubt::to_string).collect::<Vec<_>>().join(" "),
        pointers,
        ..Ruling::default()
    }
}
