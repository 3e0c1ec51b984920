//! Removes a deleted document's passages from the runs that read it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Desk, OpenRun, Status};
use crate::{
    evidence::{Passage, Quote},
    graph::{Entry, Journal, LoadError, Record},
    ports::Execution,
    report::escape,
    research::{
        CalculationsUpdate, EvidenceUpdate, Inheritance, Note, NoteAuthor, RequestUpdate, Research, SpendingUpdate,
        Update,
    },
};

const REMOVED: &str = "(Removed with its document.)";
/// This many characters in a row count as copied, wherever they stand.
const COPIED: usize = 20;

impl Desk {
    /// Returns how many runs held its words. What a model wrote about them in its own words stays.
    pub async fn forget_source(&self, source: &str) -> Result<usize, String> {
        let mut ids = self.trashed().await;
        ids.extend(
            self.whole_history()
                .await
                .map_err(|error| format!("The runs could not be read, because {error}."))?
                .into_iter()
                .filter(|run| run.private || run.phase == super::Phase::Working)
                .map(|run| run.id),
        );
        let mut changed = 0;
        for id in ids {
            match self.load(&id).await {
                Ok(run) if run.state().evidence.origins.contains_key(source) => {
                    self.redact(&run, source).await?;
                    changed += 1;
                }
                Err(error @ LoadError::OutOfReach(_)) => return Err(error.to_string()),
                _ => {}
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
        let passages: Vec<String> = run.log().entries().iter().flat_map(|entry| passages(entry, source)).collect();
        let wording = Wording::of(&passages);
        let lines = run.0.run.lines().into_iter().map(|line| scrub(&line, source, &wording).unwrap_or(line)).collect();
        Journal::new(&self.0.ports, run.id())
            .replace(lines, Vec::new())
            .await
            .map_err(|error| format!("A run could not be rewritten: {error}."))?;
        run.0.run.reload().await.map_err(|error| error.to_string())?;
        self.index(run).await;
        self.changed(run.id());
        Ok(())
    }
}

fn passages(entry: &Entry<Research>, source: &str) -> Vec<String> {
    let quotes: Vec<Quote> = match &entry.2 {
        Record::Update(Update::Evidence(EvidenceUpdate::Gathered(_, found))) => {
            found.passages.iter().flat_map(Passage::quotes).collect()
        }
        Record::Update(
            Update::Evidence(EvidenceUpdate::Noted(_, notes, _))
            | Update::Evidence(EvidenceUpdate::Refreshed(_, _, notes, _))
            | Update::Evidence(EvidenceUpdate::Inherited(Inheritance { notes, .. })),
        ) => notes.iter().flat_map(|note| note.quotes.clone()).collect(),
        _ => Vec::new(),
    };
    quotes.into_iter().filter(|quote| quote.source == source).map(|quote| quote.text).collect()
}

/// Finds a document's wording wherever it was copied, in whole sentences or in part.
struct Wording(BTreeSet<Vec<char>>);

impl Wording {
    fn of(passages: &[String]) -> Self {
        // A report of quotes holds them escaped as Markdown.
        let forms = passages.iter().flat_map(|text| [text.clone(), escape(text)]);
        let runs =
            |text: String| text.chars().collect::<Vec<_>>().windows(COPIED).map(<[char]>::to_vec).collect::<Vec<_>>();
        Self(forms.flat_map(runs).collect())
    }

    fn remove(&self, text: &mut String) {
        let letters: Vec<char> = text.chars().collect();
        let mut copied_until = 0;
        text.clear();
        for (index, letter) in letters.iter().enumerate() {
            if letters.get(index..index + COPIED).is_some_and(|run| self.0.contains(run)) {
                text.push_str(if index >= copied_until { REMOVED } else { "" });
                copied_until = index + COPIED;
            }
            text.extend((index >= copied_until).then_some(letter));
        }
    }

    fn remove_within(&self, json: &mut Value) {
        match json {
            Value::String(text) => self.remove(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.remove_within(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.remove_within(field)),
            _ => {}
        }
    }
}

fn scrub(line: &str, source: &str, wording: &Wording) -> Option<String> {
    let mut entry: Entry<Research> = serde_json::from_str(line).ok()?;
    let clean = |notes: &mut [Note]| {
        for note in notes {
            let is_quotation =
                note.author == NoteAuthor::Ranker && note.quotes.iter().any(|quote| quote.source == source);
            if is_quotation {
                REMOVED.clone_into(&mut note.text)
            } else {
                wording.remove(&mut note.text)
            }
            for quote in &mut note.quotes {
                if quote.source == source {
                    REMOVED.clone_into(&mut quote.text);
                } else if note.author == NoteAuthor::Calculation {
                    wording.remove(&mut quote.text);
                }
            }
            let inputs = note.workings.iter_mut().flat_map(|workings| &mut workings.inputs);
            inputs.filter(|(_, origin)| origin.id == source).for_each(|(text, _)| REMOVED.clone_into(text));
        }
    };
    match &mut entry.2 {
        Record::Update(Update::Evidence(EvidenceUpdate::Gathered(_, found))) => {
            std::rc::Rc::make_mut(&mut found.passages).retain(|passage| passage.source != source)
        }
        Record::Update(
            Update::Evidence(EvidenceUpdate::Noted(_, notes, _))
            | Update::Evidence(EvidenceUpdate::Refreshed(_, _, notes, _))
            | Update::Evidence(EvidenceUpdate::Inherited(Inheritance { notes, .. })),
        ) => clean(notes),
        Record::Update(Update::Calculations(CalculationsUpdate::Executed(
            Execution::Printed(text) | Execution::Failed(text),
            result,
        ))) => {
            wording.remove(text);
            result.iter_mut().for_each(|(note, _)| clean(std::slice::from_mut(note)));
        }
        Record::Update(Update::Evidence(EvidenceUpdate::Surrounded(found))) => {
            found.retain(|(from, ..)| from != source)
        }
        Record::Update(Update::Spending(SpendingUpdate::Traced(trace))) => {
            (trace.prompt, trace.reply) = (REMOVED.to_owned(), REMOVED.to_owned())
        }
        Record::Update(
            Update::Request(RequestUpdate::Started(..))
            | Update::Request(RequestUpdate::Configured(_))
            | Update::Request(RequestUpdate::Reworded(_)),
        ) => {}
        _ => {
            let mut json: Value = serde_json::from_str(line).ok()?;
            wording.remove_within(json.get_mut(2)?);
            return Some(json.to_string());
        }
    }
    serde_json::to_string(&entry).ok()
}
