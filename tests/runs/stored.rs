//! What a released page stored opens whole. The fixtures were recorded in Chromium, and never change.

use std::collections::BTreeMap;

use footnote::{
    desk::{Status, settings::SettingsStore},
    ports::Write,
    research::{Answer, Gate},
    sources::{Freshness, Source, documents::Library},
};
use serde::Deserialize;
use serde_json::Value;

use crate::lab::*;

#[derive(Deserialize)]
pub struct Fixture {
    /// Each run's id, by where it waits.
    runs: BTreeMap<String, String>,
    local: Vec<(String, String)>,
    durable: Vec<(String, String)>,
    exported: Value,
}

pub fn format_1() -> (Lab, Fixture) {
    restored(include_str!("../stored/format-1.json"))
}

fn each_format() -> [(Lab, Fixture); 2] {
    [format_1(), restored(include_str!("../stored/format-2.json"))]
}

fn restored(recording: &str) -> (Lab, Fixture) {
    let fixture: Fixture = serde_json::from_str(recording).unwrap();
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
    for (lab, fixture) in each_format() {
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
}

#[test]
fn the_settings_the_document_and_the_export_open() {
    for (lab, fixture) in each_format() {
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
}

#[test]
fn a_run_that_was_cut_short_after_any_entry_can_be_finished() {
    let (_, fixture) = format_1();
    let pasted: Vec<String> = serde_json::from_str(include_str!("../stored/format-1-pasted.json")).unwrap();
    let lines_of = |id: &str| {
        let line = |sequence| fixture.durable.iter().find(|(key, _)| *key == format!("run/{id}/{sequence}"));
        (0..).map_while(line).map(|(_, line)| line.clone()).collect::<Vec<_>>()
    };
    for lines in [lines_of(&fixture.runs["finished"]), lines_of(&fixture.runs["draft"]), pasted] {
        for length in 3..=lines.len() {
            let tab = Lab::new(1).tab();
            let file = serde_json::json!({ "footnote": 1, "runs": [{ "id": "cut", "lines": lines[..length] }] });
            tab.run(tab.desk.import(&file.to_string())).unwrap();
            let run = tab.open("cut");
            if matches!(run.status(), Status::Paused(_)) {
                tab.resume(&run);
            }
            let (tally, versions) = (tab.finish(&run).tally(), run.state().drafts.versions.len());
            assert!(tally.supported > 0 && tally.unchecked == 0 && versions == 1, "after {length} lines: {tally}");
        }
    }
}

#[test]
fn a_finished_report_keeps_its_verdicts_and_can_be_revised() {
    for (lab, fixture) in each_format() {
        let tab = lab.tab();
        let run = tab.open(&fixture.runs["finished"]);
        let before = report(&run);
        assert_all_supported(&before);
        assert_eq!(lab.world.network.count(), 0);
        assert_eq!(tab.answer(&run, Answer::Feedback("say more".to_owned())), Status::Finished);
        assert_eq!((run.state().drafts.versions.len(), report(&run).tally().unchecked), (2, 0));
        assert_eq!(lab.tab().open(run.id()).state().report(0).unwrap(), before);
    }
}
