//! Sees that every sentence of the draft has a verdict, and mends those that fail, at most twice.

use std::collections::BTreeSet;

use futures::{StreamExt, stream};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::research::{
    DraftAuthor, DraftsUpdate, Halt, Key, Node, Route, Task, VerdictsUpdate,
    agents::checking::judge::{self, Scope},
    calls::ask::{Ask, is_frugal, room},
    calls::prompt::{Prompt, clipped},
    limits,
};
use crate::{
    evidence::{best_matches, estimate_tokens},
    graph::fan_out,
    report::{self, Claim, Edits, cite, splice},
};

pub async fn run(task: Task) -> Route {
    let mut state = task.state().clone();
    let Some(draft) = task.state().drafts.versions.last() else { return Ok(Some(Node::Supervisor)) };
    let batch_size = if is_frugal(&task, Node::Checker).await? { 40 } else { 10 };
    let room = task
        .call(Key::Room, async { Ok(room(&task, Node::Checker, judge::reply_tokens(batch_size / 2)).min(50_000)) })
        .await?;
    let concurrency = state.request.options.concurrency;
    let mut text = draft.markdown();
    for round in 0..=limits::RETURNS {
        let claims: Vec<Claim> = report::claims(&report::parse(&text)).into_iter().cloned().collect();
        let scope = &Scope::of(&state, draft);
        let unchecked = claims.iter().filter(|claim| !state.verdicts.checks.contains_key(&scope.key(claim)));
        let batches = batches(scope, unchecked, batch_size, room);
        let checks = fan_out(stream::iter(batches).map(|batch| judge::check(&task, scope, batch)), concurrency).await?;
        state.apply(&VerdictsUpdate::Checked(checks.concat()).into());

        let scope = &Scope::of(&state, draft);
        let failed = claims.iter().filter(|claim| scope.check(claim).verdict.needs_a_look());
        if round == limits::RETURNS || !matches!(draft.author, DraftAuthor::Model(_)) {
            break;
        }
        let (mut edits, mut to_rewrite) = (Edits::new(), Vec::new());
        for claim in failed {
            match likely_note(scope, claim) {
                Some(note) => edits.push(cite(&text, claim, &[note])),
                None => to_rewrite.push(claim),
            }
        }
        let task = &task.child(Key::Repair).child(round);
        let rewrite = |(index, batch)| rewrite(task.child(index), scope, &text, batch);
        let batches = self::batches(scope, to_rewrite.into_iter(), batch_size / 2, room / 2);
        edits.extend(fan_out(stream::iter(batches).enumerate().map(rewrite), concurrency).await?.into_iter().flatten());
        let mended = splice(&text, edits);
        if mended == text {
            break;
        }
        task.emit(Key::Text, DraftsUpdate::Written(mended.clone(), Vec::new()));
        text = mended;
    }
    task.emit(Key::Verdict, DraftsUpdate::CheckEnded);
    Ok(Some(Node::Supervisor))
}

/// Groups claims so that each group, with its evidence, fits the judge's context.
fn batches<'a>(scope: &Scope, claims: impl Iterator<Item = &'a Claim>, most: usize, room: usize) -> Vec<Vec<Claim>> {
    let mut batches: Vec<Vec<Claim>> = Vec::new();
    let (mut cited, mut used) = (BTreeSet::new(), 0);
    for claim in claims {
        let size = |cited: &BTreeSet<u32>| {
            let new = scope.cited(claim).into_iter().filter(|note| !cited.contains(note));
            estimate_tokens(&claim.text) + new.map(|note| estimate_tokens(&scope.evidence_line(note))).sum::<usize>()
        };
        if batches.last().is_none_or(|batch| batch.len() >= most || used + size(&cited) > room) {
            batches.push(Vec::new());
            (cited, used) = (BTreeSet::new(), 0);
        }
        used += size(&cited);
        cited.extend(scope.cited(claim));
        batches.last_mut().into_iter().for_each(|batch| batch.push(claim.clone()));
    }
    batches
}

/// The notes whose evidence best matches a claim, with the share of its words that each holds.
fn closest_notes(scope: &Scope, claim: &Claim) -> Vec<(u32, f32)> {
    let wording = |number: &u32| {
        format!("{} {}", scope.note(*number).map_or("", |note| &note.text), scope.passages(*number).join(" "))
    };
    let wordings: Vec<String> = scope.notes.iter().map(wording).collect();
    let ranked = best_matches(&claim.text, &wordings.iter().map(String::as_str).collect::<Vec<_>>());
    ranked.into_iter().filter_map(|(index, share)| Some((*scope.notes.get(index)?, share))).collect()
}

/// A sentence that only lacks its marker needs no model to mend it.
fn likely_note(scope: &Scope, claim: &Claim) -> Option<u32> {
    let (note, share) = *closest_notes(scope, claim).first()?;
    (scope.cited(claim).is_empty() && share >= 0.6).then_some(note)
}

async fn rewrite(task: Task, scope: &Scope<'_>, markdown: &str, claims: Vec<Claim>) -> Result<Edits, Halt> {
    #[derive(Deserialize, JsonSchema)]
    struct Reply {
        fixes: Vec<Fix>,
    }
    #[derive(Deserialize, JsonSchema)]
    struct Fix {
        n: usize,
        text: String,
    }
    let source = |claim: &Claim| markdown.get(claim.range.clone()).unwrap_or_default().trim();
    let prompt = |prompt: Prompt| {
        let lines = (1..)
            .zip(&claims)
            .map(|(number, claim)| format!("({number}) {} — Problem: {}", source(claim), scope.check(claim).reason));
        let near =
            claims.iter().flat_map(|claim| closest_notes(scope, claim).into_iter().take(2).map(|(note, _)| note));
        let mut listed = BTreeSet::new();
        let notes = claims.iter().flat_map(|claim| scope.cited(claim)).chain(near).filter(|note| listed.insert(*note));
        prompt
            .language(scope.state)
            .list("Sentences", lines)
            .list("Evidence", notes.map(|note| scope.evidence_line(note)))
    };
    let ask = Ask::new(Node::Writer, include_str!("repair.txt"), (200 + claims.len() * 120) as u32, &prompt);
    let reply: Option<Reply> = ask.json(&task, "fixes").await?;
    let edit = |(number, claim): (usize, &Claim)| {
        let text = clipped(&reply.as_ref()?.fixes.iter().find(|fix| fix.n == number)?.text, 1_000);
        // A mended sentence must still be a cited one: nothing fails its way out of the report.
        let is_cited =
            report::claims(&report::parse(text.trim_matches('|'))).iter().any(|new| !scope.cited(new).is_empty());
        (is_cited && text.starts_with('|') == source(claim).starts_with('|')).then(|| {
            let start = claim.range.start;
            (start..start + markdown.get(claim.range.clone()).unwrap_or_default().trim_end().len(), text)
        })
    };
    Ok((1..).zip(&claims).filter_map(edit).collect())
}
