//! Sees that every sentence of the latest draft has a verdict, and has a model's failed ones repaired, at most twice.

use futures::{StreamExt, stream};

use super::{
    cited,
    hearing::{Evidence, Text},
    repair::repair,
    wider::Search,
};
use crate::{
    evidence::Quote,
    graph::fan_out,
    report::{Check, Claim, Verdict},
    research::{
        Draft, DraftAuthor, DraftsUpdate, EvidenceUpdate, Halt, Job, Key, Node, Note, Route, State, Task,
        VerdictsUpdate,
        calls::ask::{is_frugal, room},
        limits,
    },
    verify::{RulesJudge, chat},
};

/// A Standard report in one call, where calls are to be few.
const LARGE_BATCH: usize = 45;
/// Where calls may run side by side.
const SMALL_BATCH: usize = 10;

pub async fn run(task: Task) -> Route {
    let state = task.state();
    if let Some(key) = &state.verdicts.second_look {
        look_again(&task, key).await?;
        task.emit(Key::Verdict, VerdictsUpdate::SecondLook(None));
        return Ok(Some(Node::Supervisor));
    }
    let Some(mut draft) = state.drafts.versions.last().cloned() else { return Ok(Some(Node::Supervisor)) };
    let mut text = Text::new(state, state.sentences(&draft));
    if draft.author == DraftAuthor::Quotes {
        mark_quotes(&task.child(Key::Check), &mut text);
    }
    // The on-device judge errs too often for a sentence to be rewritten on its word.
    let mut may_repair = matches!(draft.author, DraftAuthor::Model(_)) && !state.request.options.device_judge;
    let mut hints = Vec::new();
    for round in 0..=limits::RETURNS {
        let task = task.child(Key::Repair).child(round);
        let places = text.places(|_| true);
        may_repair &= round < limits::RETURNS;
        let mut looked_at = look(&task.child(Key::Check), &mut text, &places, &hints, may_repair).await?;
        if !may_repair {
            break;
        }
        let Some(repaired) = repair(&task.child(Key::Call), &text, &draft, room_for(&task).await?).await? else {
            looked_at.retain(|place| text.claims.get(*place).is_some_and(|claim| claim.check.verdict.needs_a_look()));
            let task = &task.child(Key::Again);
            Search { task, room: room_for(task).await?, text: &mut text }.widen(&looked_at, false).await?;
            break;
        };
        task.emit(Key::Text, DraftsUpdate::Repaired(repaired.markdown.clone(), repaired.repairs.clone()));
        draft = Draft { parts: vec![repaired.markdown], repairs: repaired.repairs, ..draft };
        hints = repaired.hints;
        text = with_verdicts_of(&text, &draft);
    }
    if state.request.job == Job::CheckText {
        task.emit(Key::Notes, EvidenceUpdate::Added(notes_from(state, &text.claims), Vec::new()));
    }
    task.emit(Key::Verdict, DraftsUpdate::CheckEnded);
    Ok(Some(Node::Supervisor))
}

/// Takes each of these sentences that has no final verdict through as many looks as it needs.
pub async fn check(task: &Task, text: &mut Text<'_>, places: &[usize], hints: &[Quote]) -> Result<(), Halt> {
    look(task, text, places, hints, false).await.map(drop)
}

