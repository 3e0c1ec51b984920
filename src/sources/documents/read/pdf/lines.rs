//! A row of runs as a line of text.

use unicode_normalization::UnicodeNormalization;

use super::{
    right_to_left::{
        is_mostly_right_to_left, is_right_to_left, separate_numbers_and_stops, with_brackets_facing_inward,
    },
    runs::Run,
};
use crate::sources::documents::read::{
    raised,
    text::{is_marker, is_unspaced},
};

/// Gaps, as shares of the size of the type.
const WORD_GAP: f32 = 0.12;
const PIECE_GAP: f32 = 0.55;
const CELL_GAP: f32 = 1.1;
/// Accents that TeX draws apart from their letters, and their combining forms.
const ACCENTS: [(char, char); 6] =
    [('´', '\u{301}'), ('`', '\u{300}'), ('¨', '\u{308}'), ('ˆ', '\u{302}'), ('˜', '\u{303}'), ('ˇ', '\u{30C}')];

pub(super) struct Line {
    /// The text between wide gaps, in reading order.
    pub cells: Vec<String>,
    /// The same text, parted at narrower gaps too, as the cells of a tight table are.
    pub pieces: Vec<Piece>,
    /// Where the line begins and ends, growing in the direction of reading.
    pub start: f32,
    pub end: f32,
    pub baseline: f32,
    pub size: f32,
}

pub(super) struct Piece {
    pub text: String,
    pub start: f32,
    pub end: f32,
}

impl Line {
    /// `row` runs from left to right.
    pub fn new(row: &[Run], column_is_right_to_left: bool) -> Option<Self> {
        let main = row.iter().max_by(|a, b| (a.right - a.left).total_cmp(&(b.right - b.left)))?;
        let backwards = is_mostly_right_to_left(row.iter().map(|run| &run.text))
            || (column_is_right_to_left && row.iter().any(|run| run.text.contains(is_right_to_left)));
        let separate = if backwards { separate_numbers_and_stops(row) } else { row.to_vec() };
        let (mut cells, mut pieces): (Vec<String>, Vec<Piece>) = (Vec::new(), Vec::new());
        let mut previous: Option<&Run> = None;
        for (run, gap) in reading_order(&separate, backwards) {
            let is_raised = run.size < 0.85 * main.size && main.baseline - run.baseline > 0.2 * main.size;
            let text = if is_raised { raised(&run.text) } else { run.text.clone() };
            let share = gap / previous.map_or(run.size, |previous| run.size.max(previous.size));
            let (start, end) = if column_is_right_to_left { (-run.right, -run.left) } else { (run.left, run.right) };
            match pieces.last_mut().filter(|_| gap <= PIECE_GAP * main.size) {
                Some(piece) => {
                    join(&mut piece.text, &text, share);
                    (piece.start, piece.end) = (piece.start.min(start), piece.end.max(end));
                }
                None => pieces.push(Piece { text: text.clone(), start, end }),
            }
            match cells.last_mut().filter(|_| gap <= CELL_GAP * main.size) {
                Some(cell) => join(cell, &text, share),
                None => cells.push(text),
            }
            previous = Some(run);
        }
        for text in cells.iter_mut().chain(pieces.iter_mut().map(|piece| &mut piece.text)) {
            *text = if backwards { with_brackets_facing_inward(text.trim()) } else { text.trim().to_owned() };
        }
        if matches!(cells.as_slice(), [marker, _] if is_marker(marker)) {
            cells = vec![cells.join(" ")];
        }
        let (left, right) = (row.first()?.left, row.iter().map(|run| run.right).fold(f32::MIN, f32::max));
        let (start, end) = if column_is_right_to_left { (-right, -left) } else { (left, right) };
        Some(Self { cells, pieces, start, end, baseline: main.baseline, size: main.size })
    }

    pub fn text(&self) -> String {
        self.cells.join(" ")
    }
}

fn join(cell: &mut String, text: &str, gap: f32) {
    let accent = ACCENTS.iter().find(|(spacing, _)| gap < -WORD_GAP && cell.ends_with(*spacing));
    if let Some((_, combining)) = accent {
        cell.pop();
        let letters = text.chars().map(|letter| if letter == 'ı' { 'i' } else { letter });
        return cell.extend(letters.clone().take(1).chain([*combining]).chain(letters.skip(1)).nfc());
    }
    let turns = cell.ends_with(is_right_to_left) && text.starts_with(|letter: char| letter.is_ascii_alphabetic());
    if (gap > WORD_GAP || turns) && !(cell.ends_with(is_unspaced) && text.starts_with(is_unspaced)) {
        cell.push(' ');
    }
    cell.push_str(text);
}

/// Each run with the gap before it. A stretch of runs in the other direction keeps its own order.
fn reading_order(row: &[Run], backwards: bool) -> Vec<(&Run, f32)> {
    let goes_against = |run: &Run| match backwards {
        true => !run.text.contains(is_right_to_left) && run.text.contains(char::is_alphanumeric),
        false => run.text.contains(is_right_to_left),
    };
    let gap = |a: &Run, b: &Run| a.left.max(b.left) - if a.left <= b.left { a.right } else { b.right };
    let together = |a: &Run, b: &Run| {
        // Two numbers with a space between them each follow the line's direction.
        let has_words = a.text.contains(char::is_alphabetic) || b.text.contains(char::is_alphabetic);
        goes_against(a) && goes_against(b) && gap(a, b) <= if has_words { CELL_GAP } else { WORD_GAP } * a.size
    };
    let mut stretches: Vec<&[Run]> = row.chunk_by(together).collect();
    let mut edges: Vec<f32> =
        stretches.windows(2).filter_map(|pair| Some(gap(pair.first()?.last()?, pair.last()?.first()?))).collect();
    if backwards {
        stretches.reverse();
        edges.reverse();
    }
    let mut ordered = Vec::new();
    for (stretch, edge) in stretches.into_iter().zip(std::iter::once(0.0).chain(edges)) {
        let mut runs: Vec<&Run> = stretch.iter().collect();
        if !backwards {
            runs.reverse();
        }
        let gaps = std::iter::once(edge).chain(runs.iter().zip(runs.iter().skip(1)).map(|(a, b)| gap(a, b)));
        ordered.extend(runs.iter().copied().zip(gaps));
    }
    ordered
}
