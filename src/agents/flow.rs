//! The nodes of the research graph, and the edges between them.

use futures::FutureExt;
use serde::{Deserialize, Serialize};

use super::{
    Answer, Gate, Gathering, Route, State, Task, Team, Update, analyst, checker, coder, critic, gates, gatherer,
    planner, refresher, research, researcher, supervisor, tutor, writer,
};
use crate::{graph::Flow, model::ModelError, ports::Pending, sources::SourceError};

pub struct Research;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Node {
    Supervisor,
    Planner,
    PlanGate,
    /// Fans out to one [`Node::Gatherer`] and [`Node::Researcher`] subgraph for each sub-question.
    Research,
    Gatherer,
    Researcher,
    RoundsGate,
    ResearchGate,
    Coder,
    CodeGate,
    Sandbox,
    Analyst,
    Writer,
    Checker,
    Critic,
    DraftGate,
    /// The finished report, which stays open to requests.
    Ready,
    Tutor,
    Refresher,
}

impl Node {
    pub fn label(self) -> &'static str {
        match self {
            Self::Supervisor => "Supervisor",
            Self::Planner => "Planner",
            Self::PlanGate => "Plan review",
            Self::Research => "Research",
            Self::Gatherer => "Search",
            Self::Researcher => "Researcher",
            Self::RoundsGate => "Rounds review",
            Self::ResearchGate => "Notes review",
            Self::Coder => "Coder",
            Self::CodeGate => "Code review",
            Self::Sandbox => "Sandbox",
            Self::Analyst => "Analyst",
            Self::Writer => "Writer",
            Self::Checker => "Fact checker",
            Self::Critic => "Critic",
            Self::DraftGate => "Draft review",
            Self::Ready => "Finished",
            Self::Tutor => "Tutor",
            Self::Refresher => "Refresh",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pause {
    Model(ModelError),
    Source(SourceError),
    /// The next call could pass the run's cap.
    Cap,
    Sandbox(String),
    /// It came from a file, so it makes no request until the person says so.
    Imported,
}

impl Research {
    /// Nodes that start a subgraph, and its first node.
    pub const BRANCHES: &[(Node, Node)] = &[(Node::Planner, Node::Gatherer), (Node::Research, Node::Gatherer)];
}

impl Flow for Research {
    type State = State;
    type Update = Update;
    type Node = Node;
    type Gate = Gate;
    type Answer = Answer;
    type Pause = Pause;
    type Context = Team;

    const START: Node = Node::Supervisor;
    const STEP_LIMIT: usize = 100;
    #[rustfmt::skip]
    const EDGES: &[(Node, Node)] = {
        use Node::*;
        &[
            (Supervisor, Planner), (Planner, Supervisor),
            (Supervisor, PlanGate), (PlanGate, Supervisor),
            (Supervisor, Research), (Research, Supervisor),
            (Gatherer, Researcher), (Researcher, Gatherer),
            (Supervisor, RoundsGate), (RoundsGate, Supervisor),
            (Supervisor, ResearchGate), (ResearchGate, Supervisor),
            (Supervisor, Coder), (Coder, Supervisor), (Coder, CodeGate),
            (CodeGate, Sandbox), (CodeGate, Supervisor), (Sandbox, Supervisor),
            (Supervisor, Analyst), (Analyst, Supervisor),
            (Supervisor, Writer), (Writer, Checker), (Supervisor, Checker), (Checker, Supervisor),
            (Supervisor, Critic), (Critic, Supervisor),
            (Supervisor, DraftGate), (DraftGate, Supervisor),
            (Supervisor, Ready), (Ready, Supervisor),
            (Ready, Tutor), (Tutor, Supervisor),
            (Ready, Refresher), (Refresher, Supervisor),
        ]
    };

    fn reduce(state: &mut State, update: &Update) {
        if Self::changes_state(update) {
            state.apply(update.clone());
        }
    }

    fn changes_state(update: &Update) -> bool {
        !matches!(update, Update::Traced(_))
    }

    fn is_kept(update: &Update) -> bool {
        !matches!(update, Update::Retrying(_))
    }

    fn run(node: Node, task: Task) -> Pending<'static, Route> {
        match node {
            Node::Supervisor => supervisor::run(task).boxed_local(),
            Node::Planner => planner::run(task).boxed_local(),
            Node::PlanGate => gates::run(task, Gate::Plan).boxed_local(),
            Node::Research => research::run(task).boxed_local(),
            Node::Gatherer => gatherer::run(task).boxed_local(),
            Node::Researcher => researcher::run(task).boxed_local(),
            Node::RoundsGate => gates::run(task, Gate::Rounds).boxed_local(),
            Node::ResearchGate => gates::run(task, Gate::Research).boxed_local(),
            Node::Coder => coder::write(task).boxed_local(),
            Node::CodeGate => gates::run(task, Gate::Code).boxed_local(),
            Node::Sandbox => coder::execute(task).boxed_local(),
            Node::Analyst => analyst::run(task).boxed_local(),
            Node::Writer => writer::run(task).boxed_local(),
            Node::Checker => checker::run(task).boxed_local(),
            Node::Critic => critic::run(task).boxed_local(),
            Node::DraftGate => gates::run(task, Gate::Draft).boxed_local(),
            Node::Ready => gates::run(task, Gate::Ready).boxed_local(),
            Node::Tutor => tutor::run(task).boxed_local(),
            Node::Refresher => refresher::run(task).boxed_local(),
        }
    }

    fn is_bulky(update: &Update) -> bool {
        matches!(update, Update::Traced(_) | Update::Surrounded(_))
    }

    fn remainder(update: &Update) -> Option<Update> {
        let Update::Gathered(thread, found) = update else { return None };
        Some(Update::Gathered(*thread, Gathering { passages: Vec::new(), ..found.clone() }))
    }
}
