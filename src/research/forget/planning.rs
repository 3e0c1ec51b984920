//! A planner that has seen a document's outline may use its words anywhere in the plan.

use super::sieve::{Forget, REMOVED, Sieve};
use crate::research::{Decision, Lookup, Outcome, Page, Plan, PlanningUpdate, Reading, SubQuestion};

impl Forget for PlanningUpdate {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Decided(Decision { next: _, reason, consulted: _ }) | Self::ResearchClosed(reason) => {
                sieve.written(reason)
            }
            Self::Asked(_, question) => question.forget(sieve),
            Self::Planned(plan, reasons) => {
                plan.forget(sieve);
                reasons.retain(|(_, why)| sieve.keeps_written(why));
            }
            Self::Searching(_, terms) => sieve.written_or(terms, REMOVED),
            Self::PlanApproved(questions) => questions.forget(sieve),
            Self::PlanReturned(feedback) | Self::SentBack(_, feedback, _) => sieve.typed(feedback),
            Self::Outdated(_) | Self::Extended => {}
        }
    }
}

impl Forget for Plan {
    fn forget(&mut self, sieve: &mut Sieve) {
        // A language is a code from a fixed list.
        let Self { language: _, clarify, words: _, constraints, left_out, needs_code: _, needs_analysis: _ } = self;
        sieve.written(clarify);
        sieve.written_lines(constraints);
        sieve.written_lines(left_out);
    }
}

impl Forget for SubQuestion {
    fn forget(&mut self, sieve: &mut Sieve) {
        let Self { ask, why, lookup, after: _, sources: _, language: _, since_year: _, round: _, reading, words: _ } =
            self;
        sieve.written_question(ask);
        sieve.written(why);
        lookup.forget(sieve);
        reading.retain(|Reading { page, source: _, sections: _ }| sieve.keeps_page(page));
    }
}

impl Forget for Lookup {
    fn forget(&mut self, sieve: &mut Sieve) {
        let Self { terms, page, private: _ } = self;
        sieve.written_search(terms);
        page.take_if(|page| !sieve.keeps_page(page));
    }
}

impl Forget for Outcome {
    fn forget(&mut self, sieve: &mut Sieve) {
        let Self { coverage: _, answer, missing, failure } = self;
        sieve.written(answer);
        sieve.written(missing);
        sieve.written_or(failure, REMOVED);
    }
}

impl Sieve<'_> {
    pub fn keeps_page(&mut self, Page { source: _, title: _, locator }: &Page) -> bool {
        self.keeps_source(locator)
    }
}
