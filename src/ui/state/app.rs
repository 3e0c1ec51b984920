//! The browser's ports, and the signals that belong to no one screen.

use std::rc::Rc;

use footnote::{
    browser::platform::{self, WebStorage},
    ports::Ports,
};
use leptos::prelude::*;

use super::{session, toasts::Toasts};

pub struct App {
    pub ports: Ports,
    pub session: Rc<WebStorage>,
    pub toasts: Toasts,
    pub settings_open: RwSignal<bool>,
    /// Fires when the history has changed, here or in another tab.
    pub runs_changed: Trigger,
}

pub fn app() -> &'static App {
    thread_local! {
        static APP: &'static App = Box::leak(Box::new(App::new()));
    }
    APP.with(|app| *app)
}

impl App {
    fn new() -> Self {
        let ports = platform::ports();
        Self {
            session: Rc::new(session::open(&ports)),
            toasts: Toasts::default(),
            settings_open: RwSignal::new(false),
            runs_changed: Trigger::new(),
            ports,
        }
    }
}
