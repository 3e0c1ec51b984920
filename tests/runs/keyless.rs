//! Runs with no key: the answer by matching words, and the on-device models, whose engine is scripted here.

use std::rc::Rc;

use footnote::{
    desk::{Brief, OpenRun, Status},
    device::Encoder,
    report::{Report, Verdict, claims},
    research::{Answer, Gate, Gates, Job, NoteChanges, Options},
};

use crate::{
    lab::*,
    support::device::{Machine, VOCABULARY, WEIGHTS, chosen},
};

const KELVIN_DIED: &str = "When did Lord Kelvin die?";
const TAUGHT: &str = "He taught at the University of Glasgow for 53 years";

fn keyless() -> Options {
    Options { is_keyless: true, ..Options::default() }
}

/// The words that are marked as the answer.
fn marked(report: &Report) -> Option<&str> {
    claims(&report.blocks).into_iter().find_map(|claim| claim.text.get(claim.answer.as_ref()?.marked.clone()))
}

fn sentences(report: &Report) -> Vec<&str> {
    claims(&report.blocks).into_iter().map(|claim| claim.text.as_str()).collect()
}

fn tab_with_models(lab: &Lab, machine: &Machine) -> Tab {
    let device = Rc::new(machine.device(lab.world.ports()));
    for model in Encoder::EACH {
        lab.world.run(device.adopt(model, vec![chosen(VOCABULARY), chosen(&WEIGHTS)], &drop)).unwrap();
    }
    lab.tab_on(device)
}

fn reader_that_prefers(words: &'static str) -> Machine {
    let machine = Machine::default();
    machine.script(move |_, text| Ok(vec![if text.contains(words) { 9.0 } else { -9.0 }]));
    machine
}

fn use_device(tab: &Tab, run: &OpenRun) -> Status {
    let options = Options { device_reader: true, device_judge: true, ..run.state().request.options.clone() };
    tab.run(run.configure(options)).unwrap();
    tab.answer(run, Answer::UseDevice)
}

#[test]
fn the_answer_comes_first_from_the_subjects_own_page_with_no_review() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    // Its own page does not have every word of the question, and another page does.
    lab.stand_ins.borrow_mut().wiki.edit("Largs", "Lord Kelvin would die here. The town has a pier.");
    let run = tab.start(brief(KELVIN_DIED, keyless()));
    assert_eq!(run.status(), Status::Finished);
    let report = report(&run);
    assert_eq!((titles(&report)[0], marked(&report)), ("Lord Kelvin", Some("17 December 1907")));
    assert!(report.head.unmet.is_empty() && report.tally().is_quotes_only() && lab.calls("any").is_empty());
}

#[test]
fn what_the_page_does_not_say_is_not_shown_as_an_answer() {
    let report = report(&Lab::new(1).tab().start(brief("What was Lord Kelvin's shoe size?", keyless())));
    assert_eq!(marked(&report), None);
    assert!(report.head.has_only_closest && report.head.unmet_comes_first);
}

#[test]
fn a_follow_up_keeps_the_subject_and_answers_the_new_question() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let first = tab.start(brief(KELVIN_DIED, keyless()));
    let requests = lab.world.network.sent().len();
    let next = tab.start(Brief { from: Some(first.id().to_owned()), ..brief("Where was he born?", keyless()) });
    assert!(sentences(&report(&next))[0].contains("Belfast"), "{:?}", sentences(&report(&next)));
    assert_eq!(lab.world.network.sent().len(), requests, "no search is made for “born”");

    let other = tab.start(Brief { from: Some(first.id().to_owned()), ..brief(ONE_FACT, keyless()) });
    assert_eq!(titles(&report(&other))[0], "Moon");
    let back = tab.start(Brief { from: Some(other.id().to_owned()), ..brief(KELVIN_DIED, keyless()) });
    let last = tab.start(Brief { from: Some(back.id().to_owned()), ..brief("Where was he born?", keyless()) });
    assert!(sentences(&report(&last))[0].contains("Belfast"), "“he” is the latest subject");
}

