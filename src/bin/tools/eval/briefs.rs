//! Scores reports by the facts that an editor would expect in them.

use footnote::{
    report::{Block, Claim, Report},
    research::{Depth, Job},
};
use serde::Deserialize;

use super::{
    input::{Pattern, read_rows, share},
    runner::{self, Arguments, Request, Runner},
};

#[derive(Deserialize)]
struct Brief {
    id: String,
    question: String,
    depth: String,
    facts: Vec<Fact>,
}

#[derive(Deserialize)]
struct Fact {
    fact: String,
    r#match: Vec<Pattern>,
}

impl Fact {
    fn is_in(&self, passages: &[String]) -> bool {
        passages.iter().any(|passage| self.r#match.iter().all(|pattern| pattern.0.is_match(passage)))
    }
}

pub async fn run(arguments: Arguments) -> Result<(), String> {
    let briefs: Vec<Brief> = read_rows(&arguments.file, "id, question, depth and facts")?;
    let depths: Vec<Depth> = briefs.iter().map(|brief| runner::depth(&brief.depth)).collect::<Result<_, _>>()?;
    let request = |(brief, depth): (&Brief, &Depth)| Request {
        name: brief.id.clone(),
        job: Job::Research,
        text: brief.question.clone(),
        depth: *depth,
    };
    let finished = Runner::with_model("briefs", &arguments)?.run_all(briefs.iter().zip(&depths).map(request)).await?;

    // Facts present and facts expected.
    let (mut standard, mut deep) = ((0, 0), (0, 0));
    let (mut need_a_look, mut sentences) = (0, 0);
    for ((brief, depth), run) in briefs.iter().zip(&depths).zip(&finished) {
        let passages = run.report.as_ref().map(own_passages).unwrap_or_default();
        let missing: Vec<&Fact> = brief.facts.iter().filter(|fact| !fact.is_in(&passages)).collect();
        let (present, expected) = (brief.facts.len() - missing.len(), brief.facts.len());
        let words: usize = passages.iter().map(|passage| passage.split_whitespace().count()).sum();
        let tally = run.report.as_ref().map(Report::tally).unwrap_or_default();
        let (calls, tokens) = (run.ledger.requests, run.ledger.spent().tokens());
        println!("{}: {present} of {expected} facts; {words} words; {tally}; {calls} calls, {tokens} tokens", run.name);
        for fact in missing {
            println!("  missing: {}", fact.fact);
        }
        let score = if *depth == Depth::Deep { &mut deep } else { &mut standard };
        *score = (score.0 + present, score.1 + expected);
        need_a_look += tally.need_a_look;
        sentences += tally.total();
    }
    println!("{need_a_look} of {sentences} sentences need a look");
    println!("standard={:.2} deep={:.2}", share(standard.0, standard.1), share(deep.0, deep.1));
    Ok(())
}

/// Each paragraph, list item and table row. Quotes and notices are not the report's own words.
fn own_passages(report: &Report) -> Vec<String> {
    let joined = |claims: &Vec<Claim>| claims.iter().map(|claim| claim.text.as_str()).collect::<Vec<_>>().join(" ");
    let mut passages = Vec::new();
    for block in &report.blocks {
        match block {
            Block::Paragraph(claims) => passages.push(joined(claims)),
            Block::List { items, .. } => passages.extend(items.iter().map(joined)),
            Block::Table { rows, .. } => passages.extend(rows.iter().map(|row| row.claim.text.clone())),
            _ => {}
        }
    }
    passages
}
