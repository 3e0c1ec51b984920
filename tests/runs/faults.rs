//! What users of such tools meet: odd replies, limits, and searches that find nothing.

use footnote::{
    desk::Status,
    evidence::SourceKind,
    model::ModelFault,
    research::{Again, Answer, Coverage, Gate, Gates, Models, NoteChanges, Options, Pause},
    sources::SourceFault,
};
use serde_json::json;

use crate::{lab::*, support::HttpReply};

fn refusal(status: u16, message: &str) -> Option<HttpReply> {
    Some(HttpReply::json(status, &json!({ "error": { "code": status, "message": message } })))
}

fn model_fault(status: &Status) -> ModelFault {
    let Status::Paused(Pause::Model(error)) = status else { panic!("not paused by the model: {status:?}") };
    error.kind
}

#[test]
fn reasoning_and_fences_around_a_reply_change_nothing() {
    let clean = Lab::new(1).tab();
    let expected = clean.finish(&clean.ask(TIDES)).plain_text();
    let wrappers = [
        ("<think>maybe {\"a\":1}</think>", ""),
        ("<thinking>maybe {\"a\":1}</thinking>", ""),
        ("Here you go:\n```json\n", "\n```"),
    ];
    for (before, after) in wrappers {
        let lab = Lab::new(1);
        lab.interfere(move |call| {
            let is_wrapped = !call.kind().is_empty() && (call.kind() != "report" || after.is_empty());
            is_wrapped.then(|| call.say(format!("{before}{}{after}", call.script())))?
        });
        let tab = lab.tab();
        let report = tab.finish(&tab.ask(TIDES));
        assert_all_supported(&report);
        assert_eq!(report.plain_text(), expected);
    }
}

#[test]
fn a_model_that_writes_no_json_still_gets_verbatim_notes() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        matches!(call.kind(), "plan" | "notes").then(|| call.say("Sure! I would be happy to help."))?
    });
    let state = lab.tab().ask(ONE_FACT).state();
    assert!(state.evidence.notes.iter().any(|note| note.text.contains("384,400")));
}

#[test]
fn an_empty_report_pauses_the_run_with_its_notes() {
    for text in ["", "## Heading only"] {
        let lab = Lab::new(1);
        lab.interfere(move |call| (call.kind() == "report").then(|| call.say(text))?);
        let tab = lab.tab();
        let run = tab.ask(ONE_FACT);
        let status = tab.answer(&run, Answer::Approve);
        assert!(
            model_fault(&status) == ModelFault::Empty && status.message().unwrap().contains("nothing"),
            "{status:?}"
        );
        assert!(lab.calls("report").len() <= 3 && !run.state().evidence.notes.is_empty());
        lab.interfere(|_| None);
        assert_eq!(tab.resume(&run), Status::Finished);
    }
}

#[test]
fn rate_limited_searches_wait_and_a_lasting_limit_is_named() {
    for refused in [2, usize::MAX] {
        let lab = Lab::new(1);
        let mut seen = 0;
        lab.interfere(move |call| {
            seen += usize::from(call.url.contains("gsrsearch"));
            (call.url.contains("gsrsearch") && seen <= refused).then(|| HttpReply::new(429, "").retry_after("2"))
        });
        let state = lab.tab().ask(TIDES).state();
        for (index, thread) in state.planning.current_threads() {
            let failures: Vec<SourceFault> = thread.failures.iter().map(|failure| failure.kind).collect();
            let expected = if refused == 2 {
                (Coverage::Answered, vec![])
            } else {
                (Coverage::Unanswered, vec![SourceFault::RateLimited])
            };
            assert_eq!((state.coverage(index).unwrap(), failures), expected);
        }
    }
}

#[test]
fn a_source_that_fails_is_named_and_the_others_go_on() {
    let lab = Lab::new(1);
    lab.interfere(|call| call.url.contains("openalex").then(|| HttpReply::new(500, "")));
    let tab = lab.tab();
    let report = tab
        .finish(&tab.start(brief(TIDES, Options { sources: vec![SourceKind::Wiki, SourceKind::Papers], ..options() })));
    assert!(report.head.unmet.len() == 1 && report.head.unmet[0].contains("OpenAlex"), "{:?}", report.head.unmet);
}

#[test]
fn a_critic_that_nobody_asked_for_sends_a_draft_back_once_and_a_failed_source_stays_named() {
    let lab = Lab::new(1);
    lab.interfere(|call| match call.kind() {
        "critique" => call.say(json!({ "verdict": "revise", "comments": "Make it shorter." })),
        _ => call.url.contains("openalex").then(|| HttpReply::new(500, "")),
    });
    let tab = lab.tab();
    let sources = vec![SourceKind::Wiki, SourceKind::Papers];
    let run = tab.start(brief(TIDES, Options { sources, critic: true, ..options() }));
    let unmet = tab.finish(&run).head.unmet;
    assert_eq!((lab.calls("critique").len(), run.state().drafts.versions.len()), (1, 2));
    assert!(unmet.len() == 1 && unmet[0].contains("OpenAlex"), "{unmet:?}");
}

