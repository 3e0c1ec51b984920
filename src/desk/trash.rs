//! Deleting runs, by way of a bin from which they can be restored.

use std::collections::BTreeSet;

use super::{
    Desk, Status,
    history::{ACTIVE, PINNED, REWRITTEN, SUMMARY, TEXT, TITLE, TRASH, not_saved},
    runs::lock_name,
};
use crate::{
    graph::Journal,
    ports::{Millis, Write},
};

/// How long a deleted run can be brought back.
pub const DAYS_IN_THE_BIN: usize = 7;
const KEPT_FOR: Millis = DAYS_IN_THE_BIN as Millis * 24 * 60 * 60 * 1000;

impl Desk {
    /// Stops the run and puts it in the bin. False if it had to be erased at once.
    pub async fn delete(&self, id: &str) -> Result<bool, String> {
        if let Ok(run) = self.load(id).await
            && matches!(run.status(), Status::Working | Status::Elsewhere | Status::Held(_) | Status::Paused(_))
        {
            run.stop().await?;
        }
        match self.mark(TRASH, id, Some(self.0.ports.clock.now().to_string())).await {
            Ok(()) => Ok(true),
            // There is no room or no database even for the mark, and freeing room may be what the person wants.
            Err(_) => self.erase(id).await.map(|()| false),
        }
    }

    /// Whether the run is in the bin.
    pub async fn is_deleted(&self, id: &str) -> bool {
        matches!(self.0.ports.durable.get(&format!("{TRASH}{id}")).await, Ok(Some(_)))
    }

    pub async fn restore(&self, id: &str) -> Result<(), String> {
        if !self.is_deleted(id).await {
            return Err("That run is no longer in the bin.".to_owned());
        }
        self.mark(TRASH, id, None).await.map_err(not_saved)
    }

    pub(super) async fn empty_trash(&self) {
        let now = self.0.ports.clock.now();
        for (id, deleted) in self.by_run(TRASH).await {
            if deleted.parse().is_ok_and(|deleted| now.saturating_sub(deleted) >= KEPT_FOR) {
                self.erase(&id).await.ok();
            }
        }
    }

    /// Removes the run for good.
    pub async fn erase(&self, id: &str) -> Result<(), String> {
        let _lock = self.0.ports.locks.acquire(&lock_name(id), true).await;
        self.0.open.borrow_mut().remove(id);
        self.0.unsaved.borrow_mut().remove(id);
        let records = [ACTIVE, SUMMARY, TEXT, TITLE, PINNED, REWRITTEN, TRASH]
            .map(|prefix| Write::Delete(format!("{prefix}{id}")));
        let outcome = Journal::new(&self.0.ports, id).replace(Vec::new(), records.into()).await;
        self.changed(id);
        outcome.map_err(|error| format!("The run may not be wholly erased: {error}. Reload the page and look again."))
    }

    pub(super) async fn trashed(&self) -> BTreeSet<String> {
        self.by_run(TRASH).await.into_keys().collect()
    }
}
