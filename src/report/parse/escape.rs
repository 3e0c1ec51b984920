//! Makes any text safe to set in Markdown.

use super::islands::JOINER;
use crate::evidence::split_sentences;

/// Markdown that [`parse`](super::parse) reads back as one claim with exactly this text, trimmed.
pub fn escape(text: &str) -> String {
    let text = text.trim();
    let mut inner_starts = split_sentences(text).into_iter().skip(1).map(|sentence| sentence.start).peekable();
    let last_closer = text.rfind(']');
    let leading_digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut markdown = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        if inner_starts.next_if_eq(&at).is_some() {
            markdown.push_str(JOINER);
        }
        let opens_block = (at == 0 && "#>+-=".contains(c)) || (at > 0 && at == leading_digits && ".)".contains(c));
        // `\[` would open a formula, so a pair of brackets is disarmed by its closing half.
        if "【［\n\r\t\u{feff}".contains(c) || (c == '[' && last_closer < Some(at)) {
            markdown.push_str(&format!("&#{};", u32::from(c)));
        } else if opens_block || "\\`*_]$|~&".contains(c) {
            markdown.extend(['\\', c]);
        } else {
            markdown.push(c);
        }
    }
    markdown
}
