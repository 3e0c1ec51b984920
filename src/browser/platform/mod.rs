//! The browser's own network, time, storage and locks.

mod channel;
mod clock;
mod database;
mod fetch;
mod locks;
mod quota;
mod web_storage;

use std::{
    rc::Rc,
    sync::atomic::{AtomicBool, Ordering},
};

use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{DomException, Window};

pub use self::{
    channel::Channel,
    quota::{Quota, ask_to_persist, quota},
    web_storage::WebStorage,
};
use crate::ports::{Ports, Random, StoreError};
pub(super) use fetch::chunks;

/// Begins the name of everything that Footnote keeps, because other apps may share the origin.
pub const PREFIX: &str = "footnote:";

pub fn ports() -> Ports {
    Ports {
        http: Rc::new(fetch::Fetch),
        clock: Rc::new(clock::PageClock::new()),
        random: Rc::new(Crypto),
        local: Rc::new(WebStorage::local()),
        durable: Rc::new(database::Database::default()),
        locks: Rc::new(locks::WebLocks::default()),
        sandbox: Rc::new(super::sandbox::QuickJs),
    }
}

static SEALED: AtomicBool = AtomicBool::new(false);

/// From now on this page can delete from storage but not add to it, so that nothing forgotten comes back.
pub fn seal() {
    SEALED.store(true, Ordering::Relaxed);
}

pub fn is_sealed() -> bool {
    SEALED.load(Ordering::Relaxed)
}

struct Crypto;

impl Random for Crypto {
    fn fill(&self, bytes: &mut [u8]) {
        // Every browser that runs WebAssembly has this, and no weaker source would do for secrets.
        window().crypto().and_then(|crypto| crypto.get_random_values_with_u8_array(bytes)).unwrap_throw();
    }
}

pub(super) fn window() -> Window {
    js_sys::global().unchecked_into()
}

/// A part of `navigator` that browsers leave out on pages served without https.
fn secure_api<T: JsCast>(name: &str) -> Option<T> {
    js_sys::Reflect::get(&window().navigator(), &name.into())
        .ok()
        .filter(JsValue::is_object)
        .map(JsCast::unchecked_into)
}

/// The options object `{ name: value }`.
fn option(name: &str, value: impl Into<JsValue>) -> js_sys::Object {
    let options = js_sys::Object::new();
    let _ = js_sys::Reflect::set(&options, &name.into(), &value.into());
    options
}

pub(super) fn store_error(error: JsValue) -> StoreError {
    match error.dyn_ref::<DomException>().map(DomException::name).as_deref() {
        Some("QuotaExceededError") => StoreError::Full,
        Some("ConstraintError") => StoreError::Taken,
        Some("SecurityError") | None => blocked(),
        Some(name) => StoreError::Unavailable(name.to_owned()),
    }
}

fn blocked() -> StoreError {
    StoreError::Unavailable("it is blocked for this site".to_owned())
}
