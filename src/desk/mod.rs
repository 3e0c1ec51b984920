//! The runs and settings that a person keeps.

mod forgetting;
mod history;
mod open_run;
mod runs;
pub mod settings;
mod status;
pub mod trace;
mod transfer;
mod trash;

pub use history::{Phase, Summary};
pub use open_run::OpenRun;
pub use runs::{Brief, Desk, Host};
pub use status::Status;
pub use transfer::{Export, Imported, MAX_IMPORT_BYTES};
pub use trash::DAYS_IN_THE_BIN;
