//! Drops what forms remember of a run that has since lost a document, in this tab or in another.

use footnote::{desk::Desk, ports::LocalStore};
use leptos::prelude::location;

use super::{app::app, drafts::key};
use crate::ui::route::Route;

/// In each store, before a run's id: the rewriting of that run which its drafts have already been dropped for.
const HEEDED: &str = "heeded/";

pub async fn drop_all(desk: &Desk) {
    let (session, local): (&dyn LocalStore, &dyn LocalStore) = (app().session.as_ref(), app().ports.local.as_ref());
    for (id, time) in desk.rewritten().await {
        let time = time.to_string();
        drop_from(local, &id, &time);
        // A form on show would store its text again at the next keystroke.
        if drop_from(session, &id, &time) && Route::current() == Route::Run(id) {
            let _ = location().reload();
        }
    }
}

/// True if it dropped any, and will not do so again.
fn drop_from(store: &dyn LocalStore, run: &str, time: &str) -> bool {
    let mark = format!("{HEEDED}{run}");
    if store.get(&mark).as_deref() == Some(time) {
        return false;
    }
    let drafts = store.keys(&key(&format!("{run}/")));
    drafts.iter().for_each(|draft| store.remove(draft));
    store.set(&mark, time).is_ok() && !drafts.is_empty()
}
