//! Reading a report, comparing its versions, taking its quiz and exporting it.

mod diff;
mod dom;
mod export;
mod footnote;
mod formulas;
mod quiz;
mod reading;
mod sentence_clicks;
mod viewer;

pub use self::{
    diff::DiffView,
    dom::{closest, fill},
    export::ExportMenu,
    formulas::Formulas,
    quiz::QuizView,
    reading::ReportView,
    viewer::{Place, Viewer},
};
