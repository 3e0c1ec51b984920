//! A run as the page shows it: a report, and a timeline.

mod answers;
mod notes;
mod report;
mod timeline;

pub use notes::NoteGroup;
pub use timeline::{Moment, timeline};
