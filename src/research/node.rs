//! The nodes of the research graph, and one table of all that differs between them.

use serde::{Deserialize, Serialize};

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
    /// The on-device reader, for an answer that no model wrote.
    Rereader,
    RoundsGate,
    ResearchGate,
    Coder,
    CodeGate,
    Sandbox,
    Analyst,
    /// Finds the pages that a pasted text is about.
    Locator,
    Writer,
    Checker,
    Critic,
    DraftGate,
    /// The finished report, which stays open to requests.
    Ready,
    Tutor,
    Refresher,
}

/// A part of the state. Every update belongs to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Request,
    Planning,
    Evidence,
    Calculations,
    Drafts,
    Verdicts,
    Conversation,
    Spending,
}

/// Which of the chosen models a node calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Main,
    Reader,
    Writer,
    Checker,
}

struct Profile {
    label: &'static str,
    /// What the page says while it works; `None` for a gate, where the person does.
    activity: Option<&'static str>,
    role: Role,
    /// The parts that it may update, beside the spending that any call counts toward.
    owns: &'static [Part],
}

impl Node {
    fn profile(self) -> Profile {
        use Part::*;
        let agent = |label, activity, role, owns| Profile { label, activity: Some(activity), role, owns };
        let gate = |label, owns| Profile { label, activity: None, role: Role::Main, owns };
        match self {
            Self::Supervisor => {
                agent("Supervisor", "Choosing the next step", Role::Main, &[Planning, Drafts, Conversation])
            }
            Self::Planner => agent("Planner", "Planning", Role::Main, &[Planning, Evidence]),
            Self::PlanGate => gate("Plan review", &[Request, Planning, Evidence]),
            Self::Research => agent("Research", "Researching", Role::Reader, &[Evidence]),
            Self::Gatherer => agent("Search", "Researching", Role::Reader, &[Request, Planning, Evidence]),
            Self::Researcher => agent("Researcher", "Researching", Role::Reader, &[Evidence]),
            Self::Rereader => agent("On-device reader", "Reading more closely", Role::Reader, &[Evidence, Drafts]),
            Self::RoundsGate => gate("Rounds review", &[Request, Planning, Evidence]),
            Self::ResearchGate => gate("Notes review", &[Request, Planning, Evidence]),
            Self::Coder => agent("Coder", "Writing code", Role::Main, &[Calculations]),
            Self::CodeGate => gate("Code review", &[Request, Evidence, Calculations]),
            Self::Sandbox => agent("Sandbox", "Running the code", Role::Main, &[Calculations]),
            Self::Analyst => agent("Analyst", "Comparing the figures", Role::Writer, &[Calculations]),
            Self::Locator => agent("Page finder", "Finding the sources", Role::Main, &[Evidence, Drafts]),
            Self::Writer => agent("Writer", "Writing", Role::Writer, &[Evidence, Drafts, Verdicts]),
            Self::Checker => {
                agent("Fact checker", "Checking each sentence", Role::Checker, &[Evidence, Drafts, Verdicts])
            }
            Self::Critic => agent("Critic", "Weighing the draft", Role::Checker, &[Planning, Drafts]),
            Self::DraftGate => gate("Draft review", &[Request, Evidence, Drafts, Verdicts, Conversation]),
            Self::Ready => gate("Finished", &[Request, Evidence, Drafts, Verdicts, Conversation]),
            Self::Tutor => agent("Tutor", "Writing a quiz", Role::Writer, &[Evidence, Drafts, Verdicts]),
            Self::Refresher => {
                agent("Refresh", "Reading the sources again", Role::Reader, &[Evidence, Drafts, Verdicts])
            }
        }
    }

    pub fn label(self) -> &'static str {
        self.profile().label
    }

    /// What it is doing while it works. `None` for a gate.
    pub fn activity(self) -> Option<&'static str> {
        self.profile().activity
    }

    pub fn is_gate(self) -> bool {
        self.activity().is_none()
    }

    pub(super) fn role(self) -> Role {
        self.profile().role
    }

    pub(super) fn owns(self, part: Part) -> bool {
        part == Part::Spending || self.profile().owns.contains(&part)
    }

    /// The work that a part of the cap is held back for.
    pub(super) fn is_final_work(self) -> bool {
        self == Self::Writer || self == Self::Checker
    }
}
