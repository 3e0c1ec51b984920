//! The stored documents: listing, adding, searching, loading and deleting them.

use std::{borrow::Cow, collections::BTreeSet, rc::Rc};

use async_lock::Mutex;
use futures::FutureExt;

use super::{
    Entry, MAX_CELLS_FOR_CODE, MAX_DOCUMENTS, Record, Refusal, cell_count, index,
    records::{ENTRIES, Piece, UNFINISHED, owner, pieces_prefix},
};
use crate::{
    evidence::{Document, Origin},
    model::Watcher,
    ports::{Pending, Ports, StoreError, Write},
    sources::{Freshness, Hit, Query, Source, SourceError, SourceFault},
};

/// The most hits of one search. A library no larger than this offers every document, matching or not, since a
/// question such as "summarise this", or one in another language, shares no word with its answer.
const MAX_HITS: usize = 8;
/// How much is written in one transaction.
const BATCH_BYTES: usize = 256 << 10;
const ROWS_BETWEEN_BREATHS: usize = 512;

#[derive(Clone)]
pub struct Library {
    ports: Ports,
    /// The last documents read, which researchers share and come back to for a quote's context.
    loaded: Rc<Mutex<Vec<Rc<Document>>>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    /// Newest first.
    pub documents: Vec<Entry>,
    /// The ids of entries that are damaged or that a newer version wrote. They stay until the person deletes them.
    pub unreadable: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Addition {
    New(Entry),
    /// The library had this text already, under the name in this entry.
    Known(Entry),
}

impl Library {
    pub fn new(ports: Ports) -> Self {
        Self { ports, loaded: Rc::default() }
    }

    pub async fn list(&self) -> Result<Listing, StoreError> {
        let mut listing = Listing::default();
        for (key, json) in self.ports.durable.scan(ENTRIES).await? {
            let id = key.strip_prefix(ENTRIES).unwrap_or(&key);
            match Entry::parse(&json).filter(|entry| entry.origin.id == id) {
                Some(entry) => listing.documents.push(entry),
                None => listing.unreadable.push(id.to_owned()),
            }
        }
        listing.documents.sort_by_key(|entry| std::cmp::Reverse(entry.origin.retrieved));
        Ok(listing)
    }

    /// Refuses if the library is full, so that no file need be read in vain.
    pub async fn check_room(&self) -> Result<(), Refusal> {
        let documents = self.ports.durable.scan(ENTRIES).await?.len();
        if documents < MAX_DOCUMENTS { Ok(()) } else { Err(Refusal::LibraryFull) }
    }

    /// Stores what [`super::pack`] made. The entry is written last, so a document is listed whole or not at all.
    /// `progress` hears how many records are stored, of how many.
    pub async fn add(
        &self,
        mut entry: Entry,
        records: Vec<Record>,
        progress: &dyn Fn(usize, usize),
    ) -> Result<Addition, Refusal> {
        let (store, id) = (&self.ports.durable, entry.origin.id.clone());
        let (entry_key, marker) = (format!("{ENTRIES}{id}"), format!("{UNFINISHED}{id}"));
        let _lock = self.ports.locks.acquire(&marker, false).await.ok_or(Refusal::Busy)?;
        if let Some(json) = store.get(&entry_key).await? {
            return Entry::parse(&json).map(Addition::Known).ok_or(Refusal::UnreadableCopy);
        }
        self.check_room().await?;
        entry.origin.title = unused_name(&entry.origin.title, &self.list().await?.documents);
        let mut batch = vec![Write::Put(marker.clone(), String::new())];
        let (mut bytes, total) = (0, records.len());
        let stored = async {
            for (done, (key, value)) in records.into_iter().enumerate() {
                bytes += value.len();
                batch.push(Write::Put(key, value));
                if bytes >= BATCH_BYTES {
                    store.write(std::mem::take(&mut batch)).await?;
                    bytes = 0;
                    progress(done, total);
                }
            }
            entry.origin.retrieved = self.ports.clock.now();
            batch.extend([Write::Put(entry_key, entry.to_json()), Write::Delete(marker)]);
            store.write(batch).await
        };
        if let Err(error) = stored.await {
            // If this fails too, the marker stays and `remove_unfinished` tries again.
            let _ = self.delete(&id).await;
            return Err(error.into());
        }
        Ok(Addition::New(entry))
    }

