//! A model's text as it streams in, less its thinking and any echo of the key.

use std::mem::take;

use crate::net::ApiKey;

/// What each family of models puts around its thinking.
const THINKING_TAGS: [(&str, &str); 11] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|channel>thought", "<channel|>"),
    ("<|channel|>analysis", "<|channel|>final<|message|>"),
];
const TAG_STARTS: [char; 3] = ['<', '[', '◁'];

#[derive(Default)]
pub struct Answer {
    pub text: String,
    pub thought: bool,
    key: Option<ApiKey>,
    /// The last word, held back until it is known not to be the key.
    word: String,
    /// The end of the input, held back while it may be the start of a tag.
    tag: String,
    awaited_closing: Option<&'static str>,
}

impl Answer {
    pub fn new(key: Option<&ApiKey>) -> Self {
        Self { key: key.filter(|key| !key.is_placeholder()).cloned(), ..Self::default() }
    }

    pub fn restart(&mut self) {
        *self = Self { key: self.key.take(), thought: self.thought, ..Self::default() };
    }

    pub fn push(&mut self, fragment: &str) {
        let Some(key) = &self.key else { return self.push_scrubbed(fragment) };
        let whole_words = fragment.trim_end_matches(|c| key.may_be_part(c));
        let clean =
            if whole_words.is_empty() { String::new() } else { key.scrub(&(take(&mut self.word) + whole_words)) };
        self.word += fragment.strip_prefix(whole_words).unwrap_or_default();
        self.push_scrubbed(&clean);
    }

    pub fn finish(&mut self) {
        if let Some(key) = &self.key {
            let clean = key.scrub(&take(&mut self.word));
            self.push_scrubbed(&clean);
        }
        if self.awaited_closing.is_none() {
            // The line break settles a closing tag at the very end.
            self.push_scrubbed("\n");
        }
        self.text.truncate(self.text.trim_end().len());
    }

    fn push_scrubbed(&mut self, fragment: &str) {
        let input = take(&mut self.tag) + fragment;
        let mut rest = input.as_str();
        while let Some((plain, tagged)) = rest.find(TAG_STARTS).and_then(|start| rest.split_at_checked(start)) {
            self.keep(plain);
            match self.pass_tag(tagged) {
                Some(after) => rest = after,
                None => return self.tag = tagged.into(),
            }
        }
        self.keep(rest);
    }

    /// Reads the tag, or the plain character, that starts `tagged`. `None` if it is too soon to tell.
    fn pass_tag<'a>(&mut self, tagged: &'a str) -> Option<&'a str> {
        let mut undecided = false;
        let mut after = |tag: &str| {
            undecided |= tag.starts_with(tagged);
            tagged.strip_prefix(tag)
        };
        if let Some(closing) = self.awaited_closing {
            if let Some(rest) = after(closing) {
                self.awaited_closing = None;
                return Some(rest);
            }
        } else {
            // Within a line, a tag is something that the answer talks about.
            let starts_line = self.text.trim_end_matches(' ').chars().next_back().is_none_or(|last| last == '\n');
            for (opening, closing) in THINKING_TAGS {
                if starts_line && let Some(rest) = after(opening) {
                    (self.awaited_closing, self.thought) = (Some(closing), true);
                    return Some(rest);
                }
                // Some chat templates open the tag inside the prompt, so that the reply only closes it.
                if !self.thought
                    && let Some(rest) = after(closing)
                    && !self.is_mention(opening, rest.chars().next()?)
                {
                    (self.text, self.thought) = (String::new(), true);
                    return Some(rest);
                }
            }
        }
        if undecided {
            return None;
        }
        let (plain, rest) = tagged.split_at(tagged.ceil_char_boundary(1));
        self.keep(plain);
        Some(rest)
    }

    /// Whether a closing tag that `next` follows is set in the answer like one of its words.
    fn is_mention(&self, opening: &str, next: char) -> bool {
        let is_set_off = self.text.ends_with([' ', '`', '"', '“', '(']) && " `\"”).,;:".contains(next);
        let is_in_json = self.text.starts_with('{') && next != '\n';
        is_set_off || is_in_json || self.text.contains(opening)
    }

    fn keep(&mut self, plain: &str) {
        if self.awaited_closing.is_none() {
            self.text += if self.text.is_empty() { plain.trim_start() } else { plain };
        }
    }
}
