//! A draft as sentences, each with the key that its verdict is stored under.

use std::collections::BTreeSet;

use super::{Draft, DraftAuthor, State, format_1};
use crate::{
    evidence::one_line,
    report::{self, Block, Claim, Verdict},
    research::fingerprint,
    verify::chat::CONTEXT,
};

impl State {
    /// The draft with its chart. A sentence is unchecked unless it has been checked with these very words, after the
    /// same words, and with the same citations.
    pub fn blocks(&self, draft: &Draft) -> Vec<Block> {
        let markdown = draft.markdown();
        let mut blocks = match draft.author {
            _ if draft.is_format_1() => report::parse(&markdown),
            DraftAuthor::Person => report::parse_faithfully(&markdown, &draft.notes),
            DraftAuthor::Model(_) | DraftAuthor::Quotes => report::parse_draft(&markdown, &draft.notes),
        };
        if let Some(chart) = &draft.chart {
            let table = blocks.iter().position(|block| matches!(block, Block::Table { .. }));
            blocks.insert(table.map_or(blocks.len(), |table| table + 1), Block::Chart(chart.clone().with_claims()));
        }
        if draft.is_format_1() {
            format_1::give_keys(self, draft, &mut blocks);
        } else {
            self.give_keys(&mut blocks);
        }
        let mut repaired = Vec::new();
        for repair in &draft.repairs {
            let places = markdown.match_indices(&repair.after);
            repaired.extend(places.map(|(start, after)| (start..start + after.len(), repair)));
        }
        for claim in report::claims_mut(&mut blocks) {
            if let Some(check) = self.verdicts.checks.get(&claim.key) {
                claim.check = check.clone();
            }
            claim.signed_off = self.verdicts.signed_off.contains(&claim.key);
            claim.correction_rejected = !claim.check.correction.is_empty()
                && self.verdicts.rejected_corrections.contains(&claim.correction_key());
            let repair =
                repaired.iter().find(|(bytes, _)| !claim.range.is_empty() && bytes.contains(&claim.range.start));
            claim.repair = repair.map(|(_, repair)| Box::new((*repair).clone()));
        }
        blocks
    }

    pub fn sentences(&self, draft: &Draft) -> Vec<Claim> {
        report::claims(&self.blocks(draft)).into_iter().cloned().collect()
    }

    /// A sentence's context is its heading, and what comes before it in its own paragraph and the last.
    pub(in crate::research) fn give_keys(&self, blocks: &mut [Block]) {
        let mut heading = String::new();
        // Hashes of the last paragraph's sentences, then of this one's so far.
        let mut context: Vec<String> = Vec::new();
        for block in blocks {
            let is_heading = matches!(block, Block::Heading { .. });
            let stands_alone = is_heading || matches!(block, Block::Table { .. } | Block::Chart(_));
            if is_heading {
                heading.clear();
                context.clear();
            }
            let inherited = context.len();
            for claim in block.claims_mut() {
                let words = fingerprint([claim.text.as_str()]);
                let before = context.iter().rev().take(if stands_alone { 0 } else { CONTEXT });
                let citations = self.citations(claim);
                claim.key = fingerprint([&words, &citations, &heading].into_iter().chain(before).map(String::as_str));
                if is_heading {
                    heading = words;
                } else if !stands_alone {
                    context.push(words);
                }
            }
            if context.len() > inherited {
                context.drain(..inherited);
            }
        }
    }

    /// Names what a sentence cites. A source's id changes with its text, so numbers stand for the quotes.
    fn citations(&self, claim: &Claim) -> String {
        let mut names: Vec<String> = claim.working.iter().map(|working| format!("={working}")).collect();
        for note in claim.notes.iter().filter_map(|number| self.evidence.note(*number)) {
            names.extend(note.persons_words().map(str::to_owned));
            names.extend(note.quotes.iter().map(|quote| format!("{}/{}", quote.source, quote.number)));
        }
        names.join(" ")
    }

    /// The keys in `new` of the sentences that are signed off in `old`. A correction changes the keys of what follows
    /// it, and must not undo the person's work there.
    pub(in crate::research) fn sign_offs_carried(&self, old: &Draft, new: &Draft) -> Vec<String> {
        let (mut earlier, mut keys) = (self.sentences(old), Vec::new());
        for claim in self.sentences(new) {
            let same = earlier.iter().position(|earlier| earlier.text == claim.text);
            if same.is_some_and(|same| earlier.remove(same).signed_off) && !claim.signed_off {
                keys.push(claim.key);
            }
        }
        keys
    }

    /// For a sentence of a report of quotes. `None` if the notes that it cites do not hold it.
    pub(in crate::research) fn verdict_on_quotation(&self, claim: &Claim) -> Option<Verdict> {
        let mut quotes = claim.notes.iter().flat_map(|number| self.evidence.pointable(*number));
        match quotes.find(|quote| one_line(&quote.text).contains(&one_line(&claim.text))) {
            Some(quote) if self.evidence.persons_note(&quote).is_some() => Some(Verdict::Yours),
            Some(_) => Some(Verdict::Verbatim),
            // Only a heading, which is a sub-question, cites nothing.
            None => claim.notes.is_empty().then_some(Verdict::NoClaim),
        }
    }

    /// The words of every sentence that the person wrote, pasted or brought back.
    pub(in crate::research) fn persons_sentences(&self) -> BTreeSet<String> {
        let mut own = BTreeSet::new();
        let mut earlier: Option<&Draft> = None;
        for draft in self.drafts.versions.iter().filter(|draft| draft.is_report()) {
            if draft.author == DraftAuthor::Person {
                let words = |draft| self.sentences(draft).into_iter().map(|claim| claim.text).collect::<BTreeSet<_>>();
                own.extend(words(draft).difference(&earlier.map(words).unwrap_or_default()).cloned());
            }
            earlier = Some(draft);
        }
        own
    }
}

impl Claim {
    /// Whether a further look could still change its verdict.
    pub(in crate::research) fn is_open(&self) -> bool {
        self.check.verdict == Verdict::Unchecked || self.check.verdict.needs_a_look()
    }
}
