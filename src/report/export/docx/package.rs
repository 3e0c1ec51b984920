//! The document's styles, and the three things that docx-rs cannot write: a footnote's own number, right-to-left
//! runs and charts. Each is written as an element that we use nowhere else, and swapped as the file is packed.

use std::io::{Cursor, Write};

use docx_rs::{Docx, LineSpacing, Run, RunFonts, Style, StyleType, VertAlignType};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::chart;
use crate::report::{
    Chart,
    export::{ExportError, failed},
};

const PLACE: &str = "<w:cr />";
const RIGHT_TO_LEFT: &str = "<w:specVanish />";

pub fn own_number() -> Run {
    Run::new().add_carriage_return().style("FootnoteReference")
}

pub fn chart_place() -> Run {
    Run::new().add_carriage_return()
}

pub fn right_to_left(mut run: Run) -> Run {
    run.run_property = run.run_property.spec_vanish();
    run
}

pub fn styled() -> Docx {
    let spaced = |id: &str, name: &str, size: usize, before: u32, after: u32| {
        let spacing = LineSpacing::new().before(before).after(after);
        Style::new(id, StyleType::Paragraph).name(name).based_on("Normal").size(size).line_spacing(spacing)
    };
    let heading = |level: usize, size: usize| {
        let mut style = spaced(&format!("Heading{level}"), &format!("heading {level}"), size, 320, 120).bold();
        style.paragraph_property = style.paragraph_property.keep_next(true);
        style.outline_lvl(level - 1)
    };
    let character = |id: &str, name: &str| Style::new(id, StyleType::Character).name(name);
    let mut reference = character("FootnoteReference", "footnote reference");
    reference.run_property = reference.run_property.vert_align(VertAlignType::SuperScript);
    let font = |name: &str| RunFonts::new().ascii(name).hi_ansi(name);
    let styles = [
        spaced("Title", "Title", 40, 0, 120).bold(),
        spaced("Subtitle", "Subtitle", 18, 0, 280).color("555555"),
        heading(1, 30),
        heading(2, 26),
        heading(3, 22),
        spaced("BodyText", "Body Text", 22, 0, 160),
        spaced("Quote", "Quote", 22, 0, 160).indent(Some(420), None, Some(420), None),
        spaced("SourceCode", "Source Code", 18, 0, 160),
        spaced("Caption", "caption", 20, 160, 80).bold(),
        spaced("TableHeading", "Table Heading", 20, 40, 40).bold(),
        spaced("TableText", "Table Text", 20, 40, 40),
        spaced("FootnoteText", "footnote text", 17, 0, 40),
        spaced("Credit", "Credit", 17, 240, 0).color("555555"),
        character("VerbatimChar", "Verbatim Char").fonts(font("Consolas")),
        character("Hyperlink", "Hyperlink").color("1D5566").underline("single"),
        reference,
    ];
    styles.into_iter().fold(Docx::new().default_fonts(font("Georgia")).default_size(22), Docx::add_style)
}

pub fn pack(docx: Docx, charts: &[&Chart]) -> Result<Vec<u8>, ExportError> {
    let mut parts = docx.build();
    swap(&mut parts.footnotes, PLACE, "<w:footnoteRef />", usize::MAX);
    for part in [&mut parts.document, &mut parts.footnotes, &mut parts.comments] {
        swap(part, RIGHT_TO_LEFT, "<w:rtl />", usize::MAX);
    }
    for (number, chart) in (1..).zip(charts) {
        swap(&mut parts.document, PLACE, &chart::drawing(chart, number).serialise(), 1);
        swap(
            &mut parts.document_rels,
            "</Relationships>",
            &(chart::relationship(number).serialise() + "</Relationships>"),
            1,
        );
        swap(&mut parts.content_type, "</Types>", &(chart::content_type(number).serialise() + "</Types>"), 1);
    }
    let mut file = Cursor::new(Vec::new());
    parts.pack(&mut file).map_err(failed)?;
    // A new archive, since appending to the old one leaves its directory behind for a strict reader to trip on.
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.merge_archive(ZipArchive::new(file).map_err(failed)?).map_err(failed)?;
    for (number, chart) in (1..).zip(charts) {
        archive.start_file(format!("word/{}", chart::path(number)), SimpleFileOptions::default()).map_err(failed)?;
        archive.write_all(chart::part(chart).serialise().as_bytes()).map_err(failed)?;
    }
    Ok(archive.finish().map_err(failed)?.into_inner())
}

fn swap(part: &mut Vec<u8>, old: &str, new: &str, times: usize) {
    *part = String::from_utf8_lossy(part).replacen(old, new, times).into_bytes();
}
