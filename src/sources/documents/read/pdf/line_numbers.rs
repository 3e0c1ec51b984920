//! The numbers in the margin of a manuscript, a bill or a transcript, which would break into its sentences.

use super::runs::{Run, rows};
use crate::sources::documents::read::text::ends_sentence;

const FEWEST_NUMBERS: usize = 3;
/// Gaps, as shares of the size of the type: the least between a number and its line, and the most within the line.
const MARGIN_GAP: f32 = 0.5;
const WIDEST_SPACE: f32 = 1.5;

pub(super) fn without_line_numbers(runs: Vec<Run>) -> Vec<Run> {
    let mut rows = rows(runs);
    for at_left in [true, false] {
        let numbered: Vec<(usize, u32, &[Run])> = rows
            .iter()
            .enumerate()
            .filter_map(|(at, row)| split_number(row, at_left).map(|(number, rest)| (at, number, rest)))
            .collect();
        if count_lines(&numbered) && is_prose(&numbered) {
            let places: Vec<usize> = numbered.iter().map(|(at, ..)| *at).collect();
            for (_, row) in rows.iter_mut().enumerate().filter(|(at, _)| places.binary_search(at).is_ok()) {
                row.remove(if at_left { 0 } else { row.len() - 1 });
            }
        }
    }
    rows.into_iter().flatten().collect()
}

fn split_number(row: &[Run], at_left: bool) -> Option<(u32, &[Run])> {
    let (number, rest) = if at_left { row.split_first()? } else { row.split_last()? };
    let gap = if at_left {
        rest.first().map(|next| next.left - number.right)
    } else {
        rest.last().map(|last| number.left - last.right)
    };
    gap.is_none_or(|gap| gap > MARGIN_GAP * number.size).then_some((number.text.trim().parse().ok()?, rest))
}

/// Whether the numbers grow as the rows do, on every line or on every fifth. A page's own number may break the count.
fn count_lines(numbered: &[(usize, u32, &[Run])]) -> bool {
    let steps = numbered.iter().zip(numbered.iter().skip(1));
    let agreeing = steps.filter(|(a, b)| b.1.checked_sub(a.1) == Some((b.0 - a.0) as u32)).count();
    agreeing + 1 >= FEWEST_NUMBERS && (agreeing + 1) * 4 >= numbered.len() * 3
}

/// A table numbers its rows too, but they have cells, and no sentence runs from one to the next.
fn is_prose(numbered: &[(usize, u32, &[Run])]) -> bool {
    let lines = || numbered.iter().map(|(.., rest)| *rest).filter(|rest| !rest.is_empty());
    let is_one_cell =
        |line: &&[Run]| line.iter().zip(line.iter().skip(1)).all(|(a, b)| b.left - a.right < WIDEST_SPACE * a.size);
    let runs_on = |line: &&[Run]| {
        let letters: usize = line.iter().map(|run| run.text.len()).sum();
        letters > 30 && line.last().is_some_and(|last| !ends_sentence(&last.text))
    };
    let goes_on = |line: &&[Run]| line.first().is_some_and(|first| !first.text.starts_with(char::is_uppercase));
    let count = lines().count();
    lines().filter(is_one_cell).count() * 4 >= count * 3
        && lines().filter(runs_on).count() * 3 >= count
        && lines().any(|line| goes_on(&line))
}
