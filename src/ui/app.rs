//! What every screen shares. It outlives the routes, so that moving between screens never stops a run.

use std::rc::Rc;

use footnote::{
    browser::platform::{self, WebStorage},
    ports::Ports,
    sources::documents::Library,
};
use leptos::prelude::*;

use super::toasts::Toasts;

pub struct App {
    pub ports: Ports,
    pub library: Library,
    pub session: Rc<WebStorage>,
    pub toasts: Toasts,
    pub settings_open: RwSignal<bool>,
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
        Self {
            library: Library::new(ports.clone()),
            ports,
            session,
            toasts: Toasts::default(),
            settings_open: RwSignal::new(false),
        }
    }
}
