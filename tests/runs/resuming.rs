//! A run survives a reload at any moment, and pays for nothing twice.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use footnote::{
    desk::{OpenRun, Phase, Status},
    graph::{Log, Record},
    research::{Answer, Gates, Ledger, Options, Research, SpendingUpdate, State, Update},
};

use crate::lab::*;

/// Carries the one run in storage to its end, or starts it if none was stored.
pub async fn carry_on(tab: &Tab, question: &str, options: &Options) -> OpenRun {
    let stored = match tab.desk.history().await.iter().find(|summary| summary.phase != Phase::Unreadable) {
        Some(summary) => tab.desk.open(&summary.id).await.ok(),
        None => None,
    };
    let run = match stored {
        Some(run) => run,
        None => tab.desk.start(brief(question, options.clone())).await.unwrap(),
    };
    while tab.rested(&run).await == Status::Waiting {
        run.answer(&run.gates()[0].0, Answer::Approve).await.unwrap();
    }
    run
}

/// The state without what a crash may rightly change: the clock, the bill and the context of quotes.
fn essence(state: &State) -> String {
    let mut state = state.clone();
    state.spending.ledger = Ledger::default();
    let evidence = Rc::make_mut(&mut state.evidence);
    evidence.surroundings.clear();
    evidence.origins.values_mut().for_each(|origin| origin.retrieved = 0);
    let inputs =
        evidence.notes.iter_mut().flat_map(|note| &mut note.workings).flat_map(|workings| &mut workings.inputs);
    inputs.for_each(|(_, origin)| origin.retrieved = 0);
    let tables = Rc::make_mut(&mut state.calculations).programs.iter_mut().flat_map(|program| &mut program.tables);
    tables.for_each(|table| table.origin.retrieved = 0);
    Rc::make_mut(&mut state.drafts).versions.iter_mut().for_each(|draft| draft.written = 0);
    format!("{state:#?}")
}

/// Every request is reserved in the log first, so a repeat shows as a reservation after its call's result.
pub fn repeated_calls(log: &Log<Research>) -> Vec<String> {
    let mut finished = BTreeSet::new();
    let mut repeated = Vec::new();
    for entry in log.entries() {
        match &entry.2 {
            Record::Call(_) if entry.1.to_string().ends_with("reply") || entry.1.to_string().ends_with("hits") => {
                finished.insert(entry.1.parent());
            }
            Record::Update(Update::Spending(SpendingUpdate::Reserved(_)))
                if finished.contains(&entry.1.parent().parent().parent()) =>
            {
                repeated.push(entry.1.to_string())
            }
            _ => {}
        }
    }
    repeated
}

fn killed_after_any_write(question: &str, options: Options, stride: usize) {
    let whole = Lab::new(1);
    let tab = whole.tab();
    let run = tab.run(carry_on(&tab, question, &options));
    let (expected, calls) = (essence(&run.state()), whole.calls("any").len());
    for writes in (1..whole.world.storage.writes()).step_by(stride) {
        let lab = Lab::new(1);
        let doomed = lab.tab();
        lab.world.run_and_crash(doomed.with(carry_on(&doomed, question, &options)), writes);
        drop(doomed);
        let stored: BTreeMap<_, _> = [&lab.world.storage.local, &lab.world.storage.durable]
            .into_iter()
            .flat_map(|store| store.entries("run/"))
            .collect();
        let finished =
            |name: &str| stored.iter().filter(|(_, line)| line.contains(&format!("/{name}\",{{\"call\""))).count();
        let (replies, before) = (finished("reply"), lab.calls("any").len());

        let tab = lab.tab();
        let run = tab.run(carry_on(&tab, question, &options));
        let state = essence(&run.state());
        let difference = state.lines().zip(expected.lines()).find(|(got, wanted)| got != wanted);
        assert!(
            run.status() == Status::Finished && state == expected,
            "killed after write {writes}: {:?} {difference:?}",
            run.status()
        );
        tab.run(tab.desk.wake());
        assert_eq!(tab.run(tab.desk.history())[0].phase, Phase::Finished, "killed after write {writes}");
        assert_eq!(lab.calls("any").len() - before, calls - replies, "killed after write {writes}");
    }
}

#[test]
fn a_standard_run_killed_after_any_write_ends_in_the_same_state_with_no_call_repeated() {
    killed_after_any_write(TIDES, options(), 1);
}

#[test]
fn so_does_a_chain() {
    killed_after_any_write(THREE_HOPS, options(), 3);
}

#[test]
fn so_does_a_run_through_every_gate() {
    killed_after_any_write(
        CITIES,
        Options { gates: Gates { plan: true, research: true, draft: true }, critic: true, ..options() },
        3,
    );
}

#[test]
fn the_order_in_which_branches_finish_changes_nothing() {
    let outcomes: BTreeSet<String> = (0..12)
        .map(|seed| {
            let lab = Lab::new(1);
            let mut random = fastrand::Rng::with_seed(seed);
            lab.serve(move |_, usual| usual().after(random.u64(0..900)));
            let tab = lab.tab();
            essence(&tab.run(carry_on(&tab, TIDES, &options())).state())
        })
        .collect();
    assert_eq!(outcomes.len(), 1);
}

