//! What a judge is given, and what it answers.

use std::rc::Rc;

use crate::{
    evidence::{OuterMarks, Quote, TableRead},
    ports::Pending,
    report::Verdict,
};

/// Some sentences of a text, and the source sentences to check them against.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub exhibits: Vec<Exhibit>,
    /// The question that the text answers, if it answers one.
    pub subject: String,
    /// Every sentence of the text, so that each is read in its context.
    pub text: Rc<Vec<String>>,
    /// The source sentences that its writer was given, in which it may have met a name.
    pub read: Rc<String>,
    /// In the order of the text.
    pub statements: Vec<Statement>,
}

/// One sentence of a source.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exhibit {
    pub quote: Quote,
    pub title: String,
    pub authority: Authority,
    /// For a table's row: how many of the table's rows are among the exhibits.
    pub table: Option<TableRead>,
}

/// What stands behind an exhibit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Authority {
    #[default]
    Source,
    /// The person's own note or correction, or a result calculated from one.
    Person,
    /// The output of code that read no source.
    Nothing,
}

#[derive(Clone, Debug, Default)]
pub struct Statement {
    /// Its index in [`Case::text`].
    pub place: usize,
    pub outer_marks: OuterMarks,
    /// The exhibits that its writer cited, by index.
    pub cited: Vec<usize>,
    /// Its writer's arithmetic. Empty for an inference that has none.
    pub working: Option<String>,
    /// What code could not verify in the judge's first answer.
    pub questions: Vec<String>,
}

/// A judge's answer on one statement, before code has verified it.
#[derive(Clone, Debug, Default)]
pub struct Ruling {
    pub verdict: Verdict,
    /// The exhibits that carry or contradict the statement, by index.
    pub pointers: Vec<usize>,
    pub workings: Vec<String>,
    /// The source's own words that settle it.
    pub words: String,
    pub reason: String,
    pub correction: String,
    /// The statement is about all the rows of a table, as a total or a superlative is.
    pub spans_table: bool,
}

pub struct Rulings {
    pub judge: String,
    /// One for each statement.
    pub each: Vec<Ruling>,
}

pub trait Judge {
    type Error;

    /// `None` if the judge has no answer that can be read.
    fn rule<'a>(&'a self, case: &'a Case) -> Pending<'a, Result<Option<Rulings>, Self::Error>>;
}

impl Case {
    pub fn sentence(&self, statement: &Statement) -> &str {
        self.text.get(statement.place).map_or("", String::as_str)
    }

    pub(super) fn exhibits_at<'a>(&'a self, indexes: &'a [usize]) -> impl Iterator<Item = &'a Exhibit> {
        indexes.iter().filter_map(|index| self.exhibits.get(*index))
    }

    /// One claim against some passages, with no run around it.
    pub fn single(claim: &str, passages: &[&str]) -> Self {
        let exhibit = |(number, text): (usize, &&str)| Exhibit {
            quote: Quote { number, text: (*text).to_owned(), ..Quote::default() },
            ..Exhibit::default()
        };
        Self {
            exhibits: passages.iter().enumerate().map(exhibit).collect(),
            text: Rc::new(vec![claim.to_owned()]),
            statements: vec![Statement::default()],
            ..Self::default()
        }
    }
}

impl Exhibit {
    /// Where it stands, as a reader would name the place.
    pub(super) fn place(&self) -> String {
        match self.quote.section.as_str() {
            "" => self.title.clone(),
            section => format!("{} › {section}", self.title),
        }
    }

    pub(super) fn partly_read_table(&self) -> Option<TableRead> {
        self.table.filter(|table| table.rows_read < table.rows)
    }
}

/// The words of some exhibits, and of the titles and headings that they stand under.
pub(super) fn passages<'a>(exhibits: impl Iterator<Item = &'a Exhibit>) -> Vec<String> {
    let mut passages = Vec::new();
    for exhibit in exhibits {
        let rows = exhibit.table.map(|table| format!("The table has {} rows.", table.rows));
        for text in [exhibit.place(), exhibit.quote.text.clone()].into_iter().chain(rows) {
            if !text.is_empty() && !passages.contains(&text) {
                passages.push(text);
            }
        }
    }
    passages
}
