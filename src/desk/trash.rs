//! Deleting runs, with a minute in which to change one's mind.

use std::collections::BTreeSet;

use super::{
    Desk, Status,
    history::{ACTIVE, PINNED, SUMMARY, TEXT, TITLE, TRASH, not_saved},
    runs::lock_name,
};
use crate::{
    graph::Journal,
    ports::{Millis, StoreError, Write},
};

/// How long a deleted run can be brought back.
const UNDO: Millis = 60_000;

impl Desk {
    /// Stops the run and hides it. It is erased a minute later, unless it is restored. False if it had to be erased at once.
    pub async fn delete(&self, id: &str) -> Result<bool, String> {
        if let Ok(run) = self.load(id).await
            && matches!(run.status(), Status::Working | Status::Elsewhere | Status::Held(_) | Status::Paused(_))
        {
            run.stop().await?;
        }
        match self.mark(TRASH, id, Some(self.0.ports.clock.now().to_string())).await {
            Ok(()) => {}
            // There is no room or no database even for the mark, and freeing room may be what the person wants.
            Err(_) => {
                return self.erase(id).await.map(|()| false).map_err(|error| {
                    format!("The run may not be wholly erased: {error}. Reload the page and look again.")
                });
            }
        }
        let desk = self.clone();
        self.spawn(async move {
            desk.0.ports.clock.sleep(UNDO + 1_000).await;
            desk.empty_trash().await;
        });
        Ok(true)
    }

    pub async fn restore(&self, id: &str) -> Result<(), String> {
        if self.0.ports.durable.get(&format!("{TRASH}{id}")).await.ok().flatten().is_none() {
            return Err("That run has already been erased.".to_owned());
        }
        self.mark(TRASH, id, None).await.map_err(not_saved)
    }

    pub(super) async fn empty_trash(&self) {
        let now = self.0.ports.clock.now();
        for (id, deleted) in self.by_run(TRASH).await {
            if deleted.parse().is_ok_and(|deleted| now.saturating_sub(deleted) >= UNDO) {
                self.erase(&id).await.ok();
            }
        }
    }

    async fn erase(&self, id: &str) -> Result<(), StoreError> {
        let _lock = self.0.ports.locks.acquire(&lock_name(id), true).await;
        self.0.open.borrow_mut().remove(id);
        self.0.unsaved.borrow_mut().remove(id);
        let records =
            [ACTIVE, SUMMARY, TEXT, TITLE, PINNED, TRASH].map(|prefix| Write::Delete(format!("{prefix}{id}")));
        let outcome = Journal::new(&self.0.ports, id).replace(Vec::new(), records.into()).await;
        self.changed(id);
        outcome
    }

    pub(super) async fn trashed(&self) -> BTreeSet<String> {
        self.by_run(TRASH).await.into_keys().collect()
    }
}
