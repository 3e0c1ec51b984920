//! What every screen shares. It outlives the routes, so that moving between screens never stops a run.

use std::rc::Rc;

use footnote::{
    browser::platform::{self, Channel, WebStorage},
    desk::{Desk, Host},
    ports::{Millis, Ports},
    sources::documents::Library,
};
use futures::{FutureExt, StreamExt};
use gloo_events::EventListener;
use leptos::{prelude::*, task::spawn_local};

use super::{crash, forget::Forgetting, provider::Provider, setup::Setup, toasts::Toasts, transfer::PrivateExport};

/// Lists of runs are read again at most this often.
const LIST_REFRESH: Millis = 250;

pub struct App {
    pub ports: Ports,
    pub session: Rc<WebStorage>,
    pub desk: Desk,
    pub library: Library,
    pub setup: Setup,
    pub provider: Provider,
    pub toasts: Toasts,
    pub forgetting: Forgetting,
    pub private_export: RwSignal<Option<PrivateExport>>,
    pub settings_open: RwSignal<bool>,
    /// Fires when the history has changed, here or in another tab.
    pub runs_changed: Trigger,
}

/// Not a Leptos context, because handlers and spawned tasks need it too, and they have no owner to ask.
pub fn app() -> &'static App {
    thread_local! {
        static APP: &'static App = Box::leak(Box::new(App::new()));
    }
    APP.with(|app| *app)
}

impl App {
    fn new() -> Self {
        let ports = platform::ports();
        let session = Rc::new(WebStorage::session());
        let forgetting = Forgetting::new(&*session, &*ports.local);
        let setup = Setup::new(&ports, session.clone());
        let other_tabs = Channel::open("runs", |id| spawn_local(async move { app().desk.heard(&id).await }));
        let host = Host {
            connect: Box::new(|options| app().setup.connections.services(options)),
            spawn: Box::new(spawn_local),
            announce: Box::new(move |id| other_tabs.post(id)),
        };
        Self {
            desk: Desk::new(ports.clone(), host),
            library: setup.connections.library.clone(),
            provider: Provider::default(),
            toasts: Toasts::default(),
            private_export: RwSignal::new(None),
            settings_open: RwSignal::new(false),
            runs_changed: Trigger::new(),
            ports,
            session,
            setup,
            forgetting,
        }
    }

    /// Ties the desk to the life of the page.
    pub fn listen(&'static self) {
        EventListener::new(&window(), "online", |_| self.wake()).forget();
        EventListener::new(&document(), "visibilitychange", |_| {
            if !document().hidden() {
                self.wake();
            }
        })
        .forget();
        EventListener::new(&window(), "pagehide", |_| {
            if !crash::has_happened() {
                self.desk.leaving();
            }
        })
        .forget();
        let mut changes = self.desk.changes();
        spawn_local(async move {
            while changes.next().await.is_some() {
                while changes.next().now_or_never().flatten().is_some() {}
                self.runs_changed.notify();
                self.ports.clock.sleep(LIST_REFRESH).await;
            }
        });
    }

    /// The person has finished setting up, so runs that lacked a key may go on, and new ones may follow.
    pub fn connected(&'static self) {
        self.provider.prepare();
        self.wake();
    }

    fn wake(&'static self) {
        spawn_local(self.desk.wake());
    }
}
