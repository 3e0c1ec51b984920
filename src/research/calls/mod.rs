//! How any agent reaches the outside: its services, its prompt, one call, and the cap on spending.

pub mod ask;
pub mod budget;
pub mod prompt;
mod services;
pub mod sources;

pub use ask::Signed;
pub use prompt::fingerprint;
pub use services::{Services, Team};
