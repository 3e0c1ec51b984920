use std::io::{Cursor, Write};

use footnote::sources::documents::{MAX_UNPACKED_MB, Refusal};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{reading, refusal, sentences};

fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Names go without Word's prefix, and `{words}` is a run.
pub fn docx(body: &str) -> Vec<u8> {
    let runs = |xml: &str| xml.replace('{', "<r><t>").replace('}', "</t></r>");
    let styles = r#"<styles><style styleId="berschrift1"><name val="heading 1"/></style>
        <style styleId="Mine"><name val="Mine"/><basedOn val="berschrift1"/></style>
        <style styleId="Gone"><rPr><dstrike/></rPr></style>
        <style styleId="Loop"><basedOn val="Loop"/></style></styles>"#;
    let numbering = r#"<numbering><abstractNum abstractNumId="0"><lvl ilvl="0"><start val="4"/><lvlText val="%1)"/></lvl>
        <lvl ilvl="1"><numFmt val="lowerRoman"/><lvlText val="%1(%2)"/></lvl></abstractNum>
        <num numId="1"><abstractNumId val="0"/></num></numbering>"#;
    archive(&[
        ("word/document.xml", &runs(&format!("<document><body>{body}</body></document>"))),
        ("word/styles.xml", styles),
        ("word/numbering.xml", numbering),
        (
            "word/footnotes.xml",
            &runs(r#"<footnotes><footnote id="7"><p>{Measured at low tide.}</p></footnote></footnotes>"#),
        ),
    ])
}

/// Styles 1 to 4 are a date, a percentage, a padded code and a price.
pub fn xlsx(sheet: &str) -> Vec<u8> {
    let link = |id: &str, kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="{id}" Type="{kind}" Target="{target}"/>"#)
    };
    let sheets = link("a", "worksheet", "worksheets/a.xml") + &link("b", "worksheet", "worksheets/a.xml");
    let workbook = r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets>
        <sheet name="Ports" sheetId="1" r:id="a"/><sheet name="Pay" sheetId="2" state="hidden" r:id="b"/></sheets></workbook>"#;
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/>
        <numFmt numFmtId="165" formatCode="[$€-407]0.00"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>
        <xf numFmtId="9"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>"#;
    archive(&[
        ("_rels/.rels", &format!("<Relationships>{}</Relationships>", link("w", "officeDocument", "xl/workbook.xml"))),
        ("xl/workbook.xml", workbook),
        ("xl/_rels/workbook.xml.rels", &format!("<Relationships>{sheets}</Relationships>")),
        ("xl/styles.xml", styles),
        ("xl/worksheets/a.xml", &format!("<worksheet>{sheet}</worksheet>")),
    ])
}

fn word(place: &str, text: &str) -> String {
    format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#)
}

#[test]
fn a_word_document_is_read_as_its_author_last_left_it() {
    let body = r#"<p><pPr><pStyle val="Mine"/></pPr>{Wall}</p>
        <p><pPr><pStyle val="Loop"/></pPr>{It is }<del><r><delText>30</delText></r></del><ins>{4}{0}</ins>{ m long.}
        <r><footnoteReference id="7"/></r><moveFrom>{Moved.}</moveFrom><r><rPr><vanish/></rPr><t>Secret.</t></r></p>
        <p>{It holds 10}<r><rPr><vertAlign val="superscript"/></rPr><t>4</t></r><r><tab/><instrText>PAGE</instrText></r>
        {stones }<r><sym font="Symbol" char="F0B1"/></r><f><num>{1}</num><den>{2}</den></f></p>
        <p><AlternateContent><Choice><p>{Boxed}</p></Choice><Fallback><p>{Boxed}</p></Fallback></AlternateContent></p>"#;
    let wanted = ["It is 40 m long.[1]", "[1] Measured at low tide.", "It holds 10⁴ stones ±(1)/(2)", "Boxed"];
    assert_eq!(sentences("wall.docx", docx(body)), wanted.map(|text| format!("Wall # {text}")));
}

#[test]
fn a_word_table_fills_merged_cells_and_has_a_header_only_if_it_shows_one() {
    let row = |cells: &str| format!("<tr>{}</tr>", cells.replace('{', "<tc><p>{").replace('}', "}</p></tc>"));
    let merged = row("<tc><tcPr><vMerge/></tcPr><p/></tc>{1951}{4}");
    let deleted = row("<trPr><del/></trPr>{Corvale}{1}{2}");
    let ships = [row("{Port}{Year}{Ships}"), row("{Aldmere}{1950}{3}"), merged, deleted].concat();
    let body = format!("<tbl>{ships}</tbl><tbl>{}{}</tbl>", row("{Keeper}{Marsh}"), row("{Age}{61}"));
    let wanted =
        ["Port: Aldmere; Year: 1950; Ships: 3", "Port: Aldmere; Year: 1951; Ships: 4", "Keeper; Marsh", "Age; 61"];
    assert_eq!(sentences("ships.docx", docx(&body)), wanted);
}

