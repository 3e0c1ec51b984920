//! Places to read from. Each turns a search into hits, and a hit into a [`Document`].

mod cache;
pub mod documents;
mod papers;
pub mod samples;
mod service;
mod terms;
mod web;
mod wiki;

use std::rc::Rc;

pub use cache::{MAX_CACHE_BYTES, MAX_CACHED_PAGES, PAGE_EXPIRY, PageCache};
pub use papers::{OPENALEX, Papers};
use serde::{Deserialize, Serialize};
pub use service::MAX_PAGE_BYTES;
pub use web::{TAVILY, Web};
pub use wiki::{Wiki, in_script_of};

use crate::{
    evidence::{Document, Origin},
    model::Watcher,
    ports::Pending,
};

pub trait Source {
    /// Best first. No hits is `Ok`; a source that could not answer is always `Err`.
    /// A search that costs money reports to `watcher` as a model call does.
    fn search<'a>(&'a self, query: &'a Query, watcher: &'a dyn Watcher) -> Pending<'a, Result<Vec<Hit>, SourceError>>;

    fn read<'a>(&'a self, locator: &'a str, freshness: Freshness) -> Pending<'a, Result<Rc<Document>, SourceError>>;

    /// False if `origin` came from another site than the one that this is set up for.
    fn holds(&self, _origin: &Origin) -> bool {
        true
    }

    /// The locator of a page that one of this source's documents links to.
    fn linked(&self, _from: &Document, _title: &str) -> Option<String> {
        None
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub terms: String,
    /// A language code such as "en", "ja" or "zh-hant".
    pub language: String,
    pub since_year: Option<i32>,
    pub sites: Sites,
}

/// Host names that a web search keeps to, or keeps away from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sites {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub title: String,
    pub locator: String,
}

impl Hit {
    fn of(document: &Document) -> Self {
        Self { title: document.origin.title.clone(), locator: document.origin.locator.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// Only what is already stored; never makes a request.
    Stored,
    /// A stored copy if it has not expired.
    Recent,
    Newest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct SourceError {
    pub kind: SourceFault,
    /// Names the source, the cause and the next step.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SourceFault {
    Offline,
    RateLimited,
    Missing,
    /// The watcher would not pay for the search.
    Declined,
    Failed,
}
