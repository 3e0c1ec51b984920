//! PowerPoint presentations: each slide that is shown is a section, with its speaker's notes.

use std::collections::HashSet;

use roxmltree::Node;

use super::{
    archive::{self, part, relationships},
    damaged, enumerated,
    grid::Allowance,
    raised,
    xml::{attribute, child, children, descendants, parse, relationship_id},
};
use crate::{
    evidence::{DocumentBuilder, STRUCK_OUT},
    sources::documents::Refusal,
};

const PRESENTATION: &str = "ppt/presentation.xml";
/// Placeholders that repeat on every slide.
const FURNITURE: [&str; 4] = ["sldNum", "dt", "ftr", "hdr"];

pub(super) fn read(bytes: &[u8], builder: &mut DocumentBuilder) -> Result<(), Refusal> {
    let archive = &mut archive::open(bytes)?;
    archive.index_for_name(PRESENTATION).ok_or_else(|| damaged("it holds no presentation"))?;
    let (presentation, links) = (part(archive, PRESENTATION)?, relationships(archive, PRESENTATION)?);
    let presentation = parse(&presentation)?;
    let slides = descendants(presentation.root(), "sldId").filter_map(relationship_id);
    let slides = slides.filter_map(|id| links.iter().find(|link| link.id == id));
    let (mut hidden, mut with_charts, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    let allowance = &mut Allowance::default();
    for (number, link) in (1..).zip(slides) {
        if !seen.insert(link.part.clone()) {
            continue;
        }
        let slide = part(archive, &link.part)?;
        let slide = parse(&slide)?;
        if matches!(attribute(slide.root_element(), "show"), Some("0" | "false")) {
            hidden.push(number);
            continue;
        }
        builder.heading(1, &format!("Slide {number}"), None);
        shapes(slide.root(), builder, allowance)?;
        let attached = relationships(archive, &link.part)?;
        with_charts
            .extend(attached.iter().any(|link| matches!(&*link.kind, "chart" | "diagramData")).then_some(number));
        if let Some(notes) = attached.iter().find(|link| link.kind == "notesSlide" && seen.insert(link.part.clone())) {
            builder.heading(2, "Notes", None);
            shapes(parse(&part(archive, &notes.part)?)?.root(), builder, allowance)?;
        }
    }
    if !hidden.is_empty() {
        builder.remark(&format!("Hidden slides were left out: {}.", enumerated(&hidden)));
    }
    if !with_charts.is_empty() {
        builder.remark(&format!("Charts and diagrams were not read, on slide {}.", enumerated(&with_charts)));
    }
    Ok(())
}

/// The title first, then the rest in the order in which a screen reader says them.
fn shapes(slide: Node, builder: &mut DocumentBuilder, allowance: &mut Allowance) -> Result<(), Refusal> {
    let is_shape = |node: &Node| matches!(node.tag_name().name(), "sp" | "tbl");
    let is_copy = |node: &Node| node.ancestors().any(|outer| outer.tag_name().name() == "Fallback");
    let mut shapes: Vec<Node> = slide.descendants().filter(is_shape).filter(|shape| !is_copy(shape)).collect();
    shapes.retain(|shape| !FURNITURE.contains(&placeholder(*shape)));
    shapes.sort_by_key(|shape| !matches!(placeholder(*shape), "title" | "ctrTitle"));
    for shape in shapes {
        if shape.tag_name().name() == "tbl" {
            table(shape, builder, allowance)?;
        }
        for paragraph in child(shape, "txBody").into_iter().flat_map(|body| children(body, "p")) {
            let text = text(paragraph, builder);
            builder.item(&text);
        }
    }
    Ok(())
}

fn placeholder<'a>(shape: Node<'a, 'a>) -> &'a str {
    let holder = child(shape, "nvSpPr").and_then(|settings| child(child(settings, "nvPr")?, "ph"));
    holder.and_then(|holder| attribute(holder, "type")).unwrap_or_default()
}

fn table(table: Node, builder: &mut DocumentBuilder, allowance: &mut Allowance) -> Result<(), Refusal> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for row in children(table, "tr") {
        let cell = |cell: Node| {
            let paragraphs = child(cell, "txBody").into_iter().flat_map(|body| children(body, "p"));
            paragraphs.map(|paragraph| text(paragraph, builder)).collect::<Vec<_>>().join(" ")
        };
        rows.push(children(row, "tc").map(cell).collect());
    }
    let is_marked = child(table, "tblPr").and_then(|settings| attribute(settings, "firstRow")) == Some("1");
    let headers = super::grid::take_header(&mut rows, is_marked);
    rows.iter().try_for_each(|cells| allowance.spend_row(&headers, cells))?;
    builder.table("", headers, rows);
    Ok(())
}

fn text(paragraph: Node, builder: &mut DocumentBuilder) -> String {
    let mut text = String::new();
    for run in paragraph.children() {
        let words = child(run, "t").and_then(|words| words.text()).unwrap_or_default();
        let setting = |name| child(run, "rPr").and_then(|settings| attribute(settings, name));
        if run.tag_name().name() == "br" {
            text.push(' ');
        } else if descendants(run, "oMath").next().is_some() {
            text.push_str("[formula]");
        } else if setting("strike").is_some_and(|strike| strike != "noStrike") {
            builder.remark(STRUCK_OUT);
        } else if setting("baseline").is_some_and(|rise| rise != "0" && !rise.starts_with('-')) {
            text.push_str(&raised(words));
        } else {
            text.push_str(words);
        }
    }
    text
}
