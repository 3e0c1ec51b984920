//! A run as the page shows it: a report, and a timeline.

mod report;
mod timeline;

pub use timeline::{Moment, timeline};