#[test]
fn a_provider_that_refuses_pauses_with_its_reason_and_another_model_carries_on() {
    let cases = [
        (
            HttpReply::events(0, [json!({ "error": { "code": 429, "message": "Daily limit reached" } })]),
            "Daily limit reached",
        ),
        (refusal(401, &format!("Bad key {KEY}")).unwrap(), "Bad key"),
        (refusal(402, "Insufficient credits").unwrap(), "Insufficient credits"),
        (refusal(404, "No endpoints found for stand-in").unwrap(), "No endpoints found"),
        (refusal(503, "Upstream is down").unwrap(), "Upstream is down"),
    ];
    for (reply, reason) in cases {
        let lab = Lab::new(1);
        lab.interfere(move |call| (call.kind() == "notes" && call.body["model"] == "stand-in").then(|| reply.clone()));
        let tab = lab.tab();
        let run = tab.ask(TIDES);
        let message = run.status().message().unwrap_or_else(|| panic!("{reason}: {:?}", run.status())).to_owned();
        assert!(message.contains(reason) && !message.contains(KEY) && lab.calls("notes").len() <= 21, "{message}");

        let (plans, searches) = (lab.calls("plan").len(), lab.calls("").len());
        let models = Some(Models { main: model("stand-in-large"), ..Models::default() });
        tab.run(run.configure(Options { models, ..options() })).unwrap();
        tab.resume(&run);
        assert_all_supported(&tab.finish(&run));
        assert_eq!((lab.calls("plan").len(), lab.calls("").len()), (plans, searches));
    }
}

#[test]
fn a_fallback_model_takes_over_from_one_that_is_down() {
    let lab = Lab::new(1);
    lab.interfere(|call| (call.body["model"] == "stand-in").then(|| refusal(503, "down"))?);
    let tab = lab.tab();
    let models = Some(Models { main: model("stand-in"), fallback: Some(model("stand-in-large")), ..Models::default() });
    let report = tab.finish(&tab.start(brief(ONE_FACT, Options { models, ..options() })));
    assert_all_supported(&report);
    assert_eq!(report.head.writer.as_deref(), Some("stand-in-large"));
}

#[test]
fn one_failed_branch_does_not_stop_the_others() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        (call.kind() == "notes" && call.prompt().contains("Sub-question: What")).then(|| refusal(500, "Overloaded"))?
    });
    let tab = lab.tab();
    let run = tab.ask(TIDES);
    let coverage: Vec<_> = (0..3).map(|thread| run.state().coverage(thread).unwrap()).collect();
    assert_eq!(coverage, [Coverage::Unanswered, Coverage::Answered, Coverage::Answered]);
    assert!(tab.finish(&run).head.unmet[0].contains("Overloaded"));
}

#[test]
fn material_is_shortened_to_fit_and_no_oversized_prompt_is_sent_twice() {
    for limit in [64_000, 4_000] {
        let lab = Lab::new(1);
        for (title, text) in footnote::sources::samples::ARTICLES {
            let filler: String = (0..900)
                .map(|line| format!("Remark {line} concerns harbour walls, ropes and the painting of boats. "))
                .collect();
            lab.stand_ins.borrow_mut().wiki.edit(title, &format!("{text}\n\n== More ==\n{filler}"));
        }
        lab.interfere(move |call| {
            (call.prompt().len() > limit).then(|| refusal(400, "This model's maximum context length is 8000 tokens"))?
        });
        let tab = lab.tab();
        let report = tab.finish(&tab.ask(TIDES));
        assert_all_supported(&report);
        let calls = lab.calls("any");
        let oversized: Vec<&str> = calls.iter().map(Call::prompt).filter(|prompt| prompt.len() > limit).collect();
        assert_eq!(oversized.len(), oversized.iter().collect::<std::collections::BTreeSet<_>>().len());
        assert_eq!(oversized.is_empty(), limit == 64_000);
    }
}

#[test]
fn a_prompt_that_was_too_long_is_tried_again_after_resume() {
    let lab = Lab::new(1);
    lab.interfere(|_| refusal(400, "This model's maximum context length is 100 tokens"));
    let tab = lab.tab();
    let run = tab.ask(ONE_FACT);
    assert_eq!((model_fault(&run.status()), lab.calls("plan").len()), (ModelFault::ContextOverflow, 1));
    lab.interfere(|_| None);
    assert_eq!(tab.resume(&run), Status::Waiting);
}

