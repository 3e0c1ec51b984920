//! A run's state as a report to read. Quotes and links are looked up here, never taken from a model.

use crate::{
    evidence::{Origin, Quote, SourceKind},
    report::{self, Block, Check, Claim, Footnote, Head, Quiz, Report, Verdict, WorkRead},
    research::{DraftAuthor, Job, Note, State},
};

/// A report with this many sections opens with a list of them.
const SECTIONS_FOR_CONTENTS: usize = 5;

impl State {
    /// One version, by its index in the drafts.
    pub fn report(&self, version: usize) -> Option<Report> {
        let draft = self.drafts.versions.get(version)?;
        let head = Head {
            title: draft.title.clone(),
            language: draft.language.clone(),
            unmet: draft.unmet.clone(),
            unmet_comes_first: draft.is_unanswered || draft.is_format_1(),
            has_only_closest: draft.author == DraftAuthor::Quotes && self.has_only_closest(draft),
            reading: Vec::new(),
            writer: if let DraftAuthor::Model(id) = &draft.author { Some(id.clone()) } else { None },
            written: draft.written,
        };
        let mut blocks = self.blocks(draft);
        if head.writer.is_some() && draft.is_report() {
            add_contents(&mut blocks);
        } else if draft.author == DraftAuthor::Quotes {
            self.mark_answers(&mut blocks);
        }
        let mut report = Report::assemble(head, blocks, &|claim| self.evidence_for(claim));
        report.head.reading =
            report::works(&report.footnotes).into_iter().filter_map(|work| self.work_read(&work.id)).collect();
        Some(report)
    }

    /// A pasted text as this version has it, with the white space around it. `None` once a writer has worked on it.
    pub fn own_text(&self, version: usize) -> Option<String> {
        let draft = self.drafts.versions.get(version)?;
        let is_own = draft.author == DraftAuthor::Person && (draft.notes.is_empty() || draft.is_format_1());
        let pasted = &self.request.question;
        let before = pasted.strip_suffix(pasted.trim_start())?;
        let after = pasted.strip_prefix(pasted.trim_end())?;
        (self.request.job == Job::CheckText && is_own).then(|| format!("{before}{}{after}", draft.markdown()))
    }

    pub fn quiz(&self) -> Option<Quiz> {
        let cards = &self.drafts.cards;
        (!cards.is_empty()).then(|| Quiz::assemble(cards.clone(), &|claim| self.evidence_for(claim)))
    }

    /// `None` for a source that was read before runs kept count.
    pub fn work_read(&self, source: &str) -> Option<WorkRead> {
        let (origin, read) = (self.evidence.origins.get(source)?, self.evidence.read.get(source)?);
        Some(WorkRead {
            source: source.to_owned(),
            title: origin.title.clone(),
            read: read.sentences.len(),
            total: read.total,
        })
    }

    /// A note's evidence: the person's words if they wrote or corrected it, then a footnote for each source.
    pub fn footnotes(&self, note: &Note) -> Vec<Footnote> {
        note.persons_words().map(persons_footnote).into_iter().chain(self.footnotes_of(&note.quotes)).collect()
    }

    /// What the judge pointed at or, where it has not, what the writer cited.
    fn evidence_for(&self, claim: &Claim) -> Vec<Footnote> {
        if claim.check.basis.is_empty() {
            let is_cited = claim.check.verdict != Verdict::NoClaim || claim.check.judge.is_empty();
            let notes = claim.notes.iter().filter(|_| is_cited).filter_map(|number| self.evidence.note(*number));
            return notes.flat_map(|note| self.footnotes(note)).collect();
        }
        let mut footnotes = self.footnotes_of(&claim.check.basis);
        for own in claim.check.basis.iter().filter_map(|quote| self.evidence.persons_note(quote)) {
            footnotes.extend(self.footnotes(own));
        }
        footnotes
    }

    fn footnotes_of(&self, quotes: &[Quote]) -> Vec<Footnote> {
        let in_context = |quote: &Quote| {
            let around = self.evidence.surroundings.get(&(quote.source.clone(), quote.number));
            (quote.clone(), around.cloned().unwrap_or_default())
        };
        let footnote = |quotes: &[Quote]| {
            let origin = self.evidence.origins.get(&quotes.first()?.source)?.clone();
            let calculation = self.evidence.workings(&origin).cloned();
            Some(Footnote { origin, quotes: quotes.iter().map(in_context).collect(), calculation })
        };
        quotes.chunk_by(|one, next| one.source == next.source).filter_map(footnote).collect()
    }
}

fn persons_footnote(words: &str) -> Footnote {
    let origin = Origin { kind: SourceKind::Person, title: "Your note".to_owned(), ..Origin::default() };
    let quote = Quote { text: words.to_owned(), ..Quote::default() };
    Footnote { origin, quotes: vec![(quote, Default::default())], calculation: None }
}

/// The entries repeat the headings, which are checked where they stand, so they have no key and are not counted.
fn add_contents(blocks: &mut Vec<Block>) {
    let entry = |block: &Block| match block {
        Block::Heading { level: ..=2, claim } => {
            let check = Check { verdict: Verdict::NoClaim, ..Check::default() };
            Some(vec![Claim { spans: claim.spans.clone(), check, ..Claim::default() }])
        }
        _ => None,
    };
    let items: Vec<Vec<Claim>> = blocks.iter().filter_map(entry).collect();
    let first = blocks.iter().position(|block| entry(block).is_some());
    if let Some(first) = first.filter(|_| items.len() >= SECTIONS_FOR_CONTENTS) {
        blocks.insert(first, Block::List { ordered: true, start: 1, depth: 0, items });
    }
}