    /// Stores the documents among a backup's `records` that are not here yet, as far as there is room. Gives how many
    /// were stored, and how many found no room.
    pub async fn restore(&self, records: Vec<Record>) -> Result<(usize, usize), StoreError> {
        let Listing { mut documents, unreadable } = self.list().await?;
        let here: BTreeSet<String> = documents.iter().map(|entry| entry.origin.id.clone()).chain(unreadable).collect();
        let (entries, parts): (Vec<Record>, Vec<Record>) =
            records.into_iter().partition(|(key, _)| key.starts_with(ENTRIES));
        let (mut batch, mut taken, mut left_out) = (Vec::new(), BTreeSet::new(), 0);
        for (key, mut json) in entries.into_iter().filter(|(key, _)| !here.contains(owner(key))) {
            if here.len() + taken.len() >= MAX_DOCUMENTS {
                left_out += 1;
                continue;
            }
            if let Some(mut entry) = Entry::parse(&json) {
                entry.origin.title = unused_name(&entry.origin.title, &documents);
                json = entry.to_json();
                documents.push(entry);
            }
            taken.insert(owner(&key).to_owned());
            batch.extend([Write::Delete(format!("{UNFINISHED}{}", owner(&key))), Write::Put(key, json)]);
        }
        for (key, record) in parts {
            // A document that is here may have lost a record, which the backup mends.
            let is_lost = here.contains(owner(&key)) && self.ports.durable.get(&key).await?.is_none();
            if (is_lost || taken.contains(owner(&key))) && !key.starts_with(UNFINISHED) {
                batch.push(Write::Put(key, record));
            }
        }
        self.ports.durable.write(batch).await?;
        Ok((taken.len(), left_out))
    }

    pub async fn delete(&self, id: &str) -> Result<(), StoreError> {
        let mut batch = vec![Write::DeletePrefix(pieces_prefix(id))];
        let prefixes = (0..index::SHARDS).map(index::shard_prefix).chain([ENTRIES, UNFINISHED].map(str::to_owned));
        batch.extend(prefixes.map(|prefix| Write::Delete(prefix + id)));
        self.ports.durable.write(batch).await
    }

    /// Removes what was stored of any document whose adding was cancelled or cut off.
    pub async fn remove_unfinished(&self) -> Result<(), StoreError> {
        let store = &self.ports.durable;
        for (marker, _) in store.scan(UNFINISHED).await? {
            if let Some(_lock) = self.ports.locks.acquire(&marker, false).await
                && store.get(&marker).await?.is_some()
            {
                self.delete(marker.trim_start_matches(UNFINISHED)).await?;
            }
        }
        Ok(())
    }

    /// The documents that have a word of `query` in their name or text, best first.
    pub async fn find(&self, query: &str) -> Result<Vec<Entry>, StoreError> {
        Ok(self.rank(query).await?.into_iter().filter(|(score, _)| *score > 0.0).map(|(_, entry)| entry).collect())
    }

    async fn rank(&self, query: &str) -> Result<Vec<(f32, Entry)>, StoreError> {
        let entries = self.list().await?.documents;
        let mut ranked: Vec<_> = index::scores(&self.ports, &entries, query).await?.into_iter().zip(entries).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(ranked)
    }

    async fn load(&self, id: &str) -> Result<Rc<Document>, SourceError> {
        let json = self.ports.durable.get(&format!("{ENTRIES}{id}")).await.map_err(unavailable)?;
        let entry = json.as_deref().and_then(Entry::parse).ok_or_else(|| SourceError {
            kind: SourceFault::Missing,
            message: "That document is no longer in your library. Add it again to read it.".to_owned(),
        })?;
        let mut loaded = self.loaded.lock().await;

        if let Some(document) = loaded.iter().find(|known| known.origin == entry.origin) {
            return Ok(document.clone());
        }
        let mut document = self.folded(&entry).await?;
        if entry.is_folded() {
            self.unfold(&mut document).await;
        }
        let document = Rc::new(document);
        if loaded.len() == MAX_HITS {
            loaded.remove(0);
        }
        loaded.push(document.clone());
        Ok(document)
    }

