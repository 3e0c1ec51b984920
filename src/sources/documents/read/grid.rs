//! Finds the tables in a sheet of cells: their titles, headers and rows.

use super::Draft;
use crate::{
    evidence::MAX_LABEL_CHARS,
    sources::documents::{MAX_CELLS, MAX_COLUMNS, MAX_UNPACKED_MB, Refusal, typed::cell::Cell},
};

/// How far down a header is looked for.
const OPENING_ROWS: usize = 50;

pub(super) struct Row {
    /// As a spreadsheet shows it.
    pub number: u64,
    pub cells: Vec<String>,
}

impl Row {
    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// What the tables of one file have used. Merged cells, shared strings and repeated headers all multiply a small file.
#[derive(Default)]
pub(super) struct Allowance {
    cells: usize,
    bytes: u64,
}

impl Allowance {
    /// Pays for cells of one row.
    pub fn spend(&mut self, cells: usize, bytes: usize) -> Result<(), Refusal> {
        self.cells = self.cells.saturating_add(cells);
        self.bytes = self.bytes.saturating_add(bytes as u64);
        match self {
            // One more, for the row's number.
            _ if cells > MAX_COLUMNS + 1 => Err(Refusal::TooWide),
            Self { cells, .. } if *cells > MAX_CELLS => Err(Refusal::TooManyCells),
            Self { bytes, .. } if *bytes > MAX_UNPACKED_MB << 20 => Err(Refusal::Inflates),
            _ => Ok(()),
        }
    }

