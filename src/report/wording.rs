//! What the page and every export say around the report's own words, in a form that each sets in its own way.

use chrono::{DateTime, NaiveDate};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{Claim, Footnote, Head, Report, Verdict};
use crate::evidence::{Origin, Quote, SourceKind, Surroundings};

pub const ABSTRACT_ONLY: &str = "Only the abstract was read.";
pub const RETRACTED: &str = "This work has been retracted.";
pub const REPAIRED: &str = "Repaired";
pub const SIGNED_OFF: &str = "Signed off by you";
pub const NOT_DRAWN: &str = "This chart is not drawn, because one of its values did not pass the check.";

/// Characters that could end an address early in Markdown or in a Word field.
const UNSAFE_IN_ADDRESS: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'`').add(b'(').add(b')').add(b'|');

/// Words, and the web address that they lead to.
pub struct Phrase {
    pub text: String,
    pub address: Option<String>,
}

pub enum Part<'a> {
    Line(Vec<Phrase>),
    Warning(&'a str),
    Quote(&'a Quote, &'a Surroundings),
    Code(&'a str),
}

pub fn plain(text: impl Into<String>) -> Phrase {
    Phrase { text: text.into(), address: None }
}

pub fn linked(text: &str, url: Option<&str>) -> Phrase {
    Phrase { text: text.into(), address: url.and_then(address) }
}

/// Ends a line of titles. One that has its own stop, as "F.C." does, gets no second one, even in a bidi isolate.
pub fn with_stop(line: &str) -> String {
    let stop = if line.trim_end_matches('\u{2069}').ends_with('.') { "" } else { "." };
    format!("{line}{stop}")
}

/// The one way that an address becomes a link, so that even an imported run can link only to the web.
pub fn address(url: &str) -> Option<String> {
    let scheme = url.split_once("://")?.0.to_ascii_lowercase();
    matches!(scheme.as_str(), "http" | "https").then(|| utf8_percent_encode(url, UNSAFE_IN_ADDRESS).to_string())
}

/// The day where the person is, or `None` when the time was not recorded.
pub fn day(millis: u64) -> Option<NaiveDate> {
    let at = i64::try_from(millis).ok().filter(|millis| *millis > 0)?;
    DateTime::from_timestamp_millis(at.checked_sub(minutes_behind_utc(at) * 60_000)?).map(|at| at.date_naive())
}

#[cfg(target_arch = "wasm32")]
fn minutes_behind_utc(at: i64) -> i64 {
    js_sys::Date::new(&(at as f64).into()).get_timezone_offset() as i64
}

/// Tests and evaluations keep to UTC, so that they give the same on every machine.
#[cfg(not(target_arch = "wasm32"))]
fn minutes_behind_utc(_: i64) -> i64 {
    0
}

impl super::WorkRead {
    /// How much of it was read: "all", or "about 40%".
    pub fn share(&self) -> String {
        match self.read.saturating_mul(100).checked_div(self.total) {
            Some(0) => "under 1%".to_owned(),
            Some(percent @ ..100) => format!("about {percent}%"),
            _ => "all".to_owned(),
        }
    }
}

impl Head {
    /// What was left unmet, if it is said at this end of the text.
    pub(super) fn unmet_at(&self, is_top: bool) -> &[String] {
        if self.unmet_comes_first == is_top { &self.unmet } else { &[] }
    }

    /// How much of each work was read, as one line.
    pub(super) fn reading_line(&self) -> Option<String> {
        let works: Vec<String> =
            self.reading.iter().map(|work| format!("{} of {}", work.share(), work.title)).collect();
        (!works.is_empty()).then(|| with_stop(&format!("Read: {}", works.join("; "))))
    }

    pub fn is_right_to_left(&self) -> bool {
        "ar arc ary arz azb ckb dv fa glk he iw ks mzn pnb ps sd ug ur yi".split(' ').any(|code| code == self.base())
    }

    fn base(&self) -> String {
        self.language.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase()
    }

    pub(super) fn sources_heading(&self) -> &'static str {
        let headings = "ar:المصادر de:Quellen es:Fuentes fa:منابع he:מקורות hi:स्रोत it:Fonti ja:出典 ko:출처 nl:Bronnen \
            pl:Źródła pt:Fontes ru:Источники th:แหล่งอ้างอิง tr:Kaynaklar uk:Джерела zh:来源";
        self.in_its_language(headings.split(' ')).unwrap_or("Sources")
    }

    pub(super) fn unmet_heading(&self) -> &'static str {
        let headings = "ar:لا يغطي هذا التقرير:|de:In diesem Bericht nicht behandelt:|es:Este informe no cubre:|\
            fa:این گزارش پوشش نمی‌دهد:|fr:Ce rapport ne couvre pas :|he:דוח זה אינו מכסה:|hi:इस रिपोर्ट में शामिल नहीं:|\
            it:Questo rapporto non copre:|ja:このレポートで扱えなかった点：|ko:이 보고서에서 다루지 못한 내용:|\
            nl:Niet behandeld in dit rapport:|pl:Ten raport nie obejmuje:|pt:Este relatório não cobre:|\
            ru:В отчёте не освещено:|th:รายงานนี้ไม่ครอบคลุม:|tr:Bu raporun kapsamadıkları:|uk:У звіті не висвітлено:|zh:本报告未涵盖：";
        let closest = "No answer stands out. These are the closest passages on:";
        let english = if self.has_only_closest { closest } else { "Not covered by this report:" };
        self.in_its_language(headings.split('|')).unwrap_or(english)
    }

    /// Each choice is a language's code, a colon and the words.
    fn in_its_language(&self, mut choices: impl Iterator<Item = &'static str>) -> Option<&'static str> {
        let base = self.base();
        choices.find_map(|choice| choice.strip_prefix(&base)?.strip_prefix(':'))
    }
}

