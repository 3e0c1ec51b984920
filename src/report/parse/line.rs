//! The text of one paragraph, item, heading or cell, and where each part of it stood in the Markdown.

use std::{mem::take, ops::Range};

use super::marker::Marker;
use crate::{
    evidence::{OuterMarks, split_sentences},
    report::{Claim, Span},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Text,
    Emphasis,
    Strong,
    Code,
    Formula,
}

impl Style {
    fn is_prose(self) -> bool {
        !matches!(self, Self::Code | Self::Formula)
    }

    fn span(self, text: String) -> Span {
        match self {
            Self::Text => Span::Text(text),
            Self::Emphasis => Span::Emphasis(text),
            Self::Strong => Span::Strong(text),
            Self::Code => Span::Code(text),
            Self::Formula => Span::Formula(text),
        }
    }
}

/// A stretch of the plain text, and the bytes of Markdown that gave it.
struct Stretch {
    plain: Range<usize>,
    source: Range<usize>,
}

struct Citation {
    marker: Marker,
    at: usize,
    source: Range<usize>,
    ends_line: bool,
}

#[derive(Default)]
pub struct Line {
    /// Where the formula before it ended, if one cut a paragraph in two.
    floor: usize,
    plain: String,
    runs: Vec<(Stretch, Style)>,
    /// White space waits here, because a marker takes the space before it away.
    gap: String,
    gap_before_marker: String,
    citations: Vec<Citation>,
    /// Emphasis and links, whose delimiters belong to the sentence that holds them: where each ends, and its source.
    wrappers: Vec<(usize, Range<usize>)>,
    joins: Vec<usize>,
}

impl Line {
    pub fn after(floor: usize) -> Self {
        Self { floor, ..Self::default() }
    }

    pub fn push(&mut self, text: &str, source: Range<usize>, style: Style) {
        let core = text.trim();
        let (leading, rest) = text.split_at(text.len() - text.trim_start().len());
        let trailing = rest.strip_prefix(core).unwrap_or_default();
        self.gap.push_str(leading);
        if core.is_empty() {
            return;
        }
        let (mut gap, before_marker) = (take(&mut self.gap), take(&mut self.gap_before_marker));
        if gap.is_empty() && core.starts_with(char::is_alphanumeric) {
            gap = before_marker;
        }
        if let Some((last, last_style)) = self.runs.last().filter(|_| !gap.is_empty()) {
            let shared = if *last_style == style && style.is_prose() { style } else { Style::Text };
            self.append(&gap, last.source.end..last.source.end, shared);
        }
        let verbatim = text.len() == source.len();
        let source = if verbatim { source.start + leading.len()..source.end - trailing.len() } else { source };
        self.append(core, source, style);
        self.gap.push_str(trailing);
    }

    fn append(&mut self, text: &str, source: Range<usize>, style: Style) {
        let start = self.plain.len();
        self.plain.push_str(text);
        self.runs.push((Stretch { plain: start..self.plain.len(), source }, style));
    }

    pub fn cite(&mut self, marker: Marker, source: Range<usize>) {
        self.gap_before_marker = take(&mut self.gap);
        self.citations.push(Citation { marker, at: self.plain.len(), source, ends_line: false });
    }

    pub fn line_break(&mut self) {
        self.gap = " ".into();
        if let Some(citation) = self.citations.last_mut().filter(|citation| citation.at == self.plain.len()) {
            citation.ends_line = true;
        }
    }

    pub fn join(&mut self) {
        self.joins.push(self.plain.len() + self.gap.len());
    }

    pub fn wrap(&mut self, source: Range<usize>) {
        self.wrappers.push((self.plain.len(), source));
    }

    pub fn spans(&self) -> Vec<Span> {
        self.spans_in(&(0..self.plain.len()))
    }

    /// All of it as one claim, as a heading is.
    pub fn whole(&self, markdown: &str) -> Option<Claim> {
        let all = Some(0..self.plain.len()).filter(|all| !all.is_empty());
        self.claims_of(&Vec::from_iter(all), markdown).pop()
    }

    pub fn claims(&self, markdown: &str) -> Vec<Claim> {
        let prose = self.prose();
        let sentences = self.sentences(&prose);
        let mut claims = self.claims_of(&sentences, markdown);
        for (claim, marks) in claims.iter_mut().zip(OuterMarks::of_each(&prose, &sentences)) {
            claim.outer_marks = marks;
        }
        claims
    }

