//! The little wikitext that the samples use. A paragraph is one line.

#[derive(Debug, PartialEq, Eq)]
pub enum Block<'a> {
    /// Level 2 is the highest.
    Heading(usize, &'a str),
    Paragraph(&'a str),
    Item(&'a str),
    /// Rows of a label and a value.
    Infobox(Vec<Vec<&'a str>>),
    /// A caption and rows, of which the first holds the headers.
    Table(&'a str, Vec<Vec<&'a str>>),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Span<'a> {
    Text(&'a str),
    Bold(&'a str),
    Link { title: String, text: &'a str },
}

pub fn blocks(wikitext: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut lines = wikitext.lines().filter(|line| !line.is_empty());
    while let Some(line) = lines.next() {
        blocks.push(if line.starts_with("{|") {
            let (caption, rows) = table(&mut lines);
            if line.contains("infobox") { Block::Infobox(rows) } else { Block::Table(caption, rows) }
        } else if line.starts_with("==") {
            Block::Heading(line.bytes().take_while(|&byte| byte == b'=').count(), line.trim_matches(['=', ' ']))
        } else {
            line.strip_prefix("* ").map_or(Block::Paragraph(line), Block::Item)
        });
    }
    blocks
}

fn table<'a>(lines: &mut dyn Iterator<Item = &'a str>) -> (&'a str, Vec<Vec<&'a str>>) {
    let mut caption = "";
    let mut rows: Vec<Vec<&str>> = Vec::new();
    for line in lines.take_while(|&line| line != "|}") {
        match (line.split_once(' '), rows.last_mut()) {
            (Some(("|+", text)), _) => caption = text,
            (Some((mark, cells)), Some(row)) => row.extend(cells.split(if mark == "!" { " !! " } else { " || " })),
            _ => rows.push(Vec::new()),
        }
    }
    (caption, rows)
}

pub fn spans(line: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    for (index, mut rest) in line.split("'''").enumerate() {
        if index % 2 == 1 {
            spans.push(Span::Bold(rest));
            continue;
        }
        while let Some((before, opened)) = rest.split_once("[[")
            && let Some((link, after)) = opened.split_once("]]")
        {
            let (target, text) = link.split_once('|').unwrap_or((link, link));
            spans.extend([Span::Text(before), Span::Link { title: title(target), text }]);
            rest = after;
        }
        spans.push(Span::Text(rest));
    }
    spans
}

/// A wiki's titles begin with a capital, however a link spells them.
pub fn title(target: &str) -> String {
    let mut letters = target.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

pub fn plain(line: &str) -> String {
    spans(line).into_iter().map(|(Span::Text(text) | Span::Bold(text) | Span::Link { text, .. })| text).collect()
}