impl Report {
    /// The tally, the writer and the date, for the top of an export.
    pub(super) fn byline(&self) -> String {
        let writer = self.head.writer.iter().map(|model| format!("Written by {model}"));
        let date = day(self.head.written).map(|day| day.to_string());
        let judges =
            Some(self.judges().join(", ")).filter(|names| !names.is_empty()).map(|names| format!("Checked by {names}"));
        [self.tally().to_string()].into_iter().chain(writer).chain(judges).chain(date).collect::<Vec<_>>().join(" · ")
    }

    fn judges(&self) -> Vec<&str> {
        let judged = super::claims(&self.blocks).into_iter().filter(|claim| claim.check.verdict != Verdict::Unchecked);
        let names = judged.map(|claim| claim.check.judge.as_str());
        names.filter(|name| !name.is_empty()).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    pub(super) fn numbered_footnotes(&self) -> impl Iterator<Item = (usize, &Footnote)> {
        (1..).zip(&self.footnotes)
    }
}

pub fn footnote(footnotes: &[Footnote], number: usize) -> Option<&Footnote> {
    footnotes.get(number.checked_sub(1)?)
}

impl Claim {
    /// Whether its markers need brackets: a raised 2 straight after "4 m" would read as square metres.
    pub(super) fn brackets_markers(&self) -> bool {
        // The last word may be the figure itself, or its unit.
        let mut last_words = self.text.split_whitespace().rev().take(2);
        !self.footnotes.is_empty()
            && self.text.ends_with(char::is_alphanumeric)
            && last_words.any(|word| word.contains(char::is_numeric) || word.chars().count() == 1)
    }

    /// What a reader must be told of its verdict. Supported and verbatim ones need nothing.
    pub(super) fn verdict_remark(&self) -> Option<String> {
        let (verdict, reason) = (self.check.verdict, self.check.reason.trim());
        let detail = match verdict {
            Verdict::Supported | Verdict::Verbatim | Verdict::NoClaim => return None,
            Verdict::Inferred => self.working.as_deref().unwrap_or(reason.trim_start_matches("Recomputed: ")),
            Verdict::Yours => "",
            _ => reason,
        };
        let sign = if verdict.needs_a_look() { "⚠ " } else { "" };
        let colon = if detail.is_empty() { "" } else { ": " };
        Some(format!("{sign}{}{colon}{detail}", verdict.label()))
    }

    /// All that a reader must be told beside this sentence.
    pub(super) fn remark(&self) -> Option<String> {
        let mut remarks = Vec::from_iter(self.verdict_remark());
        remarks.extend(self.repair.is_some().then(|| REPAIRED.to_owned()));
        remarks.extend(self.signed_off.then(|| SIGNED_OFF.to_owned()));
        (!remarks.is_empty()).then(|| remarks.join(" · "))
    }
}

impl Footnote {
    pub(super) fn title(&self) -> &str {
        match self.origin.kind {
            SourceKind::Person => "Your own note, not a source",
            SourceKind::Calculation => "Calculation",
            _ => &self.origin.title,
        }
    }

    /// The address of its passage, with each of its quotes highlighted.
    pub fn link(&self) -> Option<String> {
        let mut quotes = self.quotes.iter().map(|(quote, _)| quote);
        address(&quotes.next()?.link_with(quotes, &self.origin)?)
    }

