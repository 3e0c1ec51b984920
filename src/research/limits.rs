//! How much a person may type, and how far a run may go. `docs/limits.md` lists them all.

pub const QUESTION: usize = 4_000;
pub const FEEDBACK: usize = 4_000;
pub const TEXT_TO_CHECK: usize = 30_000;
pub const DRAFT: usize = 100_000;
pub const CODE: usize = 20_000;
pub const OWN_NOTES: usize = 50;

/// Sub-questions in one run, over all its rounds.
pub const THREADS: usize = 120;
/// Notes after which no further round starts, since a marker can name none past 999.
pub const NOTES: usize = 700;
/// The most notes that markers can name.
pub const MARKED_NOTES: usize = 999;
/// The longest report that can be asked for, in words.
pub const REPORT_WORDS: usize = 6_000;
/// Writers' calls in one draft.
pub const PARTS: usize = 100;
/// Sentences of one source that are counted as read or unread.
pub const SENTENCES: usize = 5_000_000;
/// Rounds before the supervisor asks whether to go on.
pub const ROUNDS: usize = 5;
/// Sub-questions in a chain, each waiting on the last.
pub const HOPS: usize = 4;
/// Times that one researcher reads before it gives up.
pub const READINGS: usize = 3;
/// Times that failed code, a failed sentence or a criticised draft is sent back.
pub const RETURNS: usize = 2;

/// Refuses text that is longer than `limit` characters.
pub fn within(what: &str, text: &str, limit: usize) -> Result<(), String> {
    match text.chars().count() {
        length if length > limit => {
            Err(format!("{what} has {length} characters, and the limit is {limit}. Shorten it and try again."))
        }
        _ => Ok(()),
    }
}

/// Refuses blank text too.
pub fn required(what: &str, text: &str, limit: usize) -> Result<(), String> {
    if text.trim().is_empty() { Err(format!("{what} is empty. Type it first.")) } else { within(what, text, limit) }
}
