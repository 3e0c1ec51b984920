//! A version that was written with the document in view gives way to the quotes of other sources that it cited.

use std::{collections::BTreeSet, rc::Rc};

use super::sieve::{Forget, REMOVED, Sieve};
use crate::{
    graph::FORMAT,
    report,
    research::{Draft, DraftAuthor, DraftsUpdate, Order, Planning, agents::writing::quotations::quotations},
};

impl Forget for DraftsUpdate {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Ordered(order) => order.forget(sieve),
            Self::Drafted(draft) => draft.forget(sieve),
            Self::Streamed(_, _, text) => {
                if sieve.is_replacing_draft || !sieve.keeps_report_text(text) {
                    text.clear();
                }
            }
            Self::Reauthored(author) => {
                if sieve.is_replacing_draft {
                    *author = DraftAuthor::Quotes;
                }
            }
            Self::Written(text, unmet) => {
                sieve.sift_report_text(text);
                sieve.written_lines(unmet);
            }
            Self::Repaired(text, repairs) => {
                if !sieve.sift_report_text(text) {
                    repairs.clear();
                }
            }
            Self::Criticised(text, _) | Self::Noticed(text) => sieve.written_or(text, REMOVED),
            Self::Quizzed(cards) => cards.retain(|_| sieve.keeps_new_reports()),
            Self::Unanswered
            | Self::Withdrawn
            | Self::CheckEnded
            | Self::DraftApproved
            | Self::CritiqueRequested
            | Self::Requested
            | Self::ReaderWanted(_) => {}
        }
    }
}

impl Forget for Order {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Revise(request) => {
                if !sieve.keeps_written(request) {
                    *self = Self::Report;
                }
            }
            Self::Answer(question) => sieve.written_question(question),
            Self::Report | Self::StudyNotes => {}
        }
    }
}

impl Forget for Draft {
    fn forget(&mut self, sieve: &mut Sieve) {
        let mut text = self.markdown();
        let Self {
            label,
            title,
            author,
            is_study_notes,
            is_answer,
            parts,
            notes,
            chart,
            unmet,
            language: _,
            written: _,
            stage: _,
            is_unanswered: _,
            repairs,
            format,
        } = self;
        let kind = match (is_study_notes, is_answer) {
            (true, _) => "Study notes",
            (false, true) => "Answer",
            (false, false) => "Report",
        };
        sieve.written_or(label, kind);
        sieve.written_question(title);
        sieve.written_lines(unmet);
        sieve.citable.clone_from(notes);
        // A draft with no text yet is about to be written from all that the run holds.
        sieve.is_replacing_draft =
            if text.is_empty() { !sieve.keeps_new_reports() } else { !sieve.keeps_report_text(&text) };
        if !sieve.keeps_new_reports() {
            (*chart, *repairs) = (None, Vec::new());
        }
        if sieve.is_replacing_draft {
            if !text.is_empty() {
                sieve.sift_report_text(&mut text);
            }
            (*parts, *author, *format) =
                (Vec::from_iter(Some(text).filter(|text| !text.is_empty())), DraftAuthor::Quotes, FORMAT);
        }
    }
}

impl Sieve<'_> {
    fn keeps_new_reports(&self) -> bool {
        !self.has_been_shown || self.spares_reports
    }

    fn keeps_report_text(&mut self, text: &str) -> bool {
        self.keeps_written(text.trim()) || self.spares_reports
    }

    /// For the whole text of the latest draft. False if it gave way to quotes.
    fn sift_report_text(&mut self, text: &mut String) -> bool {
        if !self.is_replacing_draft && self.keeps_report_text(text) {
            return true;
        }
        let quotes = self.quotes_left_of(text);
        self.has_lost_a_draft |= quotes != *text;
        *text = quotes;
        false
    }

    fn quotes_left_of(&self, text: &str) -> String {
        let blocks = report::parse(text);
        let cited: BTreeSet<&u32> = report::claims(&blocks).into_iter().flat_map(|claim| &claim.notes).collect();
        let mut state = self.left.clone();
        // Sub-questions are the headings, unless they went too.
        let asks =
            |planning: &Planning| planning.threads.iter().map(|thread| thread.question.ask.clone()).collect::<Vec<_>>();
        let has_headings = asks(&state.planning) == asks(&self.before.planning);
        for (number, note) in (1..).zip(&mut Rc::make_mut(&mut state.evidence).notes) {
            note.unticked = !(cited.contains(&number) && self.citable.contains(&number));
            note.thread.take_if(|_| !has_headings);
        }
        Some(quotations(&state)).filter(|quotes| !quotes.is_empty()).unwrap_or_else(|| REMOVED.to_owned())
    }
}
