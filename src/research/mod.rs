//! Research as a graph: what a run knows, which step comes next, and the agents that take the steps.

mod agents;
mod calls;
mod flow;
mod forget;
mod key;
mod language;
pub mod limits;
mod node;
mod state;
mod view;

pub use crate::verify::chat::judge_alone;
pub use calls::{Services, Signed, Team, fingerprint};
pub use flow::{Again, Answer, Gate, Pause, PlanLine, Research};
pub use forget::{Forgetting, Forgotten, Loss, documents_behind_notes, documents_shown};
pub use language::LANGUAGES;
pub use node::Node;
pub use state::*;
pub use view::{Moment, NoteGroup, timeline};

use self::key::Key;

type Task = crate::graph::Task<Research>;
type Halt = crate::graph::Halt<Research>;
/// Where a node sends the run next.
type Route = Result<Option<Node>, Halt>;
