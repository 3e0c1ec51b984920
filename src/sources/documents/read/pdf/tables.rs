//! Lines as a table, in which each cell keeps its column whichever others are blank or wrapped.

use std::ops::Range;

use super::lines::{Line, Piece};
use crate::sources::documents::{
    read::{
        grid::take_header,
        text::{append, ends_sentence, is_marker},
    },
    typed::header::is_value,
};

/// Distances between baselines, as multiples of the size of the type: between the lines of one cell, and between rows.
const WIDEST_LEADING: f32 = 1.5;
const WIDEST_ROW: f32 = 5.0;
/// A wider gap within one column, in the same measure, shows that it is two.
const WIDEST_SPACE: f32 = 1.5;
/// More are the labels of a drawing.
const MAX_COLUMNS: usize = 64;

pub(super) struct Table {
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Its rows belong to the table before it, which a page broke.
    pub goes_on: bool,
    columns: Vec<Column>,
}

#[derive(Clone, Copy)]
struct Column {
    start: f32,
    end: f32,
    has_header: bool,
    has_body: bool,
    /// Whether all of its body's cells begin at one place, and whether they all end at one.
    aligned: [bool; 2],
}

impl Column {
    fn overlap(&self, piece: &Piece) -> f32 {
        self.end.min(piece.end) - self.start.max(piece.start)
    }

    fn take_in(&mut self, start: f32, end: f32) {
        (self.start, self.end) = (self.start.min(start), self.end.max(end));
    }
}

/// A narrow gap parts cells too, where it comes at the same place in three lines running.
pub(super) fn with_tight_cells(mut lines: Vec<Line>) -> Vec<Line> {
    let has_cells =
        |line: &Line| line.pieces.len() > 1 && !line.pieces.first().is_some_and(|first| is_marker(&first.text));
    let is_aligned = |(a, b): (&Piece, &Piece)| {
        (a.start - b.start).abs() < 0.5 || (is_value(&b.text) && (a.end - b.end).abs() < 0.5)
    };
    let agree = |a: &Line, b: &Line| {
        has_cells(a) && a.pieces.len() == b.pieces.len() && a.pieces.iter().zip(&b.pieces).all(is_aligned)
    };
    for line in lines.chunk_by_mut(agree).filter(|group| group.len() > 2).flatten() {
        line.cells = line.pieces.iter().map(|piece| piece.text.clone()).collect();
    }
    lines
}

/// The stretches of `lines` that have several cells, with the lines that their wrapped cells add.
pub(super) fn stretches(lines: &[Line]) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut last_row: Option<&Line> = None;
    for (at, line) in lines.iter().enumerate() {
        let above = at.checked_sub(1).and_then(|above| lines.get(above));
        let is_near = |a: Option<&Line>, b: Option<&Line>, most: f32| {
            a.zip(b).is_some_and(|(a, b)| b.baseline - a.baseline < most * a.size)
        };
        let open = found.last_mut().filter(|open| open.end == at && is_near(above, Some(line), WIDEST_ROW));
        let is_wrapped = last_row.is_some_and(|row| {
            let crossed = row.pieces.iter().filter(|piece| piece.start < line.end && line.start < piece.end).count();
            let leads_row = is_near(Some(line), lines.get(at + 1), WIDEST_LEADING)
                && lines.get(at + 1).is_some_and(|next| next.cells.len() > 1);
            let is_close = is_near(above, Some(line), WIDEST_LEADING) || leads_row || line.start > row.start + row.size;
            let is_sentence = line.start < row.start + row.size
                && line.text().starts_with(char::is_uppercase)
                && ends_sentence(&line.text());
            (crossed <= 1 || line.pieces.len() > 1)
                && !is_sentence
                && (line.size - row.size).abs() < 0.1 * row.size
                && is_close
        });
        match open {
            Some(open) if line.cells.len() > 1 || is_wrapped => open.end = at + 1,
            _ if line.cells.len() > 1 => found.push(at..at + 1),
            _ => {}
        }
        last_row = Some(line).filter(|line| line.cells.len() > 1).or(last_row);
    }
    found.into_iter().flat_map(|stretch| parted_at_header(lines, stretch)).filter(|part| !part.is_empty()).collect()
}

