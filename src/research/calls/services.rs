//! What the agents reach the outside with.

use std::{cell::Cell, collections::BTreeMap, rc::Rc};

use crate::{
    device::Device,
    evidence::{Origin, SourceKind},
    model::Client,
    ports::Ports,
    sources::Source,
};

/// Built afresh whenever a run is driven, from its options and the keys in this tab.
#[derive(Clone, Default)]
pub struct Services {
    /// `None` in the quotes-only mode.
    pub client: Option<Client>,
    /// Every source that can be used, ticked or not: a gate may add one to the run.
    pub sources: BTreeMap<SourceKind, Rc<dyn Source>>,
    /// The on-device models, whether or not they have been downloaded.
    pub device: Option<Rc<Device>>,
}

pub struct Team {
    pub(in crate::research) ports: Ports,
    pub(in crate::research) services: Services,
    /// Requests whose reservation is still open in this tab.
    pub(in crate::research) in_flight: Cell<usize>,
    pub(in crate::research) settled: event_listener::Event,
}

impl Team {
    pub fn new(ports: Ports, services: Services) -> Self {
        Self { ports, services, in_flight: Cell::new(0), settled: event_listener::Event::new() }
    }
}

impl Services {
    /// The source that `origin` was read from, if it is still the one that is set up.
    pub fn source_of(&self, origin: &Origin) -> Option<&Rc<dyn Source>> {
        self.sources.get(&origin.kind).filter(|source| source.holds(origin))
    }
}
