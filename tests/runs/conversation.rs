//! Requests on a finished report: answers, revisions, more reading, and cancelling.

use footnote::{
    desk::{OpenRun, Status},
    research::{Answer, Gate, TurnStanding},
};

use crate::lab::*;

fn finished() -> (Lab, Tab, OpenRun) {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(TIDES);
    tab.finish(&run);
    (lab, tab, run)
}

fn say(text: &str) -> Answer {
    Answer::Feedback(text.to_owned())
}

#[test]
fn a_question_is_answered_in_the_conversation_and_the_answer_can_join_the_report() {
    let (lab, tab, run) = finished();
    let before = report(&run);
    assert_eq!(tab.answer(&run, say("Where is electricity generated?")), Status::Finished);
    let state = lab.tab().open(run.id()).state();
    let (version, _) = state.versions_of(&state.conversation.turns[0]).next().unwrap();
    let answer = state.report(version).unwrap();
    assert_all_supported(&answer);
    assert!(!answer.footnotes.is_empty() && report(&run) == before);

    tab.answer(&run, say("And when was that?"));
    assert!(lab.calls("request")[1].prompt().contains("Person: Where is electricity generated?\nTeam: In short"));
    tab.answer(&run, Answer::Adopt(version));
    assert_eq!(report(&run).plain_text(), format!("{}\n\n{}", before.plain_text(), answer.plain_text()));
    assert_all_supported(&report(&run));
}

#[test]
fn a_request_for_more_reads_stops_for_review_and_checks_only_the_new_paragraph() {
    let (lab, tab, run) = finished();
    let (before, checks) = (report(&run).plain_text(), lab.calls("verdicts").len());
    tab.answer(&run, say("Add Glasgow"));
    assert_eq!((gate(&run), report(&run).plain_text()), (Gate::Research, before.clone()));
    let after = tab.finish(&run);
    assert_all_supported(&after);
    assert!(after.plain_text().starts_with(&before) && titles(&after).contains(&"University of Glasgow"));
    assert!(lab.calls("verdicts").len() == checks + 1 && !lab.calls("verdicts")[checks].prompt().contains("S2: "));
}

#[test]
fn a_selected_passage_reaches_the_writer() {
    let (lab, tab, run) = finished();
    tab.answer(&run, Answer::About("Expand this".to_owned(), "the spring tide".to_owned()));
    assert!(
        lab.calls("report")
            .last()
            .unwrap()
            .prompt()
            .contains("Change: Expand this (This is about the passage “the spring tide”.)")
    );
}

#[test]
fn a_refusal_or_a_change_that_cannot_be_made_is_shown_and_the_report_stays() {
    for (reply, shown) in [("I'm sorry, but I can't help.", "can't help"), ("Unmet: no figures for 2024.", "for 2024")]
    {
        let (lab, tab, run) = finished();
        let before = report(&run);
        lab.interfere(move |call| (call.kind() == "report").then(|| call.say(reply))?);
        assert_eq!(tab.answer(&run, say("use the figures for 2024")), Status::Finished);
        let state = run.state();
        assert_eq!((state.drafts.versions.len(), report(&run)), (1, before));
        assert!(state.conversation.turns[0].notice.as_ref().unwrap().contains(shown));
    }
}

#[test]
fn a_request_can_be_cancelled_at_any_moment() {
    for moment in (0..9_000).step_by(450) {
        let (lab, tab, run) = finished();
        let before = report(&run);
        assert!(tab.run(run.cancel_request()).is_err());
        tab.run(run.answer(&run.gates()[0].0, say("Add Glasgow"))).unwrap();
        for _ in 0..=moment / 50 {
            tab.wait(50);
            if moment > 5_000 && run.status() == Status::Waiting {
                tab.run(run.answer(&run.gates()[0].0, Answer::Approve)).unwrap();
            }
        }
        if run.status() != Status::Finished {
            tab.run(run.cancel_request()).unwrap();
            assert_eq!(
                (tab.run(tab.rested(&run)), lab.world.network.in_flight()),
                (Status::Finished, 0),
                "at {moment}"
            );
            let reopened = lab.tab().open(run.id());
            assert_eq!(report(&reopened).plain_text(), before.plain_text(), "at {moment}");
            assert_eq!(reopened.state().conversation.turns[0].standing, TurnStanding::Cancelled);
            assert_eq!(tab.answer(&run, say("say more")), Status::Finished);
        }
    }
}

#[test]
fn an_earlier_version_can_be_made_the_latest_with_no_call() {
    let (lab, tab, run) = finished();
    let first = report(&run);
    tab.answer(&run, say("Make it shorter."));
    assert_ne!(report(&run), first);
    let calls = lab.calls("any").len();
    tab.answer(&run, Answer::Restore(0));
    assert_eq!((report(&run), run.state().drafts.versions.len(), lab.calls("any").len()), (first, 3, calls));
    assert!(tab.try_answer(&run, Answer::Restore(9)).is_err());
}
