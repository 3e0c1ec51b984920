//! What the comment on a doubted sentence says.

use chrono::DateTime;
use docx_rs::{BreakType, Comment, Paragraph, Run};

use crate::report::{Claim, Report, wording::SIGNED_OFF};

/// `run` sets one line of it.
pub fn comment(id: usize, report: &Report, claim: &Claim, run: fn(&str) -> Run) -> Comment {
    let verdict = format!("{}. {}", claim.check.verdict.label(), claim.reason().unwrap_or_default());
    // One paragraph, because the library writes a comment once for each paragraph that it has.
    let mut paragraph = Paragraph::new().add_run(run(verdict.trim_end()).bold());
    for line in lines(report, claim) {
        paragraph = paragraph.add_run(Run::new().add_break(BreakType::TextWrapping)).add_run(run(&line));
    }
    let written = i64::try_from(report.head.written).ok().and_then(DateTime::from_timestamp_millis);
    let date = written.unwrap_or_default().format("%Y-%m-%dT%H:%M:%SZ").to_string();
    Comment::new(id).author("Footnote").date(date).add_paragraph(paragraph)
}

fn lines(report: &Report, claim: &Claim) -> Vec<String> {
    let mut lines = Vec::new();
    if !claim.check.correction.is_empty() {
        let standing = if claim.correction_rejected { "Rejected" } else { "Proposed" };
        lines.push(format!("{standing} correction: {}", claim.check.correction));
    }
    for footnote in report.footnotes_of(claim) {
        lines.extend(footnote.quotes.iter().map(|(quote, _)| format!("{}: “{}”", footnote.title(), quote.text)));
    }
    lines.extend(claim.judged_by());
    lines.extend(claim.signed_off.then(|| format!("{SIGNED_OFF}.")));
    lines
}
