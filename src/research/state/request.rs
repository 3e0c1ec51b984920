//! What the person asked for, and how.

use serde::{Deserialize, Serialize};

use super::Options;
use crate::evidence::SourceKind;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// The question, or for [`Job::CheckText`] the text.
    pub question: String,
    pub job: Job,
    pub options: Options,
    /// The run that this one follows up or took notes from, and its question.
    pub earlier: Option<(String, String)>,
    /// Notes that the person left for the supervisor, and how many of them it has read.
    pub guidance: Vec<String>,
    pub guidance_read: usize,
    pub rating: Option<Rating>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    #[default]
    Research,
    CheckText,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rating {
    /// From 1 to 5.
    pub stars: Option<u8>,
    pub right_agents: Option<bool>,
    pub corrections: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RequestUpdate {
    Started(Job, String),
    Configured(Box<Options>),
    Guided(String),
    Rated(Rating),
    Reworded(String),
    Rejected,
}

impl Request {
    pub(super) fn apply(&mut self, update: &RequestUpdate) {
        match update.clone() {
            RequestUpdate::Started(job, question) => (self.job, self.question) = (job, question),
            RequestUpdate::Configured(options) => self.options = *options,
            RequestUpdate::Guided(text) => self.guidance.push(text),
            RequestUpdate::Rated(rating) => self.rating = Some(rating),
            RequestUpdate::Reworded(question) => self.question = question,
            RequestUpdate::Rejected => {}
        }
    }

    pub(super) fn add_sources(&mut self, sources: &[SourceKind]) {
        for source in sources {
            if !self.options.sources.contains(source) {
                self.options.sources.push(*source);
            }
        }
    }
}
