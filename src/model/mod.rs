//! The chat client for OpenRouter and any OpenAI-compatible endpoint.

mod answer;
mod attempt;
mod catalog;
mod chat;
mod client;
mod continuation;
mod desktop;
mod endpoint;
mod failure;
mod pace;
mod provider;
mod quirks;
mod request;
mod schema;
pub mod sign_in;
mod stream;
mod structured;
mod thinking;
mod tokens;
mod trial;
mod usage;

pub use catalog::Account;
pub use chat::*;
pub use client::{Client, WebPage};
pub use endpoint::{DEFAULT_MODEL, Endpoint};
pub use provider::Provider;
pub use request::{SEARCH_FEE, WebSearch};
pub use stream::{MAX_REPLY_BYTES, MAX_STREAM_BYTES};
pub use structured::{read_items, read_json};
pub use tokens::most_tokens;
pub use trial::Reached;
