//! The fact checker, the critic and revisions.

use footnote::{
    report::{Check, Report, Verdict, claims},
    research::{Answer, Gate, Gates, Models, Options},
};
use serde_json::json;

use crate::lab::*;

/// A one-fact run whose writer says `text`, and whose repairs change nothing.
fn written(text: &'static str) -> (Lab, Report) {
    let lab = Lab::new(1);
    lab.interfere(move |call| match call.kind() {
        "report" => call.say(text),
        "fixes" => call.say(json!({ "fixes": [] })),
        "verdicts" => call.say(json!({ "problems": [], "supported": [1, 2, 3, 4, 5] })),
        _ => None,
    });
    let tab = lab.tab();
    let report = tab.finish(&tab.ask(ONE_FACT));
    (lab, report)
}

fn checks(report: &Report) -> Vec<Check> {
    claims(&report.blocks).iter().map(|claim| claim.check.clone()).collect()
}

#[test]
fn a_judge_that_passes_everything_cannot_pass_a_wrong_figure_or_a_stray_citation() {
    let (_, report) = written(
        "The Moon lies at a distance of 0.3844 million kilometres [1]. The Moon lies at a distance of 394,400 kilometres [1]. \
         Penguins enjoy brisk winter picnics [1]. Penguins hatched 12 eggs.",
    );
    let verdicts: Vec<Verdict> = checks(&report).iter().map(|check| check.verdict).collect();
    assert_eq!(verdicts, [Verdict::Supported, Verdict::Doubtful, Verdict::Doubtful, Verdict::Doubtful]);
    assert_eq!(report.tally().to_string(), "1 of 4 supported, 3 need a look");
}

#[test]
fn a_marker_with_no_note_vanishes_and_is_no_support() {
    let (lab, report) =
        written("The Moon is at a distance of 384,400 kilometres [1][77]. Penguins enjoy brisk winter picnics [77].");
    let claims = claims(&report.blocks);
    assert_eq!((claims[0].footnotes.as_slice(), claims[1].footnotes.len()), (&[1][..], 0));
    assert_eq!(claims[1].check.verdict, Verdict::Doubtful);
    assert!(lab.calls("verdicts").iter().all(|call| !call.prompt().contains("[77]")));
}

#[test]
fn derived_sentences_are_recomputed() {
    let (_, report) = written(
        "There and back, the distance to the Moon is 768,800 kilometres [1][= 384400 + 384400]. \
         There and back, the distance to the Moon is 778,800 kilometres [1][= 384400 + 384400].",
    );
    assert_eq!(
        checks(&report).iter().map(|check| check.verdict).collect::<Vec<_>>(),
        [Verdict::Inferred, Verdict::Doubtful]
    );
}

#[test]
fn a_sentence_that_only_lacks_its_marker_is_cited_with_no_rewrite() {
    let (lab, report) = written("The average distance of the Moon is 384,400 kilometres.");
    assert_all_supported(&report);
    assert!(lab.calls("fixes").is_empty());
}

#[test]
fn what_the_writer_cannot_meet_goes_to_the_top() {
    let (_, report) = written(
        "The Moon is at a distance of 384,400 kilometres [1].\n\nUnmet: no journal articles were read.\nUnmet: none",
    );
    assert_eq!(
        (report.head.unmet.as_slice(), claims(&report.blocks).len()),
        (&["no journal articles were read.".to_owned()][..], 1)
    );
}

#[test]
fn a_failed_sentence_is_mended_and_checked_again() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        (call.kind() == "report").then(|| call.say("The Moon is at a distance of 999,000 kilometres [1]."))?
    });
    let tab = lab.tab();
    let report = tab.finish(&tab.ask(ONE_FACT));
    assert_all_supported(&report);
    assert!(!report.plain_text().contains("999,000") && lab.calls("fixes").len() == 1);
}