#[test]
fn the_answer_by_words_is_a_version_of_its_own_and_the_readers_follows_it() {
    let (lab, machine) = (Lab::new(1), reader_that_prefers(TAUGHT));
    let run = tab_with_models(&lab, &machine).start(brief(KELVIN_DIED, Options { device_reader: true, ..keyless() }));
    assert_eq!(marked(&run.state().report(0).unwrap()), Some("17 December 1907"));
    let report = report(&run);
    let answer = claims(&report.blocks)[0];
    assert!(answer.text.starts_with(TAUGHT) && run.state().drafts.versions.len() == 2);
    let answering = answer.answer.as_ref().unwrap();
    assert!(answering.is_likely && answering.lead_in.starts_with("He helped to found"), "{answering:?}");
}

#[test]
fn a_reader_that_arrives_later_brings_back_nothing_that_the_person_left_out() {
    let (lab, machine) = (Lab::new(1), reader_that_prefers("17 December 1907"));
    let tab = tab_with_models(&lab, &machine);
    let run = tab.start(brief(KELVIN_DIED, Options::default()));
    let state = run.state();
    let dated = state.evidence.kept_notes().filter(|(_, note)| note.text.contains("17 December 1907"));
    let unticked: Vec<u32> = dated.map(|(number, _)| number).collect();
    assert!(!unticked.is_empty());
    tab.answer(&run, Answer::Notes(NoteChanges { unticked, ..NoteChanges::default() }, None));
    assert_eq!(run.state().would_gain_from(), Some(Encoder::Reader));

    use_device(&tab, &run);
    assert_eq!(gate(&run), Gate::Research, "the reader's notes are reviewed too");
    assert!(!run.state().can_cancel(), "cancelling here would leave no notes ticked");
    assert!(!tab.finish(&run).plain_text().contains("17 December 1907"));
    assert_eq!(run.state().would_gain_from(), None);
}

#[test]
fn a_reader_that_fails_costs_nothing_but_itself() {
    let (lab, machine) = (Lab::new(1), Machine::default());
    machine.script(|_, _| Err("There is too little memory for it.".to_owned()));
    let tab = tab_with_models(&lab, &machine);
    let run = tab.start(brief(KELVIN_DIED, Options { device_reader: true, ..keyless() }));
    assert_eq!((run.status(), marked(&report(&run))), (Status::Finished, Some("17 December 1907")));
    assert!(run.state().drafts.notice.as_ref().unwrap().contains("too little memory"));

    machine.script(|_, text| Ok(vec![if text.contains(TAUGHT) { 9.0 } else { -9.0 }]));
    use_device(&tab, &run);
    assert!(sentences(&report(&run))[0].starts_with(TAUGHT), "it can be tried again");
}

#[test]
fn a_reader_that_arrives_later_leaves_the_persons_edit_alone() {
    let (lab, machine) = (Lab::new(1), Machine::default());
    let tab = tab_with_models(&lab, &machine);
    let run = tab.start(brief(KELVIN_DIED, keyless()));
    tab.run(run.configure(Options { device_reader: true, ..keyless() })).unwrap();
    tab.answer(&run, Answer::Edit("He died in 1907.[1]".to_owned()));
    assert_eq!(sentences(&report(&run)), ["He died in 1907."]);
}

#[test]
fn the_reader_is_not_asked_about_another_language() {
    let (lab, machine) = (Lab::new(1), Machine::default());
    let run =
        tab_with_models(&lab, &machine).start(brief("潮汐の原因は？", Options { device_reader: true, ..keyless() }));
    assert!(report(&run).tally().verbatim > 0 && machine.scored.borrow().is_empty());
}