/// With `repairs_follow`, a sentence whose passage has been found goes no further, since a rewrite costs far less than
/// reading its pages whole. It has those looks afterwards if it still fails. Gives the places that more looks could help.
async fn look(
    task: &Task,
    text: &mut Text<'_>,
    places: &[usize],
    hints: &[Quote],
    repairs_follow: bool,
) -> Result<Vec<usize>, Halt> {
    let options = &task.latest().request.options;
    // A better judge hears again what a lesser one could not settle.
    let is_outranked = |check: &Check| match check.verdict {
        Verdict::Unchecked => options.models.is_some() || options.device_judge,
        Verdict::Doubtful => options.models.is_none() && options.device_judge && check.judge == RulesJudge::NAME,
        verdict => verdict.is_tentative() && options.is_judged_by_model(),
    };
    for claim in text.claims.iter_mut().filter(|claim| is_outranked(&claim.check)) {
        claim.check = Check::default();
    }
    let is_new = |place: &usize| text.claims.get(*place).is_some_and(|claim| claim.check == Check::default());
    let new: Vec<usize> = places.iter().copied().filter(is_new).collect();
    let most = if is_frugal(task, Node::Checker).await? && !options.device_judge { LARGE_BATCH } else { SMALL_BATCH };
    let room = room_for(task).await?;
    let batches = cited::batches(text, &new, most, room);
    let first_look = task.child(0_usize);
    let judged = stream::iter(&batches).map(|batch| cited::check(&first_look, text, batch, hints));
    let checks = fan_out(judged, text.state.request.options.concurrency).await?;

    // A judge that gave no verdict on what a sentence cites would give none on more.
    let mut places = places.to_vec();
    for (batch, checks) in batches.iter().zip(&checks) {
        if checks.is_empty() && text.at(batch).any(|claim| !claim.notes.is_empty()) {
            places.retain(|place| !batch.contains(place));
        }
    }
    text.record(checks.concat());
    // No page can settle what rests on a calculation.
    let is_calculated = |claim: &Claim| claim.check.basis.iter().any(|quote| text.state.evidence.is_calculated(quote));
    places.retain(|place| !text.claims.get(*place).is_some_and(is_calculated));
    // The on-device judge would only read a sentence's citations again.
    places.retain(|place| !text.claims.get(*place).is_some_and(|claim| claim.check.verdict.is_tentative()));
    Search { task: &task.child(1_usize), text, room }.widen(&places, repairs_follow).await?;
    Ok(places)
}

/// Decided once, so that a replay makes the same calls.
async fn room_for(task: &Task) -> Result<usize, Halt> {
    task.call(Key::Room, async { Ok(room(task, Node::Checker, chat::reply_tokens(SMALL_BATCH)).min(60_000)) }).await
}

/// The repaired draft's sentences. Those whose words and context are as they were keep their verdicts.
fn with_verdicts_of<'a>(old: &Text<'a>, draft: &Draft) -> Text<'a> {
    let mut claims = old.state.sentences(draft);
    for claim in &mut claims {
        if let Some(same) = old.claims.iter().find(|known| known.key == claim.key) {
            claim.check = same.check.clone();
        }
    }
    old.with_claims(claims)
}

/// Code, not a model, put these words together, so code can say that they are the source's.
fn mark_quotes(task: &Task, text: &mut Text) {
    let mut checks = Vec::new();
    for (place, claim) in text.claims.iter().enumerate() {
        let Some(verdict) = text.state.verdict_on_quotation(claim) else { continue };
        checks.push((place, Check { verdict, ..Check::default() }));
    }
    text.log(task, &checks, &Evidence::default());
    text.record(checks);
}

/// Judges one sentence afresh, with today's judge, and then looks for a second source.
async fn look_again(task: &Task, key: &str) -> Result<(), Halt> {
    let state = task.state();
    let mut versions = state.drafts.versions.iter().rev().map(|draft| state.sentences(draft));
    let Some(claims) = versions.find(|claims| claims.iter().any(|claim| claim.key == key)) else { return Ok(()) };
    let mut text = Text::new(state, claims);
    let Some(place) = text.places(|claim| claim.key == key).pop() else { return Ok(()) };
    let hints: Vec<Quote> = text.at(&[place]).flat_map(|claim| claim.check.basis.clone()).collect();
    text.record(vec![(place, Check::default())]);
    check(&task.child(Key::Check), &mut text, &[place], &hints).await?;
    let verdict = text.at(&[place]).map(|claim| claim.check.verdict).next().unwrap_or_default();
    if verdict.has_passed() || verdict == Verdict::Contradicted {
        let task = &task.child(Key::Repair);
        Search { task, room: room_for(task).await?, text: &mut text }.second_witness(place).await?;
    }
    Ok(())
}

/// A pasted text's notes are the passages that bore on it, so that a writer works from those and not from the text.
fn notes_from(state: &State, claims: &[Claim]) -> Vec<Note> {
    let mut notes: Vec<Note> = Vec::new();
    for quotes in claims.iter().flat_map(|claim| claim.check.basis.chunk_by(|one, next| one.source == next.source)) {
        let is_new = !state.evidence.notes.iter().chain(&notes).any(|note| note.quotes == quotes);
        let has_room = state.evidence.notes.len() + notes.len() < limits::MARKED_NOTES;
        if is_new && has_room && quotes.iter().all(|quote| state.evidence.persons_note(quote).is_none()) {
            notes.push(Note::of_quotes(quotes.to_vec()));
        }
    }
    notes
}
