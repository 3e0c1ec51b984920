//! Pages already read, kept parsed in memory and in the durable store.

use std::{
    cell::RefCell,
    collections::{BTreeMap, VecDeque},
    pin::pin,
    rc::{Rc, Weak},
};

use async_lock::Semaphore;
use futures::future::{Either, select};

use super::{Freshness, SourceError, SourceFault, wiki::Wikis};
use crate::{
    evidence::Document,
    ports::{Millis, Pending, Ports, StoreError, Write},
};

pub const PAGE_EXPIRY: Millis = 24 * 3_600_000;
/// Past either limit, the oldest pages go.
pub const MAX_CACHE_BYTES: usize = 50_000_000;
pub const MAX_CACHED_PAGES: usize = 500;
const MEMORY_PAGES: usize = 128;
const MEMORY_BYTES: usize = 8_000_000;
/// A store that takes longer is treated as one that failed.
const STORE_PATIENCE: Millis = 1_000;

const PAGES: &str = "cache/pages/";
/// Each page's age and size, so that making room reads no page.
const SIZES: &str = "cache/sizes/";

/// One serves all the runs of a tab. Clones share it.
#[derive(Clone)]
pub struct PageCache(Rc<Shared>);

struct Shared {
    ports: Ports,
    /// Least recently used first, each with the size of its text.
    memory: RefCell<VecDeque<(String, Rc<Document>, usize)>>,
    reading: RefCell<BTreeMap<String, Weak<Semaphore>>>,
    writing: Semaphore,
    wikis: Wikis,
}

impl PageCache {
    pub fn new(ports: Ports) -> Self {
        let (memory, reading, wikis) = Default::default();
        Self(Rc::new(Shared { ports, memory, reading, writing: Semaphore::new(1), wikis }))
    }

    pub(super) fn wikis(&self) -> &Wikis {
        &self.0.wikis
    }

    /// The page under `key`, from `fetch` if no copy is fresh enough. Readers of one page share one fetch.
    pub(super) async fn read(
        &self,
        key: &str,
        freshness: Freshness,
        fetch: Pending<'_, Result<Rc<Document>, SourceError>>,
    ) -> Result<Rc<Document>, SourceError> {
        if freshness == Freshness::Stored {
            let message = "This page is no longer stored. Search for it again.".into();
            return self.stored(key).await.ok_or(SourceError { kind: SourceFault::Missing, message });
        }
        let (asked, earlier) = (self.0.ports.clock.now(), self.recall(key));
        let readers = self.readers(key);
        let _turn = readers.acquire().await;
        let fetched_meanwhile = |page: &Rc<Document>| {
            page.origin.retrieved >= asked && earlier.is_none_or(|earlier| !Rc::ptr_eq(&earlier, page))
        };
        let usable = match freshness {
            Freshness::Newest => self.recall(key).filter(fetched_meanwhile),
            _ => self
                .stored(key)
                .await
                .filter(|page| self.0.ports.clock.now().abs_diff(page.origin.retrieved) < PAGE_EXPIRY),
        };
        if let Some(page) = usable {
            return Ok(page);
        }
        let page = fetch.await?;
        self.keep(&[(key.into(), page.clone())]).await;
        Ok(page)
    }

    /// A copy of any age.
    pub(super) async fn stored(&self, key: &str) -> Option<Rc<Document>> {
        if let Some(page) = self.recall(key) {
            return Some(page);
        }
        let json = self.briefly(self.0.ports.durable.get(&format!("{PAGES}{key}"))).await??;
        self.0.ports.clock.breathe().await;
        let page: Rc<Document> = serde_json::from_str(&json).ok()?;
        // A fetch that ended meanwhile is newer.
        Some(self.recall(key).unwrap_or_else(|| {
            self.remember(key, &page);
            page
        }))
    }

    /// Never fails: a page that cannot be stored is only fetched again later.
    pub(super) async fn keep(&self, pages: &[(String, Rc<Document>)]) {
        let mut entries = Vec::new();
        for (key, page) in pages {
            self.remember(key, page);
            self.0.ports.clock.breathe().await;
            entries.extend(serde_json::to_string(page).ok().map(|json| (key.as_str(), json)));
        }
        if !entries.is_empty() {
            self.briefly(Box::pin(self.store(entries))).await;
        }
    }

    async fn store(&self, entries: Vec<(&str, String)>) -> Result<(), StoreError> {
        let Ports { durable, clock, .. } = &self.0.ports;
        let _turn = self.0.writing.acquire().await;
        let sizes = durable.scan(SIZES).await?;
        let mut oldest_first = BTreeMap::new();
        for (key, record) in &sizes {
            let key = key.strip_prefix(SIZES).unwrap_or(key);
            let (stored, size) = record.split_once(' ').unwrap_or_default();
            if entries.iter().all(|(replacing, _)| *replacing != key) {
                oldest_first.insert((stored, key), size.parse().unwrap_or(MAX_CACHE_BYTES));
            }
        }
        let mut bytes: usize = entries.iter().map(|(_, json)| json.len()).sum();
        let mut batch = Vec::new();
        for (newer, ((_, key), size)) in oldest_first.into_iter().rev().enumerate() {
            bytes = bytes.saturating_add(size);
            if bytes > MAX_CACHE_BYTES || newer + entries.len() >= MAX_CACHED_PAGES {
                batch.extend([PAGES, SIZES].map(|prefix| Write::Delete(format!("{prefix}{key}"))));
            }
        }
        for (key, json) in entries {
            batch.push(Write::Put(format!("{SIZES}{key}"), format!("{:015} {}", clock.now(), json.len())));
            batch.push(Write::Put(format!("{PAGES}{key}"), json));
        }
        match durable.write(batch).await {
            // Runs need the room more.
            Err(StoreError::Full) => {
                durable.write([PAGES, SIZES].map(|prefix| Write::DeletePrefix(prefix.into())).into()).await
            }
            written => written,
        }
    }

    async fn briefly<T>(&self, work: Pending<'_, Result<T, StoreError>>) -> Option<T> {
        match select(work, pin!(self.0.ports.clock.sleep(STORE_PATIENCE))).await {
            Either::Left((done, _)) => done.ok(),
            Either::Right(_) => None,
        }
    }

    fn readers(&self, key: &str) -> Rc<Semaphore> {
        let mut reading = self.0.reading.borrow_mut();
        reading.retain(|_, readers| readers.strong_count() > 0);
        let readers = reading.get(key).and_then(Weak::upgrade).unwrap_or_else(|| Rc::new(Semaphore::new(1)));
        reading.insert(key.into(), Rc::downgrade(&readers));
        readers
    }

    fn recall(&self, key: &str) -> Option<Rc<Document>> {
        let mut memory = self.0.memory.borrow_mut();
        let position = memory.iter().position(|(known, ..)| known == key)?;
        let entry = memory.remove(position)?;
        let page = entry.1.clone();
        memory.push_back(entry);
        Some(page)
    }

    fn remember(&self, key: &str, page: &Rc<Document>) {
        let mut memory = self.0.memory.borrow_mut();
        memory.retain(|(known, ..)| known != key);
        while memory.len() >= MEMORY_PAGES || memory.iter().map(|(.., size)| size).sum::<usize>() > MEMORY_BYTES {
            memory.pop_front();
        }
        memory.push_back((key.into(), page.clone(), page.sentences.iter().map(|sentence| sentence.text.len()).sum()));
    }
}