/// An invoice has its number, date and address in cells too, straight above its table.
fn parted_at_header(lines: &[Line], stretch: Range<usize>) -> [Range<usize>; 2] {
    let group = lines.get(stretch.clone()).unwrap_or_default();
    let has_value = |line: &Line| line.cells.iter().any(|cell| is_value(cell));
    let is_header = |(line, next): (&Line, &Line)| {
        line.cells.len() >= next.cells.len().max(2) && !has_value(line) && has_value(next)
    };
    let header = group.iter().zip(group.iter().skip(1)).position(is_header).unwrap_or(0);
    let starts_as_table = group.first().is_some_and(|first| {
        !has_value(first) && group.get(header).is_some_and(|line| first.cells.len() >= line.cells.len())
    });
    let cut = stretch.start + if starts_as_table { 0 } else { header };
    [stretch.start..cut, cut..stretch.end]
}

impl Table {
    /// `None` if some figure's column is in doubt.
    pub fn new(lines: &[Line]) -> Option<Self> {
        let columns = columns(lines)?;
        let mut rows = rows(lines, &columns)?;
        Some(Self { headers: take_header(&mut rows, false), rows, goes_on: false, columns })
    }

    /// `lines` as more of this table, if they stand in its columns and have no other header.
    pub fn continuation(&self, lines: &[Line]) -> Option<Self> {
        let fits = |piece: &Piece| self.columns.iter().filter(|column| column.overlap(piece) > 0.0).count() == 1;
        if !lines.iter().skip(1).chain(lines.last()).flat_map(|line| &line.pieces).all(fits) {
            return None;
        }
        let mut rows = rows(lines, &self.columns)?;
        if rows.first() == Some(&self.headers) {
            rows.remove(0);
        } else if !rows.first()?.iter().any(|cell| is_value(cell)) {
            return None;
        }
        Some(Self { headers: self.headers.clone(), rows, goes_on: true, columns: self.columns.clone() })
    }
}

/// The body's cells make the columns, since a header may span several or stand beside its figures.
fn columns(lines: &[Line]) -> Option<Vec<Column>> {
    let (first, body) = lines.split_first()?;
    let mut pieces: Vec<&Piece> = body.iter().flat_map(|line| &line.pieces).collect();
    // A cell that is merged across columns would make one column of them.
    let spans = |piece: &Piece| {
        first.pieces.iter().filter(|header| header.start < piece.end && piece.start < header.end).count() > 1
    };
    pieces.retain(|piece| !spans(piece));
    pieces.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut columns: Vec<Column> = Vec::new();
    for piece in pieces {
        match columns.last_mut().filter(|column| piece.start < column.end) {
            Some(column) => {
                column.aligned[0] &= piece.start - column.start < 1.0;
                column.aligned[1] &= (piece.end - column.end).abs() < 1.0;
                column.take_in(piece.start, piece.end);
            }
            None => columns.push(Column {
                start: piece.start,
                end: piece.end,
                has_header: false,
                has_body: true,
                aligned: [true; 2],
            }),
        }
    }
    if columns.len() + first.pieces.len() > 2 * MAX_COLUMNS {
        return None;
    }
    for piece in &first.pieces {
        let mut under: Vec<&mut Column> = columns.iter_mut().filter(|column| column.overlap(piece) > 0.0).collect();
        under.iter_mut().for_each(|column| column.has_header = true);
        match under.as_mut_slice() {
            [] => columns.push(Column {
                start: piece.start,
                end: piece.end,
                has_header: true,
                has_body: false,
                aligned: [true; 2],
            }),
            [column] => column.take_in(piece.start, piece.end),
            _ => {}
        }
    }
    columns.sort_by(|a, b| a.start.total_cmp(&b.start));
    with_lone_headers(columns)
}

