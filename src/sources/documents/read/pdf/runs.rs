//! The runs of text on a page, turned so that they all read across it.

use std::collections::BTreeMap;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::right_to_left;

/// Runs whose directions round to the same multiple of this many degrees are laid out together.
const ANGLE_STEP: f32 = 15.0;

/// A page as `web/pdf-text.js` gives it.
#[derive(Deserialize)]
pub(super) struct Drawn {
    runs: Vec<(String, f32, f32, f32, f32, f32)>,
    glyphs: Vec<(String, u32)>,
}

/// In points, with `baseline` growing down the page.
pub(super) struct Run {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// Its place in the order of drawing.
    pub order: usize,
}

pub(super) struct Page {
    /// The runs of each direction of writing, the fullest first.
    pub layers: Vec<Vec<Run>>,
    /// The page has glyphs, but its fonts do not say what they are.
    pub garbled: bool,
}

impl Page {
    pub fn new(Drawn { mut runs, glyphs }: Drawn) -> Self {
        let letters = || runs.iter().flat_map(|run| run.0.chars());
        if letters().filter(|letter| is_unmapped(*letter)).count() * 4 > letters().count() {
            return Self { layers: Vec::new(), garbled: true };
        }
        right_to_left::repair(runs.iter_mut().map(|run| &mut run.0), &glyphs);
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
        let mut layers: Vec<Vec<Run>> = layers.into_values().collect();
        layers.sort_by_cached_key(|runs| std::cmp::Reverse(runs.iter().map(|run| run.text.len()).sum::<usize>()));
        Self { layers, garbled: false }
    }
}

fn is_unmapped(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{E000}'..='\u{F8FF}' | '\u{FFFD}' | '\u{F0000}'..)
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
            _ if is_unmapped(letter) => {}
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
