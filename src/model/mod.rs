//! The chat client for OpenRouter and any OpenAI-compatible endpoint.

pub(crate) mod address;
mod answer;
mod attempt;
mod catalog;
mod chat;
mod client;
mod endpoint;
mod failure;
pub(crate) mod fields;
mod key;
mod pace;
mod request;
mod schema;
pub mod sign_in;
mod stream;
mod structured;
pub(crate) mod transport;

pub use address::MAX_ADDRESS_BYTES;
pub use catalog::Account;
pub use chat::*;
pub use client::{Client, WebPage};
pub use endpoint::{DEFAULT_MODEL, Endpoint};
pub use key::{ApiKey, MAX_KEY_BYTES};
pub use request::{SEARCH_FEE, WebSearch};
pub use stream::{MAX_REPLY_BYTES, MAX_STREAM_BYTES};
pub use structured::{read_items, read_json};
