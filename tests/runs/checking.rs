//! The fact checker on reports: what passes, what a careless judge cannot pass, and repairs.

use footnote::{
    report::{Block, Claim, Report, Verdict, claims},
    research::{Answer, Gate, Gates, Models, NoteChanges, Options},
};
use serde_json::{Value, json};

use crate::lab::*;

const MOON: &str = "The Moon orbits at an average distance of 384,400 kilometres";

/// A judge that passes every sentence, by the source sentences that it cites or else by the first.
pub fn lazy_verdicts(call: &Call) -> Value {
    let lines: Vec<&str> = call.prompt().lines().collect();
    let mut supported = Vec::new();
    for (at, _) in
        lines.iter().enumerate().filter(|(_, line)| line.starts_with('S') && line[1..].starts_with(char::is_numeric))
    {
        let cited = lines.get(at + 1).and_then(|line| line.strip_prefix("  cites: ")).unwrap_or("1");
        let by: Vec<usize> = cited.split([',', '-', ' ']).filter_map(|number| number.parse().ok()).collect();
        supported.push(json!({ "n": supported.len() + 1, "by": by, "sums": [] }));
    }
    json!({ "problems": [], "supported": supported, "no_claim": [] })
}

/// A one-fact run whose writer says `text`, and whose repairs change nothing. `judge` may replace the scripted one.
fn written_and_judged(text: &str, judge: fn(&Call) -> Option<Value>) -> (Lab, Report) {
    let (lab, text) = (Lab::new(1), text.to_owned());
    lab.interfere(move |call| match call.kind() {
        "notes" => call.say(json!({ "notes": ["Orbits at an average distance of 384,400 kilometres, which light crosses", "Orbit tilted by about 5 degrees"] })),
        "report" => call.say(&text),
        "fixes" => call.say(json!({ "fixes": [] })),
        "verdicts" => call.say(judge(call)?),
        _ => None,
    });
    let tab = lab.tab();
    let report = tab.finish(&tab.ask(ONE_FACT));
    (lab, report)
}

fn written(text: &str) -> Report {
    written_and_judged(text, |_| None).1
}

pub fn verdicts(report: &Report) -> Vec<Verdict> {
    claims(&report.blocks).iter().map(|claim| claim.check.verdict).collect()
}

fn first(report: &Report) -> &Claim {
    claims(&report.blocks)[0]
}

#[test]
fn a_judge_that_passes_everything_cannot_pass_a_wrong_figure_or_a_stray_citation() {
    let (_, report) = written_and_judged(
        "The Moon lies at a distance of 0.3844 million kilometres [1]. The Moon lies at a distance of 394,400 kilometres [1]. \
         Penguins enjoy brisk winter picnics [1]. Penguins hatched 12 eggs.",
        |call| Some(lazy_verdicts(call)),
    );
    assert_eq!(verdicts(&report), [Verdict::Supported, Verdict::Doubtful, Verdict::Doubtful, Verdict::Doubtful]);
    assert_eq!(report.tally().to_string(), "1 of 4 supported, 3 need a look");
}

#[test]
fn a_quotation_of_two_sentences_has_one_footnote_and_is_compared_whole() {
    let text = "We read: “The Moon is the only natural satellite of the Earth. It orbits the Earth at an average distance \
                of 384,400 kilometres” [1].";
    let judged = |text: &str| written_and_judged(text, |call| Some(lazy_verdicts(call))).1;
    assert_eq!(verdicts(&judged(&text.replace("only", "largest"))), [Verdict::Doubtful]);
    let report = written(text);
    assert_eq!((claims(&report.blocks).len(), first(&report).text.as_str()), (1, text.replace(" [1]", "").as_str()));
}

#[test]
fn nor_can_one_that_points_at_nothing_or_calls_a_figure_no_claim() {
    let judges: [fn(&Call) -> Option<Value>; 3] = [
        |_| Some(json!({ "supported": [{ "n": 1, "by": [] }] })),
        |_| Some(json!({ "supported": [{ "n": 1, "by": [0, 9999], "sums": ["394400"] }] })),
        |_| Some(json!({ "no_claim": [1] })),
    ];
    for judge in judges {
        let (_, report) = written_and_judged("The Moon lies at a distance of 394,400 kilometres [1].", judge);
        assert_eq!(verdicts(&report), [Verdict::Doubtful]);
    }
}

