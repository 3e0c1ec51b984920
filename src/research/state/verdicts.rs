//! What the judge has said of each sentence.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::report::Check;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdicts {
    /// By the key of the very sentence and evidence that were checked.
    pub checks: BTreeMap<String, Check>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VerdictsUpdate {
    Checked(Vec<(String, Check)>),
}

impl Verdicts {
    pub(super) fn apply(&mut self, update: &VerdictsUpdate) {
        match update {
            VerdictsUpdate::Checked(checks) => self.checks.extend(checks.iter().cloned()),
        }
    }
}
