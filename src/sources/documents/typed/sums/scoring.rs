//! Whether one line is the sum of a range before it, and how unlikely that is by chance.

use super::{FEW_ROWS, FOOTER_ROWS, Line, Match, Search, Status, read_from};

/// How many of the latest places where a group could begin are tried, and how many of the earliest.
const STARTS_TRIED: usize = 16;
/// How far back a row that is named as a total may begin its group, at no marked place.
const NAMED_REACH: usize = 64;

impl Search<'_> {
    pub(super) fn best_match(&self, at: usize, line: &Line) -> Option<Match> {
        let latest = self.starts.iter().skip(STARTS_TRIED).rev().take(STARTS_TRIED);
        let marked = self.starts.iter().take(STARTS_TRIED).chain(latest).chain(&self.marks).copied();
        let reach = if line.is_named { NAMED_REACH } else { 0 };
        let mut best: Option<Match> = None;
        for start in marked.chain(at.saturating_sub(reach)..at).filter(|start| *start < at) {
            let has_candidates = self.candidates.last().is_some_and(|candidate| *candidate >= start);
            let found = self.matched(at, line, start, false);
            let found = found.or_else(|| has_candidates.then(|| self.matched(at, line, start, true)).flatten());
            if let Some(found) = found.filter(|found| best.is_none_or(|best| found.rank() > best.rank())) {
                best = Some(found);
            }
        }
        best
    }

    fn matched(&self, at: usize, line: &Line, start: usize, skips_candidates: bool) -> Option<Match> {
        let totals = self.totals.get(usize::from(skips_candidates))?;
        let is_footer = at + FOOTER_ROWS >= self.lines.len();
        let (mut score, mut agreeing, mut differing, mut most_rows) = (0, 0, 0, 0);
        for (column, figure) in line.figures.iter().enumerate() {
            let Some(figure) = *figure else { continue };
            let (first, last) = (totals.get(start * self.width + column)?, totals.get(at * self.width + column)?);
            let (sum, count) = (last.sum - first.sum, last.count - first.count);
            let error = (figure - sum).abs();
            let is_exact = error <= last.magnitude * 1e-13;
            // Figures that are shown rounded need not add up to their rounded total.
            let may_be_rounded = (line.is_named || is_footer) && count > 1 && error < 0.002 * figure.abs();
            if figure == 0.0 && is_exact {
                continue;
            }
            if !(is_exact || (may_be_rounded && error <= 0.5 * last_place(figure) * f64::from(count).sqrt().ceil())) {
                differing += 1;
                continue;
            }
            agreeing += 1;
            most_rows = most_rows.max(count);
            // Where gains and losses cancel, the running sum meets a row's own figure far more easily.
            let cancels = sum.abs() * 2.0 < last.magnitude - first.magnitude;
            if count > 1 {
                let digits = significant_digits(figure) - i32::from(!is_exact);
                score += if cancels { digits - 1 } else { digits + (count as i32 - 2).min(3) };
            }
        }
        let is_loose = differing > 0 || most_rows < 2;
        if agreeing == 0 || (skips_candidates && is_loose && !line.is_named) {
            return None;
        }
        let (is_repeat, looks) = (most_rows < 2, self.looks(at, line, start));
        let score = score + looks + if is_repeat { 0 } else { agreeing - 1 } - differing;
        // A round subtotal scores little, but one that is missed would hide where the next group begins.
        let goes_on_from_sum = score > 0 && start > 0 && self.starts.last() == Some(&start);
        // Among a thousand rows, three digits match somewhere by chance. The last row has only one try.
        let tries = if at + 1 == self.lines.len() { 1 } else { self.lines.len() };
        let score = score - if tries < FEW_ROWS { 0 } else { tries.ilog10() as i32 };
        // Equal amounts in a row are common, so one counts only straight after a sum or at the top.
        let follows_sum = match start.checked_sub(1).and_then(|above| self.status.get(above)) {
            Some(Status::Candidate(Some(above))) => !above.is_repeat || above.looks_apart,
            Some(Status::Data) => false,
            _ => true,
        };
        let is_plausible =
            if is_repeat { differing == 0 && (score > 1 || follows_sum) } else { score > 0 || goes_on_from_sum };
        (line.is_named || is_plausible).then_some(Match {
            start,
            score,
            agreement: agreeing - differing,
            looks_apart: looks > 1,
            is_repeat,
            skips_candidates,
        })
    }

    /// Points for looking unlike the rows that it would sum.
    fn looks(&self, at: usize, line: &Line, start: usize) -> i32 {
        let range = read_from(self.lines, &self.status, start.max(at.saturating_sub(NAMED_REACH)));
        let mut data = range.filter(|(_, status)| matches!(status, Status::Data)).map(|(line, _)| line).peekable();
        let Some(first) = data.peek().copied() else { return 0 };
        let always_filled = data.fold(u64::MAX, |filled, line| filled & line.filled);
        let differs = self.above(at).is_some_and(|above| above.label != line.label);
        let names_group = !first.label.is_empty() && line.label.contains(first.label) && line.label != first.label;
        if always_filled & !line.filled != 0 {
            2 + i32::from(line.label.is_empty() || names_group)
        } else if differs && (names_group || self.sum_label == Some(line.label)) {
            2
        } else {
            0
        }
    }
}

/// Whether the last line is the average of those before it, in every column where it has a figure.
pub fn ends_in_average(lines: &[&Line]) -> bool {
    let Some((last, above)) = lines.split_last() else { return false };
    let mut digits = 0;
    for (column, figure) in last.figures.iter().enumerate() {
        let Some(figure) = *figure else { continue };
        let figures = || above.iter().filter_map(|line| line.figures.get(column).copied().flatten());
        let average = figures().sum::<f64>() / figures().count() as f64;
        if figures().count() < 2 || (figure - average).abs() > 0.5 * last_place(figure) {
            return false;
        }
        if figures().all(|other| other != figure) {
            digits += significant_digits(figure);
        }
    }
    digits > 1
}

fn significant_digits(figure: f64) -> i32 {
    figure.abs().to_string().replace('.', "").trim_matches('0').len() as i32
}

/// What the last digit counts: 1 for 120, and 0.01 for 1.25.
fn last_place(figure: f64) -> f64 {
    let decimals = figure.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
    0.1_f64.powi(decimals as i32)
}
