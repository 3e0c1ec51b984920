//! The page's one desk, tied to the life of the page.

use footnote::{
    browser::platform::Channel,
    desk::{Desk, Host},
};
use gloo_events::{EventListener, EventListenerOptions};
use leptos::{prelude::*, task::spawn_local};

use super::{app::app, provider::provider, run_changes, setup::setup};
use crate::ui::{crash, format::moment};

pub fn desk() -> &'static Desk {
    thread_local! {
        static DESK: &'static Desk = open();
    }
    DESK.with(|desk| *desk)
}

/// The person has finished setting up, so runs that lacked a key may go on, and new ones may follow.
pub fn connected() {
    provider().prepare();
    wake();
}

fn wake() {
    spawn_local(desk().wake());
}

fn open() -> &'static Desk {
    // Carries the id of each run that changes.
    let other_tabs = Channel::open("runs", |id| spawn_local(async move { desk().heard(&id).await }));
    let host = Host {
        connect: Box::new(|options| setup().connections.services(options)),
        spawn: Box::new(spawn_local),
        announce: Box::new(move |id| other_tabs.post(id)),
    };
    let opened: &'static Desk = Box::leak(Box::new(Desk::new(app().ports.clone(), host)));
    EventListener::new(&window(), "online", |_| wake()).forget();
    EventListener::new(&document(), "visibilitychange", |_| {
        if !document().hidden() {
            wake();
        }
    })
    .forget();
    EventListener::new(&window(), "pagehide", |_| {
        if !crash::has_happened() {
            desk().leaving();
        }
    })
    .forget();
    // Cancelling this event makes the browser ask before it leaves.
    EventListener::new_with_options(
        &window(),
        "beforeunload",
        EventListenerOptions::enable_prevent_default(),
        |event| {
            if !crash::has_happened() && desk().has_unsaved_work() {
                event.prevent_default();
            }
        },
    )
    .forget();
    spawn_local(run_changes::follow(opened, opened.changes()));
    // The first use of dates in the person's locale takes tens of milliseconds, better spent now than at Start.
    spawn_local(async { drop(moment(0)) });
    opened
}
