//! The small models that run on the person's own device: fetching them, keeping them and asking them.

mod catalog;
mod download;
mod loaded;

use std::{cell::Cell, rc::Rc};

pub use catalog::{Encoder, File};
pub use download::{Chunks, Progress};

use crate::ports::{Engine, Engines, Millis, Ports, Shelf, StoreError};

/// Begins the key in localStorage that says a model is whole on the shelf.
pub const READY: &str = "device/";

pub struct Device {
    ports: Ports,
    shelf: Rc<dyn Shelf>,
    engines: Rc<dyn Engines>,
    /// Each model's files. Tests give their own.
    files: fn(Encoder) -> [File; 2],
    loaded: [async_lock::Mutex<Option<Box<dyn Engine>>>; 2],
    last_used: Cell<Millis>,
}

impl Device {
    pub fn new(ports: Ports, shelf: Rc<dyn Shelf>, engines: Rc<dyn Engines>) -> Self {
        Self { ports, shelf, engines, files: Encoder::files, loaded: Default::default(), last_used: Cell::new(0) }
    }

    pub fn with_files(self, files: fn(Encoder) -> [File; 2]) -> Self {
        Self { files, ..self }
    }

    pub fn has(&self, model: Encoder) -> bool {
        self.ports.local.get(&ready_key(model)).as_deref() == Some(model.revision())
    }

    /// Removes the model, or what has been fetched of it.
    pub async fn remove(&self, model: Encoder) -> Result<(), StoreError> {
        self.ports.local.remove(&ready_key(model));
        self.slot(model).lock().await.take();
        self.shelf.remove(&format!("{}/", model.name())).await
    }

    fn slot(&self, model: Encoder) -> &async_lock::Mutex<Option<Box<dyn Engine>>> {
        let [reader, judge] = &self.loaded;
        if model == Encoder::Reader { reader } else { judge }
    }
}

fn ready_key(model: Encoder) -> String {
    format!("{READY}{}", model.name())
}
