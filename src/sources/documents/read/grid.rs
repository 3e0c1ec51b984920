//! Finds the tables in a sheet of cells: their titles, headers and rows.

use crate::{
    evidence::{DocumentBuilder, MAX_LABEL_CHARS},
    sources::documents::{
        MAX_CELLS, MAX_COLUMNS, MAX_UNPACKED_MB, Refusal,
        typed::{
            ROW_HEADERS,
            cell::Cell,
            header::{FirstRow, SAMPLE_ROWS, is_value, year},
        },
    },
};

/// How far down a header is looked for.
const OPENING_ROWS: usize = 50;
/// A table with more rows is stored folded.
const MAX_UNFOLDED_ROWS: usize = 2_000;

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

pub(super) fn read(
    mut rows: Vec<Row>,
    builder: &mut DocumentBuilder,
    allowance: &mut Allowance,
) -> Result<(), Refusal> {
    rows.retain(|row| row.filled().any(|cell| cell.contains(char::is_alphanumeric)));
    let starts: Vec<usize> = (1..rows.len()).filter(|at| rows.get(at - 1..).is_some_and(starts_table)).collect();
    let mut blocks: Vec<Vec<Row>> = starts.into_iter().rev().map(|at| rows.split_off(at)).collect();
    let is_narrow = |row: &Row| row.filled().count() <= 2;
    if blocks.is_empty() || rows.windows(2).any(starts_with_header) || (rows.len() > 1 && !rows.iter().all(is_narrow)) {
        blocks.push(rows);
    } else {
        preamble(&rows, builder);
    }
    blocks.into_iter().rev().try_for_each(|block| table(block, builder, allowance))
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
fn preamble(rows: &[Row], builder: &mut DocumentBuilder) {
    for row in rows {
        builder.item(&row.filled().collect::<Vec<_>>().join(" "));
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

fn is_year(cell: &str) -> bool {
    year(cell).is_some()
}

/// The header of a table in a text, which has one if it `is_marked` so or if its cells show one.
pub(super) fn take_header(rows: &mut Vec<Vec<String>>, is_marked: bool) -> Vec<String> {
    let [first, below @ ..] = rows.as_slice() else { return Vec::new() };
    let below: Vec<&[String]> = below.iter().take(SAMPLE_ROWS).map(Vec::as_slice).collect();
    // Two columns are as often a list of names and values, whose first value may be a word.
    let has_column_of_values = |column: usize| {
        below.len() > 1 && below.iter().all(|row| row.get(column).is_some_and(|cell| cell.is_empty() || is_value(cell)))
    };
    let is_shown = FirstRow::of(first, &below) == FirstRow::Header
        && !first.iter().any(|cell| matches!(Cell::of(cell), Cell::Figure(_)) && !is_year(cell))
        && below.iter().flat_map(|row| row.iter()).any(|cell| is_value(cell))
        && (first.len() > 2 || (0..2).any(has_column_of_values));
    if !below.is_empty() && (is_marked || is_shown) { rows.remove(0) } else { Vec::new() }
}

fn table(mut rows: Vec<Row>, builder: &mut DocumentBuilder, allowance: &mut Allowance) -> Result<(), Refusal> {
    let mut above: Vec<Row> = rows.drain(..above_sparse_rows(&rows, table_start(&rows))).collect();
    let mut body = rows;
    let below: Vec<&[String]> = body.iter().skip(1).take(SAMPLE_ROWS).map(|row| row.cells.as_slice()).collect();
    // A row that may be data is kept as data, since a wrong header would garble every quote.
    let mut headers = match body.first().map(|first| FirstRow::of(&first.cells, &below)) {
        Some(FirstRow::Header) => body.remove(0).cells,
        Some(FirstRow::Data | FirstRow::Unsure) => Vec::new(),
        None => return Ok(()),
    };
    if let [second, third, ..] = body.as_slice()
        && continues_header(&headers, &second.cells, &third.cells)
    {
        headers = stacked(&headers, &body.remove(0).cells);
    } else if has_repeats(&headers)
        && let Some(groups) = above.pop_if(|row| row.filled().count() > 1)
    {
        headers = stacked(&groups.cells, &headers);
    }
    preamble(&above, builder);
    let is_longer = |row: &&Row| row.cells.iter().skip(headers.len()).any(|cell| !cell.is_empty());
    if let Some(row) = body.iter().find(is_longer).filter(|_| !headers.is_empty()) {
        let cure = "Put quotation marks around a cell that holds the separator";
        builder.remark(&format!("Row {} has more cells than the header. {cure}.", row.number));
    }
    let mut used: Vec<bool> = Vec::new();
    for cells in body.iter().map(|row| &row.cells).chain([&headers]) {
        used.resize(used.len().max(cells.len()), false);
        used.iter_mut().zip(cells).for_each(|(used, cell)| *used |= !cell.is_empty());
    }
    // The row's number leads each row, so that every quote says where it stands in the file.
    let led_by = |lead: String, mut cells: Vec<String>| {
        let mut used = used.iter();
        cells.retain(|_| used.next() == Some(&true));
        cells.insert(0, lead);
        cells
    };
    let [usual, other] = ROW_HEADERS;
    let taken = headers.iter().any(|header| header.eq_ignore_ascii_case(usual));
    let headers = led_by(if taken { other } else { usual }.to_owned(), headers);
    let body: Vec<Vec<String>> = body.into_iter().map(|row| led_by(row.number.to_string(), row.cells)).collect();
    body.iter().try_for_each(|cells| allowance.spend_row(&headers, cells))?;
    if body.len() > MAX_UNFOLDED_ROWS {
        builder.folded_table(headers, body)
    } else {
        builder.table("", headers, body)
    };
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

/// Where the table starts, counting rows above `start` that have fewer cells but their figures in the same columns.
fn above_sparse_rows(rows: &[Row], mut start: usize) -> usize {
    let is_amount = |cell: &String| matches!(Cell::of(cell), Cell::Figure(_)) && !is_year(cell);
    while let Some([above, row, ..]) = start.checked_sub(1).and_then(|above| rows.get(above..)) {
        if above.cells.iter().zip(&row.cells).any(|(a, b)| is_amount(a) && is_amount(b)) {
            start -= 1;
            continue;
        }
        let is_header =
            above.filled().count() > 1 && row.cells.iter().any(is_amount) && labels_values(&above.cells, &row.cells);
        return start - usize::from(is_header);
    }
    start
}

/// On a tie, the larger.
pub(super) fn commonest(widths: &[usize]) -> usize {
    let count = |width: usize| widths.iter().filter(|other| **other == width).count();
    widths.iter().copied().max_by_key(|width| (count(*width), *width)).unwrap_or(0)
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
