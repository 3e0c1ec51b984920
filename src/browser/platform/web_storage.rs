//! localStorage and sessionStorage, under Footnote's prefix.

use gloo_events::EventListener;
use gloo_storage::{LocalStorage, SessionStorage, Storage as _};
use wasm_bindgen::JsCast;
use web_sys::{Storage, StorageEvent};

use super::{PREFIX, blocked, is_sealed, store_error, window};
use crate::ports::{LocalStore, StoreError};

/// Holds nothing where the browser blocks storage. gloo throws there, so the browser is asked first.
pub struct WebStorage(Option<Storage>);

impl WebStorage {
    pub fn local() -> Self {
        Self(matches!(window().local_storage(), Ok(Some(_))).then(LocalStorage::raw))
    }

    /// Lasts as long as this tab.
    pub fn session() -> Self {
        Self(matches!(window().session_storage(), Ok(Some(_))).then(SessionStorage::raw))
    }

    /// Hears each key of ours that another tab changes in localStorage.
    pub fn watch(changed: impl Fn(&str) + 'static) -> EventListener {
        EventListener::new(&window(), "storage", move |event| {
            let key = event.dyn_ref::<StorageEvent>().and_then(StorageEvent::key).unwrap_or_default();
            if let Some(key) = key.strip_prefix(PREFIX) {
                changed(key);
            }
        })
    }
}

impl LocalStore for WebStorage {
    fn get(&self, key: &str) -> Option<String> {
        self.0.as_ref()?.get_item(&prefixed(key)).ok()?
    }

    fn set(&self, key: &str, value: &str) -> Result<(), StoreError> {
        self.0
            .as_ref()
            .filter(|_| !is_sealed())
            .ok_or_else(blocked)?
            .set_item(&prefixed(key), value)
            .map_err(store_error)
    }

    fn remove(&self, key: &str) {
        if let Some(storage) = &self.0 {
            let _ = storage.remove_item(&prefixed(key));
        }
    }

    fn keys(&self, prefix: &str) -> Vec<String> {
        let Some(storage) = &self.0 else { return Vec::new() };
        // One snapshot: `key(index)` skips keys if another tab writes meanwhile.
        let mut keys: Vec<String> = js_sys::Object::keys(storage.unchecked_ref::<js_sys::Object>())
            .iter()
            .filter_map(|key| Some(key.as_string()?.strip_prefix(PREFIX)?.to_owned()))
            .filter(|key| key.starts_with(prefix))
            .collect();
        keys.sort();
        keys
    }
}

fn prefixed(key: &str) -> String {
    [PREFIX, key].concat()
}
