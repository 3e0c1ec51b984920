//! Whole runs under seeded faults. `FOOTNOTE_SEEDS=0..1000` sets the seeds; each one always gives the same run.

mod invariants;
mod mischief;

use std::rc::Rc;

use fastrand::Rng;
use footnote::{
    desk::{Brief, OpenRun, Phase, Status},
    evidence::SourceKind,
    graph::Saving,
    research::{Again, Answer, Caps, Depth, Gate, Gates, Job, Models, NoteChanges, Options, Pause},
};
use invariants::{Record, violations};
use mischief::Mischief;

use crate::lab::*;

/// After this many visits the faults end, and the run must then finish.
const TROUBLED_VISITS: usize = 6;
const MOST_VISITS: usize = 60;

fn random_brief(random: &mut Rng) -> Brief {
    let questions = [
        TIDES,
        ONE_FACT,
        ONE_FACT,
        THREE_HOPS,
        CITIES,
        "Mercury",
        "How does a lighthouse work?",
        "History of the Zorblat Canal",
    ];
    let main = model(if random.u8(..4) == 0 { "stand-in:free" } else { "stand-in" });
    let fallback = (random.u8(..5) == 0).then(|| model("stand-in-large"));
    let other_sources =
        [SourceKind::Web, SourceKind::Papers].into_iter().filter(|_| random.u8(..8) == 0).collect::<Vec<_>>();
    let options = Options {
        models: (random.u8(..12) > 0).then_some(Models { main, fallback, ..Models::default() }),
        depth: [Depth::Deep, Depth::Quick, Depth::Quick].get(random.usize(..12)).copied().unwrap_or_default(),
        gates: Gates { plan: random.u8(..4) == 0, research: random.bool(), draft: random.u8(..4) == 0 },
        critic: random.u8(..6) == 0,
        sources: [vec![SourceKind::Wiki], other_sources].concat(),
        caps: if random.u8(..4) == 0 {
            Caps { tokens: random.u64(500..60_000), cost: random.f64() / 50.0 }
        } else {
            Caps::default()
        },
        writes_side_by_side: random.u8(..4) == 0,
        is_keyless: random.bool(),
        ..options()
    };
    match random.u8(..16) {
        0 => Brief {
            job: Job::CheckText,
            ..brief("The Moon is 384,400 kilometres away. Lord Kelvin was born in 1924.", options)
        },
        _ => brief(questions[random.usize(..questions.len())], options),
    }
}

/// What a person might do at a gate. Once `is_calm`, only what moves the run on.
fn random_answer(random: &mut Rng, run: &OpenRun, gate: &Gate, is_calm: bool) -> Answer {
    let again = |feedback: &str| {
        Answer::Notes(NoteChanges::default(), Some(Again { feedback: feedback.to_owned(), ..Again::default() }))
    };
    let own_note = NoteChanges { added: vec![(None, "The harbour was calm.".to_owned())], ..NoteChanges::default() };
    let answer = match (gate, if is_calm { 9 } else { random.u8(..10) }) {
        (Gate::Research, 0) => again("try the Moon"),
        (Gate::Research, 1) => Answer::Notes(NoteChanges { unticked: vec![1], ..own_note.clone() }, None),
        (Gate::Code | Gate::Rounds, 0) => Answer::Skip,
        (Gate::Ready, 0) => Answer::Study,
        (Gate::Ready, 1) => Answer::Refresh,
        (Gate::Ready, 4) => Answer::Feedback(["Add Glasgow", "How far is it?"][random.usize(..2)].to_owned()),
        (Gate::Draft | Gate::Ready, 5) => {
            Answer::Edit("It is 9 km to the Moon [1].\n\nNotes:\nsee dist[2] and [2, 7]".to_owned())
        }
        (Gate::Ready, 6) => {
            let state = run.state();
            Answer::LookAgain(
                state
                    .sentences(state.drafts.report_draft().unwrap())
                    .first()
                    .map(|claim| claim.key.clone())
                    .unwrap_or_default(),
            )
        }
        (_, 2) => Answer::Feedback("say more".to_owned()),
        (_, 3) => Answer::Reword(ONE_FACT.to_owned(), None),
        _ => Answer::Approve,
    };
    let accepted = |answer: &Answer| gate.accepts(answer, &run.state()).is_ok();
    [answer, Answer::Approve].into_iter().find(accepted).unwrap_or(Answer::Notes(own_note, None))
}

