//! A coder is shown every table on offer, and its code can print any of them.

use super::sieve::{Forget, REMOVED, Sieve};
use crate::{
    evidence::{Origin, SourceKind},
    ports::Execution,
    research::{Analysis, CalculationsUpdate, Note, Program, TableChoice, TableReview},
};

impl Forget for CalculationsUpdate {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Coded(program) => program.forget(sieve),
            Self::CodeApproved(code) => sieve.written_or(code, REMOVED),
            Self::CodeReturned(feedback) => sieve.typed(feedback),
            Self::CodeDropped => {}
            Self::TablesChosen(choices) => choices.retain(|choice| sieve.keeps_choice(choice)),
            Self::Executed(execution, result) => {
                execution.forget(sieve);
                if let Some((note, origin)) = result {
                    sieve.keeps_origin(origin);
                    note.forget(sieve);
                    // Even a result that an earlier program gave too may have inputs and remarks that are new.
                    if sieve.has_been_shown {
                        *note = Note { removed: true, ..Note::default() };
                        *origin = Origin { id: REMOVED.to_owned(), kind: SourceKind::Calculation, ..Origin::default() };
                    }
                }
            }
            Self::Analysed(analysis) => {
                analysis.take_if(|Analysis { text: _, chart: _ }| sieve.has_been_shown);
            }
        }
    }
}

impl Forget for Program {
    fn forget(&mut self, sieve: &mut Sieve) {
        let Self { code, review, notes: _, edited: _, feedback, execution, tables, awaits_tables: _ } = self;
        sieve.written_or(code, REMOVED);
        sieve.written(review);
        feedback.iter().for_each(|feedback| sieve.typed(feedback));
        execution.forget(sieve);
        // All of a review is its origin's text.
        tables.retain(|table: &TableReview| sieve.keeps_origin(&table.origin));
    }
}

impl Forget for Execution {
    fn forget(&mut self, sieve: &mut Sieve) {
        match self {
            Self::Printed(text) | Self::Failed(text) => sieve.written_or(text, REMOVED),
        }
    }
}

impl Sieve<'_> {
    pub fn keeps_choice(&mut self, TableChoice { table, topic: _, option: _ }: &TableChoice) -> bool {
        self.keeps_source(table.rsplit_once('/').map_or(table, |(source, _)| source))
    }
}
