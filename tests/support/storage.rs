//! The two stores, with the ways in which a browser's can fail.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use footnote::{
    native::MemoryStore,
    ports::{Clock, DurableStore, LocalStore, Millis, Pending, StoreError, Write},
};

use super::VirtualClock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Store {
    Local,
    Durable,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub local: MemoryStore,
    pub durable: MemoryStore,
}

type Hook = Box<dyn FnMut(Store, &[Write]) -> Result<(), StoreError>>;

pub struct Storage {
    /// The contents, for a test to read or change with no fault and no count.
    pub local: MemoryStore,
    pub durable: MemoryStore,
    /// In UTF-16 units, keys included.
    pub local_quota: Cell<Option<usize>>,
    pub durable_quota: Cell<Option<usize>>,
    /// Fails every read and write of the durable store.
    pub durable_blocked: Cell<bool>,
    /// How long the durable store takes. A write dropped before then is not applied.
    pub durable_delay: Cell<Millis>,
    clock: Rc<VirtualClock>,
    hook: RefCell<Option<Hook>>,
    writes: Cell<usize>,
    last_write: Cell<Option<usize>>,
}

impl Storage {
    pub(super) fn new(clock: Rc<VirtualClock>) -> Self {
        Self {
            local: MemoryStore::default(),
            durable: MemoryStore::default(),
            local_quota: Cell::new(None),
            durable_quota: Cell::new(None),
            durable_blocked: Cell::new(false),
            durable_delay: Cell::new(0),
            clock,
            hook: RefCell::new(None),
            writes: Cell::new(0),
            last_write: Cell::new(None),
        }
    }

    /// `hook` sees each write first, and can fail it.
    pub fn before_write(&self, hook: impl FnMut(Store, &[Write]) -> Result<(), StoreError> + 'static) {
        self.hook.replace(Some(Box::new(hook)));
    }

    /// Writes that succeeded, in both stores together.
    pub fn writes(&self) -> usize {
        self.writes.get()
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { local: self.local.clone(), durable: self.durable.clone() }
    }

    pub fn restore(&self, snapshot: &Snapshot) {
        self.local.restore(&snapshot.local);
        self.durable.restore(&snapshot.durable);
    }

    /// UTF-16 units in use, keys included.
    pub fn used(&self, store: Store) -> usize {
        let entries = self.parts(store).0.entries("");
        entries.iter().map(|(key, value)| key.encode_utf16().count() + value.encode_utf16().count()).sum()
    }

    /// Whether the tab has crashed, in `World::run_and_crash`.
    pub fn frozen(&self) -> bool {
        self.last_write.get().is_some_and(|last| self.writes() >= last)
    }

    pub(super) fn freeze_after(&self, writes: Option<usize>) {
        self.last_write.set(writes.map(|writes| self.writes().saturating_add(writes)));
    }

    fn parts(&self, store: Store) -> (&MemoryStore, Option<usize>) {
        match store {
            Store::Local => (&self.local, self.local_quota.get()),
            Store::Durable => (&self.durable, self.durable_quota.get()),
        }
    }

    fn write(&self, store: Store, batch: Vec<Write>) -> Result<(), StoreError> {
        if self.frozen() {
            return Ok(());
        }
        if let Some(hook) = self.hook.borrow_mut().as_mut() {
            hook(store, &batch)?;
        }
        let (contents, quota) = self.parts(store);
        let before = quota.map(|quota| (quota.max(self.used(store)), contents.clone()));
        contents.apply(batch)?;
        if let Some((room, before)) = before
            && self.used(store) > room
        {
            contents.restore(&before);
            return Err(StoreError::Full);
        }
        self.writes.set(self.writes() + 1);
        Ok(())
    }

    async fn open_durable(&self) -> Result<(), StoreError> {
        self.clock.sleep(self.durable_delay.get()).await;
        if self.durable_blocked.get() { Err(StoreError::Unavailable("blocked".into())) } else { Ok(()) }
    }
}

pub(super) struct Local(pub Rc<Storage>);

impl LocalStore for Local {
    fn get(&self, key: &str) -> Option<String> {
        self.0.local.value(key)
    }

    fn set(&self, key: &str, value: &str) -> Result<(), StoreError> {
        self.0.write(Store::Local, vec![Write::Put(key.into(), value.into())])
    }

    fn remove(&self, key: &str) {
        let _ = self.0.write(Store::Local, vec![Write::Delete(key.into())]);
    }

    fn keys(&self, prefix: &str) -> Vec<String> {
        self.0.local.keys(prefix)
    }
}

pub(super) struct Durable(pub Rc<Storage>);

impl DurableStore for Durable {
    fn get(&self, key: &str) -> Pending<'static, Result<Option<String>, StoreError>> {
        let (storage, key) = (self.0.clone(), key.to_owned());
        Box::pin(async move { storage.open_durable().await.map(|()| storage.durable.value(&key)) })
    }

    fn scan(&self, prefix: &str) -> Pending<'static, Result<Vec<(String, String)>, StoreError>> {
        let (storage, prefix) = (self.0.clone(), prefix.to_owned());
        Box::pin(async move {
            storage.open_durable().await?;
            storage.durable.scan(&prefix).await
        })
    }

    fn write(&self, batch: Vec<Write>) -> Pending<'static, Result<(), StoreError>> {
        let storage = self.0.clone();
        Box::pin(async move {
            storage.open_durable().await?;
            let written = storage.write(Store::Durable, batch);
            // A tab that has crashed never hears that its write ended.
            if storage.frozen() { std::future::pending().await } else { written }
        })
    }
}
