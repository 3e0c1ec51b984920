//! The chat client for OpenRouter and any OpenAI-compatible endpoint.

mod chat;

pub use chat::*;
