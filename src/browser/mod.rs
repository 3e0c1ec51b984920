//! The ports, as a browser provides them, and the bridges to the workers.

pub mod device;
pub mod download;
pub mod exporter;
pub mod platform;
pub mod reader;
pub mod sandbox;
pub mod worker;
