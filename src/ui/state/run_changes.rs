//! Follows every run's changes: for the lists, and to tell of a gate on a screen other than the run's own.

use std::collections::BTreeSet;

use footnote::{
    desk::{Desk, Phase},
    ports::Millis,
};
use futures::{FutureExt, StreamExt, channel::mpsc::UnboundedReceiver};
use leptos::prelude::*;

use super::{app::app, stale_drafts};
use crate::ui::route::Route;

/// Lists of runs are read again at most this often.
const LIST_REFRESH: Millis = 250;

pub async fn follow(desk: &Desk, mut changes: UnboundedReceiver<String>) {
    let mut working = BTreeSet::new();
    stale_drafts::drop_all(desk).await;
    while let Some(first) = changes.next().await {
        let more = std::iter::from_fn(|| changes.next().now_or_never().flatten());
        let changed: BTreeSet<String> = more.chain([first]).collect();
        app().runs_changed.notify();
        stale_drafts::drop_all(desk).await;
        for id in changed {
            let (phase, was_working) = (desk.phase(&id).await, working.remove(&id));
            match phase {
                Some(Phase::Working) => drop(working.insert(id)),
                Some(Phase::Waiting) if was_working => tell_of_gate(Route::Run(id)),
                _ => {}
            }
        }
        app().ports.clock.sleep(LIST_REFRESH).await;
    }
}

fn tell_of_gate(run: Route) {
    if Route::current() != run {
        document().set_title(&format!("● {}", document().title().trim_start_matches("● ")));
        app().toasts.offer("A run is waiting for you.", "Open it", move || run.go());
    }
}
