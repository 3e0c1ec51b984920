//! The research graph: its state, and one file for each agent.

mod analyst;
mod ask;
mod budget;
mod checker;
mod coder;
mod critic;
mod flow;
mod gates;
mod gatherer;
mod judge;
mod language;
pub mod limits;
mod options;
mod outline;
mod planner;
mod pointers;
mod prompt;
mod reading;
mod refresher;
mod research;
mod researcher;
mod search_terms;
mod services;
mod state;
mod supervisor;
mod table_inputs;
mod text_planner;
mod timeline;
mod tutor;
mod update;
mod writer;

pub use ask::{CallTrace, Signed};
pub use budget::{Amount, Ledger};
pub use flow::{Node, Pause, Research};
pub use gates::{Again, Answer, Gate, NoteChanges, PlanLine};
pub use judge::judge_alone;
pub use language::LANGUAGES;
use language::language_name;
pub use options::*;
pub use prompt::fingerprint;
pub use services::{Services, Team};
pub use state::*;
pub use timeline::{Moment, timeline};
pub use update::{Decision, Gathering, Update};

type Task = crate::graph::Task<Research>;
type Halt = crate::graph::Halt<Research>;
/// Where a node sends the run next.
type Route = Result<Option<Node>, Halt>;
