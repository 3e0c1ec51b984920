//! Rewrites a model's sentences that failed. Each repair is recorded, so that it can be seen and undone.

use std::{collections::BTreeSet, ops::Range};

use futures::{StreamExt, stream};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{cited, hearing::Text};
use crate::{
    evidence::{Quote, best_share, clipped},
    graph::fan_out,
    report::{self, Block, Claim, Repair, splice},
    research::{
        Draft, Halt, Node, Task,
        calls::{ask::Ask, prompt::Prompt},
    },
    verify::copied,
};

const MOST_SENTENCES: usize = 12;
/// A rewrite that keeps less of its sentence's wording is about something else.
const LEAST_KEPT: f32 = 0.4;

pub struct Repaired {
    pub markdown: String,
    pub repairs: Vec<Repair>,
    /// What the judge pointed at for the old sentences, which is likely to carry the new ones.
    pub hints: Vec<Quote>,
}

/// `None` if nothing was changed.
pub async fn repair(task: &Task, text: &Text<'_>, draft: &Draft, room: usize) -> Result<Option<Repaired>, Halt> {
    let markdown = draft.markdown();
    let mut failed = text.places(|claim| !claim.range.is_empty() && problem(claim).is_some());
    if !failed.is_empty() {
        let own = text.state.persons_sentences();
        // Neither the person's words, nor what their notes and their approved code say, are the model's to change.
        let is_models = |claim: &Claim| {
            let mut quotes = text.cited_quotes(claim).into_iter().chain(claim.check.basis.clone());
            !own.contains(&claim.text)
                && !claim.signed_off
                && quotes.all(|quote| text.state.evidence.is_published(&quote))
        };
        failed.retain(|place| text.claims.get(*place).is_some_and(is_models));
    }
    let batches = cited::batches(text, &failed, MOST_SENTENCES, room / 2);
    let rewrite = |(index, batch)| rewrite(task.child(index), text, draft, batch);
    let rewritten =
        fan_out(stream::iter(batches).enumerate().map(rewrite), text.state.request.options.concurrency).await?;

    let (mut edits, mut repairs, mut hints) = (Vec::new(), draft.repairs.clone(), Vec::new());
    for (claim, after) in rewritten.into_iter().flatten() {
        let source = markdown.get(replaced(&markdown, claim)).unwrap_or_default();
        // A second repair is still undone to the writer's own sentence.
        let first = claim.repair.as_deref().cloned();
        repairs.retain(|repair| Some(repair) != first.as_ref());
        let reason = problem(claim).unwrap_or_default();
        let new = Repair { before: source.to_owned(), after: String::new(), verdict: claim.check.verdict, reason };
        repairs.push(Repair { after: after.clone(), ..first.unwrap_or(new) });
        hints.extend(claim.check.basis.iter().cloned());
        edits.push((replaced(&markdown, claim), after));
    }
    Ok((!edits.is_empty()).then(|| Repaired { markdown: splice(&markdown, edits), repairs, hints }))
}

/// Why a sentence should be rewritten: it failed, or it is true but gives the source's words as its own.
fn problem(claim: &Claim) -> Option<String> {
    if claim.check.verdict.needs_a_look() {
        return Some(format!("{}. {}", claim.check.verdict.label(), claim.check.reason));
    }
    let passages: Vec<&str> = claim.check.basis.iter().map(|quote| quote.text.as_str()).collect();
    copied(&claim.outer_marks.around(&claim.text), &passages).map(|doubt| doubt.to_string())
}

async fn rewrite<'a>(
    task: Task,
    text: &'a Text<'_>,
    draft: &Draft,
    places: Vec<usize>,
) -> Result<Vec<(&'a Claim, String)>, Halt> {
    #[derive(Deserialize, JsonSchema)]
    struct Reply {
        fixes: Vec<Fix>,
    }
    #[derive(Deserialize, JsonSchema)]
    struct Fix {
        n: usize,
        text: String,
    }
    let markdown = draft.markdown();
    let source = |claim: &Claim| markdown.get(claim.range.clone()).unwrap_or_default().trim();
    let claims = || (1..).zip(&places).filter_map(|(number, place)| Some((number, *place, text.claims.get(*place)?)));
    let prompt = |prompt: Prompt| {
        let mut lines = Vec::new();
        for (number, place, claim) in claims() {
            let before = place.checked_sub(1).and_then(|place| text.claims.get(place));
            lines.push(format!("({number}) {}", source(claim)));
            lines.extend(before.map(|before| format!("It follows: {}", clipped(&before.text, 300))));
            lines.extend(problem(claim).map(|problem| format!("Problem: {problem}")));
            let basis = if claim.check.basis.is_empty() { text.cited_quotes(claim) } else { claim.check.basis.clone() };
            lines.extend(basis.iter().map(|quote| format!("Source: {}", quote.text)));
        }
        prompt.language(text.state).list("Sentences", lines)
    };
    let ask = Ask::new(Node::Writer, include_str!("repair.txt"), (200 + places.len() * 160) as u32, &prompt);
    let fixes = ask.json::<Reply>(&task, "fixes").await?.map(|reply| reply.fixes).unwrap_or_default();
    let (old, mut rewritten) = (report::parse(&markdown), Vec::new());
    for (number, _, claim) in claims() {
        let Some(fix) = fixes.iter().find(|fix| fix.n == number) else { continue };
        let after = report::tidy(&clipped(&fix.text, 1_500), &draft.notes);
        let words =
            report::Report { blocks: report::parse(&after.replace('|', " ")), ..Default::default() }.plain_text();
        let is_about_it = best_share(&words, &[&claim.text]).max(best_share(&claim.text, &[&words])) >= LEAST_KEPT;
        if is_about_it
            && after != source(claim)
            && after.starts_with('|') == source(claim).starts_with('|')
            && !after.starts_with('#')
            && leaves_the_others_whole(&markdown, &old, claim, &after)
        {
            rewritten.push((claim, after));
        }
    }
    Ok(rewritten)
}

/// The bytes that a rewrite takes the place of. The white space after them stays.
fn replaced(markdown: &str, claim: &Claim) -> Range<usize> {
    claim.range.start..claim.range.start + markdown.get(claim.range.clone()).unwrap_or_default().trim_end().len()
}

/// A rewrite that runs into its neighbour could be neither shown nor undone as one repair.
fn leaves_the_others_whole(markdown: &str, old: &[Block], claim: &Claim, after: &str) -> bool {
    let new = report::parse(&splice(markdown, vec![(replaced(markdown, claim), after.to_owned())]));
    let kept: BTreeSet<&str> = report::claims(&new).into_iter().map(|claim| claim.text.as_str()).collect();
    report::claims(old).into_iter().filter(|claim| !kept.contains(claim.text.as_str())).count() <= 1
}
