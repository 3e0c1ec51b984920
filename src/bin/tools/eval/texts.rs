//! Scores the checking of pasted texts whose sentences are labelled.

use footnote::{
    report::{Claim, Verdict, claims},
    research::{Depth, Job},
};
use serde::Deserialize;

use super::{
    input::{read_rows, share},
    runner::{Arguments, Request, Runner},
};

#[derive(Deserialize)]
struct Text {
    id: String,
    sentences: Vec<Sentence>,
}

#[derive(Deserialize)]
struct Sentence {
    text: String,
    label: Label,
    /// It starts a paragraph.
    #[serde(default)]
    r#break: bool,
    /// What the source says in place of a false sentence.
    #[serde(default)]
    right: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Label {
    True,
    False,
    Absent,
    None,
}

/// What a reader of the page sees on a labelled sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mark {
    Passed,
    Contradicted,
    Flagged,
    Unmarked,
}

impl Text {
    fn prose(&self) -> String {
        let mut prose = String::new();
        for sentence in &self.sentences {
            prose.extend([if sentence.r#break { "\n\n" } else { " " }, &sentence.text]);
        }
        prose.trim().to_owned()
    }
}

pub async fn run(arguments: Arguments) -> Result<(), String> {
    let texts: Vec<Text> = read_rows(&arguments.file, "id and sentences")?;
    let request = |text: &Text| Request {
        name: text.id.clone(),
        job: Job::CheckText,
        text: text.prose(),
        depth: Depth::Standard,
    };
    let finished = Runner::with_model("texts", &arguments)?.run_all(texts.iter().map(request)).await?;

    let mut marks = Vec::new();
    for (text, run) in texts.iter().zip(&finished) {
        println!("{}: {} calls, {} tokens", run.name, run.ledger.requests, run.ledger.spent().tokens());
        let shown = run.report.as_ref().map(|report| claims(&report.blocks)).unwrap_or_default();
        let prose = text.prose();
        let mut end = 0;
        for sentence in &text.sentences {
            let start = end + prose.get(end..).and_then(|rest| rest.find(sentence.text.trim())).unwrap_or(0);
            end = start + sentence.text.trim().len();
            // The page may split a sentence otherwise than the labels do.
            let parts: Vec<&Claim> =
                shown.iter().copied().filter(|claim| claim.range.start < end && start < claim.range.end).collect();
            let mark = mark(&parts);
            if !is_unremarkable(sentence.label, mark) {
                println!("  {:?}, marked {mark:?}: {} {}", sentence.label, sentence.text, sentence.right);
                for part in parts {
                    println!("    {}. {}", part.check.verdict.label(), part.check.reason);
                }
            }
            marks.push((sentence.label, mark));
        }
    }
    let count = |labels: &[Label], wanted: &[Mark]| {
        marks.iter().filter(|(label, mark)| labels.contains(label) && wanted.contains(mark)).count()
    };
    let labelled = |wanted: Label| marks.iter().filter(|(label, _)| *label == wanted).count();
    let flagged = count(&[Label::None], &[Mark::Contradicted, Mark::Flagged]);
    println!(
        "{} of {} true sentences were called contradicted",
        count(&[Label::True], &[Mark::Contradicted]),
        labelled(Label::True)
    );
    println!("{flagged} of {} sentences with no claim were flagged", labelled(Label::None));
    println!(
        "true_passed={:.2} false_contradicted={:.2} wrong_unflagged={}",
        share(count(&[Label::True], &[Mark::Passed]), labelled(Label::True)),
        share(count(&[Label::False], &[Mark::Contradicted]), labelled(Label::False)),
        count(&[Label::False, Label::Absent], &[Mark::Passed, Mark::Unmarked]),
    );
    Ok(())
}

fn mark(parts: &[&Claim]) -> Mark {
    let any = |test: fn(Verdict) -> bool| parts.iter().any(|part| test(part.check.verdict));
    if any(|verdict| matches!(verdict, Verdict::Contradicted | Verdict::LikelyContradicted)) {
        Mark::Contradicted
    } else if any(|verdict| verdict.needs_a_look() || verdict == Verdict::Unchecked) {
        Mark::Flagged
    } else if any(|verdict| verdict != Verdict::NoClaim) {
        Mark::Passed
    } else {
        Mark::Unmarked
    }
}

/// Every false sentence is printed, so that its reason can be compared with the right value.
fn is_unremarkable(label: Label, mark: Mark) -> bool {
    matches!(
        (label, mark),
        (Label::True, Mark::Passed) | (Label::Absent, Mark::Flagged) | (Label::None, Mark::Unmarked)
    )
}
