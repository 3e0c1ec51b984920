//! Measures a real model as the judge, just as a run uses it.

use std::path::Path;

use footnote::{
    device::Encoder,
    evidence::split_sentences,
    native,
    report::Verdict,
    research::judge_alone,
    verify::{Case, DeviceJudge, examine, inspect},
};

use super::{
    claims::{print_rates, read_claims},
    input::share,
    on_device::device,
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

pub async fn run_on_device(file: &Path, limit: Option<usize>) -> Result<(), String> {
    /// Evidence of more sentences is searched, as a page is. Fewer are read together, as a citation is.
    const MOST_CITED: usize = 3;
    let claims = read_claims(file)?;
    let device = device(&native::ports(), &[Encoder::Judge]).await?;
    let mut verdicts = Vec::new();
    for claim in claims.iter().take(limit.unwrap_or(usize::MAX)) {
        let passages = claim.passages().into_iter();
        let sentences: Vec<&str> =
            passages.flat_map(|text| split_sentences(text).into_iter().filter_map(|range| text.get(range))).collect();
        let mut case = Case::single(&claim.claim, &sentences);
        case.exhibits.iter_mut().for_each(|exhibit| exhibit.title.clone_from(&claim.page));
        for statement in case.statements.iter_mut().filter(|_| sentences.len() <= MOST_CITED) {
            statement.cited.extend(0..sentences.len());
        }
        let Ok(mut checks) = examine(&DeviceJudge(&device), &case).await;
        verdicts.push((claim.is_supported(), checks.pop().flatten().unwrap_or_default().verdict));
    }
    let called = |verdict: Verdict, is_right_if: bool| {
        let labels = verdicts.iter().filter(|(_, given)| *given == verdict).map(|(is_supported, _)| *is_supported);
        (labels.clone().filter(|is_supported| *is_supported == is_right_if).count(), labels.count())
    };
    let (supported, contradicted) =
        (called(Verdict::LikelySupported, true), called(Verdict::LikelyContradicted, false));
    println!(
        "likely_supported_right={:.3} likely_contradicted_right={:.3} committed={:.3}",
        share(supported.0, supported.1),
        share(contradicted.0, contradicted.1),
        share(supported.1 + contradicted.1, verdicts.len())
    );
    let doubted = verdicts.iter().map(|(is_supported, verdict)| (*is_supported, *verdict != Verdict::LikelySupported));
    print_rates(&doubted.collect::<Vec<_>>());
    Ok(())
}
