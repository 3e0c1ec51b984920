//! All that a run knows: the fold of its updates. Each part has its own updates and its own reducer.

mod calculations;
mod conversation;
mod drafts;
mod evidence;
mod format_1;
mod options;
mod planning;
mod queries;
mod request;
mod sentences;
mod spending;
mod update;
mod verdicts;

use std::rc::Rc;

pub use self::{
    calculations::*, conversation::*, drafts::*, evidence::*, options::*, planning::*, request::*, spending::*,
    update::Update, verdicts::*,
};

/// Parts are shared between copies of the state until one of them changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub phase: Phase,
    pub request: Rc<Request>,
    pub planning: Rc<Planning>,
    pub evidence: Rc<Evidence>,
    pub calculations: Rc<Calculations>,
    pub drafts: Rc<Drafts>,
    pub verdicts: Rc<Verdicts>,
    pub conversation: Rc<Conversation>,
    pub spending: Spending,
}

/// How far the research on the question has come. New notes take it back to their review.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// There is no plan yet, or the person has yet to approve it.
    #[default]
    Planning,
    /// The supervisor may still ask for more.
    Researching,
    /// The research is done, and the person has not approved the notes as they stand.
    Reviewing,
    Writing,
    /// The person ended the run.
    Ended,
}
