//! A secret that can be sent, but not printed or serialised.

use std::rc::Rc;

use super::address::{is_invisible, unwrap_pasted};

pub const MAX_KEY_BYTES: usize = 4_096;

/// This many characters in a row are taken to come from the key. A shorter key is a placeholder, such as "ollama".
const TELLING_LENGTH: usize = 12;
const MASKS: [char; 4] = ['*', '.', '…', '•'];

#[derive(Clone, PartialEq, Eq)]
pub struct ApiKey(Rc<str>);

impl ApiKey {
    /// Accepts a key inside quotes, a header or a shell assignment, or wrapped over lines.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > MAX_KEY_BYTES {
            return Err("That is too long to be a key. Paste the key alone.".into());
        }
        let mut text = unwrap_pasted(text);
        if let Some((name, value)) = text.split_once('=')
            && name.trim_end().ends_with("_KEY")
        {
            text = unwrap_pasted(value);
        }
        for label in ["authorization:", "bearer"] {
            if let Some((start, rest)) = text.split_at_checked(label.len())
                && start.eq_ignore_ascii_case(label)
                && !(label == "bearer" && rest.starts_with(|c: char| c.is_ascii_graphic()))
            {
                text = unwrap_pasted(rest);
            }
        }
        let key: String = text.chars().filter(|c| !c.is_whitespace() && !is_invisible(*c)).collect();
        if key.is_empty() {
            Err("The key is empty. Paste the key from your provider.".into())
        } else if key.contains("...") || key.contains("***") || !key.chars().all(|c| c.is_ascii_graphic()) {
            Err("The key is shortened or has a character that keys never have. Copy the whole key again.".into())
        } else {
            Ok(Self(key.into()))
        }
    }

    /// For the key's own store alone.
    pub fn expose(&self) -> &str {
        &self.0
    }

    pub(crate) fn header(&self) -> (&'static str, String) {
        ("Authorization", format!("Bearer {}", self.0))
    }

    pub(crate) fn header_named(&self, name: &'static str) -> (&'static str, String) {
        (name, self.0.to_string())
    }

    /// `text` without any word that repeats the key, a long part of it, or its ends around a mask.
    pub fn scrub(&self, text: &str) -> String {
        let mut clean = String::with_capacity(text.len());
        for piece in text.split_inclusive(|c| !self.may_be_part(c)) {
            let word = piece.trim_end_matches(|c| !self.may_be_part(c));
            let word = word.strip_suffix('.').unwrap_or(word);
            clean += if self.is_echoed_by(word) { "[key]" } else { word };
            clean += piece.strip_prefix(word).unwrap_or_default();
        }
        clean
    }

    /// As `scrub`, for text in which a placeholder key would be an ordinary word.
    pub(crate) fn scrub_prose(&self, text: &str) -> String {
        if self.is_placeholder() { text.into() } else { self.scrub(text) }
    }

    /// Whether it is too short to tell from an ordinary word of an answer.
    pub(crate) fn is_placeholder(&self) -> bool {
        self.0.len() < TELLING_LENGTH
    }

    pub(crate) fn may_be_part(&self, c: char) -> bool {
        c.is_ascii_alphanumeric() || MASKS.contains(&c) || (c.is_ascii_punctuation() && self.0.contains(c))
    }

    fn is_echoed_by(&self, word: &str) -> bool {
        let key = &*self.0;
        let mut runs = word.as_bytes().windows(TELLING_LENGTH).filter_map(|run| str::from_utf8(run).ok());
        let masked = word.split_once(MASKS).zip(word.rsplit_once(MASKS)).is_some_and(|((start, _), (_, end))| {
            start.len() + end.len() >= 4 && key.starts_with(start) && key.ends_with(end)
        });
        masked
            || word.trim_matches(MASKS) == key.trim_matches(MASKS) && !word.is_empty()
            || runs.any(|run| key.contains(run))
    }
}
