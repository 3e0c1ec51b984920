//! Reads a table into a grid, in which every row has the cells that span into it.

use super::{
    line::Page,
    roles::{MAX_SPAN, Role},
};
use crate::evidence::{DocumentBuilder, Link, MAX_LABEL_CHARS, SentenceKind, letters::head, pace::Pace};

pub(super) enum Shape {
    /// It only arranges other content.
    Layout,
    /// Each row is a label and its value.
    Facts,
    Data,
}

#[derive(Default)]
struct GridRow {
    cells: Vec<String>,
    references: Vec<Link>,
    own_cells: usize,
    all_headers: bool,
    /// One cell across the table: a title, a subheading or a summary of the row above.
    banner: bool,
}

impl Page<'_> {
    fn rows(&self, table: usize) -> Vec<usize> {
        self.tree.outermost(table, |role| *role == Role::Row).into_iter().map(|row| row.0).collect()
    }

    /// Each cell's index, and whether it is a header.
    pub fn cells(&self, row: usize) -> Vec<(usize, bool)> {
        let cells = self.tree.outermost(row, |role| matches!(role, Role::Cell { .. }));
        cells.into_iter().map(|(at, cell)| (at, matches!(cell.role, Role::Cell { header: true, .. }))).collect()
    }

    pub fn holds_table(&self, at: usize) -> bool {
        !self.tree.outermost(at, |role| matches!(role, Role::Table | Role::Infobox | Role::Heading(_))).is_empty()
    }

    fn opens_in_bold(&self, cell: usize) -> bool {
        let shows = |role: &Role| *role == Role::Bold || matches!(role, Role::Text(text) if !text.trim().is_empty());
        self.tree
            .within(self.tree.inside(cell))
            .find(|(_, node)| shows(&node.role))
            .is_some_and(|(_, node)| node.role == Role::Bold)
    }

    pub fn shape(&self, table: usize) -> Shape {
        let rows: Vec<_> = self.rows(table).into_iter().map(|row| self.cells(row)).collect();
        let wide = || rows.iter().filter(|cells| cells.len() > 1);
        let has_headers = wide().flatten().any(|cell| cell.1);
        let has_lists = || !self.tree.outermost(table, |role| *role == Role::Item).is_empty();
        let is_labelled = |cells: &&Vec<(usize, bool)>| matches!(cells.as_slice(), [(label, _), (value, _)] if self.opens_in_bold(*label) && !self.opens_in_bold(*value));
        // An infobox that is made by hand has bold labels, and often a list or a table of pictures inside.
        let is_infobox =
            wide().filter(is_labelled).count() * 2 > wide().count() && (self.holds_table(table) || has_lists());
        if is_infobox && !has_headers {
            Shape::Facts
        } else if wide().count() == 0 || (!has_headers && (rows.len() == 1 || self.holds_table(table) || has_lists())) {
            Shape::Layout
        } else if wide().all(|cells| matches!(cells.as_slice(), [(_, true), (_, false)])) {
            Shape::Facts
        } else {
            Shape::Data
        }
    }

    /// `allowance` is how many more bytes spanning cells may repeat, which keeps the output linear in the input.
    pub async fn read_table(
        &self,
        table: usize,
        into: &mut DocumentBuilder,
        allowance: &mut usize,
        pace: &mut Pace<'_>,
    ) {
        let captions = self.tree.outermost(table, |role| matches!(role, Role::Caption | Role::Row));
        let caption = captions.iter().find(|(_, node)| node.role == Role::Caption);
        let mut caption = caption.map(|(at, _)| self.flatten(*at, " ").text).unwrap_or_default();
        let (mut headers, mut header_rows) = (Vec::new(), Vec::new());
        let mut spanning = Vec::new();
        let mut started = false;
        let rows = self.rows(table);
        for (number, at) in rows.iter().enumerate() {
            let row = self.grid_row(*at, &mut spanning, allowance);
            pace.spend(32 * self.tree.inside(*at).len() + 2 * row.cells.iter().map(String::len).sum::<usize>()).await;
            let first = row.cells.first().map_or("", String::as_str);
            if row.own_cells == 0 || header_rows.contains(&row.cells) {
                continue;
            }
            if row.banner && !started && headers.is_empty() && caption.is_empty() {
                caption = first.to_owned();
            } else if row.banner {
                into.block(SentenceKind::Prose, first, row.references.into_iter().map(|link| (0, link)).collect());
            } else if row.all_headers && !started && header_rows.len() < MOST_HEADER_ROWS && number + 1 < rows.len() {
                extend_headers(&mut headers, &row.cells);
                header_rows.push(row.cells);
            } else {
                if !std::mem::replace(&mut started, true) {
                    into.start_table(&caption, &headers);
                }
                into.row(&row.cells, row.references);
            }
        }
        if !started {
            into.paragraph(&caption).paragraph(&headers.join("; "));
        }
    }

    /// `spanning` holds, for each column, the text of a cell above and how many more rows it covers.
    fn grid_row(&self, at: usize, spanning: &mut Vec<(String, usize)>, allowance: &mut usize) -> GridRow {
        let mut row = GridRow { all_headers: true, ..GridRow::default() };
        if *allowance == 0 {
            spanning.clear();
        }
        let mut repeat = |text: &str| {
            let text = head(text, MAX_LABEL_CHARS);
            *allowance = allowance.saturating_sub(text.len() + size_of::<String>());
            (*allowance > 0).then(|| text.to_owned())
        };
        let mut cells = self.tree.outermost(at, |role| matches!(role, Role::Cell { .. })).into_iter();
        let mut widest = 0;
        loop {
            if let Some((text, rows @ 1..)) = spanning.get_mut(row.cells.len()) {
                *rows -= 1;
                row.cells.push(repeat(text).unwrap_or_default());
                continue;
            }
            let Some((at, node)) = cells.next() else {
                // A short row leaves gaps before the cells that span into it further right.
                if spanning.iter().skip(row.cells.len()).all(|(_, rows)| *rows == 0) {
                    break;
                }
                row.cells.push(repeat("").unwrap_or_default());
                continue;
            };
            let Role::Cell { header, columns, rows } = node.role else { continue };
            let line = self.flatten(at, if header { " " } else { ", " });
            let text = if line.text.is_empty() { self.picture(at) } else { line.trimmed().to_owned() };
            row.references.extend(line.links());
            row.all_headers &= header || text.is_empty();
            row.own_cells += usize::from(!text.is_empty() || rows > 1);
            widest = widest.max(columns);
            let first = row.cells.len();
            row.cells.push(text.clone());
            row.cells.extend((1..columns).map_while(|_| repeat(&text)));
            if rows > 1 && row.cells.len() <= MAX_SPAN {
                spanning.resize(spanning.len().max(row.cells.len()), (String::new(), 0));
                let spanned = (head(&text, MAX_LABEL_CHARS).to_owned(), rows - 1);
                spanning.get_mut(first..row.cells.len()).unwrap_or_default().fill(spanned);
            }
        }
        row.banner = widest > 1 && row.cells.len() <= widest;
        row
    }

    /// What a cell with no text says by a picture, such as a tick for "Yes".
    fn picture(&self, cell: usize) -> String {
        let images = self.tree.outermost(cell, |role| matches!(role, Role::Image { .. }));
        match images.first().map(|(_, node)| &node.role) {
            Some(Role::Image { alt }) if !alt.contains('.') => alt.clone(),
            _ => String::new(),
        }
    }
}

const MOST_HEADER_ROWS: usize = 4;

/// Adds a lower row of headers to those above it: "Population" over "2020" makes "Population 2020".
fn extend_headers(headers: &mut Vec<String>, lower: &[String]) {
    headers.resize(headers.len().max(lower.len()), String::new());
    for (header, lower) in headers.iter_mut().zip(lower) {
        if !header.ends_with(lower.as_str()) {
            *header = format!("{header} {lower}");
        }
    }
}
