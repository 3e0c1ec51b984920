//! What a released page stored opens whole. The fixture was recorded in Chromium, and never changes.

use std::collections::BTreeMap;

use footnote::{
    desk::settings::SettingsStore,
    ports::Write,
    research::Gate,
    sources::{Freshness, Source, documents::Library},
};
use serde::Deserialize;
use serde_json::Value;

use crate::lab::*;

#[derive(Deserialize)]
struct Fixture {
    /// Each run's id, by where it waits.
    runs: BTreeMap<String, String>,
    local: Vec<(String, String)>,
    durable: Vec<(String, String)>,
    exported: Value,
}

fn format_1() -> (Lab, Fixture) {
    let fixture: Fixture = serde_json::from_str(include_str!("../stored/format-1.json")).unwrap();
    let lab = Lab::new(1);
    for (store, records) in [(&lab.world.storage.local, &fixture.local), (&lab.world.storage.durable, &fixture.durable)]
    {
        store.apply(records.iter().map(|(key, value)| Write::Put(key.clone(), value.clone())).collect()).unwrap();
    }
    (lab, fixture)
}

/// A later release may add fields, but must read every one that was stored.
fn holds(read: &Value, stored: &Value) -> bool {
    match (read, stored) {
        (Value::Object(read), Value::Object(stored)) => {
            stored.iter().all(|(name, value)| read.get(name).is_some_and(|read| holds(read, value)))
        }
        (Value::Array(read), Value::Array(stored)) => {
            read.len() == stored.len() && read.iter().zip(stored).all(|(read, stored)| holds(read, stored))
        }
        _ => read == stored,
    }
}

#[test]
fn every_run_opens_whole_where_it_waited_and_can_be_finished() {
    let (lab, fixture) = format_1();
    let tab = lab.tab();
    assert_eq!((tab.run(tab.desk.history()).len(), fixture.runs.len()), (7, 7));
    for (waits_at, id) in &fixture.runs {
        let run = tab.open(id);
        let gate = match gate(&run) {
            Gate::Plan => "plan",
            Gate::Search(..) => "search",
            Gate::Rounds => "progress",
            Gate::Research => "research",
            Gate::Code => "code",
            Gate::Draft => "draft",
            Gate::Ready => "finished",
        };
        assert_eq!(gate, waits_at);
        for (sequence, entry) in (1..).zip(run.log().entries()) {
            let stored = lab.world.storage.durable.value(&format!("run/{id}/{sequence}")).unwrap();
            let read = serde_json::from_str(&serde_json::to_string(&**entry).unwrap()).unwrap();
            assert!(holds(&read, &serde_json::from_str(&stored).unwrap()), "{stored}");
        }
        assert!(!tab.finish(&run).footnotes.is_empty(), "{waits_at}");
    }
}

#[test]
fn the_settings_the_document_and_the_export_open() {
    let (lab, fixture) = format_1();
    let settings = SettingsStore(lab.world.ports().local).load();
    assert!(settings.model == "stand-in" && settings.options.gates.draft && !settings.options.gates.research);

    let library = Library::new(lab.world.ports());
    let listed = lab.world.run(library.list()).unwrap().documents.remove(0);
    let document = lab.world.run(library.read(&listed.origin.locator, Freshness::Stored)).unwrap();
    assert_eq!(document.sentences[0].text, "Project Heron studies the harbour tides.");

    let other = Lab::new(2).tab();
    let imported = other.run(other.desk.import(&fixture.exported.to_string())).unwrap();
    let report = report(&other.open(&imported.runs[0]));
    assert_all_supported(&report);
    assert_eq!(report, crate::lab::report(&lab.tab().open(&fixture.runs["finished"])));
}
