//! What models and sources share: addresses, keys, requests and their replies.

pub(crate) mod address;
pub(crate) mod fields;
mod key;
pub(crate) mod transport;

pub use address::MAX_ADDRESS_BYTES;
pub use key::{ApiKey, MAX_KEY_BYTES};