    /// Pays for `cells` written out as a sentence, each after its header.
    pub fn spend_row(&mut self, headers: &[String], cells: &[String]) -> Result<(), Refusal> {
        let header = |column: usize| headers.get(column).map_or(0, |header| header.len().min(MAX_LABEL_CHARS * 3));
        let filled = cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
        self.spend(cells.len(), filled.map(|(column, cell)| header(column) + cell.len()).fold(0, usize::saturating_add))
    }
}

pub(super) fn read(mut rows: Vec<Row>, draft: &mut Draft, allowance: &mut Allowance) -> Result<(), Refusal> {
    rows.retain(|row| row.filled().any(|cell| cell.contains(char::is_alphanumeric)));
    let starts: Vec<usize> = (1..rows.len()).filter(|at| rows.get(at - 1..).is_some_and(starts_table)).collect();
    let mut blocks: Vec<Vec<Row>> = starts.into_iter().rev().map(|at| rows.split_off(at)).collect();
    let is_narrow = |row: &Row| row.filled().count() <= 2;
    if blocks.is_empty() || rows.windows(2).any(starts_with_header) || (rows.len() > 1 && !rows.iter().all(is_narrow)) {
        blocks.push(rows);
    } else {
        preamble(&rows, draft);
    }
    blocks.into_iter().rev().try_for_each(|block| table(block, draft, allowance))
}

/// Whether a blank row follows the first of `rows`, and then a new header, perhaps under a title.
fn starts_table(rows: &[Row]) -> bool {
    let [before, rest @ ..] = rows else { return false };
    let untitled = match rest {
        [first, ..] if first.number <= before.number + 1 => return false,
        [title, rest @ ..] if title.filled().count() == 1 => rest,
        _ => rest,
    };
    starts_with_header(untitled)
}

fn starts_with_header(rows: &[Row]) -> bool {
    matches!(rows, [header, row, ..] if header.filled().count() > 1 && labels_values(&header.cells, &row.cells))
}

/// Titles and export details are text, and no part of a table.
fn preamble(rows: &[Row], draft: &mut Draft) {
    for row in rows {
        draft.builder.item(&row.filled().collect::<Vec<_>>().join(" "));
    }
}

/// Whether `header` is words (or years) alone, and some word stands over a number or a date.
pub(super) fn labels_values(header: &[String], row: &[String]) -> bool {
    let is_word = |cell: &String| matches!(Cell::of(cell), Cell::Text);
    let years = header.iter().filter(|cell| is_year(cell)).count();
    let labelled =
        |(label, cell): (&String, &String)| (is_word(label) || (years > 1 && !is_year(cell))) && is_value(cell);
    header.iter().all(|cell| !is_value(cell) || (years > 1 && is_year(cell))) && header.iter().zip(row).any(labelled)
}

fn is_value(cell: &str) -> bool {
    matches!(Cell::of(cell), Cell::Figure(_) | Cell::Date(_))
}

fn is_year(cell: &str) -> bool {
    cell.parse::<u16>().is_ok_and(|year| (1500..=2200).contains(&year))
}

fn table(mut rows: Vec<Row>, draft: &mut Draft, allowance: &mut Allowance) -> Result<(), Refusal> {
    let body = rows.split_off(table_start(&rows));
    let mut body = body.into_iter().peekable();
    let has_header = |first: &Row, next: Option<&Row>| next.is_some_and(|next| !is_data(&first.cells, &next.cells));
    let Some(first) = body.next() else { return Ok(()) };
    let (mut headers, first) =
        if has_header(&first, body.peek()) { (first.cells, None) } else { (vec![], Some(first)) };
    let mut body: Vec<Row> = first.into_iter().chain(body).collect();
    if let [second, third, ..] = body.as_slice()
        && continues_header(&headers, &second.cells, &third.cells)
    {
        headers = stacked(&headers, &body.remove(0).cells);
    } else if has_repeats(&headers)
        && let Some(groups) = rows.pop_if(|above| above.filled().count() > 1)
    {
        headers = stacked(&groups.cells, &headers);
    }
    preamble(&rows, draft);
    let is_longer = |row: &&Row| row.cells.iter().skip(headers.len()).any(|cell| !cell.is_empty());
    if let Some(row) = body.iter().find(is_longer).filter(|_| !headers.is_empty()) {
        let cure = "Put quotation marks around a cell that holds the separator";
        draft.remarks.push(format!("Row {} has more cells than the header. {cure}.", row.number));
    }
    let mut used: Vec<bool> = Vec::new();
    for cells in body.iter().map(|row| &row.cells).chain([&headers]) {
        used.resize(used.len().max(cells.len()), false);
        used.iter_mut().zip(cells).for_each(|(used, cell)| *used |= !cell.is_empty());
    }
    // The row's number leads each row, so that every quote says where it stands in the file.
    let led_by = |lead: String, cells: Vec<String>| -> Vec<String> {
        let kept = cells.into_iter().zip(&used).filter(|(_, used)| **used).map(|(cell, _)| cell);
        std::iter::once(lead).chain(kept).collect()
    };
    let taken = headers.iter().any(|header| header.eq_ignore_ascii_case("row"));
    let headers = led_by(if taken { "Sheet row" } else { "Row" }.to_owned(), headers);
    let body: Vec<Vec<String>> = body.into_iter().map(|row| led_by(row.number.to_string(), row.cells)).collect();
    body.iter().try_for_each(|cells| allowance.spend_row(&headers, cells))?;
    draft.builder.table("", headers, body);
    Ok(())
}

/// The first row that is as wide as most. Titles and export details above a table are narrower.
fn table_start(rows: &[Row]) -> usize {
    let widths: Vec<usize> = rows.iter().take(OPENING_ROWS).map(|row| row.filled().count()).collect();
    let (usual, widest) = (commonest(&widths), widths.iter().copied().max().unwrap_or(0));
    // In a short table the rows above it may outnumber its own.
    let header = rows.windows(2).take(OPENING_ROWS).position(|pair| {
        matches!(pair, [header, row] if header.filled().count() == widest && labels_values(&header.cells, &row.cells))
    });
    let lacks_corner = |row: &Row| usual > 2 && row.cells.first().is_some_and(String::is_empty);
    let wide = rows.iter().zip(&widths).position(|(row, width)| width + usize::from(lacks_corner(row)) >= usual);
    let wide = wide.unwrap_or(0);
    header.filter(|_| widths.get(wide).is_some_and(|width| width + 1 < widest || *width <= 2)).unwrap_or(wide)
}

/// On a tie, the larger.
pub(super) fn commonest(widths: &[usize]) -> usize {
    let count = |width: usize| widths.iter().filter(|other| **other == width).count();
    widths.iter().copied().max_by_key(|width| (count(*width), *width)).unwrap_or(0)
}

/// Whether a first row has a value like the one below it, and no word over a value.
fn is_data(first: &[String], next: &[String]) -> bool {
    let pairs = || first.iter().zip(next).map(|(above, below)| (above, below, Cell::of(above), Cell::of(below)));
    let alike = pairs().any(|pair| match pair {
        (above, below, Cell::Figure(_), Cell::Figure(_)) => is_year(above) == is_year(below) || !is_year(above),
        (_, _, above, below) => matches!((above, below), (Cell::Date(_), Cell::Date(_))),
    });
    alike && !pairs().any(|pair| matches!(pair, (_, _, Cell::Text, Cell::Figure(_) | Cell::Date(_))))
}

/// Whether `second` is a row of units, or of names under a row of groups.
fn continues_header(headers: &[String], second: &[String], third: &[String]) -> bool {
    let is_unit = |(unit, below): (&String, &String)| is_value(below) || !unit.contains(char::is_alphanumeric);
    let bracketed = second.iter().all(|unit| unit.is_empty() || unit.starts_with(['(', '[']));
    let units = bracketed || second.iter().zip(third).all(is_unit);
    let under_groups =
        has_repeats(headers) || headers.iter().zip(second).filter(|(a, b)| a.is_empty() && !b.is_empty()).count() > 1;
    !headers.is_empty() && labels_values(second, third) && (units || under_groups)
}

fn has_repeats(headers: &[String]) -> bool {
    let mut seen = fnv::FnvHashSet::default();
    headers.iter().any(|header| !header.is_empty() && !seen.insert(header))
}

/// Two rows of headers as one. A name in the upper row covers the empty cells to its right.
fn stacked(upper: &[String], lower: &[String]) -> Vec<String> {
    let mut group = "";
    let join = |column: usize| {
        let name = lower.get(column).map_or("", |name| name.trim_matches(['(', ')', '[', ']']));
        match upper.get(column).filter(|upper| !upper.is_empty()) {
            Some(upper) => group = upper.get(..upper.floor_char_boundary(MAX_LABEL_CHARS * 3)).unwrap_or(upper),
            None if name.is_empty() => group = "",
            None => {}
        }
        if group.is_empty() || name.is_empty() || group == name {
            if name.is_empty() { group } else { name }.to_owned()
        } else {
            format!("{group} ({name})")
        }
    };
    (0..upper.len().max(lower.len())).map(join).collect()
}
