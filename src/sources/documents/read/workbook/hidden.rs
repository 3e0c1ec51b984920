//! What calamine does not tell: which rows and columns are hidden, and which formulas have no stored value.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io::BufReader,
    ops::Range,
};

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

use super::Cells;
use crate::{
    evidence::DocumentBuilder,
    sources::documents::{
        Refusal,
        read::{
            archive::{Archive, part, relationships},
            damaged, enumerated,
            xml::{attribute, descendants, parse, relationship_id},
        },
    },
};

/// Rows and columns count from 0, and come in order.
#[derive(Default)]
pub(super) struct Hidden {
    rows: Vec<Range<u32>>,
    columns: Vec<Range<u32>>,
    /// Cells, as "C2", whose formula was saved without its result.
    uncalculated: Vec<String>,
}

impl Hidden {
    pub fn remove_from(mut self, cells: &mut Cells, sheet: &str, builder: &mut DocumentBuilder) {
        self.columns.sort_by_key(|range| range.start);
        let holds = |ranges: &[Range<u32>], at: u32| {
            ranges.get(ranges.partition_point(|range| range.end <= at)).is_some_and(|range| range.contains(&at))
        };
        let (mut rows, mut columns) = (BTreeSet::new(), BTreeSet::new());
        cells.retain(|&(row, column), _| {
            let (in_row, in_column) = (holds(&self.rows, row), holds(&self.columns, column));
            rows.extend(in_row.then_some(row.saturating_add(1)));
            columns.extend(in_column.then_some(column));
            !(in_row || in_column)
        });
        let rows: Vec<String> = rows.iter().map(u32::to_string).collect();
        for (kind, names) in [("rows", rows), ("columns", columns.into_iter().map(letters).collect())] {
            if !names.is_empty() {
                let names = enumerated(&names);
                builder.remark(&format!(
                    "In “{sheet}”, hidden {kind} were left out: {names}. Unhide them to have them read."
                ));
            }
        }
        if !self.uncalculated.is_empty() {
            let (names, cure) = (enumerated(&self.uncalculated), "Open the file in a spreadsheet and save it again");
            builder.remark(&format!("In “{sheet}”, formulas with no stored value read as empty: {names}. {cure}."));
        }
    }
}

/// "A" for 0, and "AA" for 26.
fn letters(column: u32) -> String {
    let before = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

/// By the name of the sheet.
pub(super) fn in_xlsx(archive: &mut Archive) -> Result<HashMap<String, Hidden>, Refusal> {
    let main = relationships(archive, "")?.into_iter().find(|link| link.kind == "officeDocument");
    let main = main.map_or("xl/workbook.xml".to_owned(), |link| link.part);
    let (workbook, links) = (part(archive, &main)?, relationships(archive, &main)?);
    let (workbook, mut sheets, mut seen) = (parse(&workbook)?, HashMap::new(), HashSet::new());
    for sheet in descendants(workbook.root(), "sheet") {
        let link = links.iter().find(|link| Some(&*link.id) == relationship_id(sheet));
        if let Some((name, link)) = attribute(sheet, "name").zip(link).filter(|(_, link)| seen.insert(&link.part)) {
            sheets.insert(name.to_owned(), in_sheet(archive, &link.part)?);
        }
    }
    Ok(sheets)
}

fn in_sheet(archive: &mut Archive, name: &str) -> Result<Hidden, Refusal> {
    let mut hidden = Hidden::default();
    let (mut row, mut cell, mut awaits_value, mut in_value) = (0_u32, String::new(), false, false);
    each_event(archive, name, &mut |event| match event {
        Event::Start(tag) | Event::Empty(tag) => {
            let is_hidden = || matches!(text(tag, "hidden").as_deref(), Some("1" | "true"));
            in_value = matches!(tag.local_name().as_ref(), "v" | "t") && matches!(event, Event::Start(_));
            match tag.local_name().as_ref() {
                "col" if is_hidden() => {
                    let bounds = number(tag, "min").zip(number(tag, "max"));
                    hidden.columns.extend(bounds.map(|(first, last)| first.saturating_sub(1)..last));
                }
                "row" => {
                    row = number(tag, "r").unwrap_or(row.saturating_add(1));
                    hidden.rows.extend(is_hidden().then(|| row.saturating_sub(1)..row));
                }
                // A formula that gives text may rightly give none.
                "c" if text(tag, "t").as_deref() == Some("str") => cell.clear(),
                "c" => cell = text(tag, "r").unwrap_or_else(|| format!("row {row}")),
                "f" => awaits_value = !cell.is_empty(),
                _ => {}
            }
        }
        Event::Text(_) if in_value => awaits_value = false,
        Event::End(tag) if tag.local_name().as_ref() == "c" && std::mem::take(&mut awaits_value) => {
            hidden.uncalculated.push(cell.clone());
        }
        _ => in_value = false,
    })?;
    Ok(hidden)
}

pub(super) fn in_ods(archive: &mut Archive) -> Result<HashMap<String, Hidden>, Refusal> {
    let mut sheets: Vec<(String, Hidden)> = Vec::new();
    let (mut row, mut column) = (0_u32, 0_u32);
    each_event(archive, "content.xml", &mut |event| {
        let (Event::Start(tag) | Event::Empty(tag)) = event else { return };
        let (next, ranges, repeats) = match (tag.local_name().as_ref(), sheets.last_mut()) {
            ("table-row", Some((_, hidden))) => (&mut row, &mut hidden.rows, "number-rows-repeated"),
            ("table-column", Some((_, hidden))) => (&mut column, &mut hidden.columns, "number-columns-repeated"),
            ("table", _) => {
                (row, column) = (0, 0);
                return sheets.push((text(tag, "name").unwrap_or_default(), Hidden::default()));
            }
            _ => return,
        };
        let range = *next..next.saturating_add(number(tag, repeats).unwrap_or(1));
        *next = range.end;
        ranges.extend(text(tag, "visibility").is_some_and(|visibility| visibility != "visible").then_some(range));
    })?;
    Ok(sheets.into_iter().collect())
}

/// A sheet can be far too large to hold as a tree.
fn each_event(archive: &mut Archive, name: &str, visit: &mut dyn FnMut(&Event)) -> Result<(), Refusal> {
    let Ok(part) = archive.by_name(name) else { return Ok(()) };
    let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(part)), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Eof => return Ok(()),
            event => visit(&event),
        }
    }
}

fn text(tag: &BytesStart, name: &str) -> Option<String> {
    let attribute = tag.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn number(tag: &BytesStart, name: &str) -> Option<u32> {
    text(tag, name)?.parse().ok()
}
