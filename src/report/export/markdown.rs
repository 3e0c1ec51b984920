//! Markdown with footnotes, as pandoc and GitHub read it.

use super::{one_line, plain::list};
use crate::report::{
    Block, Claim, Report, Span,
    text::words,
    wording::{self, Part, Phrase},
};

pub fn markdown(report: &Report) -> String {
    let mut paragraphs = vec![format!("# {}", escape(&report.head.title)), escape(&report.byline())];
    paragraphs.extend(unmet(report, true).map(|unmet| unmet + "\n\n***"));
    // Indented further than one step past the list above it, a list would be read as code.
    let mut deepest = 0;
    for block in &report.blocks {
        paragraphs.push(self::block(block, deepest));
        deepest = if let Block::List { depth, .. } = block { deepest.min(*depth).saturating_add(1) } else { 0 };
    }
    paragraphs.extend(unmet(report, false));
    paragraphs.extend(report.head.reading_line().as_deref().map(escape));
    paragraphs.extend(wording::credits(&report.footnotes).iter().map(|credit| phrases(credit)));
    for (number, footnote) in report.numbered_footnotes() {
        let parts: Vec<String> = footnote.parts().iter().map(part).collect();
        let indented = parts.join("\n\n").replace('\n', "\n    ").replace("\n    \n", "\n\n");
        paragraphs.push(format!("[^{number}]: {indented}"));
    }
    paragraphs.join("\n\n") + "\n"
}

fn unmet(report: &Report, is_top: bool) -> Option<String> {
    let unmet = report.head.unmet_at(is_top);
    let items = list(false, 1, 0, unmet.iter().map(|unmet| escape(unmet.trim())));
    (!unmet.is_empty()).then(|| format!("**{}**\n\n{items}", report.head.unmet_heading()))
}

fn block(block: &Block, deepest: u8) -> String {
    match block {
        Block::Heading { level, claim } => {
            format!("{} {}", "#".repeat((*level).clamp(2, 6).into()), sentences(std::slice::from_ref(claim)))
        }
        Block::Paragraph(claims) => sentences(claims),
        Block::Quotation(claims) => format!("> {}", sentences(claims)),
        Block::List { ordered, start, depth, items } => {
            list(*ordered, *start, deepest.min(*depth), items.iter().map(|item| sentences(item)))
        }
        Block::Table { headers, rows } => {
            let cells =
                |cells: &[Vec<Span>]| cells.iter().map(|cell| spans(cell, true)).collect::<Vec<_>>().join(" | ");
            let rows: String =
                rows.iter().map(|row| format!("\n| {}{} |", cells(&row.cells), marks(&row.claim))).collect();
            format!("| {} |\n|{}{rows}", cells(headers), " --- |".repeat(headers.len()))
        }
        Block::Code { language, text } => fenced(language, text),
        Block::Formula(tex) => formula(tex, "$$"),
        Block::Chart(chart) => format!("**{}**\n\n{}", escape(chart.title.trim()), self::block(&chart.table(), 0)),
    }
}

fn sentences(claims: &[Claim]) -> String {
    claims.iter().map(|claim| spans(&claim.spans, false) + &marks(claim)).collect::<Vec<_>>().join(" ")
}

fn marks(claim: &Claim) -> String {
    let emphasis = if claim.check.verdict.needs_a_look() { "**" } else { "*" };
    let remark = claim.remark().map(|remark| format!(" {emphasis}({}){emphasis}", escape(&remark)));
    let markers: String = claim.footnotes.iter().map(|number| format!("[^{number}]")).collect();
    let markers = if claim.brackets_markers() { format!(" ({markers})") } else { markers };
    markers + &remark.unwrap_or_default()
}

