//! Which quote of a report that no model wrote is shown as the answer, and what could better it.

use crate::{
    device::Encoder,
    evidence::{answer_in, opens_with_pronoun},
    report::{Answering, Block, Claim},
    research::{Coverage, Draft, Job, State, agents::reading::rereader},
    verify::RulesJudge,
};

impl State {
    /// The on-device model that could better this run's report, if it has none to write or judge.
    pub fn would_gain_from(&self) -> Option<Encoder> {
        let draft = self.drafts.report_draft().filter(|_| self.request.options.models.is_none())?;
        if self.request.job == Job::Research {
            return (!rereader::waiting(self).is_empty()).then_some(Encoder::Reader);
        }
        let is_unjudged = |claim: &Claim| !claim.check.basis.is_empty() && claim.check.judge == RulesJudge::NAME;
        let is_worth_it = Encoder::knows(&draft.language) && self.sentences(draft).iter().any(is_unjudged);
        is_worth_it.then_some(Encoder::Judge)
    }

    pub(super) fn mark_answers(&self, blocks: &mut [Block]) {
        for block in blocks {
            if let Block::Quotation(claims) = block {
                self.mark_answer(claims);
            }
        }
    }

    /// `None` if the sentences are not an answer's.
    fn mark_answer(&self, claims: &mut [Claim]) -> Option<()> {
        let first = claims.first()?;
        let note = self
            .evidence
            .note(*first.notes.first()?)
            .filter(|note| note.is_answer && !note.edited && !self.is_inherited(note))?;
        let (quote, thread) = (note.quotes.first().filter(|quote| quote.text.starts_with(&first.text))?, note.thread?);
        let title = &self.evidence.origins.get(&quote.source)?.title;
        let around = self.evidence.surroundings.get(&(quote.source.clone(), quote.number));
        let lead_in = around.filter(|_| opens_with_pronoun(&quote.text)).map(|around| around.before.clone());
        // A formula is typeset whole, so no mark may begin or end inside one.
        let prose = claims.iter().enumerate().filter(|(_, claim)| !claim.text.contains("\\("));
        let marks =
            prose.filter_map(|(place, claim)| Some((place, answer_in(&self.planning.ask(thread), &claim.text)?)));
        let (place, marked) = marks.chain([(0, 0..first.text.len())]).next()?;
        claims.get_mut(place)?.answer = Some(Box::new(Answering {
            marked,
            is_likely: !note.unticked && self.coverage(thread) == Some(Coverage::Answered),
            place: if quote.section.is_empty() { title.clone() } else { format!("{title} › {}", quote.section) },
            lead_in: lead_in.unwrap_or_default(),
        }));
        Some(())
    }

    /// Whether all that a report of quotes leaves unmet is sub-questions that it has passages on.
    pub(super) fn has_only_closest(&self, draft: &Draft) -> bool {
        let threads = draft.notes.iter().filter_map(|number| self.evidence.note(*number)?.thread);
        let asks: Vec<String> = threads.map(|thread| self.planning.ask(thread)).collect();
        !draft.is_format_1() && !draft.unmet.is_empty() && draft.unmet.iter().all(|unmet| asks.contains(unmet))
    }
}
