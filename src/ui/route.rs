//! The address of each screen. They live in the fragment, so any static host serves them.

use leptos::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Route {
    Ask,
    Check,
    Run(String),
    History,
    Library,
}

impl Route {
    /// An unknown address shows the first screen.
    pub fn current() -> Self {
        let fragment = location().hash().unwrap_or_default();
        match fragment.trim_start_matches(['#', '/']).trim_end_matches('/') {
            "check" => Self::Check,
            "history" => Self::History,
            "library" => Self::Library,
            path => path.strip_prefix("run/").map_or(Self::Ask, |id| Self::Run(id.to_owned())),
        }
    }

    pub fn href(&self) -> String {
        match self {
            Self::Ask => "#/".to_owned(),
            Self::Check => "#/check".to_owned(),
            Self::Run(id) => format!("#/run/{id}"),
            Self::History => "#/history".to_owned(),
            Self::Library => "#/library".to_owned(),
        }
    }

    pub fn go(&self) {
        let _ = location().set_hash(&self.href());
    }
}

/// Names the tab.
pub fn set_title(title: &str) {
    document().set_title(&format!("{title} · Footnote"));
}