#[test]
fn word_text_that_is_struck_out_goes_and_clauses_keep_their_numbers() {
    let clause = |depth: u8, text: &str| {
        format!(r#"<p><pPr><numPr><ilvl val="{depth}"/><numId val="1"/></numPr></pPr>{text}</p>"#)
    };
    let struck =
        r#"{It is }<r><rPr><strike/></rPr><t>not </t></r><r><rPr><rStyle val="Gone"/></rPr><t>yet </t></r>{approved}"#;
    let file = docx(
        &[clause(0, struck), clause(1, "{Rope}"), clause(1, "{Tar}"), clause(0, "{Fees}"), clause(1, "{Dues}")]
            .concat(),
    );
    assert_eq!(sentences("a.docx", &file), ["4) It is approved", "4(i) Rope", "4(ii) Tar", "5) Fees", "5(i) Dues"]);
    assert_eq!(reading("a.docx", &file).remarks, [footnote::evidence::STRUCK_OUT]);
}

#[test]
fn a_word_table_of_two_columns_has_its_header_and_counts_a_merged_amount_once() {
    let row = |cells: &str| format!("<tr>{}</tr>", cells.replace('{', "<tc><p>{").replace('}', "}</p></tc>"));
    let rows = ["{Item}{Cost}", "{Rope}{40}", "{Tar}<tc><tcPr><vMerge/></tcPr><p/></tc>", "{Oil}{5}"].map(row).concat();
    let wanted = ["Item: Rope; Cost: 40", "Item: Tar", "Item: Oil; Cost: 5"];
    assert_eq!(sentences("a.docx", docx(&format!("<tbl>{rows}</tbl>"))), wanted);
}

#[test]
fn hidden_cells_and_formulas_with_no_value_are_left_out_and_named() {
    let header = [word("A1", "Port"), word("B1", "Ships"), word("C1", "Pay")].concat();
    let row = |number: u8, settings: &str, ships: &str| {
        let port = word(&format!("A{number}"), "Vey");
        format!(
            r#"<row r="{number}" {settings}>{port}<c r="B{number}">{ships}</c><c r="C{number}"><v>900</v></c></row>"#
        )
    };
    let rows =
        [row(2, "", "<f>1+2</f><v>3</v>"), row(3, r#"hidden="1""#, "<v>4</v>"), row(4, "", "<f>B2</f>")].concat();
    let book = xlsx(&format!(
        r#"<cols><col min="3" max="3" hidden="1"/></cols><sheetData><row>{header}</row>{rows}</sheetData>"#
    ));
    assert_eq!(sentences("a.xlsx", &book), ["Ports # Row: 2; Port: Vey; Ships: 3", "Ports # Row: 4; Port: Vey"]);
    let remarks = reading("a.xlsx", &book).document.origin.remarks.join(" ");
    for part in
        ["hidden rows were left out: 3.", "hidden columns were left out: C.", "no stored value read as empty: B4."]
    {
        assert!(remarks.contains(part), "{remarks}");
    }
}

#[test]
fn an_open_document_sheet_is_read_without_its_hidden_rows() {
    let row = |settings: &str, port: &str, ships: &str| {
        let port =
            format!(r#"<table:table-cell office:value-type="string"><text:p>{port}</text:p></table:table-cell>"#);
        format!("<table:table-row {settings}>{port}<table:table-cell {ships}/></table:table-row>")
    };
    let rows = row("", "Port", r#"office:string-value="Ships""#)
        + &row(r#"table:visibility="collapse""#, "Skarn", r#"office:value="9""#)
        + &row("", "Vey", r#"office:value="3.125""#);
    let book = archive(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest/>"),
        ("content.xml", &format!(r#"<content><table:table table:name="Ports">{rows}</table:table></content>"#)),
    ]);
    assert_eq!(sentences("a.ods", &book), ["Ports # Row: 3; Port: Vey; Ships: 3.125"]);
}

#[test]
fn slides_are_read_in_their_order_with_their_notes() {
    let shape = |kind: &str, runs: &str| {
        format!(r#"<sp><nvSpPr><nvPr><ph type="{kind}"/></nvPr></nvSpPr><txBody><p>{runs}</p></txBody></sp>"#)
    };
    let links = |links: &[(&str, &str)]| {
        let link =
            |(kind, part): &(&str, &str)| format!(r#"<Relationship Id="{part}" Type="a/{kind}" Target="{part}"/>"#);
        format!("<Relationships>{}</Relationships>", links.iter().map(link).collect::<String>())
    };
    let body = shape("body", r#"<r><rPr strike="sngStrike"/><t>500 </t></r><r><t>300 m</t></r>"#);
    let slide = [body, shape("sldNum", "<r><t>2</t></r>"), shape("title", "<r><t>Wall</t></r>")].concat();
    let deck = archive(&[
        (
            "ppt/presentation.xml",
            r#"<p xmlns:r="r"><sldId id="1" r:id="slides/b.xml"/><sldId id="2" r:id="slides/a.xml"/></p>"#,
        ),
        ("ppt/_rels/presentation.xml.rels", &links(&[("slide", "slides/a.xml"), ("slide", "slides/b.xml")])),
        ("ppt/slides/a.xml", &format!("<sld>{slide}</sld>")),
        ("ppt/slides/b.xml", &format!(r#"<sld show="0">{slide}</sld>"#)),
        ("ppt/slides/_rels/a.xml.rels", &links(&[("notesSlide", "../notes.xml")])),
        ("ppt/notes.xml", &shape("body", "<r><t>Speak up.</t></r>")),
    ]);
    assert_eq!(sentences("a.pptx", &deck), ["Slide 2 # Wall", "Slide 2 # 300 m", "Slide 2 › Notes # Speak up."]);
    assert!(reading("a.pptx", &deck).remarks.contains(&"Hidden slides were left out: 1.".to_owned()));
}

#[test]
fn a_books_chapters_are_read_in_the_order_of_its_spine() {
    let package = r#"<package><item id="a" href="a%20b.xhtml"/><item id="b" href="b.xhtml"/><itemref idref="b"/><itemref idref="a"/></package>"#;
    let mut parts = vec![
        ("META-INF/container.xml", r#"<container><rootfile full-path="book/package.opf"/></container>"#),
        ("book/package.opf", package),
        ("book/a b.xhtml", "<html><head><title/></head><body><h1>Lamps</h1><p>They burn oil.</p></body></html>"),
        ("book/b.xhtml", "<html><body><h1>Wall</h1><p>It is long.</p></body></html>"),
    ];
    assert_eq!(sentences("a.epub", archive(&parts)), ["Wall # It is long.", "Lamps # They burn oil."]);
    parts.push(("META-INF/encryption.xml", r#"<CipherReference URI="book/b.xhtml"/>"#));
    assert_eq!(refusal("a.epub", archive(&parts)), Refusal::Locked);
}

#[test]
fn a_workbook_gives_values_with_the_meaning_of_their_formats() {
    let names = [("B", "Port"), ("C", "Opened"), ("D", "Full"), ("E", "Code"), ("F", "Fee"), ("G", "Depth")];
    let header: String = names.map(|(column, name)| word(&format!("{column}3"), name)).concat();
    let values = r#"<c r="C4" s="1"><v>45322</v></c><c r="D4" s="2"><v>0.07</v></c><c r="E4" s="3"><v>42</v></c>
        <c r="F4" s="4"><v>-2.5</v></c><c r="G4"><f>0.1+0.2</f><v>0.30000000000000004</v></c>"#;
    let rows =
        format!(r#"<row>{header}</row><row>{}{values}</row><row><c r="G5"><v>9</v></c></row>"#, word("B4", "Aldmere"));
    let book = xlsx(&format!(r#"<sheetData>{rows}</sheetData><mergeCells><mergeCell ref="B4:B5"/></mergeCells>"#));
    let wanted = [
        "Ports # Row: 4; Port: Aldmere; Opened: 2024-01-31; Full: 7%; Code: 00042; Fee: -€2.5; Depth: 0.3",
        "Ports # Row: 5; Port: Aldmere; Depth: 9",
    ];
    assert_eq!(sentences("ports.xlsx", &book), wanted);
    assert_eq!(
        reading("ports.xlsx", &book).remarks,
        ["The hidden sheet “Pay” was left out. Unhide it to have it read."]
    );
}

#[test]
fn a_cell_in_the_far_corner_of_a_sheet_costs_no_more_than_any_other() {
    let book = xlsx(&format!(
        "<sheetData><row>{}</row><row>{}</row></sheetData>",
        word("A1", "Near"),
        word("XFD1048576", "Far")
    ));
    assert_eq!(sentences("far.xlsx", book), ["Ports # Row: 1; Near", "Ports # Row: 1048576; Far"]);
}

#[test]
fn an_archive_that_inflates_is_refused_whatever_size_it_declares() {
    let declaring = |size: u32| {
        let mut bytes = archive(&[("word/document.xml", &" ".repeat(100_000))]);
        let directory = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
        bytes[directory + 24..directory + 28].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    assert_eq!(refusal("a.docx", declaring(((MAX_UNPACKED_MB << 20) + 1) as u32)), Refusal::Inflates);
    assert_eq!(
        refusal("a.xlsx", declaring(10)),
        Refusal::Damaged("a part unpacks to more than its stated size".into())
    );
}

#[test]
fn locked_old_and_damaged_files_are_told_apart() {
    let compound = |stream: &str| -> Vec<u8> {
        [0xD0, 0xCF, 0x11, 0xE0].into_iter().chain(stream.encode_utf16().flat_map(u16::to_le_bytes)).collect()
    };
    assert_eq!(refusal("a.docx", compound("EncryptedPackage")), Refusal::Password);
    assert_eq!(refusal("a.xlsx", compound("Workbook")), Refusal::OldOffice);
    for bytes in [docx("<p>{Cut short}</p>")[..200].to_vec(), docx("<p>"), xlsx("<sheetData/>")] {
        assert!(matches!(refusal("a.docx", bytes), Refusal::Damaged(_)));
    }
}
