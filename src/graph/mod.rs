//! The runtime: typed nodes, fan-out, reducers, gates and the log. It knows nothing of research.
//!
//! A run is its log. Driving a run replays it: finished nodes are skipped, finished calls return
//! their stored result, and only what was in flight is done again.

mod journal;
mod log;
mod order;
mod path;
mod run;
mod task;

use serde::{Serialize, de::DeserializeOwned};

pub use journal::{FORMAT, Journal, LoadError, Saving};
pub use log::{Entry, Log, Record, Standing};
pub use order::{ByContent, FlowKey, Key};
pub use path::Path;
pub use run::{Event, Run};
pub use task::{Task, fan_out};

use crate::ports::Pending;

pub trait Stored: Clone + Serialize + DeserializeOwned {}
impl<T: Clone + Serialize + DeserializeOwned> Stored for T {}

/// A graph: its types, its edges and what each node does.
pub trait Flow: Sized + 'static {
    type State: Default + Clone;
    type Update: Stored;
    type Node: Stored + Copy + Eq;
    type Key: FlowKey;
    /// What a gate asks.
    type Gate: Stored;
    type Answer: Stored;
    /// Why a run cannot go on for now.
    type Pause: Stored;
    /// What the nodes use to reach the outside.
    type Context;

    const START: Self::Node;
    /// Every route that a node may take.
    const EDGES: &'static [(Self::Node, Self::Node)];
    /// Nodes that one walk may run without a rest.
    const STEP_LIMIT: usize;

    fn reduce(state: &mut Self::State, update: &Self::Update);

    /// Whether `node` owns the part of the state that `update` changes. A node that emits any other is stopped.
    fn may_emit(node: Self::Node, update: &Self::Update) -> bool;

    /// True for an update whose effect is the same wherever it falls, so that it is applied as it arrives.
    fn is_order_free(_: &Self::Update) -> bool {
        false
    }

    /// For a step that an earlier format began and `node` cannot finish: the updates that undo it. `before` is the
    /// state as the step found it.
    fn undo_step(_node: Self::Node, _before: &Self::State, _now: &Self::State) -> Option<Vec<Self::Update>> {
        None
    }

    /// Whether a preview goes into the log when the run stops.
    fn is_kept(_: &Self::Update) -> bool {
        true
    }

    /// Runs a node and names the next, or `None` at the end of its graph.
    fn run(node: Self::Node, task: Task<Self>) -> Pending<'static, Result<Option<Self::Node>, Halt<Self>>>;

    /// True for an update that resuming does not need, and that so stays out of the small store.
    fn is_bulky(_update: &Self::Update) -> bool {
        false
    }

    /// The part of an update that still matters once its step has ended, if that is much less than all of it.
    fn remainder(_update: &Self::Update) -> Option<Self::Update> {
        None
    }
}

/// Why a task ended before its work did.
pub enum Halt<F: Flow> {
    /// A gate has no answer yet.
    Waiting,
    Rest(Rest<F::Pause>),
    /// Another tab has taken the run over.
    Displaced,
}

/// Why a run is at rest until it is resumed.
#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rest<P> {
    Stopped,
    Paused(P),
    StepLimit,
    /// A node chose a route that is not among the edges, or emitted an update that is not its own.
    NoSuchRoute,
}

impl<F: Flow> Halt<F> {
    pub fn pause(reason: F::Pause) -> Self {
        Self::Rest(Rest::Paused(reason))
    }
}