#[test]
fn a_sentence_that_keeps_failing_is_tried_twice_and_stays_marked() {
    let lab = Lab::new(1);
    let mut tries = 0;
    lab.interfere(move |call| match call.kind() {
        "report" => call.say("The distance of the Moon is small [1]."),
        "fixes" => {
            tries += 1;
            call.say(json!({ "fixes": [{ "n": 1, "text": format!("The distance of the Moon is {}small [1].", "very ".repeat(tries)) }] }))
        }
        "verdicts" => call.say(json!({ "problems": [{ "n": 1, "why": "It is far.", "verdict": "contradicted" }], "supported": [1] })),
        _ => None,
    });
    let tab = lab.tab();
    let report = tab.finish(&tab.ask(ONE_FACT));
    assert_eq!(checks(&report), [Check { verdict: Verdict::Contradicted, reason: "It is far.".to_owned() }]);
    assert_eq!((lab.calls("fixes").len(), lab.calls("verdicts").len()), (2, 3));
}

#[test]
fn a_sentence_that_the_judge_passes_over_stays_unchecked() {
    for reply in [json!({ "problems": [], "supported": [] }).to_string(), "All fine!".to_owned()] {
        let lab = Lab::new(1);
        lab.interfere(move |call| (call.kind() == "verdicts").then(|| call.say(&reply))?);
        let tab = lab.tab();
        let tally = tab.finish(&tab.ask(ONE_FACT)).tally();
        assert!(tally.supported == 0 && tally.unchecked > 0, "{tally}");
    }
}

#[test]
fn the_judge_reads_the_source_and_not_the_note_with_a_model_of_its_own() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        (call.kind() == "notes").then(|| call.say(call.script().replacen("[\"", "[\"Reportedly, ", 1)))?
    });
    let tab = lab.tab();
    let models = Some(Models { main: model("stand-in"), checker: Some(model("stand-in-large")), ..Models::default() });
    let run = tab.start(brief(ONE_FACT, Options { models, ..options() }));
    tab.finish(&run);
    assert!(run.state().evidence.notes[0].text.starts_with("Reportedly"));
    for call in lab.calls("verdicts") {
        assert!(call.body["model"] == "stand-in-large" && call.body["temperature"] == 0.0);
        assert!(!call.prompt().split("Sentences:").next().unwrap().contains("Reportedly"));
    }
}

#[test]
fn only_changed_sentences_are_checked_again_and_versions_are_kept() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.start(brief(TIDES, Options { gates: Gates { draft: true, ..Gates::HANDS_OFF }, ..options() }));
    let (first, checked) = (report(&run), lab.calls("verdicts").len());
    tab.answer(&run, Answer::Feedback("say more".to_owned()));
    assert_eq!((gate(&run), lab.calls("verdicts").len()), (Gate::Draft, checked + 1));
    assert!(!lab.calls("verdicts")[checked].prompt().contains("(2) "));

    let edited = run.state().drafts.report_draft().unwrap().markdown() + " The tides began in 1066 [1].";
    tab.answer(&run, Answer::Edit(edited.clone()));
    assert_eq!((run.state().drafts.report_draft().unwrap().markdown(), report(&run).tally().need_a_look), (edited, 1));
    tab.finish(&run);
    assert_eq!((run.state().drafts.versions.len(), run.state().report(0).unwrap()), (3, first));
}

#[test]
fn the_critic_sends_a_draft_back_at_most_twice_to_the_writer_or_to_research() {
    let lab = Lab::new(1);
    let mut verdicts = ["research", "revise", "revise"].into_iter();
    lab.interfere(move |call| {
        (call.kind() == "critique").then_some(())?;
        call.say(json!({ "verdict": verdicts.next(), "comments": "Cover Fundy.", "gaps": [{ "ask": "Where is Fundy?", "search": "Fundy" }] }))
    });
    let tab = lab.tab();
    let run = tab.ask(TIDES);
    tab.finish(&run);
    assert!(lab.calls("critique").is_empty());
    tab.answer(&run, Answer::Critique);
    assert_all_supported(&tab.finish(&run));
    assert_eq!(
        (lab.calls("critique").len(), run.state().drafts.versions.len(), run.state().planning.threads.len()),
        (2, 3, 4)
    );
}

