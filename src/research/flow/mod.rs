//! The edges between the nodes, and what runs at each.

mod answers;
pub(super) mod gaps;
mod gates;
mod migration;
mod requests;
mod supervisor;

pub use answers::{Again, Answer, Gate, PlanLine};
use futures::FutureExt;
use serde::{Deserialize, Serialize};

use super::{
    EvidenceUpdate, Gathering, Key, Node, Route, SpendingUpdate, State, Task, Team, Update,
    agents::{
        calculating::{analyst, coder, execution},
        checking::checker,
        pasted_text::locator,
        planning::planner,
        reading::{branches, gatherer, rereader, researcher},
        refreshing::refresher,
        studying::tutor,
        writing::{critic, writer},
    },
};
use crate::{graph::Flow, model::ModelError, ports::Pending, sources::SourceError};

pub struct Research;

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
    type Key = Key;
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
            (Supervisor, Rereader), (Rereader, Supervisor),
            (Supervisor, RoundsGate), (RoundsGate, Supervisor),
            (Supervisor, ResearchGate), (ResearchGate, Supervisor),
            (Supervisor, Coder), (Coder, Supervisor), (Coder, CodeGate),
            (CodeGate, Sandbox), (CodeGate, Supervisor), (Sandbox, Supervisor),
            (Supervisor, Analyst), (Analyst, Supervisor),
            (Supervisor, Locator), (Locator, Checker),
            (Supervisor, Writer), (Writer, Supervisor), (Writer, Checker), (Supervisor, Checker), (Checker, Supervisor),
            (Supervisor, Critic), (Critic, Supervisor),
            (Supervisor, DraftGate), (DraftGate, Supervisor),
            (Supervisor, Ready), (Ready, Supervisor),
            (Ready, Tutor), (Tutor, Supervisor),
            (Ready, Refresher), (Refresher, Supervisor),
        ]
    };

    fn reduce(state: &mut State, update: &Update) {
        state.apply(update);
    }

    fn may_emit(node: Node, update: &Update) -> bool {
        node.owns(update.part())
    }

    fn undo_step(node: Node, before: &State, now: &State) -> Option<Vec<Update>> {
        migration::undo_step(node, before, now)
    }

    fn is_order_free(update: &Update) -> bool {
        matches!(update, Update::Spending(update) if *update != SpendingUpdate::WrapUp)
    }

    fn is_kept(update: &Update) -> bool {
        !matches!(update, Update::Spending(SpendingUpdate::Retrying(_)))
    }

    fn run(node: Node, task: Task) -> Pending<'static, Route> {
        match node {
            Node::Supervisor => supervisor::run(task).boxed_local(),
            Node::Planner => planner::run(task).boxed_local(),
            Node::PlanGate => gates::run(task, Gate::Plan).boxed_local(),
            Node::Research => branches::run(task).boxed_local(),
            Node::Gatherer => gatherer::run(task).boxed_local(),
            Node::Researcher => researcher::run(task).boxed_local(),
            Node::Rereader => rereader::run(task).boxed_local(),
            Node::RoundsGate => gates::run(task, Gate::Rounds).boxed_local(),
            Node::ResearchGate => gates::run(task, Gate::Research).boxed_local(),
            Node::Coder => coder::write(task).boxed_local(),
            Node::CodeGate => gates::run(task, Gate::Code).boxed_local(),
            Node::Sandbox => execution::execute(task).boxed_local(),
            Node::Analyst => analyst::run(task).boxed_local(),
            Node::Locator => locator::run(task).boxed_local(),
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
        matches!(update, Update::Spending(SpendingUpdate::Traced(_)) | Update::Evidence(EvidenceUpdate::Surrounded(_)))
    }

    fn remainder(update: &Update) -> Option<Update> {
        let Update::Evidence(EvidenceUpdate::Gathered(thread, found)) = update else { return None };
        Some(EvidenceUpdate::Gathered(*thread, Gathering { passages: Default::default(), ..found.clone() }).into())
    }
}
