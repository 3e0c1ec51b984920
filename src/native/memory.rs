//! Stores and locks held in memory.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    ops::Bound,
    rc::{Rc, Weak},
};

use event_listener::Event;
use futures::future::ready;

use crate::ports::{DurableStore, LocalStore, Lock, Locks, Pending, StoreError, Write};

/// Serves as either kind of store. A clone is a snapshot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemoryStore(RefCell<BTreeMap<String, Rc<str>>>);

impl MemoryStore {
    pub fn value(&self, key: &str) -> Option<String> {
        self.0.borrow().get(key).map(|value| value.to_string())
    }

    /// Every key and value whose key starts with `prefix`, in key order.
    pub fn entries(&self, prefix: &str) -> Vec<(String, Rc<str>)> {
        let entries = self.0.borrow();
        let onward = entries.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        onward.take_while(|(key, _)| key.starts_with(prefix)).map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    /// Applies all of `batch` or none of it.
    pub fn apply(&self, batch: Vec<Write>) -> Result<(), StoreError> {
        let mut entries = self.0.borrow_mut();
        let mut replaced = Vec::new();
        for write in batch {
            match write {
                Write::Add(key, _) if entries.contains_key(&key) => {
                    for (key, old) in replaced.into_iter().rev() {
                        match old {
                            Some(old) => entries.insert(key, old),
                            None => entries.remove(&key),
                        };
                    }
                    return Err(StoreError::Taken);
                }
                Write::Put(key, value) | Write::Add(key, value) => {
                    replaced.push((key.clone(), entries.insert(key, value.into())));
                }
                Write::Delete(key) => replaced.push((key.clone(), entries.remove(&key))),
                Write::DeletePrefix(prefix) => {
                    let removed = entries.extract_if(.., |key, _| key.starts_with(&prefix));
                    replaced.extend(removed.map(|(key, old)| (key, Some(old))));
                }
            }
        }
        Ok(())
    }

    /// Takes on the contents of `snapshot`.
    pub fn restore(&self, snapshot: &Self) {
        self.0.replace(snapshot.clone().0.into_inner());
    }
}

impl LocalStore for MemoryStore {
    fn get(&self, key: &str) -> Option<String> {
        self.value(key)
    }

    fn set(&self, key: &str, value: &str) -> Result<(), StoreError> {
        self.apply(vec![Write::Put(key.into(), value.into())])
    }

    fn remove(&self, key: &str) {
        self.0.borrow_mut().remove(key);
    }

    fn keys(&self, prefix: &str) -> Vec<String> {
        self.entries(prefix).into_iter().map(|(key, _)| key).collect()
    }
}

impl DurableStore for MemoryStore {
    fn get(&self, key: &str) -> Pending<'static, Result<Option<String>, StoreError>> {
        Box::pin(ready(Ok(self.value(key))))
    }

    fn scan(&self, prefix: &str) -> Pending<'static, Result<Vec<(String, String)>, StoreError>> {
        Box::pin(ready(Ok(self.entries(prefix).into_iter().map(|(key, value)| (key, value.to_string())).collect())))
    }

    fn write(&self, batch: Vec<Write>) -> Pending<'static, Result<(), StoreError>> {
        Box::pin(ready(self.apply(batch)))
    }
}

#[derive(Default)]
pub struct MemoryLocks(RefCell<BTreeMap<String, Weak<Holder>>>);

struct Holder(Rc<Loss>);

#[derive(Default)]
struct Loss {
    happened: Cell<bool>,
    event: Event,
}

impl Locks for MemoryLocks {
    fn acquire(&self, name: &str, force: bool) -> Pending<'static, Option<Box<dyn Lock>>> {
        let mut holders = self.0.borrow_mut();
        if let Some(holder) = holders.get(name).and_then(Weak::upgrade) {
            if !force {
                return Box::pin(ready(None));
            }
            holder.0.happened.set(true);
            holder.0.event.notify(usize::MAX);
        }
        let holder = Rc::new(Holder(Rc::default()));
        holders.insert(name.into(), Rc::downgrade(&holder));
        Box::pin(ready(Some(Box::new(holder) as Box<dyn Lock>)))
    }
}

impl Lock for Rc<Holder> {
    fn lost(&self) -> Pending<'static, ()> {
        let loss = self.0.clone();
        Box::pin(async move {
            if !loss.happened.get() {
                loss.event.listen().await;
            }
        })
    }
}
