//! Runs, documents and settings as one JSON file, and back. No key is ever in it.

use serde::{Deserialize, Serialize};

use super::{
    Desk, Status, Summary,
    history::{PINNED, TITLE},
    runs::{is_id, lock_name},
};
use crate::{
    agents::{Pause, Research},
    graph::{Entry, FORMAT, Journal, Record, Rest, Run},
    ports::Write,
};

pub const MAX_IMPORT_BYTES: usize = 500_000_000;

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
    /// Only settings that this browser had no value for are taken.
    pub settings: usize,
}

impl Desk {
    pub async fn export(&self, id: &str) -> Export {
        let private = self.load(id).await.map_or(true, |run| run.state().holds_private_text());
        encode(File { runs: vec![self.exported(id).await], ..File::default() }, private)
    }

    pub async fn export_everything(&self) -> Result<Export, String> {
        let ports = &self.0.ports;
        let history = self.history().await;
        let mut file = File::default();
        for summary in &history {
            file.runs.push(self.exported(&summary.id).await);
        }
        file.library = ports.durable.scan(LIBRARY).await.unwrap_or_default();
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

    async fn lines(&self, id: &str) -> Vec<String> {
        match self.already_open(id) {
            Some(run) => run.0.run.lines(),
            None => Journal::new(&self.0.ports, id).raw().await,
        }
    }

    async fn exported(&self, id: &str) -> ExportedRun {
        let pinned = matches!(self.0.ports.durable.get(&format!("{PINNED}{id}")).await, Ok(Some(_)));
        ExportedRun { id: id.to_owned(), title: self.title(id).await, pinned, lines: self.lines(id).await }
    }

    /// Adds what the file holds, and replaces nothing.
    pub async fn import(&self, json: &str) -> Result<Imported, String> {
        if json.len() > MAX_IMPORT_BYTES {
            return Err(too_large());
        }
        let file: File = serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|error| {
            format!(
                "This is not a Footnote export, or it is cut short ({error}). Choose the JSON file that Footnote saved."
            )
        })?;
        if file.footnote > FORMAT {
            return Err("A newer release of Footnote made this file. Reload the page to update, then import it again."
                .to_owned());
        }
        let ports = &self.0.ports;
        let mut imported = Imported::default();
        for run in file.runs.into_iter().filter(|run| !run.lines.is_empty()) {
            match self.import_run(run).await? {
                Some(id) => imported.runs.push(id),
                None => imported.skipped += 1,
            }
            ports.clock.breathe().await;
        }
        let mut documents = Vec::new();
        for (key, record) in file.library.into_iter().filter(|(key, _)| key.starts_with(LIBRARY)) {
            if ports.durable.get(&key).await.map_err(not_stored)?.is_none() {
                documents.push(Write::Put(key, record));
            }
        }
        imported.has_documents = !documents.is_empty();
        ports.durable.write(documents).await.map_err(not_stored)?;
        for (key, value) in
            file.settings.iter().filter(|(key, _)| key.starts_with(SETTINGS) && ports.local.get(key).is_none())
        {
            ports.local.set(key, value).map_err(not_stored)?;
            imported.settings += 1;
        }
        Ok(imported)
    }

    async fn import_run(
        &self,
        ExportedRun { id, title, pinned, mut lines }: ExportedRun,
    ) -> Result<Option<String>, String> {
        let ports = &self.0.ports;
        let here = if is_id(&id) { self.lines(&id).await } else { Vec::new() };
        if here.starts_with(&lines) && !self.trashed().await.contains(&id) {
            return Ok(None);
        }
        let id = if is_id(&id) && here.is_empty() { id } else { self.new_id() };
        // The pause is stored with the rest, so that no crash can leave the run free to spend.
        if let Ok(log) = Run::<Research>::parse(&lines)
            && (Status::of(&log) == Status::Working || Status::of(&log).is_offline())
        {
            let pause =
                Entry::<Research>(ports.clock.now(), log.next_input(), Record::Rested(Rest::Paused(Pause::Imported)));
            lines.extend(serde_json::to_string(&pause));
        }
        let _lock = ports.locks.acquire(&lock_name(&id), true).await;
        let mut marks = vec![Summary::unreadable(&id).write()];
        marks.extend(title.map(|title| Write::Put(format!("{TITLE}{id}"), title)));
        marks.extend(pinned.then(|| Write::Put(format!("{PINNED}{id}"), String::new())));
        Journal::new(ports, &id).replace(lines).await.map_err(not_stored)?;
        ports.durable.write(marks).await.map_err(not_stored)?;
        if let Ok(run) = self.load(&id).await {
            self.index(&run).await;
        }
        self.changed(&id);
        Ok(Some(id))
    }
}

fn encode(file: File, private: bool) -> Export {
    Export { json: serde_json::to_string(&File { footnote: FORMAT, ..file }).unwrap_or_default(), private }
}

fn too_large() -> String {
    format!("An export can hold at most {} MB, and this one is larger.", MAX_IMPORT_BYTES / 1_000_000)
}

fn not_stored(error: crate::ports::StoreError) -> String {
    format!("The import stopped part-way: {error}. Free some space and import the file again; nothing is added twice.")
}
