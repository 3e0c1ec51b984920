//! A run's state as a report to read. Quotes and links are looked up here, never taken from a model.

use crate::research::{DraftAuthor, Note, NoteAuthor, State, agents::checking::judge::Scope};
use crate::{
    evidence::{Origin, Quote, SourceKind},
    report::{self, Block, Check, Claim, Footnote, Head, Quiz, Report, Verdict},
};

/// A report with this many sections opens with a list of them.
const SECTIONS_FOR_CONTENTS: usize = 5;

impl Scope<'_> {
    /// Unchecked, unless this very sentence has been checked against this very evidence.
    pub fn check(&self, claim: &Claim) -> Check {
        self.state.verdicts.checks.get(&self.key(claim)).cloned().unwrap_or_default()
    }
}

impl State {
    /// One version, by its index in `drafts`.
    pub fn report(&self, version: usize) -> Option<Report> {
        let draft = self.drafts.versions.get(version)?;
        let scope = Scope::of(self, draft);
        let mut blocks = report::parse(&draft.markdown());
        for claim in report::claims_mut(&mut blocks) {
            claim.check = scope.check(claim);
            claim.notes = scope.cited(claim);
        }
        if let Some(chart) = &draft.chart {
            let table = blocks.iter().position(|block| matches!(block, Block::Table { .. }));
            blocks.insert(table.map_or(blocks.len(), |table| table + 1), Block::Chart(chart.clone()));
        }
        if matches!(draft.author, DraftAuthor::Model(_)) && !draft.is_study_notes {
            add_contents(&mut blocks);
        }
        let head = Head {
            title: draft.title.clone(),
            language: draft.language.clone(),
            unmet: draft.unmet.clone(),
            writer: if let DraftAuthor::Model(id) = &draft.author { Some(id.clone()) } else { None },
            written: draft.written,
        };
        Some(Report::assemble(head, blocks, &|number| {
            scope.note(number).map(|note| self.footnotes(note)).unwrap_or_default()
        }))
    }

    pub fn quiz(&self) -> Option<Quiz> {
        let evidence = |number| self.evidence.note(number).map(|note| self.footnotes(note)).unwrap_or_default();
        (!self.drafts.cards.is_empty()).then(|| Quiz::assemble(self.drafts.cards.clone(), &evidence))
    }

    /// A note's evidence, one footnote for each source.
    pub fn footnotes(&self, note: &Note) -> Vec<Footnote> {
        if note.author == NoteAuthor::Person {
            let origin = Origin { kind: SourceKind::Person, title: "Your note".to_owned(), ..Origin::default() };
            let quote = Quote { text: note.text.clone(), ..Quote::default() };
            return vec![Footnote { origin, quotes: vec![(quote, Default::default())], calculation: None }];
        }
        let in_context = |quote: &Quote| {
            (
                quote.clone(),
                self.evidence.surroundings.get(&(quote.source.clone(), quote.number)).cloned().unwrap_or_default(),
            )
        };
        let footnote = |quotes: &[Quote]| {
            let origin = self.evidence.origins.get(&quotes.first()?.source)?.clone();
            Some(Footnote {
                origin,
                quotes: quotes.iter().map(in_context).collect(),
                calculation: note.workings.clone(),
            })
        };
        note.quotes.chunk_by(|one, next| one.source == next.source).filter_map(footnote).collect()
    }
}

fn add_contents(blocks: &mut Vec<Block>) {
    let entry = |block: &Block| match block {
        Block::Heading { level: ..=2, spans } => {
            let check = Check { verdict: Verdict::NoClaim, reason: String::new() };
            Some(vec![Claim { spans: spans.clone(), check, ..Claim::default() }])
        }
        _ => None,
    };
    let items: Vec<Vec<Claim>> = blocks.iter().filter_map(entry).collect();
    if let Some(first) =
        blocks.iter().position(|block| entry(block).is_some()).filter(|_| items.len() >= SECTIONS_FOR_CONTENTS)
    {
        blocks.insert(first, Block::List { ordered: true, start: 1, depth: 0, items });
    }
}
