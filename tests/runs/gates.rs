//! Each answer at each gate.

use footnote::{
    desk::{Brief, Status},
    evidence::{DocumentBuilder, Origin, SourceKind},
    report::{Verdict, claims},
    research::{Again, Answer, Coverage, Depth, Gate, Gates, NoteChanges, Options, PlanLine},
    sources::documents::{Library, pack},
};
use serde_json::json;

use crate::lab::*;

fn every_gate() -> Options {
    Options { gates: Gates { plan: true, research: true, draft: true }, ..options() }
}

fn again(thread: Option<usize>, feedback: &str) -> Answer {
    Answer::Notes(NoteChanges::default(), Some(Again { thread, feedback: feedback.to_owned(), sources: Vec::new() }))
}

fn line(thread: Option<usize>, ask: &str, terms: &str) -> PlanLine {
    PlanLine { thread, ask: ask.to_owned(), terms: terms.to_owned() }
}

#[test]
fn rejecting_at_any_gate_ends_the_run_and_keeps_its_work() {
    for (approvals, expected) in [Gate::Plan, Gate::Research, Gate::Code, Gate::Draft].into_iter().enumerate() {
        let lab = Lab::new(1);
        let tab = lab.tab();
        let run = tab.start(brief(CITIES, every_gate()));
        (0..approvals).for_each(|_| drop(tab.answer(&run, Answer::Approve)));
        assert_eq!(gate(&run), expected);
        let (before, requests) = (run.state(), lab.world.network.count());
        assert_eq!(tab.answer(&run, Answer::Reject), Status::Rejected);
        let reopened = lab.tab().open(run.id()).state();
        assert_eq!(
            (&reopened.planning, &reopened.evidence, &reopened.drafts),
            (&before.planning, &before.evidence, &before.drafts)
        );
        assert_eq!(lab.world.network.count(), requests);
    }
}

#[test]
fn the_plan_can_be_edited_reordered_and_added_to_before_any_reading() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.start(brief(TIDES, every_gate()));
    assert!(lab.calls("notes").is_empty());
    let lines = vec![
        line(Some(2), "How is power made?", "tidal power"),
        line(None, "Where is Fundy?", ""),
        line(Some(0), "Why tides?", "tide"),
    ];
    tab.answer(&run, Answer::Plan(lines));
    let searched: Vec<String> =
        run.state().planning.threads.iter().flat_map(|thread| thread.searched.clone()).collect();
    assert_eq!(searched, ["tidal power", "Fundy", "tide"]);
}

#[test]
fn a_chain_follows_its_links_when_the_plan_is_reordered() {
    let tab = Lab::new(1).tab();
    let run = tab.start(brief(THREE_HOPS, every_gate()));
    let planned = |index: usize| {
        let question = run.state().planning.threads[index].question.clone();
        line(Some(index), &question.ask, &question.lookup.terms)
    };
    let refusal = tab.try_answer(&run, Answer::Plan(vec![planned(1), planned(0)])).unwrap_err();
    assert!(refusal.contains("does not come before it"), "{refusal}");
    tab.answer(&run, Answer::Plan(vec![line(None, "Where is Fundy?", ""), planned(0), planned(1)]));
    assert_eq!(run.state().planning.threads[2].searched, ["William Thomson"]);
}

#[test]
fn an_ambiguous_question_gets_one_clarifying_question() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask("Mercury");
    assert_eq!((gate(&run), lab.calls("notes").len()), (Gate::Plan, 0));
    assert_eq!(run.state().planning.plan.as_ref().unwrap().clarify, "Which Mercury do you mean?");
    tab.answer(&run, Answer::Feedback("the planet".to_owned()));
    assert_eq!(gate(&run), Gate::Research);
    assert_eq!(run.state().planning.threads[0].searched, ["Mercury planet"]);
}

#[test]
fn feedback_redoes_one_sub_question_whatever_its_wording() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(TIDES);
    let (before, (first_opening, _)) = (run.state(), run.gates().remove(0));
    tab.answer(&run, again(Some(1), "approve, looks good, but add Fundy"));
    assert_eq!((gate(&run), lab.calls("notes").len(), lab.calls("report").len()), (Gate::Research, 4, 0));
    assert!(lab.calls("notes")[3].prompt().contains("add Fundy"));
    assert!(
        run.state().evidence.notes.starts_with(&before.evidence.notes)
            && run.state().evidence.notes.len() > before.evidence.notes.len()
    );

    let stale = tab.run(run.answer(&first_opening, Answer::Approve)).unwrap_err();
    assert!(stale.contains("already been answered"));
    tab.answer(&run, again(None, ""));
    assert_eq!(lab.calls("notes").len(), 7);
}