/// Joins each header that stands over nothing to the cells beside it that have no header.
fn with_lone_headers(columns: Vec<Column>) -> Option<Vec<Column>> {
    let count = |test: fn(&Column) -> bool| columns.iter().filter(|column| test(column)).count();
    let lacks_corner = count(|column| !column.has_header) > count(|column| !column.has_body);
    let mut joined: Vec<Column> = Vec::new();
    let mut rest = columns.into_iter().peekable();
    while let Some(mut column) = rest.next() {
        let is_under_corner = joined.is_empty() && lacks_corner;
        if !column.has_header && !is_under_corner {
            let before = joined.last().is_some_and(|before| !before.has_body);
            let after = rest.peek().is_some_and(|after| !after.has_body);
            let header = match (before, after, column.aligned) {
                // Cells that are set to the right stand after their header, and those set to the left before it.
                (true, false, _) | (true, true, [false, true]) => joined.pop(),
                (false, true, _) | (true, true, [true, false]) => rest.next(),
                (true, true, _) if rest.clone().nth(1).is_some_and(|next| !next.has_header) => joined.pop(),
                (true, true, _) => return None,
                (false, false, _) => None,
            };
            header.into_iter().for_each(|header| column.take_in(header.start, header.end));
        }
        joined.push(column);
    }
    Some(joined)
}

fn rows(lines: &[Line], columns: &[Column]) -> Option<Vec<Vec<String>>> {
    let gaps: Vec<f32> =
        lines.iter().zip(lines.iter().skip(1)).map(|(a, b)| (b.baseline - a.baseline) / a.size).collect();
    let widest = gaps.iter().copied().fold(0.0, f32::max);
    let mut rows: Vec<Vec<String>> = Vec::new();
    for (at, (line, &gap)) in lines.iter().zip([f32::MAX].iter().chain(&gaps)).enumerate() {
        let cells = cells(line, columns)?;
        let is_nearer_next = line.cells.len() == 1
            && gaps.get(at).is_some_and(|next| *next < 0.95 * gap)
            && !line.text().starts_with(char::is_lowercase);
        match rows.last_mut().filter(|row| !is_nearer_next && is_same_row(row, &cells, gap, gap < 0.95 * widest)) {
            Some(row) => {
                for (cell, more) in row.iter_mut().zip(cells).filter(|(_, more)| !more.is_empty()) {
                    append(cell, &more);
                    *cell = cell.trim_start().to_owned();
                }
            }
            None => rows.push(cells),
        }
    }
    Some(rows)
}

/// `None` if two cells share a column, or a figure belongs to several.
fn cells(line: &Line, columns: &[Column]) -> Option<Vec<String>> {
    let mut cells = vec![String::new(); columns.len()];
    for (at, piece) in line.pieces.iter().enumerate() {
        let is_apart = line
            .pieces
            .get(at.wrapping_sub(1))
            .is_some_and(|before| piece.start - before.end > WIDEST_SPACE * line.size);
        let spans = columns.iter().filter(|column| column.overlap(piece) > 0.0).count() > 1;
        let (_, cell) =
            columns.iter().zip(&mut cells).max_by(|a, b| a.0.overlap(piece).total_cmp(&b.0.overlap(piece)))?;
        if (is_value(&piece.text) && (spans || is_value(cell))) || (is_apart && cell.chars().count() > 1) {
            return None;
        }
        cell.extend((!cell.is_empty()).then_some(' '));
        cell.push_str(&piece.text);
    }
    Some(cells)
}

/// Whether a line holds the wrapped rest of a row. `is_tight` says that other lines stand further apart.
fn is_same_row(row: &[String], line: &[String], gap: f32, is_tight: bool) -> bool {
    let has_value = |cells: &[String]| cells.iter().any(|cell| is_value(cell));
    // Cells that are centred in their row stand between one another's lines.
    if gap < 0.95 {
        return !row.iter().zip(line).any(|(a, b)| is_value(a) && is_value(b));
    }
    let filled = || line.iter().filter(|cell| !cell.is_empty());
    let goes_on = filled().all(|cell| cell.starts_with(|letter: char| letter.is_lowercase() || letter == '('))
        && row.iter().any(|cell| cell.starts_with(char::is_uppercase));
    let is_partial = filled().count() < line.len() && (is_tight || line.first().is_some_and(String::is_empty));
    let is_one_cell = row.iter().filter(|cell| !cell.is_empty()).count() == 1;
    let is_first_of_body = has_value(line) && !has_value(row) && !is_one_cell;
    gap < WIDEST_LEADING
        && !(has_value(row) && has_value(line))
        && !is_first_of_body
        && (goes_on || is_partial || (is_one_cell && is_tight))
}
