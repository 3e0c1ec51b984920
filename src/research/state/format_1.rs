//! Finds the verdicts of a draft that was stored in format 1, whose keys knew nothing of context.

use super::{Draft, DraftAuthor, Job, NoteAuthor, State};
use crate::{
    evidence::one_line,
    report::{Block, Claim, Verdict},
    research::fingerprint,
};

pub(super) fn give_keys(state: &State, draft: &Draft, blocks: &mut [Block]) {
    for block in blocks {
        // Headings and charts had no verdicts.
        let was_checked = !matches!(block, Block::Heading { .. } | Block::Chart(_));
        for claim in block.claims_mut() {
            claim.notes = cited(state, draft, claim);
            let working = claim.working.as_ref().map(|working| format!("={working}")).unwrap_or_default();
            let evidence: Vec<String> = claim.notes.iter().flat_map(|number| passages(state, *number)).collect();
            claim.key = fingerprint([&claim.text, &working].into_iter().chain(&evidence).map(String::as_str));
            if !was_checked {
                claim.check.verdict = Verdict::NoClaim;
            }
        }
    }
}

/// Each sentence of a pasted text had a note of its own, with the same words.
fn cited(state: &State, draft: &Draft, claim: &Claim) -> Vec<u32> {
    let notes = draft.notes.iter().filter_map(|number| Some((*number, state.evidence.note(*number)?)));
    if state.request.job == Job::CheckText && draft.author == DraftAuthor::Person {
        let text = one_line(&claim.text);
        return notes.filter(|(_, note)| note.text == text).map(|(number, _)| number).take(1).collect();
    }
    let mut cited: Vec<u32> = notes.map(|(number, _)| number).filter(|number| claim.notes.contains(number)).collect();
    cited.sort_unstable();
    cited.dedup();
    cited
}

fn passages(state: &State, number: u32) -> Vec<String> {
    let Some(note) = state.evidence.note(number) else { return Vec::new() };
    if note.author == NoteAuthor::Person {
        return vec![note.text.clone()];
    }
    let mut passages = Vec::new();
    for quotes in note.quotes.chunk_by(|one, next| (&one.source, &one.section) == (&next.source, &next.section)) {
        if let Some(first) = quotes.first()
            && let Some(origin) = state.evidence.origins.get(&first.source)
        {
            passages.push(format!("({})", format!("{} {}", origin.title, first.section).trim()));
        }
        passages.extend(quotes.iter().map(|quote| quote.text.clone()));
    }
    passages.extend(note.table.map(|table| format!("(The table has {} rows.)", table.rows)));
    passages
}
