//! Excel workbooks: each visible sheet is a section.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Cursor,
};

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::{
    Draft, archive, composed, damaged,
    grid::{self, Allowance, Row},
};
use crate::sources::documents::Refusal;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;
/// The text of each cell that has any, by row and column.
type Cells = BTreeMap<(u32, u32), String>;

pub(super) fn read(bytes: &[u8], draft: &mut Draft) -> Result<(), Refusal> {
    archive::open(bytes)?;
    let mut workbook: Workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let [mut read, mut laid_out, mut written] = [(); 3].map(|()| Allowance::default());
    for sheet in workbook.sheets_metadata().to_vec().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        if sheet.visible == SheetVisible::Visible {
            let cells = cells(&mut workbook, &sheet.name, &mut read)?;
            draft.builder.heading(1, &composed(&sheet.name), None);
            grid::read(rows(cells, &mut laid_out)?, draft, &mut written)?;
        } else {
            draft.remarks.push(format!("The hidden sheet “{}” was left out. Unhide it to have it read.", sheet.name));
        }
    }
    Ok(())
}

fn cells(workbook: &mut Workbook, sheet: &str, allowance: &mut Allowance) -> Result<Cells, Refusal> {
    let merges = workbook.merge_cells_by_sheet_name(sheet).map_err(damaged)?;
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut cells = Cells::new();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let text = shown(cell.get_value().clone().into(), format.map_or("", |format| &format.format_code));
        if !text.is_empty() {
            allowance.spend(1, text.len())?;
            cells.insert(cell.get_position(), text);
        }
    }
    // A label merged down several rows belongs to each of them. A number would then be counted several times.
    for merge in merges {
        let (top, column) = merge.start;
        let Some(label) = cells.get(&merge.start).filter(|text| text.contains(char::is_alphabetic)).cloned() else {
            continue;
        };
        for row in (top..=merge.end.0).skip(1) {
            allowance.spend(1, label.len())?;
            cells.insert((row, column), label.clone());
        }
    }
    Ok(cells)
}

fn rows(cells: Cells, allowance: &mut Allowance) -> Result<Vec<Row>, Refusal> {
    let columns: BTreeSet<u32> = cells.keys().map(|(_, column)| *column).collect();
    let columns: Vec<u32> = columns.into_iter().collect();
    let mut rows: Vec<Row> = Vec::new();
    for ((row, column), text) in cells {
        let number = u64::from(row) + 1;
        if rows.last().is_none_or(|last| last.number != number) {
            allowance.spend(columns.len(), 0)?;
            rows.push(Row { number, cells: vec![String::new(); columns.len()] });
        }
        let place = rows.last_mut().zip(columns.binary_search(&column).ok());
        if let Some(cell) = place.and_then(|(row, column)| row.cells.get_mut(column)) {
            *cell = text;
        }
    }
    Ok(rows)
}

fn shown(value: Data, format: &str) -> String {
    match value {
        Data::Int(whole) => number(whole as f64, format),
        Data::Float(value) => number(value, format),
        Data::DateTime(moment) => date(moment),
        Data::String(text) => composed(text.trim()),
        other => other.to_string(),
    }
}

/// The whole value, unrounded, with what its format adds to its meaning: a percentage, a currency or leading zeros.
fn number(value: f64, format: &str) -> String {
    // Excel keeps 15 digits; those beyond are noise from binary fractions.
    let exact = |value: f64| format!("{value:.14e}").parse().unwrap_or(value);
    let unquoted: String = format.split('"').step_by(2).collect();
    let currency = format.replace("[$", "").chars().find(|letter| "$€£¥₹₩".contains(*letter));
    if unquoted.replace("\\%", "").contains('%') {
        format!("{}%", exact(value * 100.0))
    } else if let Some(currency) = currency {
        format!("{}{currency}{}", if value < 0.0 { "-" } else { "" }, exact(value.abs()))
    } else if format.bytes().all(|byte| byte == b'0') {
        format!("{:01$}", exact(value), format.len().min(32))
    } else {
        exact(value).to_string()
    }
}

fn date(moment: ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if moment.is_duration() || (0.0..1.0).contains(&days) {
        let (sign, seconds) = (if days < 0.0 { "-" } else { "" }, (days.abs() * 86_400.0).round() as u64);
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let datetime = Some(moment).filter(|_| days.abs() < LAST_DAY).and_then(|moment| moment.as_datetime());
    datetime.map_or_else(|| days.to_string(), |datetime| datetime.to_string().trim_end_matches(" 00:00:00").to_owned())
}
