//! Reading a report, comparing its versions, taking its quiz and exporting it.

mod diff;
mod dom;
mod export;
mod footnote;
mod formulas;
mod quiz;
mod reading;

pub use self::{diff::DiffView, dom::fill, export::ExportMenu, quiz::QuizView, reading::ReportView};
