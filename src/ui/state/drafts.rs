//! What is typed or chosen but not yet sent. It survives a reload of this tab.

use footnote::ports::LocalStore;
use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::app::app;

/// What [`remembered`] can keep.
pub trait Storable: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static> Storable for T {}

/// Half-typed text. Setting it to nothing removes it from storage.
pub fn draft(name: &str) -> RwSignal<String> {
    let text = RwSignal::new(stored(name).unwrap_or_default());
    keep_stored(name, Box::new(move || Some(text.get()).filter(|text| !text.is_empty())));
    text
}

/// A choice of any type. It is stored only while it differs from `initial`.
pub fn remembered<T: Storable>(name: &str, initial: T) -> RwSignal<T> {
    let earlier = stored(name).and_then(|json| serde_json::from_str(&json).ok());
    let value = RwSignal::new(earlier.unwrap_or_else(|| initial.clone()));
    let json = move || value.with(|value| if *value == initial { None } else { serde_json::to_string(value).ok() });
    keep_stored(name, Box::new(json));
    value
}

/// Drops everything stored whose name starts with `prefix`.
pub fn forget_drafts(prefix: &str) {
    for key in app().session.keys(&key(prefix)) {
        app().session.remove(&key);
    }
}

fn stored(name: &str) -> Option<String> {
    app().session.get(&key(name))
}

fn keep_stored(name: &str, text: Box<dyn Fn() -> Option<String> + Send + Sync>) {
    let key = key(name);
    // Immediate, because a screen may clear its draft and leave in one step.
    let saving = ImmediateEffect::new(move || {
        let is_stored = text().is_some_and(|text| app().session.set(&key, &text).is_ok());
        if !is_stored {
            app().session.remove(&key);
        }
    });
    on_cleanup(move || drop(saving));
}

/// `web/first-screen.js` writes the question's draft under the same key.
fn key(name: &str) -> String {
    format!("draft/{name}")
}
