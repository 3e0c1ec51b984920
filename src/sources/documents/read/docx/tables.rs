//! A Word table as a header and rows.

use roxmltree::Node;

use super::{
    attribute,
    inline::{Words, is_left_out},
    is_on, setting, value,
};
use crate::sources::documents::{
    Refusal,
    read::grid::{Allowance, take_header},
    typed::{cell::Cell, header::year},
};

/// Word's own limit.
const MAX_COLUMNS: usize = 63;

/// A table of one column or one row only frames its paragraphs.
pub(super) fn is_layout(table: Node) -> bool {
    parts(table, "tr").all(|row| parts(row, "tc").nth(1).is_none()) || parts(table, "tr").nth(1).is_none()
}

pub(super) fn read<'a>(
    table: Node<'a, 'a>,
    words: &mut Words<'a>,
    allowance: &mut Allowance,
) -> Result<(Vec<String>, Vec<Vec<String>>), Refusal> {
    let count = |node, group, name| setting(node, group, name).and_then(value)?.parse::<usize>().ok();
    let mut rows: Vec<Vec<String>> = Vec::new();
    for row in parts(table, "tr") {
        let mut cells = vec![String::new(); count(row, "trPr", "gridBefore").unwrap_or(0).min(MAX_COLUMNS)];
        for cell in parts(row, "tc") {
            let continues = setting(cell, "tcPr", "vMerge").is_some_and(|merge| value(merge) != Some("restart"));
            let above = rows.last().and_then(|above| above.get(cells.len())).filter(|_| continues);
            // An amount that is merged down several rows must not be counted for each of them.
            let is_amount = |text: &str| matches!(Cell::of(text), Cell::Figure(_)) && year(text).is_none();
            let text = above.filter(|above| !is_amount(above)).cloned().unwrap_or_else(|| words.text(cell));
            let span = count(cell, "tcPr", "gridSpan").unwrap_or(1).clamp(1, MAX_COLUMNS);
            allowance.spend(span, text.len().saturating_mul(span))?;
            cells.extend(std::iter::repeat_n(text, span));
        }
        rows.push(cells);
    }
    let headers = take_header(&mut rows, has_marked_header(table));
    rows.iter().try_for_each(|cells| allowance.spend_row(&headers, cells))?;
    Ok((headers, rows))
}

fn has_marked_header(table: Node) -> bool {
    let Some(first) = parts(table, "tr").next() else { return false };
    let mut runs = first.descendants().filter(|node| node.tag_name().name() == "r").peekable();
    let bold = runs.peek().is_some() && runs.all(|run| is_on(run, "rPr", "b"));
    // Word turns this on for every new table, a list of names and values included.
    let styled = setting(table, "tblPr", "tblLook").and_then(|look| attribute(look, "firstRow")) == Some("1");
    is_on(first, "trPr", "tblHeader") || bold || (styled && parts(first, "tc").count() > 2)
}

/// The rows of a table or the cells of a row, some of which may be wrapped in content controls.
fn parts<'a>(parent: Node<'a, 'a>, name: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    let wrapped =
        |child: Node<'a, 'a>| super::child(child, "sdtContent").into_iter().flat_map(|content| content.children());
    let children = parent.children().flat_map(move |child| std::iter::once(child).chain(wrapped(child)));
    children.filter(move |node| node.tag_name().name() == name && !is_left_out(*node))
}
