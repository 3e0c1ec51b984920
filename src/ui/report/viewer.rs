//! How anything on a run's screen asks for a source to be opened beside it.

use std::rc::Rc;

use footnote::{evidence::Quote, report::Footnote};
use leptos::prelude::*;
use web_sys::HtmlElement;

/// A place in a source.
pub struct Place {
    /// The source, and the passage to mark. It has no quotes if the source is opened at its start.
    pub footnote: Footnote,
    /// All that the report quotes of that source.
    pub cited: Vec<Quote>,
    /// What was pressed. It keeps its place on the screen, and gets the focus back.
    pub opener: Option<HtmlElement>,
}

#[derive(Clone, Copy)]
pub struct Viewer {
    pub place: RwSignal<Option<Rc<Place>>, LocalStorage>,
}

impl Viewer {
    /// Serves all that is drawn from here on.
    pub fn provide() -> Self {
        let viewer = Self { place: RwSignal::new_local(None) };
        provide_context(viewer);
        viewer
    }

    /// Ask while a view is being made: a handler has no context.
    pub fn here() -> Option<Self> {
        use_context()
    }

    /// `all` are the footnotes of the same report.
    pub fn show(self, footnote: Footnote, all: &[Footnote], opener: Option<HtmlElement>) {
        let same = all.iter().filter(|other| other.origin.id == footnote.origin.id);
        let cited = same.flat_map(|other| &other.quotes).map(|(quote, _)| quote.clone()).collect();
        self.place.try_set(Some(Rc::new(Place { footnote, cited, opener })));
    }

    pub fn close(self) {
        self.place.try_set(None);
    }
}
