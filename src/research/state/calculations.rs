//! The code that was written and run, and the analyst's table and chart.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Note, Plan};
use crate::{
    evidence::Origin,
    ports::Execution,
    report::{self, Chart},
    research::Node,
    sources::documents::{Choices, ColumnKind, Guess, MAX_CELLS_FOR_CODE, Topic},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Calculations {
    /// The agents whose work is called for and not yet done.
    wanted: Vec<Node>,
    pub programs: Vec<Program>,
    /// What the person chose for each table, by its id.
    pub choices: BTreeMap<String, Choices>,
    pub analysis: Option<Analysis>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Program {
    pub code: String,
    /// What it does, in plain words.
    pub review: String,
    /// The notes that it calculates on.
    pub notes: Vec<u32>,
    pub edited: bool,
    /// What the person said when sending it back.
    pub feedback: Option<String>,
    pub execution: Option<Execution>,
    /// Every table that the coder was offered, in the order of `inputs.tables`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<TableReview>,
    /// The person has chosen how to read a table, so the tables must be read again before this runs.
    #[serde(skip)]
    pub awaits_tables: bool,
}

/// A table as code gets it, in brief. Its name, columns, rows and guesses all hold words of its `origin`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TableReview {
    pub id: String,
    pub name: String,
    pub origin: Origin,
    pub rows: usize,
    /// Rows that are no data, such as totals.
    pub left_out: usize,
    pub cells: usize,
    pub columns: Vec<(String, ColumnKind)>,
    pub first_rows: Vec<Vec<Value>>,
    pub guesses: Vec<Guess>,
    /// The code is meant to read it.
    pub is_used: bool,
}

/// The person's answer to one guess about a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableChoice {
    pub table: String,
    pub topic: Topic,
    pub option: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// Markdown with note markers; it joins the draft and is checked with it.
    pub text: String,
    pub chart: Option<Chart>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "an update is made once, and then lives behind an Rc")]
pub enum CalculationsUpdate {
    Coded(Program),
    CodeApproved(String),
    CodeReturned(String),
    CodeDropped,
    TablesChosen(Vec<TableChoice>),
    Executed(Execution, Option<(Note, Origin)>),
    Analysed(Option<Analysis>),
}

impl Calculations {
    pub fn wants(&self, agent: Node) -> bool {
        self.wanted.contains(&agent)
    }

    pub(super) fn apply(&mut self, update: &CalculationsUpdate) {
        match update.clone() {
            CalculationsUpdate::Coded(program) => self.programs.push(program),
            CalculationsUpdate::CodeApproved(code) => self.with_program(|program| {
                program.edited = program.code != code;
                program.code = code;
            }),
            CalculationsUpdate::CodeReturned(feedback) => {
                self.with_program(|program| program.feedback = Some(feedback))
            }
            CalculationsUpdate::CodeDropped => self.done(Node::Coder),
            CalculationsUpdate::TablesChosen(choices) => {
                for TableChoice { table, topic, option } in choices {
                    self.choices.entry(table).or_default().push((topic, option));
                }
                self.with_program(|program| program.awaits_tables = true);
            }
            CalculationsUpdate::Executed(execution, result) => {
                self.with_program(|program| program.execution = Some(execution));
                if result.is_some() {
                    self.done(Node::Coder);
                }
            }
            CalculationsUpdate::Analysed(analysis) => {
                self.analysis = analysis;
                self.done(Node::Analyst);
            }
        }
    }

    pub(super) fn want(&mut self, agent: Node) {
        if [Node::Coder, Node::Analyst].contains(&agent) {
            self.wanted.push(agent);
        }
    }

    pub(super) fn want_nothing(&mut self) {
        self.wanted.clear();
    }

    pub(super) fn follow_plan(&mut self, plan: &Plan) {
        self.wanted.clear();
        self.wanted.extend(plan.needs_code.then_some(Node::Coder));
        self.wanted.extend(plan.needs_analysis.then_some(Node::Analyst));
    }

    fn done(&mut self, agent: Node) {
        self.wanted.retain(|wanted| *wanted != agent);
    }

    fn with_program(&mut self, change: impl FnOnce(&mut Program)) {
        if let Some(program) = self.programs.last_mut() {
            change(program);
        }
    }
}

impl Program {
    /// Why it may not run yet. A total over some of the rows, or over a misread column, would look like any other.
    pub fn obstacle(&self) -> Option<String> {
        let mut used = self.tables.iter().filter(|table| table.is_used);
        let cells = used.clone().map(|table| table.cells).fold(0, usize::saturating_add);
        if cells > MAX_CELLS_FOR_CODE {
            return Some(format!(
                "Its tables have {cells} cells, and code can be given {MAX_CELLS_FOR_CODE}, so it will not run. \
                 Add the file again with fewer rows or columns, or go on without code."
            ));
        }
        let unsettled = used.find(|table| table.has_questions())?;
        Some(format!("{} can be read in more than one way. Choose how before the code runs.", unsettled.name))
    }
}

impl TableReview {
    pub fn summary(&self) -> String {
        let rows = if self.rows == 1 { "1 row".to_owned() } else { format!("{} rows", self.rows) };
        match self.left_out {
            0 => format!("{} ({rows})", self.name),
            left_out => format!("{} ({rows}, and {left_out} left out as totals or notes)", self.name),
        }
    }

    pub fn has_questions(&self) -> bool {
        self.guesses.iter().any(|guess| guess.chosen.is_none())
    }
}

impl Analysis {
    pub(super) fn cites_any(&self, notes: &[u32]) -> bool {
        let blocks = report::parse(&self.text);
        let cited = report::claims(&blocks).into_iter().flat_map(|claim| &claim.notes);
        let plotted = self.chart.iter().flat_map(|chart| &chart.points).map(|point| &point.note);
        cited.chain(plotted).any(|note| notes.contains(note))
    }
}
