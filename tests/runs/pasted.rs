//! Checking a text that the person pasted.

use footnote::{
    desk::{Brief, OpenRun, Status},
    evidence::SourceKind,
    report::{Claim, Verdict, claims},
    research::{Answer, Job, Models, Options, Pause},
};
use serde_json::{Value, json};

use crate::{
    checking::{lazy_verdicts, verdicts},
    lab::*,
    support::HttpReply,
};

const TRUE: &str = "The Moon orbits at an average distance of 384,400 kilometres.";
const FALSE: &str = "The Moon orbits at an average distance of 500,000 kilometres.";

fn check(tab: &Tab, text: &str, options: Options) -> OpenRun {
    tab.start(Brief { job: Job::CheckText, ..brief(text, options) })
}

fn claim(run: &OpenRun, place: usize) -> Claim {
    claims(&report(run).blocks)[place].clone()
}

#[test]
fn a_pasted_text_is_marked_and_never_rewritten() {
    let lab = Lab::new(1);
    let text = format!(
        "{TRUE} {FALSE}\n\nThe University of Glasgow was never founded by a papal bull. Zorblat owns purple canals [9]. Why so?"
    );
    let run = check(&lab.tab(), &text, options());
    use Verdict::*;
    assert_eq!(verdicts(&report(&run)), [Supported, Contradicted, Contradicted, NotFound, NoClaim]);
    assert_eq!((run.state().drafts.report_draft().unwrap().markdown(), lab.calls("fixes").len()), (text, 0));
    assert!(report(&run).plain_text().contains("canals [9].") && claim(&run, 3).footnotes.is_empty());
}

#[test]
fn a_careless_judge_cannot_pass_altered_words_in_any_sentence_of_a_quotation() {
    let quoted = [
        "The Moon is the only natural satellite of the Earth.",
        "It orbits the Earth at an average distance of 384,400 kilometres.",
        "The gravity of the Moon is the main cause of the tides.",
    ];
    let altered = ["only", "average", "main"].into_iter().map(Some).chain([None]);
    for (place, word) in altered.enumerate() {
        let lab = Lab::new(1);
        lab.interfere(|call| (call.kind() == "verdicts").then(|| call.say(passes_by_the_opening(call)))?);
        let words = word.map_or(quoted.join(" "), |word| quoted.join(" ").replace(word, "great"));
        let run = check(&lab.tab(), &format!("We read: “{words}”"), options());
        let expected = [0, 1, 2].map(|at| if at == place { Verdict::Doubtful } else { Verdict::Supported });
        assert_eq!(verdicts(&report(&run)), expected, "{words}");
    }
}

/// Passes every sentence, by the four source sentences that open the article on the Moon.
fn passes_by_the_opening(call: &Call) -> Value {
    let is_opening = |line: &&str| {
        ["only natural satellite", "which light crosses", "Its diameter", "main cause"]
            .iter()
            .any(|words| line.contains(words))
    };
    let number = |line: &str| line.strip_prefix('(')?.split_once(')')?.0.parse::<usize>().ok();
    let by: Vec<usize> = call.prompt().lines().filter(is_opening).filter_map(number).collect();
    let mut verdicts = lazy_verdicts(call);
    verdicts["supported"].as_array_mut().unwrap().iter_mut().for_each(|pass| pass["by"] = json!(by));
    verdicts
}

#[test]
fn a_correction_can_be_accepted_or_typed_and_is_then_supported() {
    let tab = Lab::new(1).tab();
    let run = check(&tab, &format!("Why so?  {FALSE}\n"), options());
    tab.answer(&run, Answer::Correct(vec![claim(&run, 1).key]));
    assert_eq!(run.state().drafts.report_draft().unwrap().markdown(), format!("Why so?  {TRUE}"));
    assert_all_supported(&report(&run));
    assert!(tab.try_answer(&run, Answer::Correct(vec![claim(&run, 1).key])).is_err());

    tab.answer(&run, Answer::Edit(format!("Indeed, {TRUE}")));
    assert_all_supported(&report(&run));
}

#[test]
fn the_judge_sees_what_came_before_a_sentence_in_any_batch() {
    let lab = Lab::new(1);
    let filler: String = (0..45).map(|_| format!("{TRUE}\n\n")).collect();
    check(&lab.tab(), &format!("Lord Kelvin studied the tides.\n\n{filler}Zorblat arrived.\n\nHe left."), options());
    let calls = lab.calls("verdicts");
    let asked: Vec<&Call> = calls.iter().filter(|call| call.prompt().contains(": He left.")).collect();
    assert!(!asked.is_empty() && asked.iter().all(|call| call.prompt().contains("Zorblat arrived.") && call.prompt().contains("Lord Kelvin studied")));
}

