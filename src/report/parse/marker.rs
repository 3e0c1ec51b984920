//! Citation markers, in the forms that models write them.

use crate::report::Claim;

const MAX_MARKER_BYTES: usize = 400;
/// Above this, a number in brackets is more likely a year.
const MAX_NOTE: u32 = 999;
/// The most notes that a range such as `[2-4]` may name.
const MAX_RANGE: u32 = 30;
const OPENERS: [char; 3] = ['[', '【', '［'];
const CLOSERS: [char; 3] = [']', '】', '］'];
const SEPARATORS: [char; 5] = [',', ';', '，', '、', '،'];

/// Which brackets are markers.
#[derive(Clone, Copy)]
pub enum Markers<'a> {
    Any,
    /// Only those in the stored form that name these notes, and do not hang on a word as an index does.
    Only(&'a [u32]),
}

impl Markers<'_> {
    pub fn read<'t>(self, before: &str, text: &'t str) -> Option<(Marker, &'t str)> {
        let Self::Only(notes) = self else { return read(text) };
        if notes.is_empty() || before.ends_with(|c: char| c.is_ascii_alphanumeric()) {
            return None;
        }
        let (mut marker, mut rest) = (Marker::default(), text);
        while let Some((inside, _)) = rest.strip_prefix('[').and_then(|body| near(body).split_once(']')) {
            match (inside.parse().ok().filter(|note| notes.contains(note)), inside.strip_prefix('=')) {
                (Some(note), _) => marker.notes.push(note),
                (None, Some(working)) if !working.contains('\n') => marker.working = Some(working.trim().to_owned()),
                _ => break,
            }
            rest = rest.get(inside.len() + 2..)?;
        }
        (rest.len() < text.len()).then_some((marker, rest))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Marker {
    notes: Vec<u32>,
    working: Option<String>,
}

impl Marker {
    /// In the stored form, with only those of its notes that are among `notes`.
    pub fn written(&self, notes: &[u32]) -> String {
        let known = self.notes.iter().filter(|note| notes.contains(note)).map(|note| format!("[{note}]"));
        let working = self.working.iter().map(|working| format!("[{}]", format!("= {working}").trim_end()));
        known.chain(working).collect()
    }

    pub fn add_to(&self, claim: &mut Claim) {
        for note in &self.notes {
            if !claim.notes.contains(note) {
                claim.notes.push(*note);
            }
        }
        if claim.working.as_ref().is_none_or(String::is_empty) && self.working.is_some() {
            claim.working.clone_from(&self.working);
        }
    }
}

/// The markers that `text` opens with, as one, and the text after them.
pub fn read(text: &str) -> Option<(Marker, &str)> {
    match text.strip_prefix('(') {
        Some(inner) => cluster(inner).and_then(|(marker, rest)| Some((marker, rest.strip_prefix(')')?))),
        None => cluster(text),
    }
}

/// Whether `text` is the start of a marker whose end has not streamed in yet.
pub fn is_unfinished(text: &str) -> bool {
    let Some(inside) = text.strip_prefix(OPENERS).filter(|inside| inside.len() < MAX_MARKER_BYTES) else {
        return false;
    };
    let numbering = |c: char| c.is_ascii_digit() || "^, -".contains(c);
    inside.chars().all(numbering) || (inside.starts_with('=') && !inside.contains([']', '】', '］', '\n']))
}

fn cluster(text: &str) -> Option<(Marker, &str)> {
    let (mut marker, mut rest) = single(text)?;
    while let Some((next, after)) = single(rest.strip_prefix(SEPARATORS).unwrap_or(rest).trim_start_matches(' ')) {
        marker.notes.extend(next.notes);
        marker.working = marker.working.filter(|working| !working.is_empty()).or(next.working);
        rest = after;
    }
    Some((marker, rest))
}

fn single(text: &str) -> Option<(Marker, &str)> {
    let (inside, rest) = [("[[", "]]"), ("\\[", "\\]"), ("[", "]"), ("【", "】"), ("［", "］")].iter().find_map(
        |(opener, closer)| {
            let body = text.strip_prefix(opener)?;
            let (inside, _) = near(body).split_once(closer)?;
            Some((inside, body.get(inside.len() + closer.len()..)?))
        },
    )?;
    if inside.contains(OPENERS) || inside.contains(CLOSERS) || inside.contains('\n') || inside.ends_with('\\') {
        return None;
    }
    let (numbers, working) = match inside.split_once('=') {
        Some((numbers, working)) => (numbers, Some(working.trim().to_owned())),
        None => (inside.split('†').next()?, None),
    };
    let mut notes = Vec::new();
    for part in numbers.split(SEPARATORS).map(str::trim).filter(|part| !part.is_empty()) {
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        let (first, last) = (number(first)?, number(last)?);
        if last.checked_sub(first)? >= MAX_RANGE {
            return None;
        }
        notes.extend(first..=last);
    }
    (!notes.is_empty() || working.is_some()).then(|| (Marker { notes, working }, after_address(rest)))
}

/// Skips the address in `[2](https://…)`: only the note says where a marker leads.
fn after_address(text: &str) -> &str {
    if !text.starts_with("(http") && !text.starts_with("(#") {
        return text;
    }
    let mut depth = 0;
    for (at, c) in near(text).char_indices().take_while(|(_, c)| !c.is_whitespace()) {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth == 0 {
            return text.get(at + 1..).unwrap_or(text);
        }
    }
    text
}

fn near(text: &str) -> &str {
    text.split_at(text.floor_char_boundary(MAX_MARKER_BYTES)).0
}

fn number(text: &str) -> Option<u32> {
    let text = text.trim().to_ascii_lowercase();
    let prefixes = ["^", "notes", "note", "sources", "source", "n", "#"];
    let digits = prefixes.iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(&text).trim_start();
    let value = digits.chars().try_fold(0_u32, |value, c| {
        let zeros = ['0', '٠', '۰', '०', '０'];
        let digit =
            zeros.iter().find_map(|zero| u32::from(c).checked_sub(u32::from(*zero)).filter(|digit| *digit < 10))?;
        Some(value * 10 + digit).filter(|value| *value <= MAX_NOTE)
    })?;
    (value > 0).then_some(value)
}
