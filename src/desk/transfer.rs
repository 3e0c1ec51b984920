//! Runs, documents and settings as one JSON file, and back. No key is ever in it.

use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

use super::{
    Desk, Status, Summary,
    history::{PINNED, TITLE, index_of},
    runs::{is_id, lock_name},
};
use crate::{
    graph::{Entry, FORMAT, Journal, Record, Rest, Run},
    ports::{StoreError, Write},
    research::{Pause, Research, documents_shown, fingerprint},
    sources::documents::Library,
};

pub const MAX_IMPORT_BYTES: usize = 500_000_000;

const READ_AT_ONCE: usize = 8;
const LIBRARY: &str = "library/";
const SETTINGS: &str = "settings/";

#[derive(Default, Serialize, Deserialize)]
struct File {
    footnote: u32,
    #[serde(default)]
    runs: Vec<ExportedRun>,
    /// Stored records, each with its key.
    #[serde(default)]
    library: Vec<(String, String)>,
    #[serde(default)]
    settings: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
struct ExportedRun {
    id: String,
    title: Option<String>,
    #[serde(default)]
    pinned: bool,
    /// Its log, line for line, so that even one that cannot be read is carried whole.
    lines: Vec<String>,
}

pub struct Export {
    pub json: String,
    /// It holds text from the person's documents, which they should be told before it is saved.
    pub private: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Imported {
    pub runs: Vec<String>,
    /// Runs that were here already, in full.
    pub skipped: usize,
    pub has_documents: bool,
    /// Documents that were left out because the library is full.
    pub documents_without_room: usize,
    /// Only settings that this browser had no value for are taken.
    pub settings: usize,
}

impl Desk {
    pub async fn export(&self, id: &str) -> Result<Export, String> {
        let private = self.load(id).await.map_or(true, |run| !documents_shown(&run.log()).is_empty());
        Ok(encode(File { runs: vec![self.exported(id).await?], ..File::default() }, private))
    }

    pub async fn export_everything(&self) -> Result<Export, String> {
        let ports = &self.0.ports;
        let history = self.whole_history().await.map_err(not_read)?;
        let runs = stream::iter(&history).map(|summary| self.exported(&summary.id)).buffered(READ_AT_ONCE);
        let mut file = File { runs: runs.try_collect().await?, ..File::default() };
        file.library = ports.durable.scan(LIBRARY).await.map_err(not_read)?;
        file.settings = ports
            .local
            .keys(SETTINGS)
            .into_iter()
            .filter_map(|key| Some((key.clone(), ports.local.get(&key)?)))
            .collect();
        let private = !file.library.is_empty() || history.iter().any(|summary| summary.private);
        let export = encode(file, private);
        if export.json.len() > MAX_IMPORT_BYTES {
            return Err(format!("{} Export runs one by one, or delete large documents first.", too_large()));
        }
        Ok(export)
    }

    pub(super) async fn lines(&self, id: &str) -> Result<Vec<String>, StoreError> {
        match self.already_open(id) {
            Some(run) => Ok(run.0.run.lines()),
            None => Journal::new(&self.0.ports, id).raw().await,
        }
    }

    async fn exported(&self, id: &str) -> Result<ExportedRun, String> {
        let pinned = matches!(self.0.ports.durable.get(&format!("{PINNED}{id}")).await, Ok(Some(_)));
        let lines = self.lines(id).await.map_err(not_read)?;
        Ok(ExportedRun { id: id.to_owned(), title: self.title(id).await, pinned, lines })
    }

