//! Runs whole questions, hands-off, and scores each report against its known answer.

use std::{path::PathBuf, rc::Rc};

use footnote::{
    agents::{Answer, Depth, Gate, Gates, Job, Models, Options, Pause, Research, Services, State, Team, Update},
    evidence::{SourceKind, content_terms, terms},
    graph::{Rest, Run, Standing},
    model::ModelFault,
    native,
    ports::Ports,
    report::{Block, Report},
    sources::{PageCache, Source, Wiki},
};
use serde::Deserialize;

use crate::{input::read_text, provider::connect};

#[derive(clap::Args)]
pub struct Arguments {
    /// CSV with the columns question and true_answer.
    file: PathBuf,
    /// An OpenAI-compatible endpoint. Its key, if it needs one, goes in FOOTNOTE_KEY.
    #[arg(long)]
    endpoint: String,
    #[arg(long)]
    model: String,
    /// Any MediaWiki. Wikipedia if left out.
    #[arg(long, default_value = "")]
    wiki: String,
    #[arg(long, default_value = "Standard", value_parser = depth)]
    depth: Depth,
    /// Stop after this many questions.
    #[arg(long)]
    limit: Option<usize>,
}

fn depth(name: &str) -> Result<Depth, &'static str> {
    serde_json::from_value(name.to_lowercase().into()).map_err(|_| "the depths are Quick, Standard and Deep")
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

pub async fn run(arguments: Arguments) -> Result<(), String> {
    let text = read_text(&arguments.file)?;
    let rows: Result<Vec<Row>, _> =
        csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes()).deserialize().collect();
    let rows = rows.map_err(|error| {
        format!("{} should be CSV with the columns question and true_answer: {error}", arguments.file.display())
    })?;
    let ports = native::ports();
    let (client, main) = connect(&ports, &arguments.endpoint, &arguments.model).await?;
    let wiki: Rc<dyn Source> = Rc::new(Wiki::new(ports.clone(), PageCache::new(ports.clone()), &arguments.wiki)?);
    let team = Rc::new(Team::new(
        ports.clone(),
        Services { client: Some(client), sources: [(SourceKind::Wiki, wiki)].into() },
    ));
    let options = Options {
        models: Some(Models { main, ..Models::default() }),
        depth: arguments.depth,
        gates: Gates::HANDS_OFF,
        ..Options::default()
    };

    let mut marks = Vec::new();
    let (mut supported, mut sentences, mut calls, mut tokens, mut cost) = (0, 0, 0, 0, 0.0);
    let asked = rows.iter().filter(|row| !row.question.is_empty()).take(arguments.limit.unwrap_or(usize::MAX));
    for (number, row) in (1..).zip(asked) {
        let state = research(&ports, &team, &options, number, &row.question).await?;
        let report = state.report_version().and_then(|version| state.report(version));
        let mark = mark(report.as_ref(), &row.true_answer);
        println!(
            "{number}. {mark:?}: {} ({})\n   {}",
            row.question,
            row.true_answer,
            report.as_ref().map(opening).unwrap_or_default()
        );
        marks.push(mark);
        if let Some(tally) = report.map(|report| report.tally()) {
            supported += tally.supported + tally.inferred;
            sentences += tally.supported + tally.inferred + tally.verbatim + tally.need_a_look + tally.unchecked;
        }
        let spent = state.ledger.spent();
        (calls, tokens, cost) = (calls + state.ledger.requests, tokens + spent.tokens(), cost + spent.dollars());
    }
    let [right, wrong, declined] =
        [Mark::Right, Mark::Wrong, Mark::Declined].map(|wanted| marks.iter().filter(|mark| **mark == wanted).count());
    println!(
        "right={right} wrong={wrong} declined={declined} supported={supported}/{sentences} calls={calls} tokens={tokens} cost={cost:.4}"
    );
    Ok(())
}

async fn research(
    ports: &Ports,
    team: &Rc<Team>,
    options: &Options,
    number: usize,
    question: &str,
) -> Result<Rc<State>, String> {
    let run = Run::<Research>::create(ports, &number.to_string());
    run.input(Update::Configured(Box::new(options.clone())));
    run.input(Update::Started(Job::Research, question.to_owned()));
    loop {
        run.drive(team.clone()).await;
        let (standing, gate) = (run.log().standing(), run.log().open_gates().pop());
        match (standing, gate) {
            // Code runs only when a person has approved it.
            (Standing::Waiting, Some((opening, Gate::Code))) => {
                run.answer(&opening, Answer::Skip);
            }
            (Standing::Resting(Rest::Paused(Pause::Cap)), _) => {
                run.input(Update::WrapUp);
                run.resume();
            }
            (Standing::Resting(Rest::Paused(Pause::Model(error))), _) if error.kind != ModelFault::Empty => {
                return Err(format!("question {number}: {error}"));
            }
            _ => return Ok(run.state()),
        }
    }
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
