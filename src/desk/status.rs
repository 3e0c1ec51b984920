//! Where a run stands, as this tab sees it.

use crate::{
    graph::{Log, Rest, Standing},
    research::{Gate, Pause, Research},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Working,
    /// Another tab is driving it, and this one follows.
    Elsewhere,
    /// A gate waits for the person.
    Waiting,
    Finished,
    Rejected,
    Stopped,
    Paused(Pause),
    /// It could go on, but not until the person has read this and pressed Resume.
    Held(String),
}

impl Status {
    /// By the log alone, which cannot tell who is driving.
    pub(super) fn of(log: &Log<Research>) -> Self {
        match log.standing() {
            Standing::Underway => Self::Working,
            Standing::Waiting if log.open_gates().iter().any(|(_, gate)| *gate == Gate::Ready) => Self::Finished,
            Standing::Waiting => Self::Waiting,
            Standing::Ended => Self::Rejected,
            Standing::Resting(Rest::Stopped) => Self::Stopped,
            Standing::Resting(Rest::Paused(pause)) => Self::Paused(pause),
            Standing::Resting(Rest::StepLimit) => {
                Self::Held("The team took unusually many steps in a row. Resume lets it go on.".to_owned())
            }
            Standing::Resting(Rest::NoSuchRoute) => Self::Held(
                "This run took a step that this release does not know. Fork it from an earlier step.".to_owned(),
            ),
        }
    }

    /// Why the run is at rest, and the way on. `None` unless it can be resumed.
    pub fn message(&self) -> Option<&str> {
        Some(match self {
            Self::Stopped => "You stopped this run. Its work is kept.",
            Self::Held(message) | Self::Paused(Pause::Sandbox(message)) => message,
            Self::Paused(Pause::Model(error)) => &error.message,
            Self::Paused(Pause::Source(error)) => &error.message,
            Self::Paused(Pause::Cap) => {
                "The next call could take this run past its cap. Raise the cap, or write from what there is."
            }
            Self::Paused(Pause::Imported) => "This run was imported. It makes no request until you resume it.",
            _ => return None,
        })
    }

    pub(super) fn is_offline(&self) -> bool {
        use crate::{model::ModelFault, sources::SourceFault};
        match self {
            Self::Paused(Pause::Model(error)) => error.kind == ModelFault::Offline,
            Self::Paused(Pause::Source(error)) => error.kind == SourceFault::Offline,
            _ => false,
        }
    }

    /// Whether the next load, or the network's return, would carry the run on unasked.
    pub(super) fn goes_on_by_itself(&self) -> bool {
        *self == Self::Working || self.is_offline()
    }
}
