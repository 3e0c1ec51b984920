//! Scores the answers that everyday questions get with no model.

use footnote::{
    report::claims,
    research::{Depth, Job},
};
use serde::Deserialize;

use super::{
    input::{Pattern, read_rows, share},
    runner::{Arguments, Request, Runner},
};

#[derive(Deserialize)]
struct Question {
    question: String,
    /// `None` where the wiki has no answer.
    r#match: Option<Pattern>,
}

pub async fn run(arguments: Arguments) -> Result<(), String> {
    let questions: Vec<Question> = read_rows(&arguments.file, "question and match")?;
    let request = |(number, row): (usize, &Question)| Request {
        name: number.to_string(),
        job: Job::Research,
        text: row.question.clone(),
        depth: Depth::Standard,
    };
    let finished = Runner::new("everyday", &arguments)?.run_all((1..).zip(&questions).map(request)).await?;

    let (mut first, mut anywhere, mut answerable, mut declined, mut unanswerable) = (0, 0, 0, 0, 0);
    // For each card, whether it was called the answer outright, and whether it held it.
    let mut cards = Vec::new();
    for (row, run) in questions.iter().zip(&finished) {
        let shown = run.report.as_ref().map(|report| claims(&report.blocks)).unwrap_or_default();
        let card = shown.iter().find_map(|claim| claim.answer.as_ref());
        let holds_it =
            row.r#match.as_ref().zip(shown.first()).is_some_and(|(answer, claim)| answer.0.is_match(&claim.text));
        cards.extend(card.map(|card| (card.is_likely, holds_it)));
        let outcome = if let Some(Pattern(answer)) = &row.r#match {
            let place = shown.iter().position(|claim| answer.is_match(&claim.text));
            answerable += 1;
            first += usize::from(place == Some(0));
            anywhere += usize::from(place.is_some());
            place.map_or("missed".to_owned(), |place| format!("sentence {}", place + 1))
        } else {
            let says_so = run.report.as_ref().is_none_or(|report| !report.head.unmet.is_empty());
            unanswerable += 1;
            declined += usize::from(says_so);
            if says_so { "declined" } else { "not declined" }.to_owned()
        };
        println!("{}. {outcome}: {}\n   {}", run.name, row.question, shown.first().map_or("", |claim| &claim.text));
    }
    for (label, is_likely) in [("Answer", true), ("Likeliest answer", false)] {
        let labelled = || cards.iter().filter(|card| card.0 == is_likely);
        println!(
            "{} of {} cards labelled “{label}” held it",
            labelled().filter(|card| card.1).count(),
            labelled().count()
        );
    }
    println!(
        "first={:.2} anywhere={:.2} declined={:.2}",
        share(first, answerable),
        share(anywhere, answerable),
        share(declined, unanswerable)
    );
    Ok(())
}
