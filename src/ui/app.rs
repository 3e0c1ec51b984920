//! What every screen shares.

use std::rc::Rc;

use footnote::{
    browser::platform::{self, Channel, WebStorage},
    ports::Ports,
    sources::documents::Library,
};
use gloo_events::EventListener;
use leptos::{prelude::*, task::spawn_local};

use super::{
    forget::Forgetting,
    provider::Provider,
    setup::Setup,
    toasts::Toasts,
    transfer::PrivateExport,
    workbench::{self, Loaded, workbench},
};

pub struct App {
    pub ports: Ports,
    pub session: Rc<WebStorage>,
    pub workbench: Loaded,
    /// Carries the id of each run that changes.
    pub other_tabs: Channel,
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
        let heard = |id| spawn_local(async { _ = workbench().await.map(|workbench| (workbench.heard)(id)) });
        Self {
            workbench: RwSignal::new(None),
            other_tabs: Channel::open("runs", heard),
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

    /// Ties the runs to the life of the page.
    pub fn listen(&self) {
        workbench::load_when_wanted();
        EventListener::new(&window(), "online", |_| wake()).forget();
        EventListener::new(&document(), "visibilitychange", |_| {
            if !document().hidden() {
                wake();
            }
        })
        .forget();
    }

    /// The person has finished setting up, so runs that lacked a key may go on, and new ones may follow.
    pub fn connected(&self) {
        self.provider.prepare();
        wake();
    }
}

fn wake() {
    match app().workbench.get_untracked() {
        Some(Ok(workbench)) => (workbench.wake)(),
        Some(Err(_)) => workbench::load(),
        None => {}
    }
}
