//! A page as MediaWiki's parser writes it, with the furniture that a reader has to leave out.

use footnote::sources::samples::wikitext::{self, Block, Span};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::Page;

const NAVBOX: &str = r#"<div role="navigation" class="navbox"><table class="nowraplinks navbox-inner"><tbody><tr><th scope="row" class="navbox-group">Browse</th><td class="navbox-list"><ul><li><a href="/wiki/Portal:Contents" title="Portal:Contents">Navigation box, not part of the article</a></li></ul></td></tr></tbody></table></div>"#;
const DISAMBIGUATION_BOX: &str = r#"<div role="note" id="disambigbox" class="metadata plainlinks dmbox dmbox-disambig">This disambiguation page lists articles with the same title.</div>"#;

pub fn render(page: &Page) -> String {
    let mut references = Vec::new();
    let mut body: String = page.blocks().into_iter().map(|part| block(part, &mut references) + "\n").collect();
    if !references.is_empty() {
        let list = references.concat();
        body += &heading(2, "References");
        body += &format!(r#"<div class="mw-references-wrap"><ol class="references">{list}</ol></div>"#);
    }
    let direction = if page.language == "ar" { "rtl" } else { "ltr" };
    format!(
        r#"<div class="mw-content-{direction} mw-parser-output" lang="{}" dir="{direction}"><style>.mw-parser-output .navbox{{clear:both}}</style>{}{}</div>"#,
        page.language,
        body.replace("</ul>\n<ul>", "\n"),
        if page.is_disambiguation() { DISAMBIGUATION_BOX } else { NAVBOX },
    )
}

/// The stretches of a line, each with the `<ref>address title</ref>` that follows it.
pub fn cited_parts(line: &str) -> impl Iterator<Item = (&str, Option<(&str, &str)>)> {
    line.split("</ref>")
        .map(|part| part.split_once("<ref>").map_or((part, None), |(text, work)| (text, work.split_once(' '))))
}

pub fn path(title: &str) -> String {
    const RESERVED: &AsciiSet = &CONTROLS.add(b'"').add(b'#').add(b'%').add(b'&').add(b'?');
    format!("/wiki/{}", utf8_percent_encode(&title.replace(' ', "_"), RESERVED))
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn block(block: Block, references: &mut Vec<String>) -> String {
    match block {
        Block::Heading(level, text) => heading(level, text),
        Block::Paragraph(line) => format!("<p>{}\n</p>", inline(line, references)),
        Block::Item(line) => format!("<ul><li>{}</li></ul>", inline(line, references)),
        Block::Infobox(rows) => {
            let tag = |_, column| if column == 0 { r#"th scope="row" class="infobox-label""# } else { "td" };
            format!(r#"<table class="infobox">{}</table>"#, table_body(&rows, tag))
        }
        Block::Table(caption, rows) => {
            let body = table_body(&rows, |row, _| if row == 0 { "th" } else { "td" });
            format!(r#"<table class="wikitable"><caption>{}</caption>{body}</table>"#, escape(caption))
        }
    }
}

fn heading(level: usize, text: &str) -> String {
    let (id, text) = (escape(&text.replace(' ', "_")), escape(text));
    format!(
        r#"<div class="mw-heading mw-heading{level}"><h{level} id="{id}">{text}</h{level}><span class="mw-editsection"><span class="mw-editsection-bracket">[</span><a href="/w/index.php?action=edit"><span>edit</span></a><span class="mw-editsection-bracket">]</span></span></div>"#
    )
}

fn table_body(rows: &[Vec<&str>], opening_tag: fn(usize, usize) -> &'static str) -> String {
    let mut html = String::from("<tbody>");
    for (row, cells) in rows.iter().enumerate() {
        html += "<tr>";
        for (column, text) in cells.iter().enumerate() {
            let tag = opening_tag(row, column);
            html += &format!("<{tag}>{}\n</{}>", escape(text), tag.split(' ').next().unwrap());
        }
        html += "</tr>";
    }
    html + "</tbody>"
}

fn inline(line: &str, references: &mut Vec<String>) -> String {
    let mut html = String::new();
    for (text, work) in cited_parts(line) {
        html.extend(wikitext::spans(text).into_iter().map(|span| match span {
            Span::Text(text) => escape(text),
            Span::Bold(text) => format!("<b>{}</b>", escape(text)),
            Span::Link { title, text } => {
                format!(r#"<a href="{}" title="{}">{}</a>"#, path(&title), escape(&title), escape(text))
            }
        }));
        if let Some((address, title)) = work {
            let (number, address, title) = (references.len() + 1, escape(address), escape(title));
            html += &format!(
                r##"<sup id="cite_ref-{number}" class="reference"><a href="#cite_note-{number}"><span class="cite-bracket">&#91;</span>{number}<span class="cite-bracket">&#93;</span></a></sup>"##
            );
            references.push(format!(
                r##"<li id="cite_note-{number}"><span class="mw-cite-backlink"><a href="#cite_ref-{number}">^</a></span> <span class="reference-text"><cite class="citation web"><a rel="nofollow" class="external text" href="{address}">{title}</a></cite></span></li>"##
            ));
        }
    }
    html
}
