//! The report as the page and every export see it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::evidence::{Origin, OuterMarks, Quote, Surroundings};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub head: Head,
    pub blocks: Vec<Block>,
    /// The one source list, in order of first citation. Footnote `n` is at index `n - 1`.
    pub footnotes: Vec<Footnote>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub title: String,
    /// A language code such as "en" or "ar".
    pub language: String,
    /// What the person asked for and did not get.
    pub unmet: Vec<String>,
    /// The main thing is among that, so it is said before the text and not after it.
    pub unmet_comes_first: bool,
    /// No model wrote it, and no passage stood out as the answer to what is unmet.
    #[serde(default)]
    pub has_only_closest: bool,
    /// How much was read of each work that the report cites.
    pub reading: Vec<WorkRead>,
    /// The model that wrote it; `None` for a report of verbatim quotes, or the person's own text.
    pub writer: Option<String>,
    /// Milliseconds since 1970.
    pub written: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkRead {
    /// An [`Origin::id`].
    pub source: String,
    pub title: String,
    /// In sentences.
    pub read: usize,
    pub total: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Block {
    Heading {
        level: u8,
        /// A heading can state a fact, so it is checked like a sentence.
        claim: Box<Claim>,
    },
    Paragraph(Vec<Claim>),
    Quotation(Vec<Claim>),
    /// Items side by side. A list within a list is the next block, one level deeper.
    List {
        ordered: bool,
        /// The first item's number.
        start: usize,
        depth: u8,
        items: Vec<Vec<Claim>>,
    },
    Table {
        headers: Vec<Vec<Span>>,
        rows: Vec<Row>,
    },
    Code {
        language: String,
        text: String,
    },
    /// TeX on a line of its own.
    Formula(String),
    Chart(Chart),
}

/// A table row is checked as one claim, whose text has each cell after its header.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub cells: Vec<Vec<Span>>,
    pub claim: Claim,
}

/// One sentence of the report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// The plain words, with no markers: what is checked.
    pub text: String,
    pub spans: Vec<Span>,
    /// The notes that the writer's `[n]` markers name, whether or not they exist.
    pub notes: Vec<u32>,
    /// The arithmetic of a derived sentence, from the writer's `[= 1969 - 1961]` marker.
    pub working: Option<String>,
    #[serde(default, skip_serializing_if = "OuterMarks::is_empty")]
    pub outer_marks: OuterMarks,
    /// Its bytes in the Markdown that it was read from, markers included.
    pub range: Range<usize>,
    /// Numbers in the report's source list.
    pub footnotes: Vec<usize>,
    pub check: Check,
    /// Names this sentence in this context, for asking to look again or signing it off.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub key: String,
    /// The person has vouched for it. That changes no verdict.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub signed_off: bool,
    /// The person has turned down the correction that its check proposes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub correction_rejected: bool,
    /// Set if the checker wrote it in place of a sentence that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repair: Option<Box<Repair>>,
    /// Set if it is the quote that answers the question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Box<Answering>>,
}

/// How a quote is shown as the answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answering {
    /// The bytes of the quote that are the answer itself.
    pub marked: Range<usize>,
    /// It is likely right, and not merely the likeliest.
    pub is_likely: bool,
    /// The page and the section.
    pub place: String,
    /// The sentence before it, if it opens with a pronoun.
    pub lead_in: String,
}

/// A model's sentence that failed, and the one that took its place. Both are Markdown, with their markers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Repair {
    pub before: String,
    pub after: String,
    pub verdict: Verdict,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Span {
    Text(String),
    Emphasis(String),
    Strong(String),
    Code(String),
    /// TeX within a line.
    Formula(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// A model's id, or the name of the rules.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub judge: String,
    /// The source sentences that the judge pointed at.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub basis: Vec<Quote>,
    /// The sentence as the judge would have it, in plain words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub correction: String,
    /// How far the search for evidence went.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub looked: Option<Look>,
}

/// Where a judge has looked for a sentence, from near to far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Look {
    /// The passages that it cites, and the sentences around them.
    Cited,
    /// The sections of the run's pages that come closest to it.
    Sections,
    /// All of those pages.
    Pages,
    /// Other pages too, found by a search.
    Elsewhere,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    #[default]
    Unchecked,
    /// The judge found that it states no fact, as a transition or an opinion does not.
    NoClaim,
    /// The source's own words, in a report of quotes.
    Verbatim,
    Supported,
    /// Derived from its cited premises, with any arithmetic recomputed.
    Inferred,
    /// Rests on a note that the person wrote, not on a source.
    Yours,
    Partly,
    Contradicted,
    NotFound,
    /// Code could not verify what the judge said, or with no judge found a figure that the passage lacks.
    Doubtful,
    /// This and the next two are the on-device judge's, and never count as passed.
    LikelySupported,
    LikelyContradicted,
    Unsure,
}

/// Sentences of one source that carry a claim.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footnote {
    pub origin: Origin,
    /// In the source's order. For a calculation, its output; for the person's note, its text.
    pub quotes: Vec<(Quote, Surroundings)>,
    pub calculation: Option<Workings>,
}

/// How a cited calculation was made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Workings {
    pub code: String,
    /// Each input as text, and where it came from.
    pub inputs: Vec<(String, Origin)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub kind: ChartKind,
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChartKind {
    Bar,
    Line,
    Scatter,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Empty when the chart has one series.
    pub series: String,
    pub label: String,
    /// Its place along a numeric axis; `None` on an axis of labels.
    pub x: Option<f64>,
    pub y: f64,
    /// The note that carries the value.
    pub note: u32,
    /// The value with its label and series, as a sentence to check. Set by [`Chart::with_claims`].
    #[serde(default, skip_serializing_if = "Claim::is_blank")]
    pub claim: Claim,
}

/// Questions on a report, for taking in the page or as flash cards.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quiz {
    pub cards: Vec<Card>,
    pub footnotes: Vec<Footnote>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub question: String,
    pub choices: Vec<String>,
    /// The index of the right choice.
    pub right: usize,
    /// The answer as a cited, checked sentence.
    pub answer: Claim,
}
