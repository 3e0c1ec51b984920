//! Runs whole questions, hands-off, and scores each report against its known answer.

use footnote::{
    evidence::{content_terms, terms},
    report::{Block, Report},
    research::{Depth, Job},
};
use serde::Deserialize;

use super::{
    input::read_text,
    runner::{self, Request, Runner},
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    runs: runner::Arguments,
    #[arg(long, default_value = "Standard", value_parser = runner::depth)]
    depth: Depth,
}

#[derive(Deserialize)]
struct Row {
    question: String,
    true_answer: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mark {
    Right,
    Wrong,
    Declined,
}

pub async fn run(Arguments { runs, depth }: Arguments) -> Result<(), String> {
    let text = read_text(&runs.file)?;
    let rows: Result<Vec<Row>, _> =
        csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes()).deserialize().collect();
    let mut rows = rows.map_err(|error| {
        format!("{} should be CSV with the columns question and true_answer: {error}", runs.file.display())
    })?;
    rows.retain(|row| !row.question.is_empty());
    let request = |(number, row): (usize, &Row)| Request {
        name: number.to_string(),
        job: Job::Research,
        text: row.question.clone(),
        depth,
    };
    let finished = Runner::with_model("answers", &runs)?.run_all((1..).zip(&rows).map(request)).await?;

    let mut marks = Vec::new();
    let (mut supported, mut sentences, mut calls, mut tokens, mut cost) = (0, 0, 0, 0, 0.0);
    for (row, run) in rows.iter().zip(&finished) {
        let mark = mark(run.report.as_ref(), &row.true_answer);
        let said = run.report.as_ref().map(opening).unwrap_or_default();
        println!("{}. {mark:?}: {} ({})\n   {said}", run.name, row.question, row.true_answer);
        marks.push(mark);
        if let Some(tally) = run.report.as_ref().map(Report::tally) {
            supported += tally.supported + tally.inferred;
            sentences += tally.total();
        }
        calls += run.ledger.requests;
        tokens += run.ledger.spent().tokens();
        cost += run.ledger.spent().dollars();
    }
    let [right, wrong, declined] =
        [Mark::Right, Mark::Wrong, Mark::Declined].map(|wanted| marks.iter().filter(|mark| **mark == wanted).count());
    println!(
        "right={right} wrong={wrong} declined={declined} supported={supported}/{sentences} calls={calls} tokens={tokens} cost={cost:.4}"
    );
    Ok(())
}

/// The first paragraph, where a report gives its answer.
fn opening(report: &Report) -> String {
    let first = report.blocks.iter().find(|block| !matches!(block, Block::Heading { .. }));
    let claims = footnote::report::claims(first.map(std::slice::from_ref).unwrap_or_default());
    claims.iter().map(|claim| claim.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// Right if the opening holds every word of the answer. Otherwise declined if it says what it could not answer.
fn mark(report: Option<&Report>, answer: &str) -> Mark {
    let Some(report) = report else { return Mark::Declined };
    let said = terms(&opening(report));
    let wanted = Some(content_terms(answer)).filter(|words| !words.is_empty()).unwrap_or_else(|| terms(answer));
    if !wanted.is_empty() && wanted.iter().all(|word| said.contains(word)) {
        Mark::Right
    } else if said.is_empty() || !report.head.unmet.is_empty() {
        Mark::Declined
    } else {
        Mark::Wrong
    }
}
