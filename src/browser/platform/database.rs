//! IndexedDB as one ordered map. Each record is `[key, value]`, so that one `getAll` gives both.

use std::{cell::RefCell, rc::Rc};

use futures::{FutureExt, StreamExt, channel::mpsc::unbounded, future::Shared};
use gloo_events::EventListener;
use js_sys::{Array, JsString, Object};
use wasm_bindgen::prelude::*;
use web_sys::{EventTarget, IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransaction};

use super::{is_sealed, option, store_error, window};
use crate::ports::{DurableStore, Pending, StoreError, Write};

const NAME: &str = "footnote";
const VERSION: u32 = 1;
const STORE: &str = "records";

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type Connection;

    /// web-sys keeps the durability option behind its unstable flag.
    #[wasm_bindgen(method, catch)]
    fn transaction(this: &Connection, store: &str, mode: &str, options: &Object) -> Result<IdbTransaction, JsValue>;
}

type Opening = Shared<Pending<'static, Result<Connection, JsValue>>>;

/// Opens on first use.
#[derive(Clone, Default)]
pub struct Database(Rc<RefCell<Option<Opening>>>);

impl Database {
    async fn store(&self, mode: &str) -> Result<IdbObjectStore, JsValue> {
        if let Ok(store) = self.begin(mode).await {
            return Ok(store);
        }
        // A browser closes the connection when it suspends the tab or clears the site's data.
        self.0.take();
        self.begin(mode).await
    }

    async fn begin(&self, mode: &str) -> Result<IdbObjectStore, JsValue> {
        let opening = self.0.borrow_mut().get_or_insert_with(|| open().boxed_local().shared()).clone();
        opening.await?.transaction(STORE, mode, &option("durability", "strict"))?.object_store(STORE)
    }

    async fn get(self, key: String) -> Result<Option<String>, JsValue> {
        let record = result(&self.store("readonly").await?.get(&key.into())?).await?;
        Ok(pair(record).map(|(_, value)| value))
    }

    async fn scan(self, prefix: String) -> Result<Vec<(String, String)>, JsValue> {
        let request = self.store("readonly").await?.get_all_with_key(&starting_with(&prefix)?)?;
        Ok(result(&request).await?.unchecked_into::<Array>().iter().filter_map(pair).collect())
    }

    async fn write(self, batch: Vec<Write>) -> Result<(), JsValue> {
        let store = self.store("readwrite").await?;
        let transaction = store.transaction();
        if let Err(error) = batch.iter().try_for_each(|write| apply(&store, write).map(drop)) {
            let _ = transaction.abort();
            return Err(error);
        }
        if succeeded(&transaction, "complete", "abort").await { Ok(()) } else { Err(transaction.error().into()) }
    }
}

impl DurableStore for Database {
    fn get(&self, key: &str) -> Pending<'static, Result<Option<String>, StoreError>> {
        explained(self.clone().get(key.to_owned()))
    }

    fn scan(&self, prefix: &str) -> Pending<'static, Result<Vec<(String, String)>, StoreError>> {
        explained(self.clone().scan(prefix.to_owned()))
    }

    fn write(&self, batch: Vec<Write>) -> Pending<'static, Result<(), StoreError>> {
        explained(self.clone().write(batch))
    }
}

fn explained<T>(work: impl Future<Output = Result<T, JsValue>> + 'static) -> Pending<'static, Result<T, StoreError>> {
    Box::pin(work.map(|outcome| outcome.map_err(store_error)))
}

async fn open() -> Result<Connection, JsValue> {
    let request = window().indexed_db()?.ok_or(JsValue::NULL)?.open_with_u32(NAME, VERSION)?;
    let upgrading = request.clone();
    let _upgrade = EventListener::new(&request, "upgradeneeded", move |_| {
        let _ = upgrading.result().and_then(|made| made.unchecked_into::<IdbDatabase>().create_object_store(STORE));
    });
    let database: IdbDatabase = result(&request).await?.unchecked_into();
    let yielding = database.clone();
    // An open connection would hold up a later release's upgrade.
    EventListener::once(&database, "versionchange", move |_| yielding.close()).forget();
    Ok(database.unchecked_into())
}

fn apply(store: &IdbObjectStore, write: &Write) -> Result<IdbRequest, JsValue> {
    let record = |key: &String, value: &String| Array::of2(&key.into(), &value.into());
    match write {
        Write::Put(..) | Write::Add(..) if is_sealed() => Err(JsValue::NULL),
        Write::Put(key, value) => store.put_with_key(&record(key, value), &key.into()),
        Write::Add(key, value) => store.add_with_key(&record(key, value), &key.into()),
        Write::Delete(key) => store.delete(&key.into()),
        Write::DeletePrefix(prefix) => store.delete(&starting_with(prefix)?),
    }
}

fn pair(record: JsValue) -> Option<(String, String)> {
    let record: Array = record.dyn_into().ok()?;
    Some((record.get(0).as_string()?, record.get(1).as_string()?))
}

fn starting_with(prefix: &str) -> Result<JsValue, JsValue> {
    // Keys sort by UTF-16 unit, and this is the last one.
    let end = JsString::from(format!("{prefix}\u{ffff}"));
    IdbKeyRange::bound(&prefix.into(), &end).map(Into::into)
}

async fn result(request: &IdbRequest) -> Result<JsValue, JsValue> {
    if succeeded(request, "success", "error").await { request.result() } else { Err(request.error()?.into()) }
}

/// Waits for one of two events.
async fn succeeded(target: &EventTarget, success: &'static str, failure: &'static str) -> bool {
    let (sender, mut outcomes) = unbounded();
    let _listeners = [(success, true), (failure, false)].map(|(event, outcome)| {
        let sender = sender.clone();
        EventListener::new(target, event, move |_| drop(sender.unbounded_send(outcome)))
    });
    outcomes.next().await == Some(true)
}
