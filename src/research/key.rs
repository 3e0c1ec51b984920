//! The names of the parts of a node's work.

use serde::{Deserialize, Serialize};

use crate::graph::FlowKey;

/// Updates under one parent are folded in the order of this list. Stored runs rely on both the names and the order,
/// so a new key may go anywhere, but none is renamed or moved past another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    // Planning: the look at the sources, the sub-questions, the work on them, then the rest of the plan.
    Look,
    Ask,
    Branch,
    Plan,

    // Reading.
    Search,
    Found,
    Context,
    Notes,
    Failed,
    Rejected,

    // Calculating.
    Program,
    Dropped,
    Result,

    // Refreshing, then writing and checking: a draft begins before anything is done to it.
    Changes,
    Draft,
    Begin,
    #[serde(rename = "by")]
    Author,
    Check,
    Outline,
    Part,
    Shown,
    Quotes,
    Repair,
    Text,
    Verdict,

    // Studying.
    Quiz,
    Notice,
    Order,

    // Calls. Their updates only count spending, so their order does not matter.
    Call,
    Again,
    Rethink,
    Reply,
    Hits,
    Output,
    Frugal,
    Room,
    Spend,
    Trace,
}

impl FlowKey for Key {}
