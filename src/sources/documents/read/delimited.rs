//! CSV and TSV.

use std::{borrow::Cow, io::Read};

use super::{
    damaged,
    grid::{self, Allowance, Row},
};
use crate::{evidence::DocumentBuilder, sources::documents::Refusal};

/// On a tie the later one wins: commas are the likeliest to stand inside cells.
const SEPARATORS: [char; 4] = [',', '|', ';', '\t'];
const SAMPLE_BYTES: usize = 64 << 10;

pub(super) fn read(text: &str, builder: &mut DocumentBuilder) -> Result<(), Refusal> {
    // Excel's line that names the separator, and the fence of a table copied from a chat, are no rows.
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let text = if first.starts_with("sep=") || first.starts_with("```") { rest } else { text };
    let text = text.trim_end_matches('\n').trim_end_matches("\n```");
    let separator = SEPARATORS.into_iter().max_by_key(|separator| agreement(text, *separator)).unwrap_or(',');
    let (text, open_quote) = without_spaces_before_quotes(text, separator);
    if let Some(line) = open_quote {
        return Err(Refusal::OpenQuote(line));
    }
    let mut reader = reader(&text, separator);
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    let (mut allowance, mut breaks_in_cells) = (Allowance::default(), 0);
    while reader.read_record(&mut record).map_err(damaged)? {
        allowance.spend(record.len(), 0)?;
        // A spreadsheet counts a blank line as a row, and a cell of several lines as one.
        breaks_in_cells += record.as_slice().matches('\n').count() as u64;
        let number = reader.position().line().saturating_sub(1 + breaks_in_cells);
        // With room for the row's number, which would otherwise double a million allocations.
        let mut cells = Vec::with_capacity(record.len() + 1);
        cells.extend(record.iter().map(|cell| cell.trim().to_owned()));
        rows.push(Row { number, cells });
    }
    grid::read(rows, builder, &mut Allowance::default())
}

fn reader(text: &str, separator: char) -> csv::Reader<impl Read> {
    let lines = text.as_bytes().chain(b"\n".as_slice());
    csv::ReaderBuilder::new().delimiter(separator as u8).has_headers(false).flexible(true).from_reader(lines)
}

/// How many of the opening rows have the commonest number of cells, if that is more than one. A separator that splits
/// nothing comes next, ahead of one that would split a single column.
fn agreement(text: &str, separator: char) -> (usize, bool) {
    let sample = text.get(..text.floor_char_boundary(SAMPLE_BYTES)).unwrap_or(text);
    let sample = without_spaces_before_quotes(sample, separator).0;
    let widths: Vec<usize> = reader(&sample, separator).records().flatten().take(100).map(|row| row.len()).collect();
    let usual = grid::commonest(&widths);
    let agreeing = widths.iter().filter(|width| **width == usual).count();
    // One column of numbers such as 12,5 under a header has commas in every row but the first.
    let one_column = matches!(widths.as_slice(), [1, 2, ..])
        && usual == 2
        && sample.lines().skip(1).take(100).all(|line| line.chars().all(|letter| "0123456789,-".contains(letter)));
    if usual > 1 && !one_column { (agreeing, false) } else { (0, usual == 1) }
}

/// `a, "b, c"` means two cells to whoever typed it. Also gives the line of a quotation mark that is never closed,
/// which would swallow every row after it.
fn without_spaces_before_quotes(text: &str, separator: char) -> (Cow<'_, str>, Option<usize>) {
    if !text.contains('"') {
        return (text.into(), None);
    }
    let mut tidy = String::with_capacity(text.len());
    let (mut line, mut open, mut may_open) = (1, None, true);
    for letter in text.chars() {
        line += usize::from(letter == '\n');
        match letter {
            // A doubled mark closes and opens again.
            '"' if open.is_some() => (open, may_open) = (None, true),
            '"' if may_open => open = Some(line),
            _ if open.is_some() => {}
            ' ' if may_open && !tidy.ends_with('"') => continue,
            _ => may_open = letter == separator || letter == '\n',
        }
        tidy.push(letter);
    }
    (tidy.into(), open)
}
