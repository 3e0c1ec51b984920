//! Turns the notes that sentences cite into one numbered list of footnotes.

use super::{Block, Card, Footnote, Head, Quiz, Report};

impl Report {
    /// `evidence` gives a note's footnotes, one for each source, and none for a note that does not exist.
    pub fn assemble(head: Head, mut blocks: Vec<Block>, evidence: &dyn Fn(u32) -> Vec<Footnote>) -> Self {
        let mut list = SourceList::new(evidence);
        for block in &mut blocks {
            if let Block::Chart(chart) = block {
                for point in &mut chart.points {
                    point.footnotes = list.cite(&[point.note]);
                }
            }
            for claim in block.claims_mut() {
                claim.footnotes = list.cite(&claim.notes);
            }
        }
        Self { head, blocks, footnotes: list.footnotes }
    }
}

impl Quiz {
    pub fn assemble(mut cards: Vec<Card>, evidence: &dyn Fn(u32) -> Vec<Footnote>) -> Self {
        let mut list = SourceList::new(evidence);
        for card in &mut cards {
            card.answer.footnotes = list.cite(&card.answer.notes);
        }
        Self { cards, footnotes: list.footnotes }
    }
}

struct SourceList<'a> {
    evidence: &'a dyn Fn(u32) -> Vec<Footnote>,
    footnotes: Vec<Footnote>,
    /// The footnote numbers of each note seen so far, sorted by note.
    known: Vec<(u32, Vec<usize>)>,
}

impl<'a> SourceList<'a> {
    fn new(evidence: &'a dyn Fn(u32) -> Vec<Footnote>) -> Self {
        Self { evidence, footnotes: Vec::new(), known: Vec::new() }
    }

    fn cite(&mut self, notes: &[u32]) -> Vec<usize> {
        let mut numbers: Vec<usize> = notes.iter().flat_map(|note| self.numbers_of(*note)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    fn numbers_of(&mut self, note: u32) -> Vec<usize> {
        let at = self.known.partition_point(|(known, _)| *known < note);
        if let Some((_, numbers)) = self.known.get(at).filter(|(known, _)| *known == note) {
            return numbers.clone();
        }
        let numbers: Vec<usize> = (self.evidence)(note).into_iter().map(|footnote| self.number(footnote)).collect();
        self.known.insert(at, (note, numbers.clone()));
        numbers
    }

    fn number(&mut self, footnote: Footnote) -> usize {
        let same = |known: &Footnote| {
            known.origin.id == footnote.origin.id
                && known.quotes.iter().map(|(quote, _)| quote).eq(footnote.quotes.iter().map(|(quote, _)| quote))
                && known.calculation == footnote.calculation
        };
        if let Some(index) = self.footnotes.iter().position(same) {
            return index + 1;
        }
        self.footnotes.push(footnote);
        self.footnotes.len()
    }
}
