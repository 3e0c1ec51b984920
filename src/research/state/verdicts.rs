//! What the judge has said of each sentence, and what the person has vouched for.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    report::{Check, Claim},
    research::fingerprint,
};

/// Everything here is filed under a sentence's key, which changes with its words, its context and its citations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdicts {
    pub checks: BTreeMap<String, Check>,
    pub signed_off: BTreeSet<String>,
    /// By [`Claim::correction_key`].
    pub rejected_corrections: BTreeSet<String>,
    /// The sentence that the person wants another look at.
    pub second_look: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VerdictsUpdate {
    Checked(Vec<(String, Check)>),
    /// What these verdicts rested on has changed.
    Reopened(Vec<String>),
    SignedOff(String, bool),
    /// By [`Claim::correction_key`].
    CorrectionRejected(String, bool),
    /// `None` once it has been taken.
    SecondLook(Option<String>),
}

impl Claim {
    /// Names this correction of these words. A rejection outlasts edits nearby, and does not hide another correction.
    pub fn correction_key(&self) -> String {
        fingerprint([self.text.as_str(), &self.check.correction])
    }
}

impl Verdicts {
    pub(super) fn apply(&mut self, update: &VerdictsUpdate) {
        match update.clone() {
            VerdictsUpdate::Checked(checks) => self.checks.extend(checks),
            VerdictsUpdate::Reopened(keys) => {
                self.checks.retain(|key, _| !keys.contains(key));
                self.signed_off.retain(|key| !keys.contains(key));
            }
            VerdictsUpdate::SignedOff(key, true) => drop(self.signed_off.insert(key)),
            VerdictsUpdate::SignedOff(key, false) => drop(self.signed_off.remove(&key)),
            VerdictsUpdate::CorrectionRejected(key, true) => drop(self.rejected_corrections.insert(key)),
            VerdictsUpdate::CorrectionRejected(key, false) => drop(self.rejected_corrections.remove(&key)),
            VerdictsUpdate::SecondLook(key) => self.second_look = key,
        }
    }
}
