//! The settings and keys as signals: saved as they change, and followed across tabs.

use std::rc::Rc;

use footnote::{
    browser::platform::WebStorage,
    desk::settings::{Connections, Keys, Service, Settings, SettingsStore},
    model::Endpoint,
    net::ApiKey,
    ports::{LocalStore, Ports, StoreError},
    research::Options,
};
use leptos::prelude::*;

use super::{app::app, device::on_device, session};

pub struct Setup {
    pub settings: RwSignal<Settings>,
    pub endpoint: Memo<Result<Endpoint, String>>,
    pub connections: Rc<Connections>,
    /// Fires when a key changes, here or in another tab.
    pub keys_changed: Trigger,
    /// The endpoint of the key that was last typed into this page.
    pub typed_for: RwSignal<Option<Endpoint>>,
    /// Why the last change was not stored.
    pub unsaved: RwSignal<Option<StoreError>>,
    store: SettingsStore,
}

pub fn setup() -> &'static Setup {
    thread_local! {
        static SETUP: &'static Setup = Box::leak(Box::new(Setup::new(&app().ports, app().session.clone())));
    }
    SETUP.with(|setup| *setup)
}

/// A signal of one part of the settings.
pub fn setting<T: Send + Sync + 'static>(read: impl Fn(&Settings) -> T + Send + Sync + 'static) -> Signal<T> {
    Signal::derive(move || setup().settings.with(&read))
}

impl Setup {
    fn new(ports: &Ports, session: Rc<dyn LocalStore>) -> Self {
        let store = SettingsStore(ports.local.clone());
        let settings = RwSignal::new(store.load());
        WebStorage::watch(|key| setup().follow(key)).forget();
        Self {
            settings,
            endpoint: Memo::new(move |_| settings.with(|settings| Endpoint::parse(&settings.endpoint))),
            connections: Rc::new(
                Connections::new(ports.clone(), Keys::new(session, ports.local.clone()))
                    .with_device(on_device().device.clone()),
            ),
            keys_changed: Trigger::new(),
            typed_for: RwSignal::new(None),
            unsaved: RwSignal::new(None),
            store,
        }
    }

    pub fn change(&self, change: impl FnOnce(&mut Settings)) {
        let mut changed = self.settings.get_untracked();
        change(&mut changed);
        if self.settings.with_untracked(|before| *before == changed) {
            return;
        }
        self.unsaved.set(self.settings.with_untracked(|before| self.store.save(before, &changed)).err());
        self.settings.set(changed);
    }

    /// Takes up what an import stored, except where requests go: a file must not choose that.
    /// Gives the file's settings if they name other addresses than `before`.
    pub fn take_imported(&self, before: &Settings) -> Option<Settings> {
        let imported = self.store.follow_all(before.clone());
        self.settings.set(imported.clone());
        let redirects = (&imported.endpoint, &imported.options.wiki) != (&before.endpoint, &before.options.wiki);
        if redirects {
            self.change(|settings| settings.connect_as(before));
        }
        redirects.then_some(imported)
    }

    fn follow(&self, key: &str) {
        if let Some(followed) = self.settings.with_untracked(|settings| self.store.follow(settings, key)) {
            self.settings.set(followed);
        } else if Keys::is_stored_under(key) {
            self.keys_changed.notify();
        }
    }

    pub fn key(&self, service: &Service) -> Option<ApiKey> {
        self.keys_changed.track();
        self.connections.keys.get(service)
    }

    pub fn change_keys(&self, change: impl FnOnce(&Keys) -> Result<(), StoreError>) {
        self.unsaved.set(change(&self.connections.keys).err());
        session::mark(&app().session, &app().ports);
        self.keys_changed.notify();
    }

    /// The options with whatever on-device models there are now.
    pub fn on_this_device(&self, options: Options) -> Options {
        self.settings.with_untracked(|settings| self.connections.on_this_device(options, settings))
    }

    /// Whether a new run would have no model, by choice or for want of a key.
    pub fn has_no_model(&self) -> bool {
        self.settings.with(|settings| settings.quotes_only) || self.lacks_key()
    }

    /// Whether the endpoint is one that needs a key, and has none.
    pub fn lacks_key(&self) -> bool {
        self.keys_changed.track();
        self.endpoint.get().is_ok_and(|endpoint| self.connections.lacks_key(&endpoint))
    }
}
