//! Keys, each filed under the one address that it was entered for.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use crate::{
    model::Endpoint,
    net::ApiKey,
    ports::{LocalStore, StoreError},
};

const PREFIX: &str = "key/";
const REMEMBER: &str = "remember-keys";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Service {
    Models(Endpoint),
    Tavily,
    OpenAlex,
}

impl Service {
    fn slot(&self) -> String {
        match self {
            Self::Models(endpoint) => [PREFIX, endpoint.as_str()].concat(),
            Self::Tavily => [PREFIX, "tavily"].concat(),
            Self::OpenAlex => [PREFIX, "openalex"].concat(),
        }
    }
}

pub struct Keys {
    tab: Rc<dyn LocalStore>,
    device: Rc<dyn LocalStore>,
    /// Keys that storage refused. They last until the page closes.
    unsaved: RefCell<BTreeMap<String, ApiKey>>,
}

impl Keys {
    pub fn new(tab: Rc<dyn LocalStore>, device: Rc<dyn LocalStore>) -> Self {
        Self { tab, device, unsaved: RefCell::default() }
    }

    /// Whether a change to this key of localStorage may change what [`Keys`] holds.
    pub fn is_stored_under(storage_key: &str) -> bool {
        storage_key.starts_with(PREFIX) || storage_key == REMEMBER
    }

    pub fn get(&self, service: &Service) -> Option<ApiKey> {
        let slot = service.slot();
        let stored = || ApiKey::parse(&self.tab.get(&slot).or_else(|| self.device.get(&slot))?).ok();
        self.unsaved.borrow().get(&slot).cloned().or_else(stored)
    }

    /// `None` forgets the key, on this device too. After an error the key still works until the page closes.
    pub fn set(&self, service: &Service, key: Option<ApiKey>) -> Result<(), StoreError> {
        let slot = service.slot();
        self.unsaved.borrow_mut().remove(&slot);
        let Some(key) = key else {
            self.tab.remove(&slot);
            self.device.remove(&slot);
            return Ok(());
        };
        let store = if self.remembers() { &self.device } else { &self.tab };
        store.set(&slot, key.expose()).inspect_err(|_| {
            store.remove(&slot);
            self.unsaved.borrow_mut().insert(slot.clone(), key.clone());
        })
    }

    /// Whether this tab's keys are kept on the device. Another tab's choice never moves a key that was entered here.
    pub fn remembers(&self) -> bool {
        self.device.get(REMEMBER).is_some() && self.tab.keys(PREFIX).is_empty()
    }

    pub fn remember(&self) -> Result<(), StoreError> {
        self.device.set(REMEMBER, "true")?;
        self.tab.keys(PREFIX).iter().try_for_each(|slot| {
            self.device.set(slot, &self.tab.get(slot).unwrap_or_default())?;
            self.tab.remove(slot);
            Ok(())
        })
    }

    /// Takes every key off the device, and keeps it for this tab alone.
    pub fn stop_remembering(&self) -> Result<(), StoreError> {
        self.device.remove(REMEMBER);
        let mut outcome = Ok(());
        for slot in self.device.keys(PREFIX) {
            if let Some(key) = self.device.get(&slot).filter(|_| self.tab.get(&slot).is_none()) {
                outcome = self.tab.set(&slot, &key).and(outcome);
            }
            self.device.remove(&slot);
        }
        outcome
    }
}