/// One visit to the page: opens the run, and does the next thing that it asks for.
async fn visit(tab: &Tab, brief: &Brief, record: &Record, random: &mut Rng, is_calm: bool) -> Option<OpenRun> {
    let stored = tab.desk.history().await.into_iter().find(|summary| summary.phase != Phase::Unreadable);
    let run = match stored {
        Some(summary) => tab.desk.open(&summary.id).await.unwrap(),
        None => tab.desk.start(brief.clone()).await.unwrap(),
    };
    for _ in 0..4 {
        let status = tab.rested(&run).await;
        record.saw(&run, &status);
        match status {
            Status::Waiting | Status::Finished => {
                let (opening, gate) = run.gates().remove(0);
                let answer = random_answer(random, &run, &gate, is_calm);
                if gate.accepts(&answer, &run.state()).is_err() {
                    return Some(run);
                }
                record.answers(&gate, &answer, &run);
                run.answer(&opening, answer).await.unwrap();
            }
            Status::Paused(_) if run.state().can_cancel() && random.u8(..4) == 0 => run.cancel_request().await.unwrap(),
            Status::Paused(Pause::Cap) if random.bool() => run.wrap_up().await.unwrap(),
            Status::Paused(Pause::Cap) => {
                let options = run.state().request.options.clone();
                let caps = Caps { tokens: options.caps.tokens * 3, cost: options.caps.cost * 3.0 + 0.001 };
                run.configure(Options { caps, ..options }).await.unwrap();
                run.resume().await.unwrap();
            }
            _ => run.resume().await.unwrap(),
        }
    }
    tab.rested(&run).await;
    None
}

fn simulate(seed: u64) -> Rc<Record> {
    let mut random = Rng::with_seed(seed);
    let (lab, brief) = (Lab::new(seed), random_brief(&mut random));
    let record = Rc::new(Record::new(&lab));
    let mischief = Mischief::install(&lab, record.clone(), random.fork());
    for number in 0..MOST_VISITS {
        let is_calm = number >= TROUBLED_VISITS;
        mischief.set_calm(is_calm);
        let tab = lab.tab();
        let writes = if is_calm || random.u8(..3) == 0 { usize::MAX } else { random.usize(1..150) };
        let ended = lab.world.run_and_crash(tab.with(visit(&tab, &brief, &record, &mut random, is_calm)), writes);
        if let Some(run) = ended.flatten().filter(|run| !matches!(run.saving(), Saving::Unsaved(_))) {
            record.finish(&run, tab.run(tab.desk.export_everything()).unwrap().json);
            return record;
        }
        drop(tab);
        // A killed browser loses localStorage's last writes; this loses all of them.
        if !mischief.fails_writes() && random.u8(..4) == 0 {
            lab.world.storage.local.restore(&Default::default());
        }
        record.left();
    }
    panic!("seed {seed}: the run never finished; it was last {}", record.last_seen());
}

#[test]
fn every_seeded_run_finishes_and_keeps_every_invariant() {
    let seeds = std::env::var("FOOTNOTE_SEEDS").unwrap_or_else(|_| "0..40".to_owned());
    let (first, end) = seeds.split_once("..").expect("FOOTNOTE_SEEDS is a range, such as 0..1000");
    let outcome = |seed| match std::panic::catch_unwind(|| violations(&simulate(seed))) {
        Ok(broken) => broken.into_iter().map(|broken| format!("seed {seed}: {broken:?}")).collect(),
        Err(_) => vec![format!("seed {seed} panicked")],
    };
    let failures: Vec<String> = (first.parse().unwrap()..end.parse().unwrap()).flat_map(outcome).take(12).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_invariant_is_seen_to_fail_when_it_is_broken() {
    let is_rich = |record: &Rc<Record>| {
        record.report().is_some_and(|report| report.tally().supported > 0) && record.has_wiki_note()
    };
    let seed = (0..).find(|seed| is_rich(&simulate(*seed))).unwrap();
    for (name, sabotage) in invariants::SABOTAGE {
        let record = simulate(seed);
        sabotage(&record);
        assert!(violations(&record).iter().any(|(broken, _)| broken == name), "{name} went unnoticed");
    }
}
