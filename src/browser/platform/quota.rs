//! How much the browser stores for this site, and whether it may evict it.

use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{StorageEstimate, StorageManager};

use super::secure_api;

/// Sizes are the browser's estimates, in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quota {
    pub used: f64,
    pub allowed: f64,
    /// The browser will not evict the data when the disk runs low.
    pub persistent: bool,
}

/// `None` where the browser does not say.
pub async fn quota() -> Option<Quota> {
    let manager = secure_api::<StorageManager>("storage")?;
    let estimate: StorageEstimate = JsFuture::from(manager.estimate().ok()?).await.ok()?.unchecked_into();
    let persistent = JsFuture::from(manager.persisted().ok()?).await.ok()?.is_truthy();
    Some(Quota { used: estimate.get_usage()?, allowed: estimate.get_quota()?, persistent })
}

/// Whether the browser agreed. Firefox asks the person; others decide by themselves.
pub async fn ask_to_persist() -> bool {
    let Some(asked) = secure_api::<StorageManager>("storage").and_then(|manager| manager.persist().ok()) else {
        return false;
    };
    JsFuture::from(asked).await.is_ok_and(|granted| granted.is_truthy())
}
