//! Running heads and page numbers, which would otherwise break into the sentences that cross a page.

use std::collections::{HashMap, HashSet};

use super::{
    lines::Line,
    median,
    runs::{Page, Run, rows},
};

/// A running head stands at least this far from the text, as a multiple of the size of its type.
const CLEARANCE: f32 = 1.9;
const REPEATS: usize = 3;

/// Takes a first or last row out of the flow if it stands apart and comes again on other pages. Its words are kept the
/// first time, and every time if it has a figure: "Invoice 1001" counts up just as a page number does.
pub(super) fn remove_running_heads(pages: &mut [Page]) {
    let needed = pages.len().clamp(2, REPEATS);
    let body_size = median(pages.iter().filter_map(|page| page.layers.first()).flatten().map(|run| run.size));
    let mut layers: Vec<(i64, &mut Vec<Run>, _)> = (1..)
        .zip(pages)
        .filter_map(|(number, page)| Some((number, page.layers.first_mut()?, &mut page.margins)))
        .collect();
    let mut pages: Vec<Vec<Vec<Run>>> = layers.iter_mut().map(|(_, runs, _)| rows(std::mem::take(runs))).collect();
    let mut candidates = Vec::new();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for (index, (rows, (number, ..))) in pages.iter().zip(&layers).enumerate() {
        let last = rows.len().saturating_sub(1);
        for (outer, inner) in [(0, 1), (last, last.saturating_sub(1))] {
            let Some((row, next)) = rows.get(outer).zip(rows.get(inner).and_then(|row| row.first())) else { continue };
            let apart =
                |run: &Run| run.size <= 1.25 * body_size && (run.baseline - next.baseline).abs() > CLEARANCE * run.size;
            // The first or last row of a table may stand as far apart, and may well come again.
            let is_table_row = Line::new(row, false).is_some_and(|line| line.cells.len() > 3);
            if row.iter().all(apart) && !is_table_row {
                let patterns = patterns(row, *number);
                patterns.iter().for_each(|pattern| *counts.entry(pattern.clone()).or_default() += 1);
                candidates.push((index, outer, patterns));
            }
        }
    }
    let mut seen = HashSet::new();
    for (index, outer, patterns) in candidates {
        let repeated = patterns.into_iter().find(|pattern| counts.get(pattern).is_some_and(|count| *count >= needed));
        let Some((pattern, row)) = repeated.zip(pages.get_mut(index).and_then(|rows| rows.get_mut(outer))) else {
            continue;
        };
        let text = Line::new(row, false).map(|line| line.text()).unwrap_or_default();
        let words: String = text.to_lowercase().chars().filter(|letter| letter.is_alphabetic()).collect();
        let is_page_number = ["", "of", "p", "page", "pageof"].contains(&words.as_str());
        if !is_page_number && !text.contains(char::is_numeric) && seen.insert(pattern) {
            continue;
        }
        row.clear();
        if let Some(margin) = layers.get_mut(index).and_then(|(.., margins)| margins.get_mut(usize::from(outer > 0))) {
            *margin = (!is_page_number && text.contains(char::is_numeric)).then_some(text);
        }
    }
    for ((_, runs, _), rows) in layers.into_iter().zip(pages) {
        runs.extend(rows.into_iter().flatten());
    }
}

/// The row as it stands, and with each of its first numbers counted from the page's own.
fn patterns(row: &[Run], page: i64) -> Vec<String> {
    let text: String = row.iter().map(|run| run.text.as_str()).collect::<Vec<_>>().join(" ");
    let numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty()).take(6);
    let relative =
        |digits: &str| Some(text.replacen(digits, &format!("\n{}", i64::from(digits.parse::<u16>().ok()?) - page), 1));
    let mut patterns: Vec<String> = numbers.filter_map(relative).collect();
    patterns.dedup();
    patterns.push(text);
    patterns
}