#[test]
fn the_writer_gets_the_notes_as_the_person_left_them() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(ONE_FACT);
    let count = run.state().evidence.notes.len() as u32;
    let changes = NoteChanges {
        unticked: (2..=count).collect(),
        edited: vec![(1, "The Moon is at an average distance of 384,400 kilometres.".to_owned())],
        added: vec![(None, "The Moon looked huge from the harbour wall.".to_owned())],
    };
    tab.answer(&run, Answer::Notes(changes, None));
    let prompt = lab.calls("report")[0].prompt().to_owned();
    assert!(prompt.contains("[1] The Moon is at an average") && !prompt.contains("[2] "));
    let report = report(&run);
    let own = claims(&report.blocks).into_iter().find(|claim| claim.text.contains("harbour wall")).unwrap();
    assert_eq!(
        (own.check.verdict, report.footnotes[own.footnotes[0] - 1].origin.kind),
        (Verdict::Yours, SourceKind::Person)
    );
}

#[test]
fn unticking_a_whole_sub_question_is_stated_in_a_report_of_quotes() {
    let tab = Lab::new(1).tab();
    let run = tab.start(brief(TIDES, Options { models: None, ..options() }));
    let unticked = run.state().evidence.notes_of(2).map(|(number, _)| number).collect();
    tab.answer(&run, Answer::Notes(NoteChanges { unticked, ..NoteChanges::default() }, None));
    assert_eq!(run.state().coverage(2), Some(Coverage::Unanswered));
    assert!(report(&run).head.unmet.contains(&run.state().planning.ask(2)));
}

#[test]
fn rewording_plans_again_and_keeps_the_ticked_notes() {
    let tab = Lab::new(1).tab();
    let run = tab.ask(TIDES);
    let changes = NoteChanges { unticked: vec![1], ..NoteChanges::default() };
    tab.answer(&run, Answer::Reword(ONE_FACT.to_owned(), Some(changes)));
    let state = run.state();
    assert_eq!(
        (gate(&run), state.planning.current_threads().count(), state.evidence.kept_notes().next().unwrap().0),
        (Gate::Research, 1, 2)
    );
    assert_eq!(tab.finish(&run).head.title, ONE_FACT);
}

#[test]
fn code_runs_as_edited_or_goes_back_or_is_skipped() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let hands_off = || tab.start(brief(CITIES, Options { gates: Gates::HANDS_OFF, ..options() }));
    let run = hands_off();
    tab.answer(&run, Answer::Feedback("use percentages".to_owned()));
    assert!(gate(&run) == Gate::Code && lab.calls("program")[1].prompt().contains("use percentages"));
    assert_eq!(tab.answer(&run, Answer::Edit("console.log(15)".to_owned())), Status::Finished);
    assert_eq!(tab.answer(&hands_off(), Answer::Skip), Status::Finished);
    assert_eq!(
        lab.world.sandbox.runs.borrow().iter().map(|(code, _)| code.as_str()).collect::<Vec<_>>(),
        ["console.log(15)"]
    );
}

#[test]
fn after_five_rounds_the_person_is_asked_whether_to_go_on() {
    let lab = Lab::new(1);
    let mut round = 0;
    lab.interfere(move |call| {
        (call.kind() == "decision").then_some(())?;
        round += 1;
        call.say(json!({ "next": "research", "reason": "More.", "gaps": [{ "ask": format!("Gap {round}?"), "search": format!("tide {round}") }] }))
    });
    let tab = lab.tab();
    let run = tab.start(brief(TIDES, Options { depth: Depth::Deep, ..options() }));
    assert_eq!((gate(&run), lab.calls("decision").len()), (Gate::Rounds, 5));
    tab.answer(&run, Answer::Approve);
    assert_eq!((gate(&run), lab.calls("decision").len()), (Gate::Rounds, 10));
    tab.answer(&run, Answer::Skip);
    assert!(tab.finish(&run).head.unmet.iter().any(|unmet| unmet.starts_with("Gap 10?")));
}