    /// Adds what the file holds, and replaces nothing.
    pub async fn import(&self, json: &str) -> Result<Imported, String> {
        if json.len() > MAX_IMPORT_BYTES {
            return Err(too_large());
        }
        let file: File = serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|_| {
            "This is not a Footnote export, or it is cut short. Choose the JSON file that Footnote saved.".to_owned()
        })?;
        if file.footnote > FORMAT {
            return Err("A newer release of Footnote made this file. Reload the page to update, then import it again."
                .to_owned());
        }
        let ports = &self.0.ports;
        let mut imported = Imported::default();
        let outcome = self.import_runs(file.runs, &mut imported).await;
        // Told once at the end, since every list that hears of a change reads the whole history again.
        imported.runs.iter().for_each(|id| self.changed(id));
        outcome?;
        let records = file.library.into_iter().filter(|(key, _)| key.starts_with(LIBRARY)).collect();
        let (stored, without_room) = Library::new(ports.clone()).restore(records).await.map_err(not_stored)?;
        (imported.has_documents, imported.documents_without_room) = (stored > 0, without_room);
        for (key, value) in
            file.settings.iter().filter(|(key, _)| key.starts_with(SETTINGS) && ports.local.get(key).is_none())
        {
            ports.local.set(key, value).map_err(not_stored)?;
            imported.settings += 1;
        }
        Ok(imported)
    }

    async fn import_runs(&self, runs: Vec<ExportedRun>, imported: &mut Imported) -> Result<(), String> {
        for run in runs.into_iter().filter(|run| !run.lines.is_empty()) {
            match self.import_run(run).await? {
                Some(id) => imported.runs.push(id),
                None => imported.skipped += 1,
            }
            self.0.ports.clock.breathe().await;
        }
        Ok(())
    }

    /// The id to import a run under, or `None` if it is here already. A run that has gone another way than this
    /// browser's copy takes an id made from its lines, so that a second import finds it.
    async fn place_for(&self, id: &str, lines: &[String]) -> Result<Option<String>, StoreError> {
        let age: String = id.chars().filter(char::is_ascii_alphanumeric).take(11).collect();
        let own = age + &fingerprint(lines.iter().map(String::as_str));
        for id in [id, &own].into_iter().filter(|id| is_id(id)) {
            match self.lines(id).await? {
                here if here.is_empty() => return Ok(Some(id.to_owned())),
                here if here.starts_with(lines) && !self.trashed().await.contains(id) => return Ok(None),
                _ => {}
            }
        }
        Ok(Some(self.new_id()))
    }

    async fn import_run(
        &self,
        ExportedRun { id, title, pinned, mut lines }: ExportedRun,
    ) -> Result<Option<String>, String> {
        let ports = &self.0.ports;
        let Some(id) = self.place_for(&id, &lines).await.map_err(not_stored)? else { return Ok(None) };
        let mut records = vec![Summary::unreadable(&id).write()];
        if let Ok(mut log) = Run::<Research>::parse(&lines) {
            // The pause is stored with the rest, so that no crash can leave the run free to spend.
            if Status::of(&log).goes_on_by_itself() {
                let pause = Entry(ports.clock.now(), log.next_input(), Record::Rested(Rest::Paused(Pause::Imported)));
                lines.extend(serde_json::to_string(&pause));
                log.push(pause);
            }
            let (state, status) = (log.state(), Status::of(&log));
            if !state.request.question.is_empty() {
                records = index_of(Summary::of(&id, &log, &state, &status), &state, &status);
            }
        }
        records.extend(title.map(|title| Write::Put(format!("{TITLE}{id}"), title)));
        records.extend(pinned.then(|| Write::Put(format!("{PINNED}{id}"), String::new())));
        let _lock = ports.locks.acquire(&lock_name(&id), true).await;
        Journal::new(ports, &id).replace(lines, records).await.map_err(not_stored)?;
        Ok(Some(id))
    }
}

fn encode(file: File, private: bool) -> Export {
    Export { json: serde_json::to_string(&File { footnote: FORMAT, ..file }).unwrap_or_default(), private }
}

fn too_large() -> String {
    format!("An export can hold at most {} MB, and this one is larger.", MAX_IMPORT_BYTES / 1_000_000)
}

fn not_stored(error: StoreError) -> String {
    format!("The import stopped part-way: {error}. Free some space and import the file again; nothing is added twice.")
}

fn not_read(error: StoreError) -> String {
    format!(
        "Storage could not be read, because {error}. Reload the page and try again, or download an open run from its own screen."
    )
}
