//! Changes a report. The writer names the paragraphs that stay, so only what changes is written and checked again.

use super::{
    part::{Part, Writers, Written},
    unmet,
};
use crate::{
    evidence::{clipped, estimate_words},
    report,
    research::{Draft, Halt, State, calls::prompt::Prompt},
};

const KEEP: &str = "KEEP";
/// Room for what a revision adds, beyond the length of the draft.
const NEW_WORDS: usize = 600;

pub async fn revise(writers: &Writers<'_>, old: &Draft, request: &str) -> Result<Option<Written>, Halt> {
    let state = writers.task.state();
    let markdown = old.stored_markdown();
    let paragraphs: Vec<&str> =
        report::chunks(&markdown).into_iter().filter_map(|range| markdown.get(range)).map(str::trim).collect();
    let numbered: Vec<String> = (1..).zip(&paragraphs).map(|(number, text)| format!("¶{number}\n{text}")).collect();
    // Notes that the draft does not cite yet are what a request for more needs, so they come first.
    let claims = state.sentences(old);
    let mut notes = state.evidence.kept_numbers();
    notes.sort_by_key(|number| (old.notes.contains(number), claims.iter().any(|claim| claim.notes.contains(number))));
    let part = format!(
        "The draft again from start to end, with the change that is asked for and no other. For paragraphs that stay \
         as they are, write only a line such as \"{KEEP} 1-3\" or \"{KEEP} 5\", with a blank line around it. Write \
         out, with no ¶ number, only what is new or changed. A paragraph that you neither keep nor write is deleted. \
         The person did not ask for what the critic advises: where the notes do not allow it, pass over it in silence. {}",
        unmet::BRIEF
    );
    let prompt = |prompt: Prompt| {
        prompt
            .request(state)
            .language(state)
            .block("Draft", &numbered.join("\n\n"))
            .list("What the fact check found", findings(state, old))
            .field("Your part", &part)
            .field("Change", request)
            .field("Words in the draft", estimate_words(&markdown))
            .some_notes(state, &notes)
    };
    let shape = |reply: &str| with_kept(reply, &paragraphs);
    let words = estimate_words(&markdown) + NEW_WORDS;
    writers.write(Part { index: 0, words, prompt: &prompt, shape: &shape, least_batch: 3 }).await
}

/// Whether a reply is a revision at all. A refusal keeps nothing and cites nothing.
pub fn is_revision(reply: &str) -> bool {
    reply.lines().any(|line| kept(line).is_some())
        || report::claims(&report::parse(reply)).iter().any(|claim| !claim.notes.is_empty())
}

fn findings(state: &State, draft: &Draft) -> Vec<String> {
    let failed = state.sentences(draft).into_iter().filter(|claim| claim.check.verdict.needs_a_look());
    failed
        .map(|claim| {
            format!("- “{}” {}. {}", clipped(&claim.text, 300), claim.check.verdict.label(), claim.check.reason)
        })
        .collect()
}

fn with_kept(reply: &str, paragraphs: &[&str]) -> String {
    let mut text = String::new();
    for line in reply.split_inclusive('\n') {
        match kept(line) {
            Some(runs) => {
                let kept = runs
                    .into_iter()
                    .flat_map(|(first, last)| paragraphs.iter().take(last).skip(first.saturating_sub(1)));
                for paragraph in kept {
                    text = format!("{}\n\n{paragraph}\n\n", text.trim_end());
                }
            }
            None if line.trim().strip_prefix('¶').is_some_and(|number| number.parse::<usize>().is_ok()) => {}
            None if line.trim().is_empty() && text.ends_with("\n\n") => {}
            None => text.push_str(line),
        }
    }
    text.trim().to_owned()
}

/// The first and last paragraph of each run that a line such as "KEEP 1-3, 5" names.
fn kept(line: &str) -> Option<Vec<(usize, usize)>> {
    let number = |text: &str| text.trim_matches([' ', '¶', '.']).parse().ok();
    let run = |part: &str| {
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        Some((number(first)?, number(last)?))
    };
    line.trim().trim_matches(['*', '[', ']', '`']).strip_prefix(KEEP)?.split(',').map(run).collect()
}
