//! Where in a run a piece of work belongs, whenever it happens to finish.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Written as `3/branch/2`. The first segment is the number of the top-level step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Path(Vec<Segment>);

/// Its order only keeps a step's entries together. `order.rs` gives the order of updates.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Segment {
    Number(usize),
    Name(Box<str>),
}

impl Path {
    pub(super) const APPENDED: &str = "~";

    pub(super) fn segments(&self) -> &[Segment] {
        &self.0
    }

    pub fn join(&self, key: impl fmt::Display) -> Self {
        let mut joined = self.clone();
        joined.0.extend(Self::from(key.to_string()).0);
        joined
    }

    /// The top-level step. Step 0 holds what the run was started with.
    pub fn step(&self) -> usize {
        match self.0.first() {
            Some(Segment::Number(step)) => *step,
            _ => 0,
        }
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn is_within(&self, ancestor: &Self) -> bool {
        self.0.starts_with(&ancestor.0)
    }

    pub fn parent(&self) -> Self {
        Self(self.0.split_last().map(|(_, rest)| rest.to_vec()).unwrap_or_default())
    }

    /// A path after all of this one's keyed children, for entries that have only an order.
    pub fn appended(&self, sequence: usize) -> Self {
        self.join(Self::APPENDED).join(sequence)
    }
}

impl From<String> for Path {
    fn from(text: String) -> Self {
        let segment = |part: &str| part.parse().map_or_else(|_| Segment::Name(part.into()), Segment::Number);
        Self(text.split('/').filter(|part| !part.is_empty()).map(segment).collect())
    }
}

impl From<Path> for String {
    fn from(path: Path) -> Self {
        path.to_string()
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, segment) in self.0.iter().enumerate() {
            let slash = if index == 0 { "" } else { "/" };
            match segment {
                Segment::Number(number) => write!(out, "{slash}{number}")?,
                Segment::Name(name) => write!(out, "{slash}{name}")?,
            }
        }
        Ok(())
    }
}
