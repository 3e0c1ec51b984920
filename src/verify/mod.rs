//! Whether sentences agree with their sources. A judge points at the passages, and code verifies what it pointed at.
//! This layer knows nothing of runs.

mod audit;
mod case;
pub mod chat;
mod device_judge;
mod rules;
mod rules_judge;

pub use audit::examine;
pub use case::{Authority, Case, Exhibit, Judge, Ruling, Rulings, Statement};
pub use device_judge::DeviceJudge;
pub use rules::{Doubt, copied, has_figure, inspect, unexplained};
pub use rules_judge::RulesJudge;
