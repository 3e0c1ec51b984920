//! The runs of text on a page, turned so that they all read across it.

use std::collections::BTreeMap;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::{median, right_to_left, struck};

/// Runs whose directions round to the same multiple of this many degrees are laid out together.
const ANGLE_STEP: f32 = 15.0;
/// Stands for a glyph whose font does not say what it is.
const UNKNOWN: char = '\u{FFFD}';

/// A page as `web/pdf-text.js` gives it, in points from the top left and degrees clockwise.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Drawn {
    /// Text, x, y, advance, size and angle.
    runs: Vec<(String, f32, f32, f32, f32, f32)>,
    /// On a page with Arabic or Hebrew: each glyph's text and its code in its font, in the order of drawing.
    glyphs: Vec<(String, u32)>,
    /// The left end, the right end and the height of each level line.
    rules: Vec<(f32, f32, f32)>,
    /// On a page with such lines: how wide each glyph is.
    widths: Vec<(String, f32)>,
    /// Each value of a form, with the left, top, right and bottom of its box.
    fields: Vec<(String, f32, f32, f32, f32)>,
    /// Some text is not shown, as when text recognition lays it over a scan.
    invisible: bool,
}

/// In points, with `baseline` growing down the page.
#[derive(Clone)]
pub(super) struct Run {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// Its place in the order of drawing.
    pub order: usize,
}

#[derive(Default)]
pub(super) struct Page {
    /// The runs of each direction of writing, the fullest first.
    pub layers: Vec<Vec<Run>>,
    /// The page has glyphs, but its fonts do not say what they are.
    pub garbled: bool,
    pub doubts: Vec<Doubt>,
    /// A line at the head and one at the foot, which stand outside the flow of the text.
    pub margins: [Option<String>; 2],
}

/// Why a page's text may not be what a reader sees.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Doubt {
    UnknownGlyphs,
    ReorderedScript,
    RightToLeft,
    Struck,
    Invisible,
}

impl Doubt {
    pub const ALL: [Self; 5] =
        [Self::UnknownGlyphs, Self::ReorderedScript, Self::RightToLeft, Self::Struck, Self::Invisible];

    pub fn remark(self) -> &'static str {
        match self {
            Self::UnknownGlyphs => {
                "the text is unreliable: some letters could not be read, and are shown as \u{FFFD}. Check quotes against the file."
            }
            Self::ReorderedScript => {
                "the text is unreliable: a PDF may hold this script's letters out of order. Add the original document if you have it."
            }
            Self::RightToLeft => {
                "stops, numbers and Latin words within right-to-left text may be out of place. Check quotes against the file."
            }
            Self::Struck => "some text is struck out. It is shown ~~like this~~, to the nearest word.",
            Self::Invisible => {
                "some text is invisible, as when it was recognised from a scan, and may be misread. Check figures against the file."
            }
        }
    }
}