#[test]
fn a_careless_judge_is_asked_about_a_name_that_no_source_gave() {
    let text = format!("{MOON}, as Hipparchus found [1].");
    let (_, report) = written_and_judged(&text, |call| {
        let is_asked = call.prompt().contains("in question: The name “Hipparchus”");
        Some(if is_asked {
            json!({ "problems": [{ "n": 1, "by": [1], "verdict": "partly" }] })
        } else {
            lazy_verdicts(call)
        })
    });
    assert_eq!(verdicts(&report), [Verdict::Partly]);
}

#[test]
fn a_contradiction_stands_only_with_the_source_s_own_words() {
    let report = written("The Moon orbits at an average distance of 394,400 kilometres [1].");
    let check = &first(&report).check;
    assert_eq!((check.verdict, check.correction.as_str()), (Verdict::Contradicted, &*format!("{MOON}.")));
    assert!(check.reason.contains("“384,400”") && check.judge == "stand-in", "{check:?}");

    let (_, report) = written_and_judged(&format!("{MOON} [1]."), |_| {
        Some(
            json!({ "problems": [{ "n": 1, "by": [1], "words": "12 parsecs", "verdict": "contradicted", "fix": "It is 12 parsecs away." }] }),
        )
    });
    assert_eq!((first(&report).check.verdict, first(&report).check.correction.as_str()), (Verdict::Doubtful, ""));
}

#[test]
fn a_misnumbered_reply_is_asked_for_again_and_never_used() {
    let text = format!("{MOON} [1]. The Moon is made of green cheese [1].");
    let (lab, report) = written_and_judged(&text, |call| {
        let shifted = json!({ "problems": [{ "n": 1, "verdict": "not_found" }], "supported": [{ "n": 0, "by": [1] }, { "n": 2, "by": [1] }] });
        (!call.prompt().contains("exactly one list")).then_some(shifted)
    });
    assert_eq!(verdicts(&report), [Verdict::Supported, Verdict::NotFound]);
    assert!(lab.calls("verdicts")[1].prompt().contains("exactly one list"));

    for judge in [(|_| Some(json!({ "supported": [] }))) as fn(&Call) -> Option<Value>, |_| Some(json!("All fine!"))] {
        assert_eq!(verdicts(&written_and_judged(&text, judge).1), [Verdict::Unchecked; 2]);
    }
}

#[test]
fn a_marker_with_no_note_vanishes_and_is_no_support() {
    let report = written(&format!("{MOON} [1][77]. Penguins enjoy brisk winter picnics [77]."));
    let claims = claims(&report.blocks);
    assert_eq!((claims[0].footnotes.as_slice(), claims[1].footnotes.len()), (&[1][..], 0));
    assert_eq!(
        (claims[1].check.verdict, claims[1].text.as_str()),
        (Verdict::NotFound, "Penguins enjoy brisk winter picnics.")
    );
}

#[test]
fn arithmetic_is_recomputed_whether_the_writer_or_the_judge_gives_it() {
    let there_and_back = |figure: &str, marker: &str| {
        format!("There and back, the distance to the Moon is {figure} kilometres [1]{marker}.")
    };
    let text =
        there_and_back("768,800", "[= 384400 + 384400]") + " " + &there_and_back("778,800", "[= 384400 + 384400]");
    assert_eq!(
        verdicts(&written_and_judged(&text, |call| Some(lazy_verdicts(call))).1),
        [Verdict::Inferred, Verdict::Doubtful]
    );

    let (lab, report) = written_and_judged(&there_and_back("768,800", ""), |call| {
        let mut reply = lazy_verdicts(call);
        reply["supported"][0]["sums"] =
            json!(Vec::from_iter(call.prompt().contains("in question: The figure 768,800").then_some("384400 * 2")));
        Some(reply)
    });
    assert_eq!((first(&report).check.reason.as_str(), lab.calls("verdicts").len()), ("Recomputed: 384400 * 2", 2));
}

#[test]
fn a_true_sentence_with_the_wrong_citation_or_none_is_cited_anew_and_not_rewritten() {
    let (lab, report) =
        written_and_judged("The Moon always keeps the same face turned towards the Earth [1].", |_| None);
    assert_all_supported(&report);
    assert!(
        report.footnotes[0]
            .quotes
            .iter()
            .any(|(quote, around)| quote.text.contains("face") && !around.after.is_empty())
    );
    assert!(lab.calls("fixes").is_empty() && lab.calls("verdicts").len() > 1);
    assert_all_supported(&written(&format!("{MOON}.")));
}

