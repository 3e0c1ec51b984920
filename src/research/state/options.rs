//! How a run is set up. Stored with the run, so it never holds a key.

use serde::{Deserialize, Serialize};

use crate::{
    evidence::SourceKind,
    model::ModelInfo,
    research::{Node, node::Role},
    sources::Sites,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub endpoint: String,
    /// `None` is the quotes-only mode.
    pub models: Option<Models>,
    pub depth: Depth,
    /// A ceiling from 1 to [`MOST_SUB_QUESTIONS`]; `None` leaves it to the depth.
    pub sub_questions: Option<usize>,
    pub gates: Gates,
    /// Asks for the critic at a depth that would go without.
    pub critic: bool,
    /// Several writers share a report, which is quicker and reads worse.
    pub writes_side_by_side: bool,
    pub sources: Vec<SourceKind>,
    /// As the person typed it; empty for Wikipedia.
    pub wiki: String,
    pub sites: Sites,
    /// The report's language code; `None` follows the question.
    pub language: Option<String>,
    pub caps: Caps,
    /// How many model calls may be in flight.
    pub concurrency: usize,
    /// For writing. Planning, reading and judging use 0.
    pub temperature: f32,
    /// The person's standing instructions.
    pub instructions: Vec<String>,
    /// It has no model for want of a key, so it answers at once, with no review of the notes.
    pub is_keyless: bool,
    /// The on-device reader is there to be used.
    pub device_reader: bool,
    /// The on-device judge checks the sentences, in place of a model or of the rules alone.
    pub device_judge: bool,
}

pub const MOST_SUB_QUESTIONS: usize = 8;

impl Default for Options {
    fn default() -> Self {
        Self {
            endpoint: String::new(),
            models: None,
            depth: Depth::Standard,
            sub_questions: None,
            gates: Gates::default(),
            critic: false,
            writes_side_by_side: false,
            sources: vec![SourceKind::Wiki],
            wiki: String::new(),
            sites: Sites::default(),
            language: None,
            caps: Caps::default(),
            concurrency: 6,
            temperature: 0.3,
            instructions: Vec::new(),
            is_keyless: false,
            device_reader: false,
            device_judge: false,
        }
    }
}

impl Options {
    /// The length of the report, in words. `asked` is what the request asks for, or 0.
    pub fn report_words(&self, asked: usize) -> usize {
        if asked == 0 { self.depth.words() } else { asked.min(crate::research::limits::REPORT_WORDS) }
    }

    pub fn is_judged_by_model(&self) -> bool {
        self.models.is_some() && !self.device_judge
    }

    pub fn reviews_notes(&self) -> bool {
        self.gates.research && !(self.is_keyless && self.models.is_none())
    }

    pub fn most_sub_questions(&self) -> usize {
        match self.depth {
            Depth::Quick => 1,
            Depth::Standard => self.sub_questions.unwrap_or(3),
            Depth::Deep => self.sub_questions.unwrap_or(5),
        }
        .clamp(1, MOST_SUB_QUESTIONS)
    }
}

/// The main model does every job that has none of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Models {
    pub main: ModelInfo,
    pub reader: Option<ModelInfo>,
    pub writer: Option<ModelInfo>,
    pub checker: Option<ModelInfo>,
    /// Takes over a call when its model is down.
    pub fallback: Option<ModelInfo>,
    /// Starts each web search at OpenRouter. What it writes is dropped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub searcher: Option<ModelInfo>,
}

impl Models {
    pub fn of(&self, agent: Node) -> &ModelInfo {
        let own = match agent.role() {
            Role::Reader => &self.reader,
            Role::Writer => &self.writer,
            Role::Checker => &self.checker,
            Role::Main => &None,
        };
        own.as_ref().unwrap_or(&self.main)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Depth {
    Quick,
    #[default]
    Standard,
    Deep,
}

impl Depth {
    /// The length of a report, unless the request asks for a length.
    pub fn words(self) -> usize {
        match self {
            Self::Quick => 200,
            Self::Standard => 600,
            Self::Deep => 2200,
        }
    }

    /// How many passages answer a sub-question when no model writes.
    pub fn passages(self) -> usize {
        match self {
            Self::Quick => 4,
            Self::Standard => 8,
            Self::Deep => 16,
        }
    }
}

/// Where the run stops for the person. With all three off it is hands-off; code always waits for approval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gates {
    pub plan: bool,
    pub research: bool,
    pub draft: bool,
}

impl Gates {
    pub const HANDS_OFF: Self = Self { plan: false, research: false, draft: false };
}

impl Default for Gates {
    fn default() -> Self {
        Self { research: true, ..Self::HANDS_OFF }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Caps {
    pub tokens: u64,
    /// US dollars. It binds only where prices are known.
    pub cost: f64,
}

impl Default for Caps {
    fn default() -> Self {
        Self { tokens: 400_000, cost: 0.50 }
    }
}