#[test]
fn wrong_or_missing_pointers_are_mended_and_invented_notes_dropped() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        let notes = json!([
            "The Moon orbits at an average distance of 384,400 kilometres.",
            "On average the distance of the Moon is 384,400 kilometres [999][0].",
            "Penguins enjoy brisk winter picnics. [1]",
        ]);
        (call.kind() == "notes").then(|| call.say(json!({ "notes": notes, "answer": "", "gap": null })))?
    });
    let state = lab.tab().ask(ONE_FACT).state();
    assert_eq!(state.evidence.notes.len(), 2);
    assert!(state.evidence.notes.iter().all(|note| note.quotes.iter().any(|quote| quote.text.contains("384,400"))));
}

#[test]
fn a_row_cited_after_its_last_bar_and_a_real_section_on_sources_are_kept() {
    let (_, report) = written(
        "| Body | Distance |\n|-|-|\n| Moon | 384,400 kilometres | [1]\n\n## Sources\n\nOne figure stands out:\n\n- A distance of 384,400 kilometres [1]",
    );
    assert_eq!(report.tally().supported, 2, "{report:#?}");
}

#[test]
fn a_change_that_the_notes_cannot_meet_keeps_the_text_and_gives_the_reason() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(ONE_FACT);
    let before = tab.finish(&run).plain_text();
    lab.interfere(|call| (call.kind() == "report").then(|| call.say("Unmet: the notes hold no figures for 2024."))?);
    tab.answer(&run, Answer::Feedback("use the figures for 2024".to_owned()));
    assert_eq!(report(&run).head.unmet, ["the notes hold no figures for 2024."]);
    assert!(report(&run).plain_text().ends_with(&before));
}

#[test]
fn a_marker_before_its_sentence_cites_that_sentence() {
    let (_, usual) =
        written("The Moon orbits at an average distance of 384,400 kilometres. [1] It is made of cheese. [2]");
    let (_, leading) =
        written("[1] The Moon orbits at an average distance of 384,400 kilometres. [2] It is made of cheese.");
    assert_eq!(checks(&leading)[0].verdict, Verdict::Supported);
    assert_eq!((checks(&leading), &leading.footnotes), (checks(&usual), &usual.footnotes));
}

#[test]
fn an_uncited_claim_about_research_is_doubted_and_a_word_on_the_sources_is_not() {
    let (_, report) =
        written("Research found no link between cheese and gravity. The sources do not say who measured it.");
    let verdicts: Vec<Verdict> = checks(&report).iter().map(|check| check.verdict).collect();
    assert_eq!(verdicts, [Verdict::Doubtful, Verdict::NoClaim]);
}

#[test]
fn an_earlier_version_can_be_made_the_latest_with_no_call() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(TIDES);
    let first = tab.finish(&run);
    tab.answer(&run, Answer::Feedback("Make it shorter.".to_owned()));
    assert_ne!(report(&run), first);
    let calls = lab.calls("any").len();
    tab.answer(&run, Answer::Restore(0));
    assert_eq!((report(&run), run.state().drafts.versions.len(), lab.calls("any").len()), (first, 3, calls));
    assert!(tab.try_answer(&run, Answer::Restore(9)).is_err());
}

#[test]
fn two_paragraphs_that_leave_the_same_sentence_to_judge_pay_for_one_call() {
    let (lab, report) = written(
        "The Moon orbits at an average distance of 384,400 kilometres. [1] Why so far?\n\n\
         The Moon orbits at an average distance of 384,400 kilometres. [1]\n\nIs that all?",
    );
    assert_eq!((report.tally().supported, lab.calls("verdicts").len()), (2, 1));
}

#[test]
fn a_text_that_draws_on_no_note_gives_way_to_the_passages() {
    for text in ["The whole report.", "Penguins hatched 12 eggs. They enjoy picnics."] {
        let (_, report) = written(text);
        assert!(report.head.writer.is_none() && report.head.unmet[0].contains("rests on the notes"));
        assert!(report.plain_text().contains("384,400") && !report.plain_text().contains(text));
        assert!(checks(&report).iter().all(|check| check.verdict == Verdict::Verbatim));
    }
}