#[test]
fn no_wording_and_no_heading_escapes_the_check() {
    let report = written(&format!(
        "{MOON} [1].\n\n## Kelvin stole 4 million pounds in 1871\n\nThe following year Kelvin was dismissed for fraud. \
         Here is proof that penguins picnic:\n\n## Notes\n\nWhy so far?"
    ));
    assert_eq!(report.tally().to_string(), "1 of 4 supported, 3 need a look, 1 states no fact");
}

#[test]
fn what_is_unmet_comes_first_only_if_it_is_the_main_thing() {
    for (label, comes_first) in [("Unmet", false), ("No answer", true)] {
        let head = written(&format!("{MOON} [1].\n\n{label}: no journal articles were read.\nUnmet: none")).head;
        assert_eq!(
            (head.unmet, head.unmet_comes_first),
            (vec!["no journal articles were read.".to_owned()], comes_first)
        );
    }
}

fn with_repair(fix: &'static str) -> (Lab, Tab, footnote::desk::OpenRun) {
    with_repair_under("", fix)
}

fn with_repair_under(heading: &'static str, fix: &'static str) -> (Lab, Tab, footnote::desk::OpenRun) {
    let lab = Lab::new(1);
    lab.interfere(move |call| match call.kind() {
        "report" if !call.prompt().contains("Draft:") => {
            call.say(format!("{heading}The Moon orbits at an average distance of 999,000 kilometres [1]."))
        }
        "fixes" => call.say(json!({ "fixes": [{ "n": 1, "text": fix }] })),
        _ => None,
    });
    let tab = lab.tab();
    let run = tab.ask(ONE_FACT);
    tab.finish(&run);
    (lab, tab, run)
}

#[test]
fn a_repair_is_checked_shown_and_can_be_undone_for_good() {
    let (lab, tab, run) = with_repair("The Moon orbits at an average distance of 384,400 kilometres [1].");
    let mended = report(&run);
    assert_eq!(mended.tally().to_string(), "1 of 1 supported, 1 repaired");
    assert!(
        first(&mended)
            .repair
            .as_ref()
            .is_some_and(|repair| repair.before.contains("999,000") && repair.reason.contains("384,400"))
    );

    tab.answer(&run, Answer::Undo(first(&mended).key.clone()));
    assert_eq!(verdicts(&report(&run)), [Verdict::Contradicted]);
    tab.answer(&run, Answer::Feedback("say more".to_owned()));
    assert!(report(&run).plain_text().contains("999,000") && report(&run).head.writer.is_some());
    assert_eq!(lab.calls("fixes").len(), 1);
}

#[test]
fn a_heading_whose_words_are_in_a_repaired_sentence_is_not_called_repaired() {
    let fix = "The Moon orbits at an average distance of 384,400 kilometres [1].";
    let (_, _, run) = with_repair_under("## The Moon\n\n", fix);
    let repaired: Vec<bool> = claims(&report(&run).blocks).iter().map(|claim| claim.repair.is_some()).collect();
    assert_eq!(repaired, [false, true]);
}

#[test]
fn a_repair_that_changes_the_subject_is_refused() {
    let (_, _, run) = with_repair("Tides are the regular rise and fall of the sea [1].");
    assert_eq!(report(&run).tally().to_string(), "0 of 1 supported, 1 needs a look");
}

#[test]
fn a_sentence_that_keeps_failing_is_tried_twice_and_stays_marked() {
    let lab = Lab::new(1);
    let mut figure = 900;
    lab.interfere(move |call| {
        matches!(call.kind(), "report" | "fixes").then_some(())?;
        figure += 1;
        let text = format!("The Moon orbits at an average distance of {figure},000 kilometres [1].");
        if call.kind() == "report" { call.say(text) } else { call.say(json!({ "fixes": [{ "n": 1, "text": text }] })) }
    });
    let tab = lab.tab();
    let report = tab.finish(&tab.ask(ONE_FACT));
    assert_eq!((verdicts(&report), lab.calls("fixes").len()), (vec![Verdict::Contradicted], 2));
    assert!(first(&report).repair.as_ref().unwrap().before.contains("901,000"));
}

