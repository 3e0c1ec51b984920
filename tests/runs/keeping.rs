//! Storage, the history, forks, imports and exports.

use footnote::{
    desk::{Phase, Status},
    evidence::SourceKind,
    graph::{LoadError, Saving},
    ports::{StoreError, Write},
    research::{Answer, Forgetting, Gate, Models, NoteChanges, Options, Pause},
};

use crate::{lab::*, support::Store};

fn quotes_only() -> Options {
    Options { sources: vec![SourceKind::Samples], ..Options::default() }
}

fn put(lab: &Lab, key: String, value: &str) {
    lab.world.storage.durable.apply(vec![Write::Put(key, value.to_owned())]).unwrap();
}

#[test]
fn older_runs_leave_local_storage_and_stay_whole() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let first = tab.ask(TIDES);
    tab.finish(&first);
    (0..12).for_each(|_| drop(tab.start(brief(ONE_FACT, quotes_only()))));
    assert!(lab.world.storage.local.entries(&format!("run/{}", first.id())).is_empty());
    let tab = lab.tab();
    let reopened = tab.open(first.id());
    assert_eq!((reopened.state(), tab.run(tab.desk.history()).len()), (first.state(), 13));
    tab.answer(&reopened, Answer::Feedback("say more".to_owned()));
    assert_eq!(lab.tab().open(first.id()).state().drafts.versions.len(), 2);
}

#[test]
fn with_either_store_out_of_action_the_run_is_still_kept_and_says_so() {
    for blocked in [Store::Local, Store::Durable] {
        let lab = Lab::new(1);
        lab.world.storage.local_quota.set((blocked == Store::Local).then_some(2_000));
        lab.world.storage.durable_blocked.set(blocked == Store::Durable);
        let tab = lab.tab();
        let run = tab.ask(TIDES);
        let text = tab.finish(&run).plain_text();
        assert!(matches!(
            (blocked, run.saving()),
            (Store::Local, Saving::DurableOnly(_)) | (Store::Durable, Saving::LocalOnly(_))
        ));
        let tab = lab.tab();
        assert_eq!(
            (tab.run(tab.desk.history())[0].phase, report(&tab.open(run.id())).plain_text()),
            (Phase::Finished, text)
        );
    }
}

#[test]
fn with_both_stores_full_the_run_finishes_in_memory_and_can_be_exported() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let earlier = tab.ask(ONE_FACT);
    let storage = &lab.world.storage;
    storage.local_quota.set(Some(storage.used(Store::Local) + 2_000));
    storage.durable_quota.set(Some(storage.used(Store::Durable)));
    let run = tab.ask(TIDES);
    let (id, text) = (run.id().to_owned(), tab.finish(&run).plain_text());
    assert_eq!(run.saving(), Saving::Unsaved(StoreError::Full));
    drop(run);

    let export = tab.run(tab.desk.export(&id)).unwrap();
    let elsewhere = Lab::new(2).tab();
    elsewhere.run(elsewhere.desk.import(&export.json)).unwrap();
    assert_eq!(report(&elsewhere.open(&id)).plain_text(), text);
    assert_eq!(lab.tab().open(earlier.id()).state(), earlier.state());
}

#[test]
fn a_damaged_or_newer_record_is_kept_and_exported_and_the_others_open() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let ids = [(); 3].map(|()| tab.start(brief(ONE_FACT, quotes_only())).id().to_owned());
    put(&lab, format!("run/{}/4", ids[0]), "{broken");
    put(&lab, format!("run/{}/0", ids[1]), r#"{"format":3}"#);
    let tab = lab.tab();
    tab.run(tab.desk.wake());
    assert_eq!(tab.run(tab.desk.open(&ids[0])).err(), Some(LoadError::Damaged(4)));
    assert_eq!(tab.run(tab.desk.open(&ids[1])).err(), Some(LoadError::Newer));
    assert_eq!((tab.open(&ids[2]).status(), tab.run(tab.desk.history()).len()), (Status::Waiting, 3));
    assert!(tab.run(tab.desk.export(&ids[0])).unwrap().json.contains("{broken"));
}

