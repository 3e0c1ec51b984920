//! The report as the page and every export see it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::evidence::{Origin, Quote, Surroundings};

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
    /// Parts of the question, and constraints, that were not met. Shown before the text.
    pub unmet: Vec<String>,
    /// The model that wrote it; `None` for a report of verbatim quotes, or the person's own text.
    pub writer: Option<String>,
    /// Milliseconds since 1970.
    pub written: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Block {
    Heading {
        level: u8,
        spans: Vec<Span>,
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
    /// Its bytes in the Markdown that it was read from, markers included.
    pub range: Range<usize>,
    /// Numbers in the report's source list.
    pub footnotes: Vec<usize>,
    pub check: Check,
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    #[default]
    Unchecked,
    /// States no fact (a signpost, an open question), so it is neither marked nor counted.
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
    /// The checks that need no model found something wrong.
    Doubtful,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Empty when the chart has one series.
    pub series: String,
    pub label: String,
    /// Its place along a numeric axis; `None` on an axis of labels.
    pub x: Option<f64>,
    pub y: f64,
    /// The note that carries the value.
    pub note: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub footnotes: Vec<usize>,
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