    fn claims_of(&self, sentences: &[Range<usize>], markdown: &str) -> Vec<Claim> {
        let mut claims: Vec<Claim> = sentences
            .iter()
            .map(|sentence| Claim {
                text: self.text(sentence.clone()).into(),
                spans: self.spans_in(sentence),
                range: self.source_of(sentence, markdown),
                ..Claim::default()
            })
            .collect();
        let holder = |end: usize| sentences.partition_point(|sentence| sentence.start < end).saturating_sub(1);
        let widen = |claim: &mut Claim, source: &Range<usize>| {
            claim.range = claim.range.start.min(source.start)..claim.range.end.max(source.end);
        };
        // A small model may put each marker before its sentence, as the notes have them.
        let markers_lead = self.citations.first().is_some_and(|first| first.at == 0)
            && self
                .citations
                .last()
                .is_some_and(|last| self.text(last.at..self.plain.len()).contains(char::is_alphanumeric));
        for citation in &self.citations {
            let led = sentences.partition_point(|sentence| sentence.end <= citation.at);
            if let Some(claim) = claims.get_mut(if markers_lead { led } else { holder(citation.at) }) {
                citation.marker.add_to(claim);
                widen(claim, &citation.source);
            }
        }
        for (end, source) in &self.wrappers {
            let index = holder(*end);
            let earlier = index.checked_sub(1).and_then(|index| claims.get(index));
            let is_its_own = earlier.map_or(self.floor, |earlier| earlier.range.end) <= source.start;
            if let Some(claim) = claims.get_mut(index).filter(|_| is_its_own) {
                widen(claim, source);
            }
        }
        claims
    }

    fn text(&self, range: Range<usize>) -> &str {
        self.plain.get(range).unwrap_or_default()
    }

    /// The text with code and formulas blotted out, since their stops and marks are not punctuation.
    fn prose(&self) -> String {
        let mut prose = String::with_capacity(self.plain.len());
        for (run, style) in &self.runs {
            match style.is_prose() {
                true => prose.push_str(self.text(run.plain.clone())),
                false => prose.push_str(&"X".repeat(run.plain.len())),
            }
        }
        prose
    }

    fn sentences(&self, prose: &str) -> Vec<Range<usize>> {
        let mut starts: Vec<usize> = split_sentences(prose).iter().skip(1).map(|sentence| sentence.start).collect();
        starts.retain(|start| self.joins.binary_search(start).is_err());
        starts.extend(self.citations.iter().filter_map(|citation| start_after(citation, prose)));
        starts.extend([0, self.plain.len()]);
        starts.sort_unstable();
        let bounds = starts.iter().zip(starts.iter().skip(1));
        let trimmed = bounds.map(|(&start, &next)| start..start + self.text(start..next).trim_end().len());
        trimmed.filter(|sentence| !sentence.is_empty()).collect()
    }

    fn runs_in(&self, range: &Range<usize>) -> &[(Stretch, Style)] {
        let first = self.runs.partition_point(|(run, _)| run.plain.end <= range.start);
        let end = self.runs.partition_point(|(run, _)| run.plain.start < range.end);
        self.runs.get(first..end).unwrap_or_default()
    }

    fn spans_in(&self, range: &Range<usize>) -> Vec<Span> {
        let alike = self.runs_in(range).chunk_by(|(_, a), (_, b)| a == b && a.is_prose());
        alike
            .filter_map(|runs| {
                let ((first, style), (last, _)) = (runs.first()?, runs.last()?);
                Some(style.span(self.text(first.plain.start.max(range.start)..last.plain.end.min(range.end)).into()))
            })
            .collect()
    }

    fn source_of(&self, sentence: &Range<usize>, markdown: &str) -> Range<usize> {
        let runs = self.runs_in(sentence);
        let (Some((first, _)), Some((last, _))) = (runs.first(), runs.last()) else { return 0..0 };
        let within = |run: &Stretch, offset: usize| if run.plain.len() == run.source.len() { offset } else { 0 };
        let start = first.source.start + within(first, sentence.start - first.plain.start);
        let end = last.source.end - within(last, last.plain.end - sentence.end);
        // The parser's range for an escaped character leaves its backslash out.
        let before = markdown.get(..start).unwrap_or_default();
        let backslashes = before.len() - before.trim_end_matches('\\').len();
        let escaped = markdown.get(start..).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_punctuation()));
        start - if escaped { backslashes % 2 } else { 0 }..end
    }
}

/// A marker beside a full stop or at the end of a line ends its sentence, even after "vitamin C" or "the U.S.".
fn start_after(citation: &Citation, prose: &str) -> Option<usize> {
    const STOPS: [char; 3] = ['.', '!', '?'];
    let (before, after) = prose.split_at_checked(citation.at).filter(|(before, _)| !before.is_empty())?;
    let last = before.chars().rev().take(3).find(|c| !"\"”’»)".contains(*c));
    let stopped = citation.ends_line || last.is_some_and(|c| STOPS.contains(&c));
    let after = if stopped { after } else { after.strip_prefix(STOPS)? };
    let next = after.trim_start();
    let opens = next.starts_with(|c: char| !c.is_lowercase() && (c.is_alphanumeric() || "\"“«¿¡".contains(c)));
    (opens && (next.len() < after.len() || stopped)).then_some(prose.len() - next.len())
}
