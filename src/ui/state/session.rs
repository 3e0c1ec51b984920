//! This tab's own storage, which must not outlive "Forget everything" in another tab.

use footnote::{
    browser::platform::WebStorage,
    ports::{LocalStore, Ports},
};

/// In both localStorage and sessionStorage. A tab that the browser had unloaded hears no message, but finds it gone.
const ERA: &str = "era";

/// Comes empty if everything was forgotten while this tab was unloaded.
pub fn open(ports: &Ports) -> WebStorage {
    let session = WebStorage::session();
    if session.get(ERA).is_some_and(|era| Some(era) != ports.local.get(ERA)) {
        empty(&session);
    }
    session
}

/// Call it when this tab has come to hold a key.
pub fn mark(session: &WebStorage, ports: &Ports) {
    let era = ports.local.get(ERA).unwrap_or_else(|| ports.clock.now().to_string());
    if ports.local.set(ERA, &era).is_ok() {
        let _ = session.set(ERA, &era);
    }
}

pub fn empty(session: &WebStorage) {
    for key in session.keys("") {
        session.remove(&key);
    }
}
