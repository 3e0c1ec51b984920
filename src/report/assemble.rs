//! Turns the evidence of each sentence into one numbered list of footnotes.

use super::{Block, Card, Claim, Footnote, Head, Quiz, Report, claims_mut};

/// A sentence's footnotes, one for each source.
type Evidence<'a> = &'a dyn Fn(&Claim) -> Vec<Footnote>;

impl Report {
    pub fn assemble(head: Head, mut blocks: Vec<Block>, evidence: Evidence) -> Self {
        let footnotes = number(claims_mut(&mut blocks), evidence);
        Self { head, blocks, footnotes }
    }
}

impl Quiz {
    pub fn assemble(mut cards: Vec<Card>, evidence: Evidence) -> Self {
        let footnotes = number(cards.iter_mut().map(|card| &mut card.answer).collect(), evidence);
        Self { cards, footnotes }
    }
}

fn number(claims: Vec<&mut Claim>, evidence: Evidence) -> Vec<Footnote> {
    let mut list: Vec<Footnote> = Vec::new();
    for claim in claims {
        claim.footnotes.clear();
        for footnote in evidence(claim) {
            let index = list.iter().position(|known| known.is_same(&footnote)).unwrap_or_else(|| {
                list.push(footnote);
                list.len() - 1
            });
            claim.footnotes.push(index + 1);
        }
        claim.footnotes.sort_unstable();
        claim.footnotes.dedup();
    }
    list
}

impl Footnote {
    fn is_same(&self, other: &Self) -> bool {
        self.quotes.iter().map(|(quote, _)| quote).eq(other.quotes.iter().map(|(quote, _)| quote))
            && self.origin.id == other.origin.id
            && self.calculation == other.calculation
    }
}
