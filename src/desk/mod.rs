//! The runs and settings that a person keeps.

pub mod settings;
