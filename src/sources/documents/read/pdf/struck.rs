//! Words with a line through them. A PDF only draws the line, so they are marked and not left out.

use std::collections::HashMap;

use super::{right_to_left::is_right_to_left, runs::Run};

/// Where a line through the middle of letters lies above their baseline, as shares of the size of the type.
const THROUGH: (f32, f32) = (0.15, 0.5);
/// Bounds the work on a page that is a drawing.
const MAX_RULES_AT_ONE_HEIGHT: usize = 64;

/// Puts ~~ around each struck word, and says whether there was any.
pub(super) fn mark(runs: &mut [Run], mut rules: Vec<(f32, f32, f32)>, widths: &[(String, f32)]) -> bool {
    rules.sort_by(|a, b| a.2.total_cmp(&b.2));
    let single = |(text, width): &(String, f32)| Some((text.parse::<char>().ok()?, *width));
    let widths: HashMap<char, f32> = widths.iter().filter_map(single).collect();
    let mut has_struck = false;
    for run in runs {
        let first = rules.partition_point(|rule| rule.2 < run.baseline - THROUGH.1 * run.size);
        let through = rules.iter().skip(first).take_while(|rule| rule.2 < run.baseline - THROUGH.0 * run.size);
        let through: Vec<(f32, f32)> = through.take(MAX_RULES_AT_ONE_HEIGHT).map(|rule| (rule.0, rule.1)).collect();
        if through.iter().any(|(left, right)| *left < run.right && *right > run.left) {
            let marked = marked(run, &through, &widths);
            has_struck |= marked != run.text;
            run.text = marked;
        }
    }
    has_struck
}

fn marked(run: &Run, rules: &[(f32, f32)], widths: &HashMap<char, f32>) -> String {
    // In thousandths of the size of the type.
    let usual = |letter: char| if letter == ' ' { 270.0 } else { 500.0 };
    let width =
        |text: &str| text.chars().map(|letter| widths.get(&letter).copied().unwrap_or(usual(letter))).sum::<f32>();
    let scale = (run.right - run.left) / width(&run.text).max(1.0);
    let backwards = run.text.contains(is_right_to_left);
    let (mut text, mut offset) = (String::new(), 0.0);
    for spaced in run.text.split_inclusive(' ') {
        let word = spaced.trim_end_matches([' ', '.', ',', ';', ':']);
        let length = width(word) * scale;
        let left = if backwards { run.right - offset - length } else { run.left + offset };
        let covered: f32 = rules.iter().map(|rule| (rule.1.min(left + length) - rule.0.max(left)).max(0.0)).sum();
        if covered > 0.4 * length && word.contains(char::is_alphanumeric) {
            text.push_str(&spaced.replacen(word, &format!("~~{word}~~"), 1));
        } else {
            text.push_str(spaced);
        }
        offset += width(spaced) * scale;
    }
    text
}
