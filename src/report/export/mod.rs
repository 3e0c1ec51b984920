//! Every way of taking a report away. The page links [`markdown`] and [`plain`]; the rest run in a worker, as a [`Job`].

mod anki;
mod bibliography;
mod docx;
mod html;
mod markdown;
mod plain;
mod styles;
mod worksheet;

use std::sync::Arc;

pub use markdown::markdown;
pub use plain::plain;
use serde::{Deserialize, Serialize};

use super::{Quiz, Report, markup::mathml, wording::works};
use crate::evidence::Origin;

const WRONG_WORKER: &str = "the job went to the wrong worker";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Html,
    Docx,
    /// A row for each claim, as CSV.
    Worksheet,
    Bibtex,
    Ris,
    CslJson,
    Apa,
    Mla,
    Chicago,
}

impl Format {
    /// The file's extension and media type.
    pub fn file_type(self) -> (&'static str, &'static str) {
        match self {
            Self::Html => ("html", "text/html"),
            Self::Docx => ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
            Self::Worksheet => ("csv", "text/csv"),
            Self::Bibtex => ("bib", "application/x-bibtex"),
            Self::Ris => ("ris", "application/x-research-info-systems"),
            Self::CslJson => ("csl.json", "application/json"),
            Self::Apa => ("apa.html", "text/html"),
            Self::Mla => ("mla.html", "text/html"),
            Self::Chicago => ("chicago.html", "text/html"),
        }
    }
}

/// Work for one of the two export workers.
#[derive(Serialize, Deserialize)]
pub enum Job {
    Report(Format, Arc<Report>),
    /// The HTML page with its formulas left as TeX, for when one of them stops the worker.
    UntypesetPage(Arc<Report>),
    /// Flash cards that Anki imports.
    Cards(Arc<Quiz>),
    /// Gives the JSON of an optional [`Element`](super::markup::Element).
    Formula {
        tex: String,
        display: bool,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("This report cites no published source, so there is nothing to list.")]
    NoSources,
    #[error("The file could not be made ({0}). The Markdown export holds the same text.")]
    Failed(String),
}

fn failed(cause: impl ToString) -> ExportError {
    ExportError::Failed(cause.to_string())
}

impl Job {
    /// Does any job. A worker calls one of the two halves instead, so that it links only that half.
    pub fn run(&self) -> Result<Vec<u8>, ExportError> {
        if self.needs_citation_styles() { self.run_with_citation_styles() } else { self.run_without_citation_styles() }
    }

    /// The styles weigh several times as much as all the other exports, so they have a worker of their own.
    pub fn needs_citation_styles(&self) -> bool {
        matches!(self, Self::Report(Format::Apa | Format::Mla | Format::Chicago, _))
    }

    pub fn run_with_citation_styles(&self) -> Result<Vec<u8>, ExportError> {
        let (style, report) = match self {
            Self::Report(Format::Apa, report) => (styles::APA, report),
            Self::Report(Format::Mla, report) => (styles::MLA, report),
            Self::Report(Format::Chicago, report) => (styles::CHICAGO, report),
            _ => return Err(failed(WRONG_WORKER)),
        };
        styles::formatted(&cited_works(report)?, style).map(String::into_bytes)
    }

    pub fn run_without_citation_styles(&self) -> Result<Vec<u8>, ExportError> {
        match self {
            Self::Report(format, report) => export(*format, report),
            Self::UntypesetPage(report) => Ok(html::report(report, &|_, _| None).into_bytes()),
            Self::Cards(quiz) => Ok(anki::cards(quiz).into_bytes()),
            Self::Formula { tex, display } => serde_json::to_vec(&mathml(tex, *display)).map_err(failed),
        }
    }
}

fn export(format: Format, report: &Report) -> Result<Vec<u8>, ExportError> {
    let text = match format {
        Format::Docx => return docx::docx(report),
        Format::Worksheet => return worksheet::csv(report),
        Format::Html => html::report(report, &mathml),
        Format::Bibtex => bibliography::bibtex(&cited_works(report)?),
        Format::Ris => bibliography::ris(&cited_works(report)?),
        Format::CslJson => bibliography::csl_json(&cited_works(report)?),
        Format::Apa | Format::Mla | Format::Chicago => return Err(failed(WRONG_WORKER)),
    };
    Ok(text.into_bytes())
}

fn cited_works(report: &Report) -> Result<Vec<&Origin>, ExportError> {
    Some(works(&report.footnotes)).filter(|works| !works.is_empty()).ok_or(ExportError::NoSources)
}

/// The text with each control character, line ends among them, as a space.
fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ")
}