#[test]
fn a_long_text_gets_the_verdicts_of_its_paragraphs_at_a_cost_that_grows_with_it() {
    let paragraph = format!("{TRUE} {FALSE} The University of Glasgow was founded in 1451.\n\n");
    let outcome = |times: usize| {
        let run = check(&Lab::new(1).tab(), &paragraph.repeat(times), options());
        (verdicts(&report(&run)), run.state().spending.ledger.spent().tokens())
    };
    let ((alone, _), (_, tenth), (whole, tokens)) = (outcome(1), outcome(17), outcome(170));
    assert_eq!(alone, [Verdict::Supported, Verdict::Contradicted, Verdict::Supported]);
    assert!(whole == alone.repeat(170) && tokens <= tenth * 12, "{tokens} tokens, and {tenth} for a tenth");
}

#[test]
fn other_pages_are_searched_before_a_sentence_fails() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        (call.kind() == "titles" && !call.prompt().contains("Read already"))
            .then(|| call.say(json!({ "titles": ["Moon"] })))?
    });
    let run = check(&lab.tab(), &format!("{TRUE} The University of Glasgow was founded in 1451."), options());
    assert_all_supported(&report(&run));
    assert_eq!(titles(&report(&run)), ["Moon", "University of Glasgow"]);
}

#[test]
fn while_the_wiki_is_down_nothing_is_judged_and_the_check_can_be_resumed() {
    let lab = Lab::new(1);
    lab.interfere(|call| call.url.contains("wikipedia").then(|| HttpReply::new(500, "")));
    let tab = lab.tab();
    let run = check(&tab, TRUE, options());
    assert!(
        matches!(run.status(), Status::Paused(Pause::Source(_))) && verdicts(&report(&run)) == [Verdict::Unchecked]
    );
    lab.interfere(|_| None);
    assert_eq!(tab.resume(&run), Status::Finished);
    assert_all_supported(&report(&run));
}

#[test]
fn with_no_judge_nothing_passes_and_nothing_is_called_no_claim() {
    let options = Options { sources: vec![SourceKind::Samples], ..Options::default() };
    let run = check(&Lab::new(1).tab(), &format!("{TRUE} {FALSE} Here is the following."), options);
    assert_eq!(verdicts(&report(&run)), [Verdict::Unchecked, Verdict::Doubtful, Verdict::Unchecked]);
}

#[test]
fn a_writer_gets_the_passages_and_the_verdicts_and_not_the_false_sentences_as_notes() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = check(&tab, FALSE, options());
    tab.answer(&run, Answer::Feedback("Correct the errors".to_owned()));
    let prompt = lab.calls("report")[0].prompt().to_owned();
    let (findings, notes) = prompt.split_once("Notes:").unwrap();
    assert!(
        findings.contains("Contradicted. The source says “384,400”")
            && notes.contains("384,400")
            && !notes.contains("500,000")
    );
}

#[test]
fn looking_again_uses_today_s_judge_and_seeks_a_second_source() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = check(&tab, TRUE, options());
    lab.stand_ins.borrow_mut().wiki.edit("Lunar distance", TRUE);
    lab.interfere(|call| (call.kind() == "titles").then(|| call.say(json!({ "titles": ["Lunar distance"] })))?);
    let models = Some(Models { main: model("stand-in-large"), ..Models::default() });
    tab.run(run.configure(Options { models, ..options() })).unwrap();
    assert_eq!(claim(&run, 0).check.judge, "stand-in");
    assert_eq!(tab.answer(&run, Answer::LookAgain(claim(&run, 0).key)), Status::Finished);
    let check = claim(&run, 0).check;
    assert_eq!((check.judge.as_str(), check.reason.as_str()), ("stand-in-large", "A second source agrees."));
    assert_eq!(titles(&report(&run)), ["Moon", "Lunar distance"]);
}

#[test]
fn a_sign_off_is_the_person_s_and_changes_no_verdict() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = check(&tab, FALSE, options());
    tab.run(run.sign_off(&claim(&run, 0).key, true)).unwrap();
    assert_eq!(
        report(&lab.tab().open(run.id())).tally().to_string(),
        "0 of 1 supported, 1 needs a look, 1 signed off by you"
    );
}