#[test]
fn a_log_that_ends_before_its_question_is_not_run() {
    let lab = Lab::new(1);
    put(&lab, "run/cut/0".to_owned(), r#"{"format":1}"#);
    let tab = lab.tab();
    assert_eq!(tab.run(tab.desk.open("cut")).err(), Some(LoadError::Damaged(1)));
}

#[test]
fn the_history_is_searched_renamed_pinned_and_deleted_with_undo() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let [moon, cities] = [ONE_FACT, CITIES].map(|question| {
        let run = tab.start(brief(question, quotes_only()));
        tab.finish(&run);
        run.id().to_owned()
    });
    let found = |query| tab.run(tab.desk.search(query)).into_iter().map(|summary| summary.id).collect::<Vec<_>>();
    assert_eq!((found(""), found("384,400 MOON")), (vec![cities.clone(), moon.clone()], vec![moon.clone()]));
    assert_eq!((found("“average distance” moon"), found("\"distance average\"")), (vec![moon.clone()], Vec::new()));
    tab.run(tab.desk.rename(&moon, " Lunar homework ")).unwrap();
    tab.run(tab.desk.pin(&moon, true)).unwrap();
    assert_eq!((found("homework"), &found("")[0]), (vec![moon.clone()], &moon));
    assert_eq!(tab.run(tab.desk.similar("Why did Phoenix and Houston grow?")).unwrap().id, cities);

    tab.run(tab.desk.delete(&moon)).unwrap();
    assert_eq!(found("").len(), 1);
    tab.run(tab.desk.restore(&moon)).unwrap();
    tab.run(tab.desk.delete(&cities)).unwrap();
    let bin = || tab.run(tab.desk.bin()).into_iter().map(|summary| summary.id).collect::<Vec<_>>();
    let deleted = tab.run(tab.desk.open(&cities)).unwrap();
    assert!(tab.run(deleted.answer(&deleted.gates()[0].0, Answer::Refresh)).unwrap_err().contains("in the bin"));
    for (days, left) in [(6, vec![cities.clone()]), (1, Vec::new())] {
        tab.wait(days * 24 * 60 * 60 * 1000);
        tab.run(tab.desk.wake());
        assert_eq!(bin(), left);
    }
    assert_eq!(found(""), [moon]);
    let snapshot = format!("{:?}", lab.world.storage.snapshot());
    assert!(!snapshot.contains(&cities));
}

#[test]
fn a_fork_pays_for_nothing_before_its_step_and_leaves_the_original_alone() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(TIDES);
    let step = run.gates()[0].0.step();
    let original = tab.finish(&run);
    assert!(
        run.state_before(step).drafts.versions.is_empty()
            && run.state_before(step).evidence.notes == run.state().evidence.notes
    );

    let requests = lab.world.network.count();
    let models = Some(Models { main: model("stand-in-large"), ..Models::default() });
    let fork = tab.run(run.fork(step, Options { models, ..options() }));
    tab.run(tab.rested(&fork));
    assert_eq!((gate(&fork), lab.world.network.count()), (Gate::Research, requests));
    tab.answer(&fork, Answer::Notes(NoteChanges { unticked: vec![1], ..NoteChanges::default() }, None));
    assert_eq!(report(&fork).head.writer.as_deref(), Some("stand-in-large"));
    assert_ne!(report(&fork).plain_text(), original.plain_text());
    assert_eq!(report(&lab.tab().open(run.id())), original);
}

