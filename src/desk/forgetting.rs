//! Takes a document out of every run that was shown it, in the history and in the bin.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Desk, OpenRun, Phase, Status, Summary,
    history::{REWRITTEN, index_of},
};
use crate::{
    graph::{Journal, LoadError},
    ports::{Millis, StoreError, Write},
    research::{Forgetting, Forgotten, Loss, documents_shown},
    sources::documents::Library,
};

/// How often a run that has been stopped is asked whether it has let go.
const STOPPING: Millis = 20;

impl Desk {
    /// What [`Self::forget_source`] would remove. It changes nothing.
    pub async fn loss_of_forgetting(&self, forgetting: Forgetting<'_>) -> Result<Loss, String> {
        Ok(self.runs_shown(forgetting).await?.1)
    }

    /// The document need not be in the library any more.
    pub async fn forget_source(&self, forgetting: Forgetting<'_>) -> Result<Loss, String> {
        let (runs, foreseen) = self.runs_shown(forgetting).await?;
        let mut loss = Loss { unreadable_runs: foreseen.unreadable_runs, ..Loss::default() };
        // Follow-ups go first, so that after a failure those from format 1 can still be found by the run before them.
        for (id, is_follow_up) in runs.into_iter().rev() {
            let run = self.load(&id).await.map_err(|error| error.to_string())?;
            loss.add(self.rewrite(&run, forgetting, is_follow_up).await?);
        }
        Ok(loss)
    }

    /// The names of the documents that runs still hold and the library does not, by id. A name may be empty.
    pub async fn deleted_documents(&self) -> Result<BTreeMap<String, String>, String> {
        let mut documents = BTreeMap::new();
        for id in self.every_run(|run| run.private || run.phase == Phase::Working).await? {
            let Some(run) = self.readable(&id).await? else { continue };
            for (id, name) in documents_shown(&run.log()) {
                let known: &mut String = documents.entry(id).or_default();
                if known.is_empty() {
                    *known = name;
                }
            }
        }
        let listing = Library::new(self.0.ports.clone()).list().await.map_err(not_read)?;
        for id in listing.documents.into_iter().map(|entry| entry.origin.id).chain(listing.unreadable) {
            documents.remove(&id);
        }
        Ok(documents)
    }

    /// When each run last lost a document. What a form remembers of it from before then may hold that document's words.
    pub async fn rewritten(&self) -> BTreeMap<String, Millis> {
        self.by_run(REWRITTEN).await.into_iter().filter_map(|(id, time)| Some((id, time.parse().ok()?))).collect()
    }

    /// Oldest first, each with whether it follows up another of them.
    async fn runs_shown(&self, forgetting: Forgetting<'_>) -> Result<(Vec<(String, bool)>, Loss), String> {
        let (mut runs, mut loss) = (Vec::<(String, bool)>::new(), Loss::default());
        for id in self.every_run(|_| true).await? {
            // A log that holds neither id has no link to follow, and need not be parsed.
            let text = self.lines(&id).await.map_err(not_read)?.concat();
            let holds = |id: &str| text.contains(&format!("\"{id}\""));
            if !holds(forgetting.source) && !runs.iter().any(|(earlier, _)| holds(earlier)) {
                continue;
            }
            let Some(run) = self.readable(&id).await? else {
                loss.unreadable_runs += 1;
                continue;
            };
            let earlier = run.state().request.earlier.clone();
            let is_follow_up = earlier.is_some_and(|(earlier, _)| runs.iter().any(|(known, _)| *known == earlier));
            if let Some(forgotten) = forgetting.apply(&run.log(), is_follow_up, 0) {
                loss.add(forgotten.loss);
                runs.push((id, is_follow_up));
            }
        }
        Ok((runs, loss))
    }

    /// Those in the bin too, which the history says nothing of.
    async fn every_run(&self, is_wanted: fn(&Summary) -> bool) -> Result<BTreeSet<String>, String> {
        let listed = self.whole_history().await.map_err(not_read)?.into_iter().filter(is_wanted);
        Ok(listed.map(|run| run.id).chain(self.trashed().await).collect())
    }

    async fn readable(&self, id: &str) -> Result<Option<OpenRun>, String> {
        self.0.ports.clock.breathe().await;
        match self.load(id).await {
            Err(error @ LoadError::OutOfReach(_)) => Err(error.to_string()),
            outcome => Ok(outcome.ok()),
        }
    }

    async fn rewrite(&self, run: &OpenRun, forgetting: Forgetting<'_>, is_follow_up: bool) -> Result<Loss, String> {
        let ports = &self.0.ports;
        if run.is_driving() || matches!(run.status(), Status::Working | Status::Elsewhere) {
            run.stop().await?;
        }
        while run.is_driving() {
            ports.clock.sleep(STOPPING).await;
        }
        let _lock = run.lock(true).await;
        run.0.run.catch_up().await.map_err(|error| error.to_string())?;
        let now = ports.clock.now();
        let Some(Forgotten { log, loss }) = forgetting.apply(&run.log(), is_follow_up, now) else {
            return Ok(Loss::default());
        };
        let (state, status) = (log.state(), Status::of(&log));
        let mut records = index_of(Summary::of(run.id(), &log, &state, &status), &state, &status);
        records.push(Write::Put(format!("{REWRITTEN}{}", run.id()), now.to_string()));
        let journal = Journal::new(ports, run.id());
        // localStorage is emptied first, since after the commit nothing would show that it still had words to lose.
        run.0.run.flush().await.ok();
        journal.archive().await;
        journal
            .replace(log.lines(), records)
            .await
            .map_err(|error| format!("A run could not be rewritten: {error}."))?;
        run.0.run.reload().await.map_err(|error| error.to_string())?;
        self.changed(run.id());
        Ok(loss)
    }
}

fn not_read(error: StoreError) -> String {
    format!("The runs could not be read, because {error}.")
}
