//! Plain text for the clipboard.

use crate::report::{
    Block, Claim, Report,
    text::words,
    wording::{self, Part, Phrase},
};

pub fn plain(report: &Report) -> String {
    let mut paragraphs = vec![report.head.title.clone(), report.byline()];
    let unmet = |is_top| {
        let unmet = report.head.unmet_at(is_top);
        (!unmet.is_empty()).then(|| format!("{}\n- {}", report.head.unmet_heading(), unmet.join("\n- ")))
    };
    paragraphs.extend(unmet(true));
    paragraphs.extend(report.blocks.iter().map(block));
    paragraphs.extend(unmet(false));
    paragraphs.extend(report.head.reading_line());
    if !report.footnotes.is_empty() {
        paragraphs.push(report.head.sources_heading().into());
    }
    for (number, footnote) in report.numbered_footnotes() {
        let lines: Vec<String> = footnote.parts().iter().map(part).collect();
        paragraphs.push(format!("[{number}] {}", lines.join("\n")));
    }
    paragraphs.extend(wording::credits(&report.footnotes).iter().map(|credit| phrases(credit)));
    paragraphs.join("\n\n") + "\n"
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading { claim, .. } => sentences(std::slice::from_ref(claim)),
        Block::Paragraph(claims) => sentences(claims),
        Block::Quotation(claims) => format!("> {}", sentences(claims)),
        Block::List { ordered, start, depth, items } => {
            list(*ordered, *start, *depth, items.iter().map(|item| sentences(item)))
        }
        Block::Table { headers, rows } => {
            let cells = |cells: &[Vec<_>]| cells.iter().map(|cell| words(cell)).collect::<Vec<_>>().join(" | ");
            let rows: String = rows.iter().map(|row| format!("\n{}{}", cells(&row.cells), marks(&row.claim))).collect();
            cells(headers) + &rows
        }
        Block::Code { text, .. } | Block::Formula(text) => text.trim_end().into(),
        Block::Chart(chart) => format!("{}\n{}", chart.title, self::block(&chart.table())),
    }
}

/// Items as Markdown and plain text both write them.
pub(super) fn list(ordered: bool, start: usize, depth: u8, items: impl Iterator<Item = String>) -> String {
    let indent = "    ".repeat(depth.into());
    let line = |(index, item): (usize, String)| match ordered {
        true => format!("{indent}{}. {item}", start.saturating_add(index)),
        false => format!("{indent}- {item}"),
    };
    items.enumerate().map(line).collect::<Vec<_>>().join("\n")
}

fn sentences(claims: &[Claim]) -> String {
    claims.iter().map(|claim| words(&claim.spans) + &marks(claim)).collect::<Vec<_>>().join(" ")
}

fn marks(claim: &Claim) -> String {
    let markers = claim.footnotes.iter().map(|number| format!("[{number}]"));
    markers.chain(claim.remark().map(|remark| format!(" [{remark}]"))).collect()
}

pub(super) fn part(part: &Part) -> String {
    match part {
        Part::Line(line) => phrases(line),
        Part::Warning(text) | Part::Code(text) => text.trim_end().into(),
        Part::Quote(quote, _) => format!("“{}”", quote.text),
    }
}

pub(super) fn phrases(line: &[Phrase]) -> String {
    let phrase = |phrase: &Phrase| match &phrase.address {
        Some(address) => format!("{} <{address}>", phrase.text),
        None => phrase.text.clone(),
    };
    line.iter().map(phrase).collect()
}
