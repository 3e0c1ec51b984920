//! What each verdict is called, and the count at the head of a report.

use std::fmt;

use super::{Block, Report, Verdict, claims};

impl Verdict {
    pub fn has_passed(self) -> bool {
        matches!(self, Self::Supported | Self::Inferred | Self::Yours)
    }

    pub fn needs_a_look(self) -> bool {
        matches!(self, Self::Partly | Self::Contradicted | Self::NotFound | Self::Doubtful)
            || matches!(self, Self::LikelyContradicted | Self::Unsure)
    }

    pub fn is_tentative(self) -> bool {
        matches!(self, Self::LikelySupported | Self::LikelyContradicted | Self::Unsure)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Unchecked => "Not checked",
            Self::NoClaim => "States no fact",
            Self::Verbatim => "Verbatim quote",
            Self::Supported => "Supported",
            Self::Inferred => "Inferred",
            Self::Yours => "From your note",
            Self::Partly => "Partly supported",
            Self::Contradicted => "Contradicted",
            Self::NotFound => "Not found in the source",
            Self::Doubtful => "Doubtful",
            Self::LikelySupported => "Likely supported",
            Self::LikelyContradicted => "Likely contradicted",
            Self::Unsure => "Not sure",
        }
    }
}

/// How many sentences have each kind of verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub supported: usize,
    pub likely_supported: usize,
    pub inferred: usize,
    pub verbatim: usize,
    pub yours: usize,
    pub need_a_look: usize,
    pub unchecked: usize,
    /// Not part of the total. A heading that only names its topic is not counted.
    pub no_claim: usize,
    /// Those of the others that the checker rewrote.
    pub repaired: usize,
    /// Those of the others that the person has vouched for.
    pub signed_off: usize,
}

impl Tally {
    pub fn total(&self) -> usize {
        self.supported
            + self.likely_supported
            + self.inferred
            + self.verbatim
            + self.yours
            + self.need_a_look
            + self.unchecked
    }

    pub fn is_quotes_only(&self) -> bool {
        self.verbatim > 0 && self.verbatim + self.yours == self.total()
    }
}

impl Block {
    /// Its claims, unless it is a heading that states no fact.
    pub fn counted_claims(&self) -> Vec<&super::Claim> {
        match self {
            Self::Heading { claim, .. } if claim.check.verdict == Verdict::NoClaim => Vec::new(),
            // The entries of a list of contents have no words of their own.
            _ => claims(std::slice::from_ref(self)).into_iter().filter(|claim| !claim.text.is_empty()).collect(),
        }
    }
}

impl Report {
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for claim in self.blocks.iter().flat_map(Block::counted_claims) {
            tally.repaired += usize::from(claim.repair.is_some());
            tally.signed_off += usize::from(claim.signed_off);
            match claim.check.verdict {
                Verdict::NoClaim => tally.no_claim += 1,
                Verdict::Unchecked => tally.unchecked += 1,
                Verdict::Verbatim => tally.verbatim += 1,
                Verdict::Supported => tally.supported += 1,
                Verdict::Inferred => tally.inferred += 1,
                Verdict::Yours => tally.yours += 1,
                Verdict::LikelySupported => tally.likely_supported += 1,
                Verdict::Partly
                | Verdict::Contradicted
                | Verdict::NotFound
                | Verdict::Doubtful
                | Verdict::LikelyContradicted
                | Verdict::Unsure => {
                    tally.need_a_look += 1;
                }
            }
        }
        tally
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let total = self.total();
        let sentences = |count: usize| if count == 1 { "sentence" } else { "sentences" };
        if total == 0 {
            return out.write_str("No claims to check");
        } else if self.unchecked == total {
            return write!(out, "{total} {}, not checked", sentences(total));
        } else if self.is_quotes_only() {
            write!(out, "Quotes only, written by no model: {} verbatim {}", self.verbatim, sentences(self.verbatim))?;
        } else if self.supported == 0 && self.likely_supported > 0 {
            write!(out, "{} of {total} likely supported", self.likely_supported)?;
        } else {
            write!(out, "{} of {total} supported", self.supported)?;
        }
        let others = [
            (if self.supported == 0 { 0 } else { self.likely_supported }, "likely supported"),
            (self.inferred, "inferred"),
            (if self.is_quotes_only() { 0 } else { self.verbatim }, "quoted verbatim"),
            (self.yours, "from your notes"),
            (self.need_a_look, if self.need_a_look == 1 { "needs a look" } else { "need a look" }),
            (self.unchecked, "not checked"),
            (self.no_claim, if self.no_claim == 1 { "states no fact" } else { "state no fact" }),
            (self.repaired, "repaired"),
            (self.signed_off, "signed off by you"),
        ];
        others.iter().filter(|(count, _)| *count > 0).try_for_each(|(count, name)| write!(out, ", {count} {name}"))
    }
}