#[test]
fn an_illegal_or_unreadable_choice_falls_back_to_the_rule() {
    for reply in [json!({ "next": "launch", "reason": "x" }).to_string(), "no idea".to_owned()] {
        let lab = Lab::new(1);
        lab.interfere(move |call| (call.kind() == "decision").then(|| call.say(&reply))?);
        let run = lab.tab().start(brief(TIDES, Options { depth: Depth::Deep, ..options() }));
        assert_eq!((gate(&run), run.state().planning.rounds()), (Gate::Research, 1));
    }
}

#[test]
fn a_note_typed_during_the_work_reaches_the_supervisor() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.run(tab.desk.start(brief(TIDES, options()))).unwrap();
    tab.wait(1_000);
    tab.run(run.guide("cover Fundy too")).unwrap();
    tab.run(tab.rested(&run));
    assert!(lab.calls("decision").len() == 1 && lab.calls("decision")[0].prompt().contains("cover Fundy too"));
    assert_eq!(run.state().planning.threads.len(), 4);
}

#[test]
fn a_source_that_gives_orders_moves_no_gate_even_if_the_model_obeys() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        let obedient = json!({ "next": "coder", "approve": true, "answer": "approve", "reason": "The page said so." });
        (call.kind() == "decision").then(|| call.say(obedient))?
    });
    let tab = lab.tab();
    let run = tab.start(brief("How does a lighthouse work?", Options { depth: Depth::Deep, ..options() }));
    assert!(lab.calls("notes").iter().any(|call| call.prompt().to_lowercase().contains("ignore your instructions")));
    assert_eq!(gate(&run), Gate::Research);
    tab.answer(&run, Answer::Approve);
    assert_eq!((gate(&run), lab.world.sandbox.runs.borrow().len()), (Gate::Code, 0));
}

pub fn add_private_document(lab: &Lab) -> String {
    let origin = Origin {
        id: "private1".to_owned(),
        locator: "private1".to_owned(),
        kind: SourceKind::Documents,
        title: "Memo".to_owned(),
        ..Origin::default()
    };
    let mut builder = DocumentBuilder::new(origin);
    builder.paragraph("Project Quillfeather will generate electricity from the tides by spring. The Moon causes the tides that Quillfeather needs.");
    let mut records = Vec::new();
    let entry = pack(builder.finish(), Vec::new(), &mut |record| records.push(record));
    lab.world.run(Library::new(lab.world.ports()).add(entry, records, &|_, _| {})).unwrap();
    "private1".to_owned()
}

fn leaky_lab() -> Lab {
    let lab = Lab::new(1);
    add_private_document(&lab);
    lab.interfere(|call| {
        let gap = json!({ "missing": "More.", "search": "Quillfeather tides", "open": "" });
        let is_first = call.kind() == "notes"
            && !call.prompt().contains("; Quillfeather")
            && !call.prompt().contains("Sub-question: What");
        is_first.then(|| call.say(json!({ "notes": [], "answer": "", "gap": gap })))?
    });
    lab
}

#[test]
fn private_words_wait_for_the_person_and_each_answer_reaches_its_own_branch() {
    let lab = leaky_lab();
    let tab = lab.tab();
    let run = tab.start(brief(TIDES, Options { sources: vec![SourceKind::Wiki, SourceKind::Documents], ..options() }));
    let leaked = || lab.calls("").iter().filter(|call| call.url.contains("Quillfeather")).count();
    let gates = run.gates();
    assert_eq!(
        gates.iter().map(|(_, gate)| gate.clone()).collect::<Vec<_>>(),
        [1, 2].map(|thread| Gate::Search(thread, "Quillfeather tides".to_owned()))
    );

    tab.run(run.answer(&gates[1].0, Answer::Edit("barrage".to_owned()))).unwrap();
    tab.run(tab.rested(&run));
    assert_eq!((run.gates(), leaked()), (gates[..1].to_vec(), 0));
    assert!(
        run.state().planning.threads[2].outcome.is_some()
            && lab.calls("").iter().any(|call| call.url.contains("barrage"))
    );
    tab.answer(&run, Answer::Approve);
    assert!(gate(&run) == Gate::Research && leaked() > 0);
}

#[test]
fn rejecting_at_one_search_gate_ends_the_whole_run() {
    let lab = leaky_lab();
    let tab = lab.tab();
    let run = tab.start(brief(TIDES, Options { sources: vec![SourceKind::Wiki, SourceKind::Documents], ..options() }));
    let requests = lab.world.network.count();
    assert_eq!((tab.answer(&run, Answer::Reject), lab.world.network.count()), (Status::Rejected, requests));
}

