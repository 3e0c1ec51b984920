//! From a question to a checked report.

use footnote::{
    desk::{Brief, Status},
    evidence::SourceKind,
    ports::Execution,
    report::{Block, Verdict, claims},
    research::{Answer, Coverage, Depth, Gate, Gates, Models, Options, timeline},
};
use serde_json::json;

use crate::{lab::*, support::Store};

#[test]
fn a_standard_run_stops_for_review_then_writes_a_supported_report() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(TIDES);
    assert_eq!(gate(&run), Gate::Research);
    assert!((0..3).all(|thread| run.state().coverage(thread) == Some(Coverage::Answered)));
    assert!(lab.calls("report").is_empty(), "nothing is paid for past an open gate");
    assert!(lab.calls("notes").iter().all(|call| call.prompt().len() > 3_000));

    let report = tab.finish(&run);
    assert_all_supported(&report);
    assert!(matches!(report.blocks[0], Block::Paragraph(_)), "it opens with the answer");
    assert!((550..750).contains(&report.plain_text().split_whitespace().count()), "{}", report.plain_text());
    assert!(report.footnotes.iter().all(|footnote| footnote.origin.url.as_ref().unwrap().contains("oldid=")));
    assert!(report.footnotes.iter().flat_map(|footnote| &footnote.quotes).any(|(_, around)| !around.before.is_empty()));
    assert!(lab.calls("").len() <= 10, "{} wiki requests", lab.calls("").len());
    assert!(run.state().spending.ledger.spent().tokens() <= 60_000, "{:?}", run.state().spending.ledger);
    assert!(lab.world.storage.used(Store::Local) <= 100_000, "{}", lab.world.storage.used(Store::Local));
    let story = timeline(&run.log(), &run.state());
    assert!(story.iter().any(|moment| moment.text.starts_with("Asked") && !moment.why.is_empty()));
}

#[test]
fn branches_start_while_the_plan_streams_and_checks_while_the_report_does() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(TIDES);
    tab.finish(&run);
    let paths: Vec<String> = run.log().entries().iter().map(|entry| entry.1.to_string()).collect();
    let place = |wanted: &str| paths.iter().position(|path| path.ends_with(wanted)).unwrap();
    assert!(place("branch/0/1/found") < place("2/look/0/call/reply"));
    let first_check = paths.iter().position(|path| path.contains("/check/")).unwrap();
    let is_the_report =
        |path: &String| path.contains("/part/0/") && !path.contains("/check/") && path.ends_with("/reply");
    assert!(first_check < paths.iter().position(is_the_report).unwrap());
}

#[test]
fn a_free_model_gets_at_most_six_calls() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let models = Some(Models { main: model("stand-in:free"), ..Models::default() });
    assert_all_supported(&tab.finish(&tab.start(brief(TIDES, Options { models, ..options() }))));
    let kinds: Vec<String> = lab.calls("any").iter().map(|call| call.kind().to_owned()).collect();
    assert!(kinds.len() <= 6, "{kinds:?}");
}

#[test]
fn one_fact_gets_one_branch_and_a_short_answer() {
    let tab = Lab::new(1).tab();
    let run = tab.ask(ONE_FACT);
    let report = tab.finish(&run);
    assert_eq!(run.state().planning.threads.len(), 1);
    assert!(report.plain_text().contains("384,400"), "{}", report.plain_text());
    assert!(claims(&report.blocks).len() <= 4 && run.state().spending.ledger.spent().tokens() <= 8_000);
}

#[test]
fn a_chain_takes_each_search_from_the_last_answer_even_at_quick_depth() {
    let tab = Lab::new(1).tab();
    let run = tab.start(brief(THREE_HOPS, Options { depth: Depth::Quick, ..options() }));
    let searched: Vec<String> = run.state().planning.threads.iter().map(|thread| thread.searched[0].clone()).collect();
    assert_eq!(searched[1..], ["William Thomson", "University of Glasgow"]);
    assert!(tab.finish(&run).plain_text().contains("1451"));
}

