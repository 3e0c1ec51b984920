//! Measures a real model as the judge, with the prompt that a run uses.

use std::path::Path;

use footnote::{native, report::Verdict, research::judge_alone, verify::inspect};

use super::{
    claims::{print_rates, read_claims},
    provider::connect,
};

pub async fn run(file: &Path, endpoint: &str, model: &str, limit: Option<usize>) -> Result<(), String> {
    let claims = read_claims(file)?;
    let (client, model) = connect(&native::ports(), endpoint, model).await?;
    let (mut alone, mut together, mut unchecked) = (Vec::new(), Vec::new(), 0);
    for (number, claim) in (1..).zip(claims.iter().take(limit.unwrap_or(usize::MAX))) {
        let verdict = judge_alone(&client, &model, &claim.claim, &claim.passages().join(" ")).await;
        let verdict = verdict.map_err(|error| format!("claim {number}: {error}"))?;
        eprintln!("{number}: {}", verdict.label());
        unchecked += usize::from(verdict == Verdict::Unchecked);
        let is_doubted = verdict != Verdict::Supported;
        alone.push((claim.is_supported(), is_doubted));
        together.push((claim.is_supported(), is_doubted || !inspect(&claim.claim, &claim.passages(), None).is_empty()));
    }
    println!("With the checks that need no model:");
    print_rates(&together);
    println!("The model alone, counting the {unchecked} claims that it gave no verdict on as doubted:");
    print_rates(&alone);
    Ok(())
}
