//! The on-device models' shelf in Cache Storage, and their engine in a worker.

use std::rc::Rc;

use futures::{FutureExt, StreamExt};
use js_sys::{Array, Promise, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Cache, CacheStorage, HtmlInputElement, Request, Response, WorkerType};

use super::{
    platform::{PREFIX, chunks, is_sealed, store_error, window},
    worker::Worker,
};
use crate::{
    device::{Chunks, Device},
    ports::{Engine, Engines, Pending, Ports, Shelf, StoreError},
};

/// A cache files its entries by address. This one is never fetched.
const SHELF: &str = "https://models.invalid/";

pub fn device(ports: Ports) -> Device {
    Device::new(ports, Rc::new(Browser), Rc::new(Browser))
}

/// In gigabytes, roughly. Only some browsers say.
pub fn memory() -> Option<f64> {
    Reflect::get(&window().navigator(), &"deviceMemory".into()).ok()?.as_f64()
}

/// The files in a file field, each with its size. The field is left empty, so that the same may be chosen again.
pub fn chosen_files(field: &HtmlInputElement) -> Vec<(usize, Chunks)> {
    let files = field.files().into_iter().flat_map(|files| (0..).map_while(move |index| files.get(index)));
    let files = files.map(|file| (file.size() as usize, chunks(file.stream()).boxed_local())).collect();
    field.set_value("");
    files
}

struct Browser;

async fn settled<T: JsCast>(promise: Promise) -> Result<T, StoreError> {
    JsFuture::from(promise).await.map(JsCast::unchecked_into).map_err(store_error)
}

fn caches() -> Result<CacheStorage, StoreError> {
    let caches = window().caches().ok().filter(|caches| caches.is_object());
    caches.ok_or_else(|| StoreError::Unavailable("the page is not served over https".to_owned()))
}

async fn cache() -> Result<Cache, StoreError> {
    settled(caches()?.open(&format!("{PREFIX}models"))).await
}

impl Shelf for Browser {
    fn get<'a>(&'a self, key: &'a str) -> Pending<'a, Option<Vec<u8>>> {
        async move {
            let found: JsValue = settled(caches().ok()?.match_with_str(&format!("{SHELF}{key}"))).await.ok()?;
            let buffer: JsValue = settled(found.dyn_into::<Response>().ok()?.array_buffer().ok()?).await.ok()?;
            Some(Uint8Array::new(&buffer).to_vec())
        }
        .boxed_local()
    }

    fn put<'a>(&'a self, key: &'a str, bytes: &'a [u8]) -> Pending<'a, Result<(), StoreError>> {
        async move {
            let cache = cache().await?;
            if is_sealed() {
                return Err(StoreError::Unavailable("everything is being erased".to_owned()));
            }
            let response = Response::new_with_opt_js_u8_array(Some(&Uint8Array::from(bytes))).map_err(store_error)?;
            settled::<JsValue>(cache.put_with_str(&format!("{SHELF}{key}"), &response)).await.map(drop)
        }
        .boxed_local()
    }

    fn remove<'a>(&'a self, folder: &'a str) -> Pending<'a, Result<(), StoreError>> {
        async move {
            // Where there is no cache, nothing was ever kept.
            let Ok(cache) = cache().await else { return Ok(()) };
            for entry in settled::<Array>(cache.keys()).await?.iter().map(Request::unchecked_from_js) {
                if entry.url().starts_with(&format!("{SHELF}{folder}")) {
                    settled::<JsValue>(cache.delete_with_request(&entry)).await?;
                }
            }
            Ok(())
        }
        .boxed_local()
    }
}

impl Engines for Browser {
    fn start(&self) -> Pending<'static, Result<Box<dyn Engine>, String>> {
        async {
            let worker = Worker::script("encoder-worker.js", WorkerType::Classic).await;
            Ok(Box::new(worker.map_err(|error| error.to_string())?) as Box<dyn Engine>)
        }
        .boxed_local()
    }
}

impl Engine for Worker {
    fn call<'a>(&'a mut self, request: &'a str, bytes: &'a [u8]) -> Pending<'a, Result<String, String>> {
        async move {
            let reply = Worker::call(self, request, Some(Uint8Array::from(bytes)), &mut drop).await;
            reply.map(|reply| reply.text).map_err(|error| error.to_string())
        }
        .boxed_local()
    }
}
