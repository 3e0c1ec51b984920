//! A report as a fact checker's list of claims: which are shown, and what is said of each.

use super::{Block, Claim, Footnote, Look, Repair, Report, Verdict, parse, wording};

/// Which claims a worksheet shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    All,
    NeedsALook,
    Verdict(Verdict),
    Repaired,
    SignedOff,
    NotSignedOff,
}

impl Filter {
    /// In the order that they are offered: the worst first.
    pub const EACH: [Self; 18] = [
        Self::All,
        Self::NeedsALook,
        Self::Verdict(Verdict::Contradicted),
        Self::Verdict(Verdict::LikelyContradicted),
        Self::Verdict(Verdict::Partly),
        Self::Verdict(Verdict::NotFound),
        Self::Verdict(Verdict::Doubtful),
        Self::Verdict(Verdict::Unsure),
        Self::Verdict(Verdict::Unchecked),
        Self::Verdict(Verdict::LikelySupported),
        Self::Verdict(Verdict::Supported),
        Self::Verdict(Verdict::Inferred),
        Self::Verdict(Verdict::Verbatim),
        Self::Verdict(Verdict::Yours),
        Self::Verdict(Verdict::NoClaim),
        Self::Repaired,
        Self::SignedOff,
        Self::NotSignedOff,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::All => "All",
            Self::NeedsALook => "Needs a look",
            Self::Verdict(verdict) => verdict.label(),
            Self::Repaired => wording::REPAIRED,
            Self::SignedOff => wording::SIGNED_OFF,
            Self::NotSignedOff => "Not signed off",
        }
    }

    pub fn admits(self, claim: &Claim) -> bool {
        match self {
            Self::All => true,
            Self::NeedsALook => claim.check.verdict.needs_a_look(),
            Self::Verdict(verdict) => claim.check.verdict == verdict,
            Self::Repaired => claim.repair.is_some(),
            Self::SignedOff => claim.signed_off,
            Self::NotSignedOff => !claim.signed_off,
        }
    }
}

impl Report {
    /// Every claim of the tally, in reading order: the worksheet's rows.
    pub fn counted_claims(&self) -> Vec<&Claim> {
        self.blocks.iter().flat_map(Block::counted_claims).collect()
    }

    pub(super) fn footnotes_of(&self, claim: &Claim) -> Vec<&Footnote> {
        claim.footnotes.iter().filter_map(|number| wording::footnote(&self.footnotes, *number)).collect()
    }
}

impl Claim {
    /// The judge's correction, unless the person has rejected it.
    pub fn open_correction(&self) -> Option<&str> {
        Some(self.check.correction.as_str()).filter(|correction| !correction.is_empty() && !self.correction_rejected)
    }

    /// All that its check says or, where that is nothing, the writer's arithmetic.
    pub(super) fn reason(&self) -> Option<&str> {
        [self.check.reason.trim(), self.working.as_deref().unwrap_or_default()]
            .into_iter()
            .find(|text| !text.is_empty())
    }

    /// Who gave the verdict, and how far they looked. `None` where no judge is on record.
    pub(super) fn judged_by(&self) -> Option<String> {
        if self.check.judge.is_empty() || self.check.verdict == Verdict::Unchecked {
            return None;
        }
        let against = match self.check.looked.filter(|_| self.check.verdict != Verdict::NoClaim) {
            None => "",
            Some(Look::Cited) => ", against the passages that it cites",
            Some(Look::Sections) => ", against the closest sections of the sources",
            Some(Look::Pages) => ", against whole pages",
            Some(Look::Elsewhere) => ", after a search for other pages",
        };
        Some(format!("Judged by {}{against}.", self.check.judge))
    }

    /// What its passages are to it. Only those that a judge pointed at are the basis of its verdict.
    pub(super) fn passages_are(&self) -> &'static str {
        match (self.check.basis.is_empty(), self.check.verdict) {
            (true, _) => "What it cites",
            (false, Verdict::Unchecked | Verdict::Unsure) => "The closest passages",
            (false, _) => "What the verdict rests on",
        }
    }
}

impl Repair {
    /// The writer's sentence in plain words.
    pub(super) fn words_before(&self) -> String {
        Report { blocks: parse(&self.before), ..Report::default() }.plain_text()
    }
}