#[test]
fn a_researcher_reads_on_when_it_has_no_answer_but_not_for_ever() {
    let lab = Lab::new(1);
    let mut turn = 0;
    lab.interfere(move |call| {
        (call.kind() == "notes").then_some(())?;
        turn += 1;
        let search = ["Tidal power", "Fundy", "Kelvin"][turn - 1];
        let gap = json!({ "missing": "The distance.", "search": search, "open": "" });
        call.say(json!({ "notes": [], "answer": "", "gap": gap }))
    });
    let run = lab.tab().ask(ONE_FACT);
    assert_eq!(run.state().planning.threads[0].searched[1..], ["Tidal power", "Fundy"]);
    assert_eq!(run.state().coverage(0), Some(Coverage::Unanswered));
}

#[test]
fn quotes_only_on_the_samples_makes_no_request() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    for question in footnote::sources::samples::QUESTIONS {
        let run = tab.start(brief(question, Options { sources: vec![SourceKind::Samples], ..Options::default() }));
        assert_eq!(gate(&run), Gate::Research);
        let report = tab.finish(&run);
        assert_eq!(report.head.writer, None);
        assert!(
            report.blocks.iter().flat_map(Block::counted_claims).all(|claim| claim.check.verdict == Verdict::Verbatim),
            "{report:#?}"
        );
        assert!(question != ONE_FACT || report.plain_text().contains("384,400"));
    }
    assert_eq!(lab.world.network.count(), 0);
}

#[test]
fn quotes_that_lack_the_subject_of_a_question_do_not_answer_it() {
    let tab = Lab::new(1).tab();
    for (question, is_answered) in [("What causes earthquakes?", false), ("What causes tides?", true)] {
        let run = tab.start(brief(question, Options { sources: vec![SourceKind::Samples], ..Options::default() }));
        assert_eq!(run.state().evidence.notes.iter().any(|note| note.is_answer), is_answered, "{question}");
    }
}

#[test]
fn the_cities_question_reads_the_whole_table_calculates_and_plots() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(CITIES);
    assert!(run.state().evidence.notes.iter().any(|note| note.table.is_some_and(|table| table.rows_read == 5)));
    tab.answer(&run, Answer::Approve);
    assert_eq!(gate(&run), Gate::Code);
    assert!(lab.world.sandbox.runs.borrow().is_empty());

    let report = tab.finish(&run);
    assert!(lab.world.sandbox.runs.borrow()[0].1.contains(r#""1950":106818"#));
    assert_all_supported(&report);
    let workings = report.footnotes.iter().find_map(|footnote| footnote.calculation.as_ref()).unwrap();
    assert!(
        workings.code.contains("growth") && workings.inputs.iter().all(|(_, origin)| origin.title == "Sun Belt cities")
    );
    let chart = report
        .blocks
        .iter()
        .find_map(|block| if let Block::Chart(chart) = block { Some(chart) } else { None })
        .unwrap();
    assert_eq!(chart.points.len(), 5);
    assert!(chart.points.iter().all(|point| !point.claim.footnotes.is_empty()));
}

#[test]
fn a_chart_with_a_value_that_is_not_in_its_row_is_not_drawn() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        (call.kind() == "analysis").then(|| call.say(call.script().replace("\"y\":1608139", "\"y\":1708139")))?
    });
    let tab = lab.tab();
    let run = tab.ask(CITIES);
    tab.finish(&run);
    assert_eq!(run.state().drafts.report_draft().unwrap().chart, None);
}

#[test]
fn failing_code_goes_back_twice_and_each_version_needs_approval() {
    let lab = Lab::new(1);
    lab.world.sandbox.script(|_, _| Ok(Execution::Failed("ReferenceError: rows".to_owned())));
    let tab = lab.tab();
    let run = tab.start(brief(CITIES, Options { gates: Gates::HANDS_OFF, ..options() }));
    for approved in 0..3 {
        assert_eq!((gate(&run), lab.world.sandbox.runs.borrow().len()), (Gate::Code, approved));
        tab.answer(&run, Answer::Approve);
    }
    assert_eq!(run.status(), Status::Finished);
    assert!(lab.calls("program")[1].prompt().contains("ReferenceError"));
    assert!(report(&run).head.unmet.iter().any(|unmet| unmet.contains("none was run")));
}

