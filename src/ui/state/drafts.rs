//! What is typed or chosen but not yet sent. A choice of view survives a reload, and typed work a closed tab too.

use footnote::ports::LocalStore;
use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::app::app;

/// `web/first-screen.js` reads and writes the question's draft under the same key.
const PREFIX: &str = "draft/";

/// What [`remembered`] and [`kept`] can hold.
pub trait Storable: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static> Storable for T {}

#[derive(Clone, Copy)]
enum Lasts {
    WithTheTab,
    UntilSent,
}

impl Lasts {
    /// This tab's own store comes first, so that a reload never brings back what another tab typed.
    fn stores(self) -> Vec<&'static dyn LocalStore> {
        match self {
            Self::WithTheTab => vec![app().session.as_ref()],
            Self::UntilSent => vec![app().session.as_ref(), app().ports.local.as_ref()],
        }
    }

    fn read(self, name: &str) -> Option<String> {
        self.stores().into_iter().find_map(|store| store.get(&key(name)))
    }

    fn follow(self, name: &str, text: Box<dyn Fn() -> Option<String> + Send + Sync>) {
        let key = key(name);
        // Immediate, because a screen may clear its draft and leave in one step.
        let saving = ImmediateEffect::new(move || {
            let text = text();
            for store in self.stores() {
                if text.as_ref().is_none_or(|text| store.set(&key, text).is_err()) {
                    store.remove(&key);
                }
            }
        });
        on_cleanup(move || drop(saving));
    }

    /// Stored as JSON, and only while it differs from `initial`.
    fn signal<T: Storable>(self, name: &str, initial: T) -> RwSignal<T> {
        let earlier = self.read(name).and_then(|json| serde_json::from_str(&json).ok());
        let value = RwSignal::new(earlier.unwrap_or_else(|| initial.clone()));
        let json = move || value.with(|value| if *value == initial { None } else { serde_json::to_string(value).ok() });
        self.follow(name, Box::new(json));
        value
    }
}

/// Half-typed text. Setting it to nothing removes it from storage.
pub fn draft(name: &str) -> RwSignal<String> {
    let text = RwSignal::new(Lasts::UntilSent.read(name).unwrap_or_default());
    Lasts::UntilSent.follow(name, Box::new(move || Some(text.get()).filter(|text| !text.is_empty())));
    text
}

/// Unsent work of any type.
pub fn kept<T: Storable>(name: &str, initial: T) -> RwSignal<T> {
    Lasts::UntilSent.signal(name, initial)
}

/// A choice of what to show, which is this tab's alone.
pub fn remembered<T: Storable>(name: &str, initial: T) -> RwSignal<T> {
    Lasts::WithTheTab.signal(name, initial)
}

/// Removes everything stored whose name starts with `prefix` and is `wanted`, and gives what it held.
pub fn take_drafts(prefix: &str, is_wanted: &dyn Fn(&str) -> bool) -> Vec<String> {
    let mut taken = Vec::new();
    for store in Lasts::UntilSent.stores() {
        for key in store.keys(&key(prefix)) {
            if key.strip_prefix(PREFIX).is_some_and(is_wanted) {
                taken.extend(store.get(&key));
                store.remove(&key);
            }
        }
    }
    taken
}

/// Drops everything stored whose name starts with `prefix`.
pub fn forget_drafts(prefix: &str) {
    take_drafts(prefix, &|_| true);
}

pub(super) fn key(name: &str) -> String {
    format!("{PREFIX}{name}")
}