#[test]
fn an_imported_run_waits_for_the_person_then_goes_on_where_it_was() {
    let tab = Lab::new(1).tab();
    let run = tab.run(tab.desk.start(brief(TIDES, options()))).unwrap();
    tab.wait(3_000);
    let export = tab.run(tab.desk.export_everything()).unwrap();
    assert!(!export.private && !export.json.contains(KEY));

    let lab = Lab::new(2);
    let other = lab.tab();
    assert_eq!(other.run(other.desk.import(&export.json)).unwrap().runs, [run.id()]);
    assert_eq!(other.run(other.desk.import(&export.json)).unwrap().skipped, 1);
    other.run(other.desk.wake());
    let imported = other.open(run.id());
    assert_eq!((imported.status(), lab.world.network.count()), (Status::Paused(Pause::Imported), 0));
    other.resume(&imported);
    assert_all_supported(&other.finish(&imported));
    assert!(lab.calls("plan").is_empty() && lab.calls("").is_empty());
}

#[test]
fn a_file_that_is_no_export_is_refused_with_its_cause() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let nested = format!(r#"{{"footnote":1,"runs":{}"#, "[".repeat(100_000));
    for (json, cause) in
        [("", "not a Footnote"), ("{}", "not a Footnote"), (&nested, "not a Footnote"), (r#"{"footnote":9}"#, "newer")]
    {
        assert!(tab.run(tab.desk.import(json)).unwrap_err().contains(cause));
    }
    let stray = r#"{"footnote":1,"library":[["run/x/0","x"]],"settings":[["key/model","x"]]}"#;
    tab.run(tab.desk.import(stray)).unwrap();
    assert_eq!(lab.world.storage.snapshot(), Default::default());
}

#[test]
fn forgetting_everything_leaves_nothing_even_mid_run() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let _run = tab.run(tab.desk.start(brief(TIDES, options()))).unwrap();
    tab.wait(1_700);
    tab.run(tab.desk.forget_everything()).unwrap();
    tab.wait(30_000);
    assert_eq!(lab.world.storage.snapshot(), Default::default());
}

#[test]
fn a_store_that_cannot_be_read_is_never_taken_for_an_empty_one() {
    let lab = Lab::new(1);
    let id = lab.tab().start(brief(ONE_FACT, quotes_only())).id().to_owned();
    let tab = lab.tab();
    let file = tab.run(tab.desk.export(&id)).unwrap().json;
    lab.world.storage.local.restore(&Default::default());
    lab.world.storage.durable_blocked.set(true);
    assert!(matches!(tab.run(tab.desk.open(&id)), Err(LoadError::OutOfReach(_))));
    assert!(tab.run(tab.desk.export(&id)).is_err() && tab.run(tab.desk.export_everything()).is_err());
    assert!(
        tab.run(tab.desk.import(&file)).is_err()
            && tab.run(tab.desk.forget_source(Forgetting { source: "any", spares_reports: false })).is_err()
    );
    assert!(tab.run(tab.desk.delete(&id)).is_err());
}

#[test]
fn a_run_that_went_another_way_elsewhere_is_imported_once() {
    let (here, there) = (Lab::new(1).tab(), Lab::new(2).tab());
    let run = here.ask(ONE_FACT);
    there.run(there.desk.import(&here.run(here.desk.export(run.id())).unwrap().json)).unwrap();
    there.finish(&there.open(run.id()));
    here.answer(&run, Answer::Reject);
    let file = there.run(there.desk.export(run.id())).unwrap().json;
    let added = [(); 2].map(|()| here.run(here.desk.import(&file)).unwrap().runs.len());
    assert_eq!((added, run.status()), ([1, 0], Status::Rejected));
}

#[test]
fn an_import_cut_short_after_any_write_is_completed_by_importing_again() {
    let tab = Lab::new(1).tab();
    tab.finish(&tab.ask(ONE_FACT));
    let file = tab.run(tab.desk.export_everything()).unwrap().json;
    for writes in 1..4 {
        let lab = Lab::new(2);
        let crashing = lab.tab();
        lab.world.run_and_crash(crashing.with(crashing.desk.import(&file)), writes);
        drop(crashing);
        let next = lab.tab();
        next.run(next.desk.import(&file)).unwrap();
        let found = next.run(next.desk.search("384,400"));
        assert_eq!(found.iter().map(|run| run.phase).collect::<Vec<_>>(), [Phase::Finished], "after {writes}");
    }
}