fn spans(spans: &[Span], in_table: bool) -> String {
    // Two code spans side by side would run their backticks together.
    let runs = spans.chunk_by(|a, b| matches!((a, b), (Span::Code(_), Span::Code(_))));
    let span = |run: &[Span]| match (run.first(), words(run)) {
        (Some(Span::Emphasis(_)), text) => format!("*{}*", escape(&text)),
        (Some(Span::Strong(_)), text) => format!("**{}**", escape(&text)),
        // Readers disagree on a bar in a table's code, and some would let what follows it out as markup.
        (Some(Span::Code(_)), code) if !(in_table && code.contains('|')) => {
            let (fence, pad) = (backticks(&code, 1), if code.contains('`') { " " } else { "" });
            format!("{fence}{pad}{}{pad}{fence}", one_line(&code))
        }
        (Some(Span::Formula(_)), tex) if in_table => {
            formula(&tex.replace("\\|", "\\Vert{}").replace('|', "\\vert{}"), "$")
        }
        (Some(Span::Formula(_)), tex) => formula(&tex, "$"),
        (_, text) => escape(&text),
    };
    let mut written = String::new();
    let mut ends_in_punctuation = false;
    for run in runs {
        let (mut next, text) = (span(run), words(run));
        let is_stressed = matches!(run.first(), Some(Span::Emphasis(_) | Span::Strong(_)));
        // Asterisks between a letter and punctuation are not emphasis, unless the letter is written as a reference.
        if is_stressed && !text.starts_with(char::is_alphanumeric) && written.ends_with(char::is_alphanumeric) {
            let last = written.pop().map(reference);
            written.extend(last);
        }
        if ends_in_punctuation && next.starts_with(char::is_alphanumeric) {
            written += &reference(next.remove(0));
        }
        ends_in_punctuation = is_stressed && !text.ends_with(char::is_alphanumeric);
        written += &next;
    }
    written
}

fn reference(letter: char) -> String {
    format!("&#{};", u32::from(letter))
}

fn part(part: &Part) -> String {
    match part {
        Part::Line(line) => phrases(line),
        Part::Warning(text) => format!("**{text}**"),
        Part::Quote(quote, _) => format!("> {}", escape(quote.text.trim())),
        Part::Code(code) => fenced("js", code),
    }
}

fn phrases(line: &[Phrase]) -> String {
    let phrase = |phrase: &Phrase| match &phrase.address {
        Some(address) => format!("[{}]({address})", escape(&phrase.text)),
        None => escape(&phrase.text),
    };
    line.iter().map(phrase).collect()
}

fn fenced(language: &str, code: &str) -> String {
    let language: String = language.chars().take_while(|c| c.is_ascii_alphanumeric() || "+#-".contains(*c)).collect();
    let fence = backticks(code, 3);
    format!("{fence}{language}\n{}\n{fence}", code.replace("\r\n", "\n").replace('\r', "\n").trim_end())
}

/// A run of backticks longer than any in `code`.
fn backticks(code: &str, least: usize) -> String {
    "`".repeat(code.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

/// Escapes whatever any common dialect reads as markup, bare addresses included.
fn escape(text: &str) -> String {
    let text = one_line(text);
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        let numbering = || at < 10 && before.trim_start().chars().all(|c| c.is_ascii_alphanumeric());
        let special = match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '$' | '~' | '^' | '&' | '@' | '{' | '#' => true,
            '-' | '+' | '=' | '%' => before.trim_start().is_empty() || rest.starts_with("--"),
            ':' => at == 0 || rest.starts_with("://"),
            '!' => rest.len() == 1,
            '.' if before.get(at.saturating_sub(3)..).is_some_and(|last| last.eq_ignore_ascii_case("www")) => true,
            '.' | ')' => numbering() && (at == 1 || before.ends_with(|c: char| c.is_ascii_digit())),
            _ => false,
        };
        escaped.extend(special.then_some('\\'));
        escaped.push(c);
    }
    escaped
}

/// Readers take TeX with unmatched braces for Markdown, so that is written as text.
fn formula(tex: &str, delimiter: &str) -> String {
    let bare = tex.replace("\\\\", "").replace("\\{", "").replace("\\}", "");
    let depth =
        bare.chars().try_fold(0_usize, |depth, c| (depth + usize::from(c == '{')).checked_sub(usize::from(c == '}')));
    match inert(tex) {
        inert if depth == Some(0) && !inert.is_empty() => format!("{delimiter}{inert}{delimiter}"),
        _ => escape(tex),
    }
}

/// The same TeX, spaced so that a reader that knows no formulas finds no tag, link or code in it.
fn inert(tex: &str) -> String {
    let mut inert = String::new();
    let mut escaping = false;
    for c in one_line(tex).trim().chars() {
        let joins = |ending: &str| inert.ends_with(ending) && c != ' ';
        if joins("<") || (joins("]") && "([:".contains(c)) || (joins("[") && c == '^') || (joins(":") && c == '/') {
            inert.push(' ');
        } else if (c == '$' && !escaping) || (c == '.' && joins("www")) {
            inert.push(if c == '$' { '\\' } else { ' ' });
        }
        inert.push(if c == '`' { '\'' } else { c });
        escaping = c == '\\' && !escaping;
    }
    if escaping { inert + " {}" } else { inert }
}
