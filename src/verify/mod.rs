//! Whether a sentence agrees with a passage. It knows nothing of runs.

mod rules;

pub use rules::{Doubt, has_figure, inspect, reports_silence, states_fact};
