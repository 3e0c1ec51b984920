//! Measures the checks that need no model on labelled claims.

use std::path::Path;

use footnote::verify::inspect;
use serde::Deserialize;

use super::input::{read_rows, share};

#[derive(Deserialize)]
pub struct Claim {
    #[serde(alias = "text")]
    pub claim: String,
    #[serde(alias = "gold_evidence")]
    evidence: Evidence,
    /// The title that the evidence stands under, if the file gives it.
    #[serde(default, alias = "wikipedia_page")]
    pub page: String,
    label: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "evidence must be a text or a list of texts")]
enum Evidence {
    One(String),
    Several(Vec<String>),
    Described(Vec<Described>),
}

#[derive(Deserialize)]
struct Described {
    text: String,
}

impl Claim {
    pub fn passages(&self) -> Vec<&str> {
        match &self.evidence {
            Evidence::One(passage) => vec![passage],
            Evidence::Several(passages) => passages.iter().map(String::as_str).collect(),
            Evidence::Described(passages) => passages.iter().map(|passage| passage.text.as_str()).collect(),
        }
    }

    /// Any label but "supported" or "supports" counts as unsupported.
    pub fn is_supported(&self) -> bool {
        matches!(self.label.trim().to_lowercase().as_str(), "supported" | "supports")
    }
}

pub fn read_claims(file: &Path) -> Result<Vec<Claim>, String> {
    read_rows(file, "claim, evidence and label")
}

pub fn run(file: &Path) -> Result<(), String> {
    let doubted = |claim: &Claim| !inspect(&claim.claim, &claim.passages(), None).is_empty();
    print_rates(&read_claims(file)?.iter().map(|claim| (claim.is_supported(), doubted(claim))).collect::<Vec<_>>());
    Ok(())
}

/// Each verdict is whether the claim is supported, and whether it was doubted.
pub fn print_rates(verdicts: &[(bool, bool)]) {
    let count = |supported: bool| {
        let labelled = verdicts.iter().filter(|verdict| verdict.0 == supported);
        (labelled.clone().filter(|verdict| verdict.1).count(), labelled.count())
    };
    let ((caught, unsupported), (alarms, supported)) = (count(false), count(true));
    println!("doubted {caught} of {unsupported} unsupported claims, and {alarms} of {supported} supported ones");
    println!("caught={:.3} false_alarms={:.3}", share(caught, unsupported), share(alarms, supported));
}