impl Page {
    pub fn new(Drawn { mut runs, glyphs, rules, widths, fields, invisible }: Drawn) -> Self {
        let letters = || runs.iter().flat_map(|run| run.0.chars());
        let is_reordered = letters().any(is_reordered);
        let unmapped = letters().filter(|letter| is_unmapped(*letter)).count();
        if unmapped * if is_reordered { 2 } else { 4 } > letters().count() {
            return Self { garbled: true, ..Self::default() };
        }
        let is_backwards = letters().any(right_to_left::is_right_to_left);
        let has_lost_glyphs = right_to_left::repair(runs.iter_mut().map(|run| &mut run.0), &glyphs);
        let usual_size = median(runs.iter().map(|run| run.4));
        runs.extend(fields.into_iter().map(|(value, left, top, right, bottom)| {
            let size = if usual_size > 0.0 { usual_size } else { bottom - top };
            let advance = (value.chars().count() as f32 * size / 2.0).min(right - left);
            (value, left + size / 4.0, (top + bottom) / 2.0 + size / 3.0, advance, size, 0.0)
        }));
        let mut layers: BTreeMap<i32, Vec<Run>> = BTreeMap::new();
        for (order, (text, x, y, advance, size, angle)) in runs.into_iter().enumerate() {
            let text = plain(&text);
            let step = ((angle / ANGLE_STEP).round() as i32).rem_euclid((360.0 / ANGLE_STEP) as i32);
            let (sin, cos) = (step as f32 * ANGLE_STEP).to_radians().sin_cos();
            let (left, baseline) = (x * cos + y * sin, y * cos - x * sin);
            if !text.trim().is_empty() {
                let run = Run { text, left, right: left + advance.abs(), baseline, size: size.max(1.0), order };
                layers.entry(step).or_default().push(run);
            }
        }
        let is_struck = layers.get_mut(&0).is_some_and(|runs| struck::mark(runs, rules, &widths));
        let has_unknown = has_lost_glyphs || layers.values().flatten().any(|run| run.text.contains(UNKNOWN));
        let found = [has_unknown, is_reordered, is_backwards, is_struck, invisible];
        let doubts = Doubt::ALL.into_iter().zip(found).filter(|(_, found)| *found).map(|(doubt, _)| doubt).collect();
        let mut layers: Vec<Vec<Run>> = layers.into_values().collect();
        layers.sort_by_cached_key(|runs| std::cmp::Reverse(runs.iter().map(|run| run.text.len()).sum::<usize>()));
        Self { layers, doubts, ..Self::default() }
    }
}

/// The scripts of India, Myanmar and Cambodia draw some vowels before the consonant that they follow. A PDF gives the
/// true order apart from the glyphs, where pdf.js does not look.
fn is_reordered(letter: char) -> bool {
    matches!(letter, '\u{900}'..='\u{DFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}')
}

fn is_unmapped(letter: char) -> bool {
    (letter.is_control() && !letter.is_whitespace())
        || matches!(letter, '\u{E000}'..='\u{F8FF}' | '\u{FFFD}' | '\u{F0000}'..)
}

/// Without ligatures, and without the shapes that letters take in Arabic words and in vertical Japanese.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.chars() {
        match letter {
            // Word's bullets.
            '\u{F0B7}' | '\u{F0A7}' => plain.push('•'),
            '\u{FE10}'..='\u{FE4F}' => plain.extend(letter.nfkc().map(full_width)),
            '\u{FB00}'..='\u{FEFC}' | '\u{2E80}'..='\u{2FDF}' => plain.extend(letter.nfkc()),
            // A symbol on its own is an ornament or a bullet.
            '\u{E000}'..='\u{F8FF}' | '\u{F0000}'.. if text.trim().chars().count() == 1 => {}
            _ if is_unmapped(letter) => plain.push(UNKNOWN),
            _ => plain.push(letter),
        }
    }
    plain.nfc().collect()
}

fn full_width(letter: char) -> char {
    char::from_u32(u32::from(letter) + 0xFEE0).filter(|_| letter.is_ascii_graphic()).unwrap_or(letter)
}

/// Groups runs that share a baseline, give or take a superscript. Top to bottom, and each row left to right.
pub(super) fn rows(mut runs: Vec<Run>) -> Vec<Vec<Run>> {
    runs.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<Vec<Run>> = Vec::new();
    // The baseline and size of the current row's largest run.
    let mut main = (f32::MIN, 0.0_f32);
    for run in runs {
        // A drop capital is several lines tall, so the smaller size bounds the reach.
        let reach = (0.5 * main.1.max(run.size)).min(0.8 * main.1.min(run.size));
        let joins = run.baseline - main.0 <= reach;
        if !joins || run.size > main.1 {
            main = (run.baseline, run.size);
        }
        match rows.last_mut().filter(|_| joins) {
            Some(row) => row.push(run),
            None => rows.push(vec![run]),
        }
    }
    for row in &mut rows {
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
        // Some programs make bold type by drawing a run twice.
        row.dedup_by(|a, b| a.text == b.text && a.left - b.left < 0.1 * a.size);
    }
    rows
}
