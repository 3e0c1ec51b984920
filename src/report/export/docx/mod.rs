//! A Word document with real footnotes, comments, lists and charts.

mod chart;
mod comment;
mod package;

use docx_rs::{
    AbstractNumbering, BreakType, Docx, FieldCharType, IndentLevel, InstrText, Level, LevelJc, LevelText, NumberFormat,
    Numbering, NumberingId, Paragraph, Run, SpecialIndentType, Start, Table, TableCell, TableRow, WidthType,
};

use super::{ExportError, one_line};
use crate::report::{
    Block, Chart, Claim, Footnote, Report, Row, Span,
    markup::printable,
    wording::{self, Part, Phrase},
};

/// The width of the text on an A4 page, in twentieths of a point.
const TEXT_WIDTH: usize = 8_500;

pub fn docx(report: &Report) -> Result<Vec<u8>, ExportError> {
    let mut writer = Writer { report, docx: package::styled(), cited: 0, lists: 1, comments: 0, charts: Vec::new() };
    writer.add(writer.paragraph("Title").add_run(run(&report.head.title)));
    writer.add(Paragraph::new().style("Subtitle").add_run(run(&report.byline())));
    writer.unmet(true);
    report.blocks.iter().for_each(|block| writer.block(block));
    writer.unmet(false);
    if let Some(line) = report.head.reading_line() {
        writer.add(Paragraph::new().style("Credit").add_run(run(&line)));
    }
    for credit in wording::credits(&report.footnotes) {
        writer.add(phrases(Paragraph::new().style("Credit"), &credit));
    }
    package::pack(writer.docx, &writer.charts)
}

struct Writer<'a> {
    report: &'a Report,
    docx: Docx,
    /// The highest footnote written so far.
    cited: usize,
    /// The last numbering id taken. The library keeps 1 for itself.
    lists: usize,
    /// The last comment id taken.
    comments: usize,
    charts: Vec<&'a Chart>,
}

impl<'a> Writer<'a> {
    fn change(&mut self, change: impl FnOnce(Docx) -> Docx) {
        self.docx = change(std::mem::take(&mut self.docx));
    }

    fn add(&mut self, paragraph: Paragraph) {
        self.change(|docx| docx.add_paragraph(paragraph));
    }

    fn paragraph(&self, style: &str) -> Paragraph {
        directed(Paragraph::new().style(style), self.report.head.is_right_to_left())
    }

    fn unmet(&mut self, is_top: bool) {
        let head = &self.report.head;
        if !head.unmet_at(is_top).is_empty() {
            self.add(Paragraph::new().add_run(run(head.unmet_heading()).bold()));
            let list = self.list(false, 1, 0);
            head.unmet.iter().for_each(|unmet| self.add(list.clone().add_run(run(unmet))));
        }
    }

    fn block(&mut self, block: &'a Block) {
        match block {
            Block::Heading { level, claim } => {
                let style = format!("Heading{}", (*level).clamp(2, 4) - 1);
                self.sentences(self.paragraph(&style), std::slice::from_ref(claim));
            }
            Block::Paragraph(claims) => self.sentences(self.paragraph("BodyText"), claims),
            Block::Quotation(claims) => self.sentences(self.paragraph("Quote"), claims),
            Block::List { ordered, start, depth, items } => {
                let list = self.list(*ordered, *start, usize::from(*depth).min(8));
                items.iter().for_each(|claims| self.sentences(list.clone(), claims));
            }
            Block::Table { headers, rows } => self.table(headers, rows),
            Block::Code { text, .. } | Block::Formula(text) => {
                self.add(code(Paragraph::new().style("SourceCode"), text))
            }
            Block::Chart(chart) => {
                self.add(self.paragraph("Caption").keep_next(true).add_run(run(&chart.title)));
                if chart.is_sound() {
                    self.add(Paragraph::new().add_run(package::chart_place()));
                    self.charts.push(chart);
                } else {
                    self.add(Paragraph::new().style("BodyText").add_run(run(wording::NOT_DRAWN).italic()));
                }
                if let Block::Table { headers, rows } = chart.table() {
                    self.table(&headers, &rows);
                }
            }
        }
    }

    /// An empty item of a new list.
    fn list(&mut self, ordered: bool, start: usize, depth: usize) -> Paragraph {
        self.lists += 1;
        let id = self.lists;
        let (format, text) = if ordered { ("decimal", format!("%{}.", depth + 1)) } else { ("bullet", "•".into()) };
        let indent = i32::try_from(depth + 1).ok().map(|steps| steps * 420);
        let level =
            Level::new(depth, Start::new(start), NumberFormat::new(format), LevelText::new(text), LevelJc::new("left"))
                .indent(indent, Some(SpecialIndentType::Hanging(360)), None, None);
        self.change(|docx| {
            docx.add_abstract_numbering(AbstractNumbering::new(id).add_level(level))
                .add_numbering(Numbering::new(id, id))
        });
        self.paragraph("BodyText").numbering(NumberingId::new(id), IndentLevel::new(depth))
    }

    fn table(&mut self, headers: &[Vec<Span>], rows: &[Row]) {
        let row = |cells: Vec<Paragraph>| {
            TableRow::new(cells.into_iter().map(|cell| TableCell::new().add_paragraph(cell)).collect()).cant_split()
        };
        let mut all = vec![row(headers.iter().map(|header| spans(self.paragraph("TableHeading"), header)).collect())];
        for Row { cells, claim } in rows {
            let Some((last, others)) = cells.split_last() else { continue };
            let mut cells: Vec<_> = others.iter().map(|cell| spans(self.paragraph("TableText"), cell)).collect();
            cells.push(self.checked(self.paragraph("TableText"), last, claim));
            all.push(row(cells));
        }
        let grid = vec![TEXT_WIDTH / headers.len().max(1); headers.len()];
        self.change(|docx| docx.add_table(Table::new(all).set_grid(grid).width(TEXT_WIDTH, WidthType::Dxa)));
        // Word would join two tables that touch.
        self.add(Paragraph::new());
    }