#[test]
fn with_nothing_found_there_is_no_report_and_the_person_is_asked_what_to_try() {
    let lab = Lab::new(1);
    lab.interfere(|call| match call.kind() {
        "" if call.url.contains("wikipedia") => Some(HttpReply::json(200, &json!({ "batchcomplete": true }))),
        "notes" if call.prompt().contains("Sentences: none") => {
            call.say(json!({ "notes": ["See https://example.com/zorblat. [1]"], "answer": "x", "gap": null }))
        }
        _ => None,
    });
    let tab = lab.tab();
    let run = tab.start(brief("History of the Zorblat Canal", Options { gates: Gates::HANDS_OFF, ..options() }));
    assert_eq!(
        (gate(&run), run.state().evidence.notes.len(), run.state().evidence.origins.len()),
        (Gate::Research, 0, 0)
    );
    assert!(run.state().planning.threads[0].searched[0].contains("Zorblat"));
    assert!(tab.try_answer(&run, Answer::Approve).unwrap_err().contains("no notes"));
    assert!(lab.calls("report").is_empty());

    let again = Again { thread: None, feedback: "try Fundy".to_owned(), sources: vec![SourceKind::Web] };
    assert_eq!(tab.answer(&run, Answer::Notes(NoteChanges::default(), Some(again))), Status::Finished);
    assert!(report(&run).footnotes.iter().all(|footnote| footnote.origin.kind == SourceKind::Web));
}

#[test]
fn each_marker_opens_its_own_source_whatever_list_the_writer_appends() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        (call.kind() == "report")
            .then(|| call.say(call.script() + "\n\n## References\n\n[1] Moon, https://example.com/moon\n\n[2] Tide"))?
    });
    let tab = lab.tab();
    let report = tab.finish(&tab.ask(TIDES));
    assert!(
        !report.plain_text().contains("example.com")
            && titles(&report).contains(&"Tide")
            && titles(&report).contains(&"Moon"),
        "{:?} {}",
        titles(&report),
        report.plain_text()
    );
    assert_all_supported(&report);
}

#[test]
fn a_disambiguation_page_is_never_evidence() {
    let tab = Lab::new(1).tab();
    let run = tab.ask("How hot is Mercury?");
    assert!(titles(&tab.finish(&run)).contains(&"Mercury (planet)"));
    assert!(run.state().evidence.origins.values().all(|origin| origin.title != "Mercury"));
}

#[test]
fn going_offline_pauses_a_run_and_coming_back_resumes_it() {
    for moment in [700, 1_300, 3_000] {
        let lab = Lab::new(1);
        let tab = lab.tab();
        let run = tab.run(tab.desk.start(brief(TIDES, options()))).unwrap();
        tab.wait(moment);
        lab.world.network.set_online(false);
        assert!(matches!(tab.run(tab.rested(&run)), Status::Paused(_)));
        lab.world.network.set_online(true);
        tab.run(tab.desk.wake());
        tab.run(tab.rested(&run));
        assert!((0..3).all(|thread| run.state().coverage(thread) == Some(Coverage::Answered)));
    }
}

#[test]
fn a_network_that_returns_while_the_pause_is_being_stored_resumes_the_run() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    lab.world.network.set_online(false);
    lab.world.storage.durable_delay.set(50);
    let run = tab.run(tab.desk.start(brief(TIDES, options()))).unwrap();
    lab.world.run_until(tab.with(std::future::pending::<()>()), || matches!(run.status(), Status::Paused(_)));
    assert!(run.is_driving());
    lab.world.network.set_online(true);
    tab.run(tab.desk.wake());
    tab.wait(60_000);
    assert_eq!(run.status(), Status::Waiting);
}

#[test]
fn input_past_a_limit_is_refused_before_anything_is_stored() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    for (question, cause) in [(" \n".to_owned(), "empty"), ("x".repeat(4_001), "limit is 4000")] {
        assert!(tab.run(tab.desk.start(brief(&question, options()))).err().unwrap().contains(cause));
    }
    assert_eq!(lab.world.storage.writes(), 0);
}

#[test]
fn a_small_model_s_numbered_notes_and_sentence_long_searches_are_tidied() {
    let lab = Lab::new(1);
    lab.interfere(|call| match call.kind() {
        "plan" => {
            let search = "Tides are mostly caused by the pull that the Moon has on the water of the Earth.";
            call.say(json!({ "steps": [{ "ask": "What causes the tides?", "search": search }] }))
        }
        "notes" => call.say(json!({ "notes": ["(4) Tides are the regular rise and fall of the sea."], "gap": null })),
        _ => None,
    });
    let state = lab.tab().ask(TIDES).state();
    assert_eq!(state.planning.threads[0].searched, ["causes tides"]);
    assert_eq!(
        (&state.evidence.notes[0].text, state.evidence.notes[0].quotes.len()),
        (&state.evidence.notes[0].quotes[0].text, 1)
    );
}