#[test]
fn the_reader_chooses_what_a_small_context_reads() {
    let filler =
        |at| format!("== Part {at} ==\nOtters gather at dusk in number by river {at}. {}\n", "It rains. ".repeat(150));
    let page: String = (0..30)
        .map(filler)
        .chain([format!("== Evening ==\nOtters share a holt. {}", "It rains. ".repeat(150))])
        .collect();
    let reads_the_holt = |device_reader: bool| {
        let (lab, machine) = (Lab::new(1), reader_that_prefers("holt"));
        lab.stand_ins.borrow_mut().wiki.edit("Otter", &page);
        let plan = r#"{"language":"en","words":50,"steps":[{"ask":"Where do otters gather at dusk, by the river, in number?","search":"Otter"}]}"#;
        lab.interfere(move |call| if call.kind() == "plan" { call.say(plan) } else { None });
        let mut options = Options { device_reader, ..options() };
        options.models.as_mut().unwrap().main.context_tokens = Some(4_096);
        tab_with_models(&lab, &machine).start(brief("Where do otters gather?", options));
        assert_eq!(machine.scored.borrow().is_empty(), !device_reader);
        lab.calls("notes").iter().any(|call| call.prompt().contains("share a holt"))
    };
    assert_eq!([reads_the_holt(false), reads_the_holt(true)], [false, true]);
}

/// Entails whatever it is shown, but for one sentence that it contradicts and one that it is neutral on.
fn lenient_judge() -> Machine {
    let machine = Machine::default();
    machine.script(|premise, second| {
        Ok(match second {
            _ if !premise.contains(": ") => vec![0.0],
            _ if second.contains("Paris") => vec![0.0, 0.0, 5.0],
            _ if second.contains("fond") => vec![0.0, 5.0, 0.0],
            _ => vec![5.0, 0.0, 0.0],
        })
    });
    machine
}

fn verdicts(report: &Report) -> Vec<Verdict> {
    claims(&report.blocks).into_iter().map(|claim| claim.check.verdict).collect()
}

#[test]
fn the_judge_has_its_own_verdicts_and_cannot_pass_a_figure_that_the_source_lacks() {
    let text = "Lord Kelvin was a British physicist. Thomson was born in Paris. \
        Kelvin taught at the University of Glasgow for 83 years. Kelvin was fond of the University of Glasgow.";
    let lab = Lab::new(1);
    let tab = tab_with_models(&lab, &lenient_judge());
    let run = tab.start(Brief { job: Job::CheckText, ..brief(text, keyless()) });
    assert_eq!(run.state().would_gain_from(), Some(Encoder::Judge));

    assert_eq!(use_device(&tab, &run), Status::Finished);
    let report = report(&run);
    assert_eq!(
        verdicts(&report),
        [Verdict::LikelySupported, Verdict::LikelyContradicted, Verdict::Unsure, Verdict::Unsure]
    );
    assert!(claims(&report.blocks)[2].check.reason.contains("83"));
    assert_eq!(report.tally().to_string(), "1 of 4 likely supported, 3 need a look");
    assert_eq!(run.state().own_text(1).as_deref(), Some(text));
    assert!(lab.calls("any").is_empty() && run.state().would_gain_from().is_none());
}

#[test]
fn beside_a_model_the_judge_takes_its_place_and_nothing_is_ticked_or_rewritten() {
    let lab = Lab::new(1);
    let options = Options { device_judge: true, gates: Gates::HANDS_OFF, ..options() };
    let report = report(&tab_with_models(&lab, &lenient_judge()).start(brief(ONE_FACT, options)));
    let tally = report.tally();
    assert!(tally.likely_supported > 0 && tally.supported == 0 && tally.repaired == 0, "{tally}");
    assert!(lab.calls("verdicts").is_empty() && !lab.calls("report").is_empty());
}

#[test]
fn a_judge_that_fails_leaves_the_rules_and_says_why() {
    let failures = [
        (Err("There is too little memory for it.".to_owned()), "too little memory"),
        (Ok(vec![0.0, 0.0]), "could not be read"),
    ];
    for (reply, why) in failures {
        let (lab, machine) = (Lab::new(1), Machine::default());
        machine.script(move |_, _| reply.clone());
        let asked = brief("Lord Kelvin was a British physicist.", Options { device_judge: true, ..keyless() });
        let report = report(&tab_with_models(&lab, &machine).start(Brief { job: Job::CheckText, ..asked }));
        assert_eq!(verdicts(&report), [Verdict::Unchecked]);
        assert!(claims(&report.blocks)[0].check.reason.contains(why));
    }
}