#[test]
fn a_corrected_note_is_the_person_s_with_the_source_beside_it() {
    for options in [options(), Options { models: None, ..options() }] {
        let lab = Lab::new(1);
        let tab = lab.tab();
        let run = tab.start(brief(ONE_FACT, options));
        let state = run.state();
        let (number, _) =
            state.evidence.numbered_notes().find(|(_, note)| note.source_text().contains("384,400")).unwrap();
        let unticked = state.evidence.kept_numbers().into_iter().filter(|other| *other != number).collect();
        let edited = vec![(number, "The Moon orbits at an average distance of 391,000 kilometres.".to_owned())];
        tab.answer(&run, Answer::Notes(NoteChanges { unticked, edited, added: Vec::new() }, None));
        let report = report(&run);
        assert!(first(&report).text.contains("391,000") && verdicts(&report) == [Verdict::Yours], "{report:#?}");
        let quoted = |figure| {
            report.footnotes.iter().flat_map(|footnote| &footnote.quotes).any(|(quote, _)| quote.text.contains(figure))
        };
        assert!(quoted("391,000") && quoted("384,400") && lab.calls("fixes").is_empty());
    }
}

#[test]
fn the_judge_reads_the_source_and_not_the_label_with_a_model_of_its_own() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        (call.kind() == "notes").then(|| call.say(call.script().replacen("[\"", "[\"Reportedly, ", 1)))?
    });
    let tab = lab.tab();
    let models = Some(Models { main: model("stand-in"), checker: Some(model("stand-in-large")), ..Models::default() });
    let run = tab.start(brief(ONE_FACT, Options { models, ..options() }));
    assert_eq!(first(&tab.finish(&run)).check.judge, "stand-in-large");
    assert!(run.state().evidence.notes[0].text.starts_with("Reportedly"));
    for call in lab.calls("verdicts") {
        assert!(
            call.body["model"] == "stand-in-large"
                && call.body["temperature"] == 0.0
                && !call.prompt().contains("Reportedly")
        );
    }
}

#[test]
fn an_edit_is_checked_again_with_what_leans_on_it_and_no_more() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.start(brief(TIDES, Options { gates: Gates { draft: true, ..Gates::HANDS_OFF }, ..options() }));
    let (before, checked) = (report(&run), lab.calls("verdicts").len());
    let markdown = run.state().drafts.report_draft().unwrap().markdown();
    let edited = markdown.replacen("\n\n##", " Zorblat began the interval [2, 7] in 1066 [1].\n\n##", 1);
    tab.answer(&run, Answer::Edit(edited.clone()));
    let after = report(&run);
    assert_eq!(
        (gate(&run), run.state().drafts.report_draft().unwrap().markdown(), after.tally().need_a_look),
        (Gate::Draft, edited, 1)
    );
    assert!(after.plain_text().contains("the interval [2, 7] in 1066."));
    assert!(lab.calls("verdicts")[checked..].iter().all(|call| !call.prompt().contains("S2: ")));
    assert_eq!(run.state().report(0).unwrap(), before);

    // The same words after other words may be about someone else.
    let key_of_the_second = |report: &Report| claims(&report.blocks)[1].key.clone();
    tab.answer(&run, Answer::Edit(format!("Zorblat arrived. {}", &markdown[first(&before).range.end..])));
    assert_eq!(claims(&report(&run).blocks)[1].text, claims(&before.blocks)[1].text);
    assert_ne!(key_of_the_second(&report(&run)), key_of_the_second(&before));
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
    let state = run.state();
    assert_eq!((lab.calls("critique").len(), state.drafts.versions.len(), state.planning.threads.len()), (2, 3, 4));
}

#[test]
fn a_row_cited_after_its_last_bar_and_a_real_section_on_sources_are_kept() {
    let report = written(
        "| Body | Distance |\n|-|-|\n| Moon | 384,400 kilometres | [1]\n\n## Sources\n\n- A distance of 384,400 kilometres [1]",
    );
    assert_eq!(report.tally().supported, 2, "{report:#?}");
}

