//! Workbooks: each visible sheet is a section.

mod hidden;
mod values;

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Cursor,
};

use calamine::{Data, Dimensions, Ods, OdsError, Range, Reader, Sheet, SheetType, SheetVisible, Xls, XlsError, Xlsx};

use self::{hidden::Hidden, values::shown};
use super::{
    archive, composed, damaged,
    grid::{self, Allowance, Row},
};
use crate::{
    evidence::{DocumentBuilder, STRUCK_OUT},
    sources::documents::Refusal,
};

/// The text of each cell that has any, by row and column.
type Cells = BTreeMap<(u32, u32), String>;

pub(super) fn read_xlsx(bytes: &[u8], builder: &mut DocumentBuilder) -> Result<(), Refusal> {
    let mut hidden = hidden::in_xlsx(&mut archive::open(bytes)?)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Sheets::new(builder);
    for name in sheets.visible(workbook.sheets_metadata()) {
        let merges = workbook.merge_cells_by_sheet_name(&name).map_err(damaged)?;
        let mut reader = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let style = reader.styles().get(style);
            let format = style.and_then(|style| style.number_format.as_ref());
            let text = shown(cell.get_value().clone().into(), format.map_or("", |format| &format.format_code));
            if style.and_then(|style| style.font.as_ref()).is_some_and(|font| font.strikethrough) && !text.is_empty() {
                sheets.builder.remark(STRUCK_OUT);
            } else {
                sheets.add_cell(cell.get_position(), text)?;
            }
        }
        sheets.close(&name, &merges, hidden.remove(&name).unwrap_or_default())?;
    }
    Ok(())
}

pub(super) fn read_xls(bytes: &[u8], builder: &mut DocumentBuilder) -> Result<(), Refusal> {
    let refusal = |error| if matches!(error, XlsError::Password) { Refusal::Password } else { damaged(error) };
    let mut workbook = Xls::new(Cursor::new(bytes)).map_err(refusal)?;
    builder.remark("In an XLS file, hidden or struck-out cells are read like any other, and 7% reads 0.07. XLSX is read more exactly.");
    let mut sheets = Sheets::new(builder);
    for name in sheets.visible(workbook.sheets_metadata()) {
        sheets.add_range(&workbook.worksheet_range(&name).map_err(damaged)?)?;
        sheets.close(&name, &workbook.merge_cells_by_sheet_name(&name).map_err(damaged)?, Hidden::default())?;
    }
    Ok(())
}

pub(super) fn read_ods(bytes: &[u8], builder: &mut DocumentBuilder) -> Result<(), Refusal> {
    let mut archive = archive::open(bytes)?;
    let refusal = |error| if matches!(error, OdsError::Password) { Refusal::Password } else { damaged(error) };
    let mut workbook = Ods::new(Cursor::new(bytes)).map_err(refusal)?;
    let mut hidden = hidden::in_ods(&mut archive)?;
    builder.remark(
        "In an ODS file, struck-out cells are read like any other, and 7% reads 0.07. XLSX is read more exactly.",
    );
    let mut sheets = Sheets::new(builder);
    for name in sheets.visible(workbook.sheets_metadata()) {
        sheets.add_range(&workbook.worksheet_range(&name).map_err(damaged)?)?;
        sheets.close(&name, &[], hidden.remove(&name).unwrap_or_default())?;
    }
    Ok(())
}

struct Sheets<'a> {
    builder: &'a mut DocumentBuilder,
    /// Those of the sheet that is being read.
    cells: Cells,
    read: Allowance,
    laid_out: Allowance,
    written: Allowance,
}

impl<'a> Sheets<'a> {
    fn new(builder: &'a mut DocumentBuilder) -> Self {
        let [read, laid_out, written] = [(); 3].map(|()| Allowance::default());
        Self { builder, cells: Cells::new(), read, laid_out, written }
    }

    fn visible(&mut self, sheets: &[Sheet]) -> Vec<String> {
        let mut names = Vec::new();
        for sheet in sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
            if sheet.visible == SheetVisible::Visible {
                names.push(sheet.name.clone());
            } else {
                self.builder
                    .remark(&format!("The hidden sheet “{}” was left out. Unhide it to have it read.", sheet.name));
            }
        }
        names
    }

    fn add_cell(&mut self, position: (u32, u32), text: String) -> Result<(), Refusal> {
        if !text.is_empty() {
            self.read.spend(1, text.len())?;
            self.cells.insert(position, text);
        }
        Ok(())
    }

    fn add_range(&mut self, range: &Range<Data>) -> Result<(), Refusal> {
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            self.add_cell((top + row as u32, left + column as u32), shown(value.clone(), ""))?;
        }
        Ok(())
    }

    fn close(&mut self, name: &str, merges: &[Dimensions], hidden: Hidden) -> Result<(), Refusal> {
        // A label merged down several rows belongs to each of them. A number would then be counted several times.
        for merge in merges {
            let (top, column) = merge.start;
            if let Some(label) = self.cells.get(&merge.start).filter(|text| text.contains(char::is_alphabetic)).cloned()
            {
                (top..=merge.end.0).skip(1).try_for_each(|row| self.add_cell((row, column), label.clone()))?;
            }
        }
        let mut cells = std::mem::take(&mut self.cells);
        hidden.remove_from(&mut cells, name, self.builder);
        self.builder.heading(1, &composed(name), None);
        grid::read(rows(cells, &mut self.laid_out)?, self.builder, &mut self.written)
    }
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