#[test]
fn only_the_unfinished_researcher_works_again() {
    let lab = Lab::new(1);
    lab.interfere(|call| call.prompt().contains("Sub-question: What").then(crate::support::HttpReply::silent));
    let tab = lab.tab();
    let id = tab.run(tab.desk.start(brief(TIDES, options()))).unwrap().id().to_owned();
    tab.wait(10_000);
    drop(tab);
    lab.interfere(|_| None);
    let requests = lab.world.network.count();
    let state = lab.tab().open(&id).state();
    assert_eq!(lab.world.network.count(), requests + 1);
    assert_eq!(state.evidence.notes, Lab::new(1).tab().ask(TIDES).state().evidence.notes);
}

#[test]
fn stopping_keeps_the_text_on_show_and_the_run_can_go_on_after_a_reload() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.start(brief(TIDES, Options { concurrency: 1, ..options() }));
    tab.run(run.answer(&run.gates()[0].0, Answer::Approve)).unwrap();
    tab.wait(4_300);
    let shown = run.state().drafts.versions[0].markdown();
    tab.run(run.stop()).unwrap();
    tab.wait(5_000);
    assert!(shown.matches("\n\n").count() >= 2 && lab.world.network.in_flight() == 0);

    let tab = lab.tab();
    let run = tab.open(run.id());
    assert_eq!((run.status(), run.state().drafts.versions[0].markdown()), (Status::Stopped, shown));
    assert_eq!(tab.resume(&run), Status::Finished);
    assert_all_supported(&report(&run));
}

fn cut_short(lab: &Lab) -> String {
    let tab = lab.tab();
    let id = tab.run(tab.desk.start(brief(TIDES, options()))).unwrap().id().to_owned();
    tab.wait(3_600);
    id
}

#[test]
fn a_run_goes_on_at_start_up_even_if_the_browser_lost_local_storage() {
    let lab = Lab::new(1);
    let id = cut_short(&lab);
    lab.world.storage.local.restore(&Default::default());
    let tab = lab.tab();
    tab.run(tab.desk.wake());
    tab.wait(20_000);
    assert_eq!((tab.run(tab.desk.history())[0].phase, lab.calls("plan").len()), (Phase::Waiting, 1));
    assert_eq!(tab.open(&id).state().planning.threads.len(), 3);
}

#[test]
fn a_run_left_for_over_an_hour_waits_for_resume() {
    let lab = Lab::new(1);
    let id = cut_short(&lab);
    lab.world.clock.skip(3_700_000);
    let (tab, requests) = (lab.tab(), lab.world.network.count());
    let run = tab.open(&id);
    assert!(run.status().message().unwrap().contains("over an hour") && lab.world.network.count() == requests);
    assert_eq!(tab.resume(&run), Status::Waiting);
}

#[test]
fn a_run_that_keeps_crashing_the_page_is_held_but_reloads_are_not_crashes() {
    for is_orderly in [true, false] {
        let lab = Lab::new(1);
        let id = cut_short(&lab);
        for _ in 0..3 {
            let tab = lab.tab();
            let _run = tab.run(tab.desk.open(&id));
            tab.wait(100);
            is_orderly.then(|| tab.desk.leaving());
        }
        assert_eq!(lab.tab().open(&id).status() == Status::Waiting, is_orderly);
    }
}

#[test]
fn a_second_tab_follows_without_paying_and_takes_over_when_the_first_closes() {
    let lab = Lab::new(1);
    let (first, second) = (lab.tab(), lab.tab());
    let id = first.run(first.desk.start(brief(TIDES, options()))).unwrap().id().to_owned();
    first.wait(300);
    let followed = first.run(second.with(second.desk.open(&id))).unwrap();
    first.run(second.with(lab.world.sleep(2_700)));
    assert_eq!(
        (followed.status(), followed.state().planning.threads.len(), lab.calls("any").len()),
        (Status::Elsewhere, 3, 4)
    );
    assert!(second.run(followed.guide("hello")).unwrap_err().contains("Another tab"));
    drop(first);
    assert_eq!(second.run(second.rested(&followed)), Status::Waiting);
    assert_eq!((lab.calls("plan").len(), repeated_calls(&followed.log())), (1, vec![]));
}

#[test]
fn a_frozen_tab_that_wakes_after_a_take_over_pays_for_nothing_and_overwrites_nothing() {
    let lab = Lab::new(1);
    let (frozen, second) = (lab.tab(), lab.tab());
    let stale = frozen.run(frozen.desk.start(brief(TIDES, Options { gates: Gates::HANDS_OFF, ..options() }))).unwrap();
    frozen.wait(2_500);
    let run = second.run(second.desk.open(stale.id())).unwrap();
    second.run(run.take_over()).unwrap();
    assert_eq!(second.run(second.rested(&run)), Status::Finished);

    let requests = lab.world.network.count();
    frozen.wait(30_000);
    assert_eq!((lab.world.network.count(), stale.status()), (requests, Status::Finished));
    assert_eq!(lab.tab().open(run.id()).state(), run.state());
}