    pub(super) fn parts(&self) -> Vec<Part<'_>> {
        let origin = &self.origin;
        let link = self.link().or_else(|| origin.url.clone());
        let title = linked(self.title(), link.as_deref());
        let mut parts = vec![Part::Line(vec![title, plain(details(origin, self.sections()))])];
        parts.extend(warnings(origin).map(Part::Warning));
        parts.extend(self.calculation.iter().map(|_| Part::Line(vec![plain("Result:")])));
        parts.extend(self.quotes.iter().map(|(quote, around)| Part::Quote(quote, around)));
        if let Some(workings) = &self.calculation {
            parts.extend(workings.inputs.iter().map(|(input, from)| {
                let name = if from.kind == SourceKind::Person { "your own note" } else { &from.title };
                Part::Line(vec![plain(format!("Input: {input} (")), linked(name, from.url.as_deref()), plain(")")])
            }));
            parts.push(Part::Code(&workings.code));
        }
        parts
    }

    /// The sections that its quotes stand in.
    pub(super) fn sections(&self) -> String {
        let mut sections: Vec<&str> = self.quotes.iter().map(|(quote, _)| quote.section.as_str()).collect();
        sections.dedup();
        // Beside another section's name, the lead needs one too.
        if sections.len() > 1 {
            sections.iter_mut().filter(|section| section.is_empty()).for_each(|section| *section = "Introduction");
        }
        sections.join("; ")
    }
}

/// Where in which work something stands, each detail after its separator.
pub fn details(origin: &Origin, sections: String) -> String {
    if !origin.kind.is_published() {
        return String::new();
    }
    let authors = match origin.authors.as_slice() {
        [first, _, _, _, ..] => format!("{first} et al."),
        few => few.join(", "),
    };
    let details = [
        sections,
        authors,
        if origin.publisher == origin.title { String::new() } else { origin.publisher.clone() },
        origin.year.map(|year| year.to_string()).unwrap_or_default(),
        origin.doi.iter().map(|doi| format!("DOI {doi}")).collect(),
        origin.revision.iter().filter(|_| origin.kind == SourceKind::Wiki).map(|id| format!("revision {id}")).collect(),
    ];
    details.iter().filter(|detail| !detail.is_empty()).map(|detail| format!(" · {detail}")).collect()
}

/// What a reader must be told wherever a work is quoted.
pub fn warnings(origin: &Origin) -> impl Iterator<Item = &str> {
    let fixed = [origin.retracted.then_some(RETRACTED), (origin.kind == SourceKind::Papers).then_some(ABSTRACT_ONLY)];
    fixed.into_iter().flatten().chain(origin.remarks.iter().map(String::as_str))
}

/// Whether any of these passages, or a calculation's inputs, are from the person's documents.
pub fn quotes_documents(footnotes: &[Footnote]) -> bool {
    works(footnotes).iter().any(|origin| origin.kind == SourceKind::Documents)
}

/// Each source once, in order of first citation, with those that a calculation drew on.
pub fn works(footnotes: &[Footnote]) -> Vec<&Origin> {
    let mut works: Vec<&Origin> = Vec::new();
    for footnote in footnotes {
        let inputs = footnote.calculation.iter().flat_map(|workings| &workings.inputs).map(|(_, origin)| origin);
        for origin in [&footnote.origin].into_iter().chain(inputs) {
            if origin.kind.is_published() && works.iter().all(|known| known.id != origin.id) {
                works.push(origin);
            }
        }
    }
    works
}

/// For each site and licence: the works used, the licence, and what was changed.
pub fn credits(footnotes: &[Footnote]) -> Vec<Vec<Phrase>> {
    let mut rest = works(footnotes);
    let mut credits = Vec::new();
    while let Some((first, licence)) = rest.iter().find_map(|origin| Some((*origin, origin.licence.as_ref()?))) {
        let mut line = vec![plain("Text from ")];
        let alike = |origin: &&Origin| origin.licence == first.licence && origin.publisher == first.publisher;
        for origin in rest.iter().copied().filter(alike) {
            line.extend([linked(&origin.title, origin.url.as_deref()), plain(", ")]);
        }
        rest.retain(|origin| !alike(origin));
        line.extend((!first.publisher.is_empty()).then(|| plain(format!("on {}, ", first.publisher))));
        line.extend([plain("is used under "), linked(&licence.text, Some(&licence.url))]);
        line.push(plain(". Changes: excerpted, stripped of formatting and, outside the quotes, adapted."));
        credits.push(line);
    }
    credits
}
