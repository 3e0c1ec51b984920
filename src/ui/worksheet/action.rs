//! What the person can do with a claim.

use footnote::report::{Claim, reword};

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Accept,
    /// Rejects the correction, or takes that back.
    Reject,
    Undo,
    LookAgain,
    /// Signs the claim off, or takes that back.
    SignOff,
}

/// What the run allows for the version on show.
#[derive(Clone, Default, PartialEq)]
pub struct Allowed {
    /// The version's Markdown, if it is the one that changes are made to.
    pub editable: Option<String>,
    pub has_judge: bool,
}

impl Action {
    pub const EACH: [Self; 5] = [Self::Accept, Self::Reject, Self::Undo, Self::LookAgain, Self::SignOff];

    pub fn key(self) -> &'static str {
        match self {
            Self::Accept => "a",
            Self::Reject => "r",
            Self::Undo => "u",
            Self::LookAgain => "l",
            Self::SignOff => "s",
        }
    }

    pub fn label(self, claim: &Claim) -> &'static str {
        match self {
            Self::Accept => "Accept",
            Self::Reject if claim.correction_rejected => "Reconsider",
            Self::Reject => "Reject",
            Self::Undo => "Undo the repair",
            Self::LookAgain => "Look again",
            Self::SignOff if claim.signed_off => "Withdraw sign-off",
            Self::SignOff => "Sign off",
        }
    }

    /// Whether it sets the checker to work, and so must wait for work in hand.
    pub fn needs_the_checker(self) -> bool {
        matches!(self, Self::Accept | Self::Undo | Self::LookAgain)
    }

    pub fn is_offered(self, claim: &Claim, allowed: &Allowed) -> bool {
        match self {
            Self::Accept => match (&allowed.editable, claim.open_correction()) {
                (Some(markdown), Some(correction)) => reword(markdown, claim, correction).is_some(),
                _ => false,
            },
            Self::Reject => !claim.check.correction.is_empty(),
            Self::Undo => allowed.editable.is_some() && claim.repair.is_some(),
            Self::LookAgain => allowed.has_judge,
            Self::SignOff => true,
        }
    }
}