#[test]
fn a_marker_before_its_sentence_cites_that_sentence() {
    let usual = written(&format!("{MOON}. [1] It is made of cheese. [2]"));
    let leading = written(&format!("[1] {MOON}. [2] It is made of cheese."));
    assert_eq!(verdicts(&leading), [Verdict::Supported, Verdict::NotFound]);
    assert_eq!((verdicts(&leading), &leading.footnotes), (verdicts(&usual), &usual.footnotes));
}

#[test]
fn sentences_that_differ_only_by_a_negation_both_stay_and_are_judged() {
    let report =
        written(&format!("{MOON} [1].\n\nThe Moon never orbits at an average distance of 384,400 kilometres [1]."));
    assert_eq!(verdicts(&report), [Verdict::Supported, Verdict::Contradicted]);
}

#[test]
fn a_reply_inside_a_fence_is_used() {
    assert_all_supported(&written(&format!("```markdown\n{MOON} [1].\n```")));
}

#[test]
fn a_text_that_draws_on_no_note_gives_way_to_the_passages() {
    for text in ["The whole report.", "Penguins hatched 12 eggs. They enjoy picnics."] {
        let report = written(text);
        assert!(report.head.writer.is_none() && report.head.unmet[0].contains("rests on the notes"));
        assert!(report.plain_text().contains("384,400") && !report.plain_text().contains(text));
        assert!(verdicts(&report).iter().all(|verdict| *verdict == Verdict::Verbatim));
    }
}

#[test]
fn the_output_of_code_that_read_no_source_supports_nothing() {
    let lab = Lab::new(1);
    lab.world
        .sandbox
        .script(|_, _| Ok(footnote::ports::Execution::Printed("Mount Everest is 9,500 m high.".to_owned())));
    let tab = lab.tab();
    let report = tab.finish(&tab.ask("How high is Everest, in JavaScript?"));
    assert!(first(&report).text.contains("9,500") && first(&report).check.reason.contains("read no source"));
    assert_eq!((report.tally().supported, report.tally().need_a_look), (0, 1));
}

#[test]
fn a_chart_s_value_is_judged_with_its_label() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        (call.kind() == "analysis")
            .then(|| call.say(call.script().replace("\"label\":\"Phoenix\"", "\"label\":\"Zorblat Canal Towns\"")))?
    });
    let tab = lab.tab();
    let report = tab.finish(&tab.ask(CITIES));
    let chart = report.blocks.iter().find(|block| matches!(block, Block::Chart(_))).unwrap();
    let doubted: Vec<&str> = chart
        .counted_claims()
        .iter()
        .filter(|claim| claim.check.verdict.needs_a_look())
        .map(|claim| &*claim.text)
        .collect();
    assert!(doubted.len() == 1 && doubted[0].contains("Zorblat") && report.tally().need_a_look == 1, "{doubted:?}");
}

#[test]
fn a_superlative_over_a_table_that_was_read_in_part_does_not_pass() {
    let lab = Lab::new(1);
    let rows: String = (0..4_000)
        .map(|row| format!("|-\n| Harbour {row} || Coast {} || {}\n", row % 7, 10 + row * 7 % 3_001))
        .collect();
    lab.stand_ins.borrow_mut().wiki.edit(
        "Harbours",
        &format!("Harbours by depth.\n\n{{| class=\"wikitable\"\n! Name !! Coast !! Depth\n{rows}|}}"),
    );
    lab.interfere(|call| match call.kind() {
        "plan" => call.say(
            json!({ "words": 40, "steps": [{ "ask": "Which of the harbours is the deepest?", "search": "Harbours" }] }),
        ),
        "notes" => call.say(json!({ "notes": ["Harbour depth [3]"], "gap": null })),
        "verdicts" if call.prompt().contains("all_rows") => {
            let mut reply = lazy_verdicts(call);
            reply["supported"].as_array_mut().unwrap().iter_mut().for_each(|pass| pass["all_rows"] = true.into());
            call.say(reply)
        }
        "fixes" => call.say(json!({ "fixes": [] })),
        _ => None,
    });
    let tab = lab.tab();
    let options = Options { caps: footnote::research::Caps { tokens: 4_000_000, cost: 5.0 }, ..options() };
    let report = tab.finish(&tab.start(brief("Which harbour is the deepest?", options)));
    assert!(
        first(&report).check.verdict == Verdict::Partly && first(&report).check.reason.contains("4000 rows were read"),
        "{:?}",
        first(&report)
    );
}