    /// Quotes need only the sentences, so a table that is too large for code keeps just its count of rows. Freeing
    /// millions of cells at once, when the run ends, would freeze the page.
    async fn unfold(&self, document: &mut Document) {
        let rows: usize = document.tables.iter().map(|table| table.rows.len()).sum();
        let mut sentences = Vec::with_capacity(rows + document.sentences.len());
        for sentence in document.unfolded() {
            sentences.push(sentence.into_owned());
            if sentences.len() % ROWS_BETWEEN_BREATHS == 0 {
                self.ports.clock.breathe().await;
            }
        }
        document.sentences = sentences;
        for table in document.tables.iter_mut().filter(|table| cell_count(table) > MAX_CELLS_FOR_CODE) {
            for rows in table.rows.chunks_mut(ROWS_BETWEEN_BREATHS) {
                rows.fill(Vec::new());
                self.ports.clock.breathe().await;
            }
        }
    }

    /// Every wanted document that has a table, the best match for `query` first. Long tables stay folded.
    pub async fn with_tables(
        &self,
        query: &str,
        is_wanted: &dyn Fn(&Origin) -> bool,
    ) -> Result<Vec<Rc<Document>>, SourceError> {
        let mut documents = Vec::new();
        for (_, entry) in self.rank(query).await.map_err(unavailable)? {
            if entry.tables > 0 && is_wanted(&entry.origin) {
                documents.push(Rc::new(self.folded(&entry).await?));
            }
        }
        Ok(documents)
    }

    async fn folded(&self, entry: &Entry) -> Result<Document, SourceError> {
        let mut document = Document { origin: entry.origin.clone(), ..Document::default() };
        for number in 0..entry.pieces {
            self.ports.clock.breathe().await;
            self.add_piece(&mut document, number).await?;
        }
        Ok(document)
    }

    /// The start of a document as it was read, without loading the rest.
    pub async fn opening(&self, origin: Origin) -> Result<Document, SourceError> {
        let mut document = Document { origin, ..Document::default() };
        let mut number = 0;
        // A document with very many headings fills its first records with them.
        while document.unfolded().all(|sentence| sentence.text.is_empty()) {
            self.add_piece(&mut document, number).await?;
            number += 1;
        }
        document.sentences =
            document.unfolded().map(Cow::into_owned).take_while(|sentence| !sentence.text.is_empty()).collect();
        Ok(document)
    }

    async fn add_piece(&self, document: &mut Document, number: usize) -> Result<(), SourceError> {
        let key = format!("{}{number}", pieces_prefix(&document.origin.id));
        let json = self.ports.durable.get(&key).await.map_err(unavailable)?;
        let Some(piece) = json.and_then(|json| serde_json::from_str::<Piece>(&json).ok()) else {
            let name = &document.origin.title;
            let message = format!("Your library's copy of {name} is damaged. Delete it and add the file again.");
            return Err(SourceError { kind: SourceFault::Failed, message });
        };
        piece.append_to(document);
        Ok(())
    }
}

impl Source for Library {
    fn search<'a>(&'a self, query: &'a Query, _: &'a dyn Watcher) -> Pending<'a, Result<Vec<Hit>, SourceError>> {
        async move {
            let ranked = self.rank(&query.terms).await.map_err(unavailable)?;
            let small = ranked.len() <= MAX_HITS;
            let offered = ranked.into_iter().filter(|(score, _)| small || *score > 0.0).take(MAX_HITS);
            Ok(offered.map(|(_, entry)| Hit { title: entry.origin.title, locator: entry.origin.id }).collect())
        }
        .boxed_local()
    }

    fn read<'a>(&'a self, locator: &'a str, _: Freshness) -> Pending<'a, Result<Rc<Document>, SourceError>> {
        self.load(locator).boxed_local()
    }
}

/// "report (2).pdf" if the library has a "report.pdf", so that no two documents are cited alike.
fn unused_name(name: &str, documents: &[Entry]) -> String {
    let (stem, extension) = name.rfind('.').and_then(|dot| name.split_at_checked(dot)).unwrap_or((name, ""));
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{stem} ({number}){extension}")));
    names.find(|name| documents.iter().all(|entry| entry.origin.title != *name)).unwrap_or_default()
}

fn unavailable(error: StoreError) -> SourceError {
    let message = format!("Your documents could not be read, because {error}. Reload the page and try again.");
    SourceError { kind: SourceFault::Failed, message }
}
