//! Web Locks, which end with the tab that holds them.

use std::{cell::RefCell, rc::Rc};

use futures::{
    FutureExt,
    channel::oneshot,
    future::{Either, Shared, pending, ready, select},
};
use js_sys::{Object, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use super::{PREFIX, option, secure_api};
use crate::ports::{Lock, Locks, Pending};

#[wasm_bindgen]
extern "C" {
    type LockManager;

    /// Holds the lock until the promise from `granted` settles. Rejects if the lock is stolen or refused.
    #[wasm_bindgen(method)]
    fn request(this: &LockManager, name: &str, options: &Object, granted: &JsValue) -> Promise;
}

/// Finishes when the browser has ended a lock: true if it was taken by force.
type Ending = Shared<Pending<'static, bool>>;

#[derive(Default)]
pub struct WebLocks {
    /// Letting go takes a moment, and a request made meanwhile would find this tab in its own way.
    last_released: Rc<RefCell<Option<Ending>>>,
}

impl Locks for WebLocks {
    fn acquire(&self, name: &str, force: bool) -> Pending<'static, Option<Box<dyn Lock>>> {
        let Some(manager) = secure_api::<LockManager>("locks") else { return Box::pin(ready(unguarded())) };
        let name = [PREFIX, name].concat();
        let last_released = self.last_released.clone();
        Box::pin(async move {
            let releasing = last_released.borrow().clone();
            if let Some(releasing) = releasing {
                releasing.await;
            }
            let (tell, told) = oneshot::channel();
            let (release, released) = oneshot::channel::<()>();
            let granted = Closure::once_into_js(move |lock: JsValue| {
                let _ = tell.send(lock.is_truthy());
                future_to_promise(released.map(|_| Ok(JsValue::UNDEFINED)))
            });
            let request = manager.request(&name, &option(if force { "steal" } else { "ifAvailable" }, true), &granted);
            let ending = JsFuture::from(request).map(|end| end.is_err()).boxed_local().shared();
            match select(told, ending.clone()).await {
                Either::Left((Ok(true), _)) => Some(Box::new(Held { _release: release, ending, last_released }) as _),
                Either::Left(_) => None,
                // Refused outright, as where the site's storage is blocked.
                Either::Right(_) => unguarded(),
            }
        })
    }
}

struct Held {
    _release: oneshot::Sender<()>,
    ending: Ending,
    last_released: Rc<RefCell<Option<Ending>>>,
}

impl Lock for Held {
    fn lost(&self) -> Pending<'static, ()> {
        let ending = self.ending.clone();
        Box::pin(async move {
            if !ending.await {
                pending().await
            }
        })
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.last_released.replace(Some(self.ending.clone()));
    }
}

/// Stands in where the browser offers no locks.
struct Unguarded;

impl Lock for Unguarded {
    fn lost(&self) -> Pending<'static, ()> {
        Box::pin(pending())
    }
}

fn unguarded() -> Option<Box<dyn Lock>> {
    Some(Box::new(Unguarded))
}
