//! A text cut into numerals, words and signs, for the readers of figures and dates.

use std::ops::Range;

use crate::evidence::letters::{fold, is_han, is_hangul, is_in_word, is_invisible, is_kana, narrow};

pub(super) struct Token {
    /// Folded. A numeral keeps the separators between its digits; a Chinese or Korean character stands alone.
    pub text: String,
    pub range: Range<usize>,
    pub capital: bool,
}

pub(super) struct Tokens<'a> {
    source: &'a str,
    pub all: Vec<Token>,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut all = Vec::new();
        let mut rest = source;
        while let Some(first) = rest.chars().next() {
            let length = if is_digit(first) {
                numeral_length(rest)
            } else if is_letter(first) {
                rest.find(|letter| !is_letter(letter)).unwrap_or(rest.len())
            } else {
                first.len_utf8()
            };
            let (written, after) = rest.split_at(length);
            if !first.is_whitespace() && !is_invisible(first) {
                let start = source.len() - rest.len();
                all.push(Token { text: fold(written), range: start..start + length, capital: first.is_uppercase() });
            }
            rest = after;
        }
        Self { source, all }
    }

    /// Empty past either end.
    pub fn text(&self, at: usize) -> &str {
        self.all.get(at).map_or("", |token| &token.text)
    }

    pub fn before(&self, at: usize, steps: usize) -> &str {
        at.checked_sub(steps).map_or("", |at| self.text(at))
    }

    /// Whether no space parts the token from the one before it.
    pub fn is_attached(&self, at: usize) -> bool {
        let before = at.checked_sub(1).and_then(|at| self.all.get(at));
        before.zip(self.all.get(at)).is_some_and(|(before, token)| before.range.end == token.range.start)
    }

    /// The value of a token that is digits alone.
    pub fn integer(&self, at: usize) -> Option<u32> {
        self.text(at).parse().ok()
    }

    /// The tokens as the text has them.
    pub fn written(&self, tokens: Range<usize>) -> &'a str {
        let tokens = self.all.get(tokens).unwrap_or_default();
        let ends = tokens.first().zip(tokens.last());
        ends.and_then(|(first, last)| self.source.get(first.range.start..last.range.end)).unwrap_or_default()
    }
}

fn is_digit(letter: char) -> bool {
    narrow(letter).is_ascii_digit()
}

fn is_letter(letter: char) -> bool {
    is_in_word(letter) && !letter.is_numeric() && !is_han(letter) && !is_kana(letter) && !is_hangul(letter)
}

fn numeral_length(text: &str) -> usize {
    let mut rest = text.trim_start_matches(is_digit);
    while let Some(more) =
        rest.strip_prefix(['.', ',', '．', '٫', '٬', '\'', '’']).filter(|more| more.starts_with(is_digit))
    {
        rest = more.trim_start_matches(is_digit);
    }
    text.len() - rest.len()
}
