//! The worksheet as CSV, whose cells stay text in a spreadsheet.

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::{ExportError, failed, one_line};
use crate::report::{
    Claim, Report,
    wording::{self, Part},
};

/// Without it, Excel reads the file in the computer's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
const HEADER: [&str; 12] = [
    "Number",
    "Claim",
    "Verdict",
    "Reason",
    "Proposed correction",
    "Correction rejected",
    "Passages",
    "Sources",
    "Judge",
    "Before its repair",
    "Signed off by you",
    "Credit",
];

pub fn csv(report: &Report) -> Result<Vec<u8>, ExportError> {
    let mut writer = WriterBuilder::new()
        .quote_style(QuoteStyle::Always)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(HEADER).map_err(failed)?;
    for (number, claim) in (1_usize..).zip(report.counted_claims()) {
        let cells = cells(report, claim).map(|cell| as_text(&cell));
        writer.write_record([number.to_string()].into_iter().chain(cells)).map_err(failed)?;
    }
    writer.into_inner().map_err(failed)
}

fn cells(report: &Report, claim: &Claim) -> [String; 11] {
    let (mut passages, mut sources, mut cited) = (Vec::new(), Vec::new(), Vec::new());
    for (number, footnote) in claim.footnotes.iter().zip(report.footnotes_of(claim)) {
        for part in footnote.parts() {
            let cell = if matches!(part, Part::Quote(..)) { &mut passages } else { &mut sources };
            cell.push(format!("[{number}] {}", super::plain::part(&part)));
        }
        cited.push(footnote.clone());
    }
    let credits: Vec<String> = wording::credits(&cited).iter().map(|credit| super::plain::phrases(credit)).collect();
    let yes = |is_so: bool| if is_so { "Yes" } else { "" }.to_owned();
    [
        claim.text.clone(),
        claim.check.verdict.label().to_owned(),
        claim.reason().unwrap_or_default().to_owned(),
        claim.check.correction.clone(),
        yes(claim.correction_rejected),
        passages.join(" "),
        sources.join(" "),
        claim.judged_by().unwrap_or_default(),
        claim.repair.as_ref().map(|repair| repair.words_before()).unwrap_or_default(),
        yes(claim.signed_off),
        credits.join(" "),
    ]
}

/// Puts an apostrophe before what a spreadsheet could take for a formula, a number, a date or a truth value.
fn as_text(cell: &str) -> String {
    let cell = one_line(cell);
    let start = cell.trim();
    // A date has at most a month's name and an "AM" or "PM".
    let words = start.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
    let is_value = start.contains(char::is_numeric) && words <= 2;
    let is_truth = start.eq_ignore_ascii_case("true") || start.eq_ignore_ascii_case("false");
    if start.starts_with(FORMULA_SIGNS) || is_value || is_truth { format!("'{cell}") } else { cell }
}
