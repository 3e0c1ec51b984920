//! The agents: a folder for each phase of the work, with its prompts beside it.

pub mod calculating;
pub mod checking;
pub mod pasted_text;
pub mod planning;
pub mod reading;
pub mod refreshing;
pub mod studying;
pub mod writing;
