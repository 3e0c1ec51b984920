//! Settings in localStorage, one key for each field, so that two tabs never overwrite each other's changes.

use std::rc::Rc;

use serde_json::Value;

use super::Settings;
use crate::ports::{LocalStore, StoreError};

/// Holds the format's version. A field's JSON pointer follows, as in `settings/1/options/gates/plan`.
const PREFIX: &str = "settings/1";

#[derive(Clone)]
pub struct SettingsStore(pub Rc<dyn LocalStore>);

impl SettingsStore {
    pub fn load(&self) -> Settings {
        self.follow_all(Settings::default())
    }

    /// `settings` with every field that is stored.
    pub fn follow_all(&self, settings: Settings) -> Settings {
        self.0.keys(PREFIX).iter().fold(settings, |settings, key| self.follow(&settings, key).unwrap_or(settings))
    }

    /// `settings` with the field that is stored under `key`. `None` for a key that is no field of this release, or a
    /// value that does not fit its field; both stay in storage untouched.
    pub fn follow(&self, settings: &Settings, key: &str) -> Option<Settings> {
        let pointer = key.strip_prefix(PREFIX)?;
        let stored = match self.0.get(key) {
            Some(text) => serde_json::from_str(&text).ok()?,
            None => tree(&Settings::default()).pointer(pointer)?.clone(),
        };
        let mut fields = tree(settings);
        *fields.pointer_mut(pointer)? = stored;
        // Read from text, as runs are, so that the page carries one copy of the options' parser.
        serde_json::from_str(&fields.to_string()).ok()
    }

    /// Writes only the fields that differ.
    pub fn save(&self, before: &Settings, after: &Settings) -> Result<(), StoreError> {
        self.save_field(PREFIX, &tree(before), &tree(after))
    }

    fn save_field(&self, key: &str, before: &Value, after: &Value) -> Result<(), StoreError> {
        match after {
            _ if before == after => Ok(()),
            Value::Object(fields) => fields.iter().try_for_each(|(name, field)| {
                self.save_field(&format!("{key}/{name}"), before.get(name).unwrap_or(&Value::Null), field)
            }),
            _ => self.0.set(key, &after.to_string()),
        }
    }
}

fn tree(settings: &Settings) -> Value {
    serde_json::to_string(settings).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}
