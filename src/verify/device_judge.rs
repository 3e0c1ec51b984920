//! The on-device judge: a small model of entailment, held to the rules for figures. It errs, so its verdicts are its own.

use std::convert::Infallible;

use futures::FutureExt;

use super::{
    Authority, Case, Exhibit, Judge, RulesJudge, Ruling, Rulings, Statement,
    case::passages,
    rules::{FirstWord, unseen_names},
    rules_judge::Wordings,
};
use crate::{
    device::{Device, Encoder},
    evidence::{Ranker, clipped, guess_language, in_order_of},
    ports::Pending,
    report::Verdict,
};

/// The least probability for each verdict. `docs/on-device.md` says how they were chosen.
const ENTAILED: f32 = 0.92;
const CONTRADICTED: f32 = 0.25;
/// The sentences that the reader chooses among, and those that the judge reads together.
const CANDIDATES: usize = 12;
const PASSAGES: usize = 3;
const MOST_CHARS: usize = 900;

pub struct DeviceJudge<'a>(pub &'a Device);

impl DeviceJudge<'_> {
    pub const NAME: &'static str = "the on-device judge";

    async fn rule_on(&self, case: &Case, wordings: &Wordings, statement: &Statement) -> Result<Ruling, String> {
        let sentence = case.sentence(statement);
        let mut pointers = self.closest_passages(case, wordings, statement).await;
        let best = pointers.first().copied();
        pointers.sort_unstable();
        let by_rules = RulesJudge::rule_on(case, statement, pointers.clone());
        let Some(best) = best else { return Ok(by_rules) };
        let together = premise(case.exhibits_at(&pointers));
        if !Encoder::knows(guess_language(sentence)) || !Encoder::knows(guess_language(&together)) {
            return Ok(by_rules.remarking("The on-device judge reads only English."));
        }
        let [entailed, _, mut contradicted] = self.chances(&together, sentence).await?;
        // Beside other sentences it sees contradictions that are not there, so the closest must say so by itself.
        if contradicted >= CONTRADICTED && pointers.len() > 1 && statement.cited.is_empty() {
            [_, _, contradicted] = self.chances(&premise(case.exhibits_at(&[best])), sentence).await?;
        }
        let is_sourced = case.exhibits_at(&pointers).all(|exhibit| exhibit.authority == Authority::Source);
        // It takes one name for another of its kind, and nobody can be asked whether a first word is one.
        let shown = passages(case.exhibits_at(&pointers)).join(" ");
        let unseen = unseen_names(&[sentence], FirstWord::MayBeAName, &shown, "").concat();
        let (verdict, remark) = match (by_rules.verdict, unseen.first()) {
            _ if contradicted >= CONTRADICTED => (Verdict::LikelyContradicted, String::new()),
            (_, Some(name)) => (Verdict::Unsure, format!("The name “{name}” is not in the passages.")),
            (Verdict::Unchecked, None) if entailed >= ENTAILED && is_sourced => {
                (Verdict::LikelySupported, String::new())
            }
            _ => (Verdict::Unsure, String::new()),
        };
        Ok(Ruling { verdict, ..by_rules }.remarking(&remark))
    }

    /// The best first.
    async fn closest_passages(&self, case: &Case, wordings: &Wordings, statement: &Statement) -> Vec<usize> {
        if !statement.cited.is_empty() {
            return statement.cited.clone();
        }
        let mut candidates = wordings.closest(case.sentence(statement), CANDIDATES);
        if candidates.len() > PASSAGES && self.0.has(Encoder::Reader) {
            let texts = candidates.iter().map(|index| premise(case.exhibits_at(&[*index]))).collect();
            if let Ok(scores) = self.0.scores(case.sentence(statement), texts).await {
                candidates = in_order_of(&scores, &candidates);
            }
        }
        candidates.truncate(PASSAGES);
        candidates
    }

    async fn chances(&self, premise: &str, sentence: &str) -> Result<[f32; 3], String> {
        let mut logits = self.0.score(Encoder::Judge, &[(premise.to_owned(), sentence.to_owned())]).await?;
        let odds = logits.pop().ok_or("The on-device judge gave no answer.")?.map(f32::exp);
        Ok(odds.map(|own| own / odds.iter().sum::<f32>()))
    }
}

impl Judge for DeviceJudge<'_> {
    type Error = Infallible;

    fn rule<'a>(&'a self, case: &'a Case) -> Pending<'a, Result<Option<Rulings>, Infallible>> {
        async move {
            let (mut each, wordings) = (Vec::new(), Wordings::of(case));
            for statement in &case.statements {
                match self.rule_on(case, &wordings, statement).await {
                    Ok(ruling) => each.push(ruling),
                    Err(problem) => {
                        let remarked = |rulings: Rulings| {
                            let each = rulings.each.into_iter().map(|ruling| ruling.remarking(&problem)).collect();
                            Rulings { each, ..rulings }
                        };
                        return Ok(RulesJudge.rule(case).await?.map(remarked));
                    }
                }
            }
            Ok(Some(Rulings { judge: Self::NAME.to_owned(), each }))
        }
        .boxed_local()
    }
}

impl Ruling {
    fn remarking(self, remark: &str) -> Self {
        Self { reason: format!("{} {remark}", self.reason).trim().to_owned(), ..self }
    }
}

/// Each title is given once, since it is what the sentences' pronouns stand for.
fn premise<'a>(exhibits: impl Iterator<Item = &'a Exhibit>) -> String {
    let (mut premise, mut title) = (String::new(), "");
    for exhibit in exhibits {
        if std::mem::replace(&mut title, &exhibit.title) != exhibit.title {
            premise += &format!("{title}: ");
        }
        premise += &format!("{} ", clipped(&exhibit.quote.text, MOST_CHARS));
    }
    premise.trim_end().to_owned()
}
