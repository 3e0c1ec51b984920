//! Reading order: a page is cut at the gutters between columns of prose, but not at those of a table.

use std::{collections::BTreeMap, ops::Range};

use super::{
    lines::Line,
    median,
    right_to_left::is_mostly_right_to_left,
    runs::{Run, rows},
    tables::with_tight_cells,
};

const MAX_CUTS: usize = 8;
/// How many of the commonest edges of runs are tried as the side of a gutter.
const EDGES_TRIED: usize = 12;
/// Widths, as multiples of the size of the type.
const NARROWEST_GUTTER: f32 = 0.7;
const NARROWEST_PROSE: f32 = 9.0;
const WIDEST_SPACE: f32 = 1.5;

/// The lines of each column.
pub(super) fn in_reading_order(runs: Vec<Run>) -> Vec<Vec<Line>> {
    let mut columns = Vec::new();
    cut(runs, 0, &mut columns);
    columns
}

fn cut(runs: Vec<Run>, depth: usize, columns: &mut Vec<Vec<Line>>) {
    let backwards = is_mostly_right_to_left(runs.iter().map(|run| &run.text));
    let rows = rows(runs);
    let Some((gutter, band)) = (depth < MAX_CUTS).then(|| best_gutter(&rows)).flatten() else {
        for rows in drawn_side_by_side(rows) {
            let lines: Vec<Line> = rows.iter().filter_map(|row| Line::new(row, backwards)).collect();
            columns.extend((!lines.is_empty()).then(|| with_tight_cells(lines)));
        }
        return;
    };
    let [mut above, mut first, mut second, mut below] = [(); 4].map(|()| Vec::new());
    for (number, run) in
        rows.into_iter().enumerate().flat_map(|(number, row)| row.into_iter().map(move |run| (number, run)))
    {
        match number {
            _ if number < band.start => above.push(run),
            _ if number >= band.end => below.push(run),
            _ if (run.left < gutter) != backwards => first.push(run),
            _ => second.push(run),
        }
    }
    [above, first, second, below].into_iter().for_each(|part| cut(part, depth + 1, columns));
}

/// Where there is no clear gutter, the order of drawing still shows columns: it goes back up the page for each.
fn drawn_side_by_side(all: Vec<Vec<Run>>) -> Vec<Vec<Vec<Run>>> {
    let mut runs: Vec<Run> = all.iter().flatten().cloned().collect();
    runs.sort_by_key(|run| run.order);
    let is_prose = |row: &&Vec<Run>| {
        let is_whole = row.iter().zip(row.iter().skip(1)).all(|(a, b)| b.left - a.right < WIDEST_SPACE * a.size);
        is_whole
            && row
                .first()
                .zip(row.last())
                .is_some_and(|(first, last)| last.right - first.left >= NARROWEST_PROSE * first.size)
    };
    // A table's wrapped cells go back up too, but only a little, and many times.
    for (fewest_lines, most_flows) in [(5, usize::MAX), (2, 2)] {
        let flows = runs.chunk_by(|a, b| a.baseline - b.baseline < (fewest_lines - 1) as f32 * a.size);
        let flows: Vec<Vec<Vec<Run>>> = flows.map(|flow| rows(flow.to_vec())).collect();
        let is_column =
            |flow: &&Vec<Vec<Run>>| flow.iter().filter(is_prose).count() >= fewest_lines.max(flow.len() / 2);
        let share_rows = flows.iter().map(Vec::len).sum::<usize>() >= all.len() + fewest_lines;
        if share_rows && flows.len() <= most_flows && flows.iter().filter(is_column).count() > 1 {
            return flows;
        }
    }
    vec![all]
}

/// The middle of the gutter that parts the most rows, and those rows.
fn best_gutter(rows: &[Vec<Run>]) -> Option<(f32, Range<usize>)> {
    let half = median(rows.iter().flatten().map(|run| run.size)) * NARROWEST_GUTTER / 2.0;
    let mut middles: BTreeMap<i32, usize> = BTreeMap::new();
    for stretch in rows.iter().flat_map(|row| row.chunk_by(|a, b| b.left - a.right < 2.0 * half)) {
        if let Some((first, last)) = stretch.first().zip(stretch.last()) {
            *middles.entry((first.left - half).floor() as i32).or_default() += 1;
            *middles.entry((last.right + half).ceil() as i32).or_default() += 1;
        }
    }
    let mut middles: Vec<(i32, usize)> = middles.into_iter().filter(|(_, count)| *count > 1).collect();
    middles.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let mut best: Option<(f32, Range<usize>)> = None;
    for middle in middles.into_iter().take(EDGES_TRIED).map(|(middle, _)| middle as f32) {
        let is_clear =
            |row: &Vec<Run>| !row.iter().any(|run| run.left < middle + half - 1.0 && run.right > middle - half + 1.0);
        let mut start = 0;
        for band in rows.chunk_by(|a, b| is_clear(a) && is_clear(b)) {
            let is_longer = band.len() > best.as_ref().map_or(1, |(_, best)| best.len());
            if is_longer && parts_columns(band, middle) {
                best = Some((middle, start..start + band.len()));
            }
            start += band.len();
        }
    }
    best
}

/// Columns are nearly always drawn one after the other, and a table row by row. Where the two sides are drawn in
/// turn, only many full lines on both make them columns.
fn parts_columns(band: &[Vec<Run>], gutter: f32) -> bool {
    let mut drawn: Vec<(usize, bool)> = band.iter().flatten().map(|run| (run.order, run.left < gutter)).collect();
    drawn.sort_unstable();
    let turns = drawn.chunk_by(|a, b| a.1 == b.1).count();
    let (lines_needed, share_needed) = if turns <= 4 && turns < band.len() * 2 { (2, 0.3) } else { (8, 0.9) };
    [true, false].into_iter().all(|left| {
        let sides = band.iter().map(|row| row.split_at(row.partition_point(|run| run.left < gutter)));
        let rows = sides.map(|(before, after)| if left { before } else { after });
        let (mut lines, mut prose, mut all) = (0, 0.0, 0.0);
        for stretch in rows.flat_map(|row| row.chunk_by(|a, b| b.left - a.right < WIDEST_SPACE * a.size)) {
            let Some((first, last)) = stretch.first().zip(stretch.last()) else { continue };
            let width = last.right - first.left;
            all += width;
            if width >= NARROWEST_PROSE * first.size {
                (lines, prose) = (lines + 1, prose + width);
            }
        }
        lines >= lines_needed && prose >= share_needed * all
    })
}
