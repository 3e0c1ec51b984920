//! Hides from the Markdown parser what it would misread: formulas, markers and HTML.
//! Each is overwritten byte for byte, so that every offset stays true.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::{
    events,
    marker::{self, Marker, Markers},
};
use crate::evidence::is_unspaced;

/// Longer TeX is read as plain text.
pub const MAX_FORMULA_BYTES: usize = 2_000;
/// A word joiner: what follows it does not start a new sentence.
pub const JOINER: &str = "&#8288;";
/// Punctuation with no meaning in Markdown, so that emphasis closes beside it as beside a bracket.
const FILLER: &str = "%";

pub enum Island {
    Literal,
    Blank,
    Joiner,
    /// `<br>`, which is how a table's cell holds two lines.
    Break,
    Marker(Marker),
    Formula {
        tex: String,
        alone: bool,
    },
}

pub struct Masked {
    pub text: String,
    islands: Vec<(Range<usize>, Island)>,
}

impl Masked {
    pub fn new(source: &str, markers: Markers) -> Self {
        let mut masked = Self { text: String::with_capacity(source.len()), islands: Vec::new() };
        if source.starts_with('\u{feff}') {
            // A byte order mark would hide a heading on the first line.
            masked.text.push_str("\n\n\n");
        }
        let mut indented = false;
        for (event, range) in events(&source.replace('<', FILLER)) {
            match event {
                Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                    masked.scan(source, range.start, markers);
                    masked.copy(source, range.end);
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => indented = true,
                Event::End(TagEnd::CodeBlock) => indented = false,
                // People indent paragraphs, and models fence their code.
                Event::Text(line) if indented && !line.trim().is_empty() => {
                    let before = source.get(..range.start).unwrap_or_default();
                    masked.scan(source, before.trim_end_matches([' ', '\t']).len(), markers);
                    masked.hide(range.start, Island::Blank);
                }
                _ => {}
            }
        }
        masked.scan(source, source.len(), markers);
        masked
    }

    pub fn within(&self, range: &Range<usize>) -> impl Iterator<Item = &(Range<usize>, Island)> {
        let first = self.islands.partition_point(|(place, _)| place.start < range.start);
        self.islands.iter().skip(first).take_while(|(place, _)| place.end <= range.end)
    }

    pub fn markers(&self) -> impl Iterator<Item = (Range<usize>, Marker)> {
        self.islands.iter().filter_map(|(place, island)| match island {
            Island::Marker(marker) => Some((place.clone(), marker.clone())),
            _ => None,
        })
    }

    fn copy(&mut self, source: &str, end: usize) {
        self.text.push_str(source.get(self.text.len()..end).unwrap_or_default());
    }

    fn hide(&mut self, end: usize, island: Island) {
        let place = self.text.len()..end;
        if !place.is_empty() {
            self.text.push_str(&FILLER.repeat(place.len()));
            self.islands.push((place, island));
        }
    }

    /// Masks the prose from where the last step stopped up to `end`.
    fn scan(&mut self, source: &str, end: usize, markers: Markers) {
        while let Some(rest) = source.get(self.text.len()..end).filter(|rest| !rest.is_empty()) {
            if let Some((island, after)) = island(&self.text, rest, end == source.len(), markers) {
                self.hide(end - after.len(), island);
            } else {
                let escaped = rest.starts_with('\\') || rest.starts_with("$$");
                self.text.extend(rest.chars().take(1 + usize::from(escaped)));
            }
        }
    }
}

/// The island that `rest` opens with, and the text after it.
fn island<'a>(before: &str, rest: &'a str, is_last: bool, markers: Markers) -> Option<(Island, &'a str)> {
    match rest.chars().next()? {
        '<' => match ["<br>", "<br/>", "<br />"].iter().find_map(|tag| rest.strip_prefix(tag)) {
            Some(after) => Some((Island::Break, after)),
            None => Some((Island::Literal, rest.get(1..)?)),
        },
        '&' => Some((Island::Joiner, rest.strip_prefix(JOINER)?)),
        '[' | '【' | '［' | '(' | '\\' | '$' => markers
            .read(before, rest)
            .map(|(marker, after)| (Island::Marker(marker), after))
            .or_else(|| formula(before, rest, is_last))
            .or_else(|| {
                (is_last && matches!(markers, Markers::Any) && marker::is_unfinished(rest))
                    .then_some((Island::Blank, ""))
            }),
        letter if is_unspaced(letter) => {
            let after = rest.strip_prefix(letter)?;
            (stars_then_punctuation(before.chars().rev()) || stars_then_punctuation(after.chars()))
                .then_some((Island::Literal, after))
        }
        _ => None,
    }
}

/// CommonMark wants a space or punctuation outside `**（…）**`, which a script without spaces does not have. So the
/// letter there is hidden as punctuation.
fn stars_then_punctuation(text: impl Iterator<Item = char>) -> bool {
    let mut text = text.peekable();
    text.peek() == Some(&'*') && text.find(|c| *c != '*').is_some_and(|c| !c.is_alphanumeric() && !c.is_whitespace())
}

fn formula<'a>(before: &str, rest: &'a str, is_last: bool) -> Option<(Island, &'a str)> {
    let delimiters = [("$$", "$$", true), ("\\[", "\\]", true), ("\\(", "\\)", false), ("$", "$", false)];
    let (opener, closer, display) = delimiters.into_iter().find(|(opener, ..)| rest.starts_with(opener))?;
    let body = rest.strip_prefix(opener)?;
    let near = body.get(..body.floor_char_boundary(MAX_FORMULA_BYTES))?;
    let mut candidates = near.match_indices(closer).filter_map(|(at, _)| near.get(..at));
    let tex = candidates.find(|tex| (tex.len() - tex.trim_end_matches('\\').len()) % 2 == 0)?;
    let after = body.get(tex.len() + closer.len()..)?;
    let crosses_paragraphs = tex.trim().lines().any(|line| line.trim().is_empty());
    if tex.trim().is_empty() || crosses_paragraphs || (opener == "$" && is_money(before, tex, after)) {
        return None;
    }
    let line_edge = |c: Option<char>| c.is_none_or(|c| c == '\n' || c == '\r');
    let alone = display
        && (is_last || after.contains(['\n', '\r']))
        && line_edge(before.trim_end_matches([' ', '\t']).chars().next_back())
        && line_edge(after.trim_start_matches([' ', '\t']).chars().next());
    Some((Island::Formula { tex: tex.trim().into(), alone }, after))
}

fn is_money(before: &str, between: &str, after: &str) -> bool {
    let amount_then_words = between.starts_with(|c: char| c.is_ascii_digit())
        && between.contains(|c: char| c == ' ' || !c.is_ascii())
        && !between.contains(['\\', '^', '_', '=', '+', '<', '>']);
    amount_then_words
        || between.trim() != between
        || between.contains('\n')
        || before.ends_with(|c: char| c.is_ascii_alphanumeric())
        || after.starts_with(|c: char| c.is_ascii_digit())
}