#[test]
fn a_programming_question_is_answered_with_code_that_ran() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let report = tab.finish(&tab.ask("How do I sum an array in JavaScript?"));
    assert!(report.blocks.iter().any(|block| matches!(block, Block::Code { text, .. } if text.contains("reduce"))));
    assert_eq!((lab.world.sandbox.runs.borrow().len(), lab.calls("notes").len()), (1, 0));
}

#[test]
fn deep_research_goes_two_rounds_repeats_no_request_and_meets_the_critic() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.start(brief(TIDES, Options { depth: Depth::Deep, ..options() }));
    let report = tab.finish(&run);
    assert_all_supported(&report);
    assert_eq!(
        (run.state().planning.rounds(), run.state().planning.threads.len(), lab.calls("critique").len()),
        (2, 10, 1)
    );
    assert!(report.blocks.iter().filter(|block| matches!(block, Block::Heading { .. })).count() >= 3);
    let urls: Vec<String> = lab.calls("").into_iter().map(|call| call.url).collect();
    assert_eq!(urls.len(), urls.iter().collect::<std::collections::BTreeSet<_>>().len());
}

#[test]
fn three_sources_are_read_together() {
    let tab = Lab::new(1).tab();
    let sources = vec![SourceKind::Wiki, SourceKind::Web, SourceKind::Papers];
    let run = tab.start(brief(TIDES, Options { sources: sources.clone(), ..options() }));
    assert!(sources.iter().all(|kind| run.state().evidence.origins.values().any(|origin| origin.kind == *kind)));
    assert_all_supported(&tab.finish(&run));
}

#[test]
fn a_japanese_question_is_written_and_revised_in_japanese() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask("潮の満ち引きはなぜ起こるのですか");
    assert_all_supported(&tab.finish(&run));
    tab.answer(&run, Answer::Feedback("もう少し詳しく".to_owned()));
    assert!(lab.calls("").iter().all(|call| call.url.starts_with("https://ja.wikipedia.org/")));
    assert!(
        lab.calls("report").len() == 2
            && lab.calls("report").iter().all(|call| call.prompt().contains("Write in: Japanese"))
    );
    assert!(!report(&run).plain_text().contains(|letter: char| letter.is_ascii_lowercase()));
}

#[test]
fn a_follow_up_starts_from_the_approved_notes() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let first = tab.ask(TIDES);
    tab.finish(&first);
    lab.interfere(|call| (call.kind() == "plan").then(|| call.say(json!({ "language": "en", "steps": [] })))?);
    let readings = lab.calls("notes").len();
    let follow_up = tab.start(Brief { from: Some(first.id().to_owned()), ..brief("And the Sun?", options()) });
    assert_all_supported(&tab.finish(&follow_up));
    assert!(lab.calls("plan")[1].prompt().contains(&first.state().evidence.notes[0].text));
    assert_eq!(lab.calls("notes").len(), readings);
}

#[test]
fn study_notes_and_a_quiz_leave_the_report_as_it_was() {
    let tab = Lab::new(1).tab();
    let run = tab.ask(TIDES);
    let before = tab.finish(&run);
    assert_eq!(tab.answer(&run, Answer::Study), Status::Finished);
    let quiz = run.state().quiz().unwrap();
    assert!(
        quiz.cards
            .iter()
            .all(|card| card.answer.text.contains(&card.choices[card.right]) && !card.answer.footnotes.is_empty())
    );
    assert_all_supported(&run.state().report(1).unwrap());
    assert_eq!(report(&run), before);
}

#[test]
fn a_plan_of_code_alone_falls_back_on_searching() {
    let lab = Lab::new(1);
    lab.interfere(|call| match call.kind() {
        "plan" => call.say(json!({ "language": "en", "steps": [], "code": true })),
        "program" => call.say(json!({ "code": "?" })),
        _ => None,
    });
    let tab = lab.tab();
    let run = tab.ask(ONE_FACT);
    assert_eq!((gate(&run), run.state().planning.threads.len()), (Gate::Code, 0));
    tab.answer(&run, Answer::Skip);
    assert!(tab.finish(&run).plain_text().contains("384,400"));
}
