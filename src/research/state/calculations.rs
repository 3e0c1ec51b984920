//! The code that was written and run, and the analyst's table and chart.

use serde::{Deserialize, Serialize};

use super::{Note, Plan};
use crate::{
    evidence::Origin,
    ports::Execution,
    report::{self, Chart},
    research::Node,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Calculations {
    /// The agents whose work is called for and not yet done.
    wanted: Vec<Node>,
    pub programs: Vec<Program>,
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

impl Analysis {
    pub(super) fn cites_any(&self, notes: &[u32]) -> bool {
        let blocks = report::parse(&self.text);
        let cited = report::claims(&blocks).into_iter().flat_map(|claim| &claim.notes);
        let plotted = self.chart.iter().flat_map(|chart| &chart.points).map(|point| &point.note);
        cited.chain(plotted).any(|note| notes.contains(note))
    }
}
