//! The chat client for OpenRouter and any OpenAI-compatible endpoint.

mod answer;
mod attempt;
mod catalog;
mod chat;
mod client;
mod endpoint;
mod failure;
mod pace;
mod request;
mod schema;
pub mod sign_in;
mod stream;
mod structured;

pub use catalog::Account;
pub use chat::*;
pub use client::{Client, WebPage};
pub use endpoint::{DEFAULT_MODEL, Endpoint};
pub use request::{SEARCH_FEE, WebSearch};
pub use stream::{MAX_REPLY_BYTES, MAX_STREAM_BYTES};
pub use structured::{read_items, read_json};