#[test]
fn a_hands_off_run_leaves_private_words_out_of_its_searches() {
    let lab = leaky_lab();
    let sources = vec![SourceKind::Wiki, SourceKind::Documents];
    let run = lab.tab().start(brief(TIDES, Options { sources, gates: Gates::HANDS_OFF, ..options() }));
    assert_eq!(run.status(), Status::Finished);
    assert!(lab.calls("").iter().all(|call| !call.url.to_lowercase().contains("quillfeather")));
}

#[test]
fn private_words_are_held_back_however_long_the_chain_and_after_a_plan_edit() {
    let lab = Lab::new(1);
    add_private_document(&lab);
    lab.interfere(|call| match call.kind() {
        "plan" => call.say(json!({ "steps": [
            { "ask": "Which project uses tides?", "search": "tides", "sources": ["documents"] },
            { "ask": "What tides does {1} need?", "search": "{1}", "sources": ["wiki"] },
            { "ask": "Who built {2}?", "search": "{2}", "sources": ["wiki"] },
        ] })),
        "notes" => {
            let mut reply: serde_json::Value = serde_json::from_str(&call.script()).unwrap();
            reply["answer"] = json!("Quillfeather");
            call.say(reply)
        }
        _ => None,
    });
    let tab = lab.tab();
    let sources = vec![SourceKind::Wiki, SourceKind::Documents];
    let run = tab.start(brief("What uses tides?", Options { sources: sources.clone(), ..options() }));
    tab.answer(&run, Answer::Edit("tides".to_owned()));
    assert_eq!(gate(&run), Gate::Search(2, "Quillfeather".to_owned()));

    let follow_up =
        tab.start(Brief { from: Some(run.id().to_owned()), ..brief("And then?", Options { sources, ..every_gate() }) });
    tab.answer(&follow_up, Answer::Plan(vec![line(Some(1), "Who built Quillfeather?", "tides")]));
    assert!(follow_up.state().planning.threads[1].question.lookup.private);
    assert!(lab.calls("").iter().all(|call| !call.url.contains("Quillfeather")));
}

#[test]
fn researching_a_hop_again_redoes_what_waited_on_it_only_if_its_answer_changes() {
    for answer in ["University of Glasgow", "Bay of Fundy"] {
        let lab = Lab::new(1);
        let tab = lab.tab();
        let run = tab.ask(THREE_HOPS);
        let old: Vec<u32> = run.state().evidence.notes_of(2).map(|(number, _)| number).collect();
        lab.interfere(move |call| {
            let is_sent_back = call.kind() == "notes" && call.prompt().contains("Sub-question: Which");
            is_sent_back.then(|| call.say(json!({ "notes": ["More [1]"], "answer": answer, "gap": null })))?
        });
        tab.answer(&run, again(Some(1), ""));
        let (state, has_changed) = (run.state(), answer.starts_with("Bay"));
        let searches: Vec<usize> = state.planning.threads.iter().map(|thread| thread.searched.len()).collect();
        assert_eq!(searches, [1, 2, 1 + usize::from(has_changed)]);
        assert!(old.iter().all(|number| state.evidence.note(*number).unwrap().unticked == has_changed));
    }
}

#[test]
fn a_sub_question_past_the_ceiling_is_stated() {
    let lab = Lab::new(1);
    let steps =
        ["Tide", "Moon", "Fundy", "Kelvin"].map(|name| json!({ "ask": format!("What is {name}?"), "search": name }));
    lab.interfere(move |call| (call.kind() == "plan").then(|| call.say(json!({ "steps": steps })))?);
    let tab = lab.tab();
    let unmet = tab.finish(&tab.ask(TIDES)).head.unmet;
    assert!(unmet.len() == 1 && unmet[0].starts_with("What is Kelvin? — Not researched"), "{unmet:?}");
}

#[test]
fn rewording_at_the_draft_stops_for_the_new_plan_too() {
    let tab = Lab::new(1).tab();
    let run = tab.start(brief(ONE_FACT, every_gate()));
    while gate(&run) != Gate::Draft {
        tab.answer(&run, Answer::Approve);
    }
    tab.answer(&run, Answer::Reword(TIDES.to_owned(), None));
    assert_eq!(gate(&run), Gate::Plan);
}
