//! Removes a deleted document's passages from the runs that read it.

use std::collections::BTreeSet;

use super::{Desk, OpenRun, Status};
use crate::{
    agents::{CallTrace, Note, Research, Update},
    evidence::split_sentences,
    graph::{Entry, Journal, Record},
};

const REMOVED: &str = "(Removed with its document.)";
/// Shorter text could also be part of the log's own structure, so it is replaced only as a whole string.
const DISTINCTIVE: usize = 24;

impl Desk {
    /// Returns how many runs held its words. What a model wrote about them in its own words stays.
    pub async fn forget_source(&self, source: &str) -> Result<usize, String> {
        let mut ids = self.trashed().await;
        ids.extend(
            self.history()
                .await
                .into_iter()
                .filter(|run| run.private || run.phase == super::Phase::Working)
                .map(|run| run.id),
        );
        let mut changed = 0;
        for id in ids {
            if let Some(run) = self.load(&id).await.ok().filter(|run| run.state().origins.contains_key(source)) {
                self.redact(&run, source).await?;
                changed += 1;
            }
        }
        Ok(changed)
    }

    async fn redact(&self, run: &OpenRun, source: &str) -> Result<(), String> {
        if matches!(run.status(), Status::Working | Status::Elsewhere) {
            run.stop().await?;
        }
        while run.is_driving() {
            self.0.ports.clock.sleep(20).await;
        }
        let _lock = run.lock(true).await;
        run.0.run.catch_up().await.map_err(|error| error.to_string())?;
        let passages: BTreeSet<String> = run.log().entries().iter().flat_map(|entry| passages(entry, source)).collect();
        // The longest first, so that removing a part never hides the whole.
        let mut passages: Vec<String> = passages.into_iter().filter(|text| !text.is_empty()).collect();
        passages.sort_by_key(|text| std::cmp::Reverse(text.len()));
        let lines = run.0.run.lines().into_iter().map(|line| scrub(&line, source, &passages)).collect();
        Journal::new(&self.0.ports, run.id())
            .replace(lines)
            .await
            .map_err(|error| format!("A run could not be rewritten: {error}."))?;
        run.0.run.reload().await.map_err(|error| error.to_string())?;
        self.index(run).await;
        self.changed(run.id());
        Ok(())
    }
}

fn passages(entry: &Entry<Research>, source: &str) -> Vec<String> {
    let quoted = |notes: &[Note]| -> Vec<String> {
        notes
            .iter()
            .flat_map(|note| &note.quotes)
            .filter(|quote| quote.source == source)
            .map(|quote| quote.text.clone())
            .collect()
    };
    let whole = match &entry.2 {
        Record::Update(Update::Gathered(_, found)) => found
            .passages
            .iter()
            .filter(|passage| passage.source == source)
            .flat_map(|passage| passage.quotes())
            .map(|quote| quote.text)
            .collect(),
        Record::Update(Update::Noted(_, notes, _) | Update::Refreshed(_, _, notes, _)) => quoted(notes),
        Record::Update(Update::Inherited(from)) => quoted(&from.notes),
        _ => Vec::new(),
    };
    // A report of quotes holds them sentence by sentence, escaped as Markdown.
    let escaped = |text: &String| -> Vec<String> {
        split_sentences(text).into_iter().filter_map(|range| text.get(range)).map(crate::report::escape).collect()
    };
    whole.iter().flat_map(escaped).chain(whole.iter().cloned()).collect()
}

fn scrub(line: &str, source: &str, passages: &[String]) -> String {
    let Ok(mut entry) = serde_json::from_str::<Entry<Research>>(line) else { return line.to_owned() };
    let clean = |text: &mut String| {
        for passage in passages.iter().filter(|passage| passage.len() >= DISTINCTIVE) {
            if text.contains(passage) {
                *text = text.replace(passage, REMOVED);
            }
        }
        if passages.contains(text) {
            REMOVED.clone_into(text);
        }
    };
    let clean_notes = |notes: &mut [Note]| {
        for note in notes {
            clean(&mut note.text);
            note.quotes
                .iter_mut()
                .filter(|quote| quote.source == source)
                .for_each(|quote| REMOVED.clone_into(&mut quote.text));
            let inputs = note.workings.iter_mut().flat_map(|workings| &mut workings.inputs);
            inputs.filter(|(_, origin)| origin.id == source).for_each(|(text, _)| REMOVED.clone_into(text));
        }
    };
    match &mut entry.2 {
        Record::Update(Update::Gathered(_, found)) => found.passages.retain(|passage| passage.source != source),
        Record::Update(Update::Noted(_, notes, _) | Update::Refreshed(_, _, notes, _)) => clean_notes(notes),
        Record::Update(Update::Inherited(from)) => clean_notes(&mut from.notes),
        Record::Update(Update::Executed(_, Some((note, _)))) => clean_notes(std::slice::from_mut(note)),
        Record::Update(Update::Surrounded(found)) => found.retain(|(from, ..)| from != source),
        Record::Update(Update::Traced(trace)) => {
            **trace = CallTrace { prompt: REMOVED.to_owned(), reply: REMOVED.to_owned(), ..(**trace).clone() };
        }
        _ => {}
    }
    // Replies and drafts may repeat a passage anywhere in their text, and inside JSON of their own.
    let in_json = |text: &str| {
        serde_json::to_string(text)
            .ok()
            .and_then(|json| Some(json.get(1..json.len() - 1)?.to_owned()))
            .unwrap_or_default()
    };
    let distinctive = passages.iter().filter(|passage| passage.len() >= DISTINCTIVE).map(|passage| in_json(passage));
    let line = serde_json::to_string(&entry).unwrap_or_else(|_| line.to_owned());
    distinctive.fold(line, |line, once| line.replace(&in_json(&once), REMOVED).replace(&once, REMOVED))
}