    fn sentences(&mut self, mut paragraph: Paragraph, claims: &[Claim]) {
        for (index, claim) in claims.iter().enumerate() {
            paragraph = if index > 0 { paragraph.add_run(run(" ")) } else { paragraph };
            paragraph = self.checked(paragraph, &claim.spans, claim);
        }
        self.add(paragraph);
    }

    /// The words with their marks, under a comment if the claim is doubted.
    fn checked(&mut self, paragraph: Paragraph, words: &[Span], claim: &Claim) -> Paragraph {
        if !claim.check.verdict.needs_a_look() {
            return self.marks(spans(paragraph, words), claim);
        }
        self.comments += 1;
        let paragraph = paragraph.add_comment_start(comment::comment(self.comments, self.report, claim, run));
        let paragraph = spans(paragraph, words).add_comment_end(self.comments);
        self.marks(paragraph, claim)
    }

    /// The first citation is a footnote and later ones repeat its number, so the numbers are those of the page.
    fn marks(&mut self, mut paragraph: Paragraph, claim: &Claim) -> Paragraph {
        let bracket = |paragraph: Paragraph, bracket| match claim.brackets_markers() {
            true => paragraph.add_run(run(bracket).style("FootnoteReference")),
            false => paragraph,
        };
        paragraph = bracket(paragraph, " [");
        for (index, &number) in claim.footnotes.iter().enumerate() {
            paragraph = if index > 0 { paragraph.add_run(run(",").style("FootnoteReference")) } else { paragraph };
            paragraph = paragraph.add_run(match wording::footnote(&self.report.footnotes, number) {
                Some(footnote) if number > self.cited => {
                    Run::new().add_footnote_reference(docx_rs::Footnote { id: number, content: note(footnote) })
                }
                _ => run(&number.to_string()).style("FootnoteReference"),
            });
            self.cited = self.cited.max(number);
        }
        paragraph = bracket(paragraph, "]");
        let Some(remark) = claim.remark() else { return paragraph };
        let remark = run(&format!("({remark})")).size(18);
        let remark =
            if claim.check.verdict.needs_a_look() { remark.bold().highlight("yellow") } else { remark.italic() };
        paragraph.add_run(run(" ")).add_run(remark)
    }
}

fn note(footnote: &Footnote) -> Vec<Paragraph> {
    let paragraph = |(index, part): (usize, &Part)| {
        let mut paragraph = Paragraph::new().style("FootnoteText");
        if index == 0 {
            paragraph = paragraph.add_run(package::own_number()).add_run(run(" "));
        }
        match part {
            Part::Line(line) => phrases(paragraph, line),
            Part::Warning(text) => paragraph.add_run(run(text).bold()),
            Part::Quote(quote, _) => {
                directed(paragraph, reads_leftward(&quote.text)).add_run(run(&format!("“{}”", quote.text)))
            }
            Part::Code(text) => code(paragraph, text),
        }
    };
    footnote.parts().iter().enumerate().map(paragraph).collect()
}

fn directed(mut paragraph: Paragraph, right_to_left: bool) -> Paragraph {
    if right_to_left {
        paragraph.property = paragraph.property.bidi(true);
    }
    paragraph
}

fn reads_leftward(text: &str) -> bool {
    text.chars()
        .find(|c| c.is_alphabetic())
        .is_some_and(|c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fefc}'))
}

fn run(text: &str) -> Run {
    let run = Run::new().add_text(printable(&one_line(text)));
    if reads_leftward(text) { package::right_to_left(run) } else { run }
}

fn spans(paragraph: Paragraph, spans: &[Span]) -> Paragraph {
    spans.iter().fold(paragraph, |paragraph, span| {
        paragraph.add_run(match span {
            Span::Text(text) => run(text),
            Span::Emphasis(text) => run(text).italic(),
            Span::Strong(text) => run(text).bold(),
            Span::Code(text) | Span::Formula(text) => run(text).style("VerbatimChar"),
        })
    })
}

fn code(paragraph: Paragraph, text: &str) -> Paragraph {
    text.trim_end().lines().enumerate().fold(paragraph, |paragraph, (index, line)| {
        let start = if index > 0 { Run::new().add_break(BreakType::TextWrapping) } else { Run::new() };
        paragraph.add_run(start.add_text(printable(line)).style("VerbatimChar"))
    })
}

/// Links are fields, because the library writes no relationships for footnotes.
fn phrases(paragraph: Paragraph, phrases: &[Phrase]) -> Paragraph {
    phrases.iter().fold(paragraph, |paragraph, Phrase { text, address }| {
        let Some(address) = address else { return paragraph.add_run(run(text)) };
        let field = |kind| Run::new().add_field_char(kind, false);
        let instruction = format!("HYPERLINK \"{}\"", address.replace('&', "&amp;"));
        paragraph
            .add_run(field(FieldCharType::Begin))
            .add_run(Run::new().add_instr_text(InstrText::Unsupported(instruction)))
            .add_run(field(FieldCharType::Separate))
            .add_run(run(text).style("Hyperlink"))
            .add_run(field(FieldCharType::End))
    })
}
