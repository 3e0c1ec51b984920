//! Where the reader is in a source, and the stretch of it that is drawn.

use std::{ops::Range, rc::Rc};

use footnote::evidence::Document;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

/// The most sentences that are drawn at once. Few articles have more, but a spreadsheet may have a million.
const DRAWN: usize = 2_000;

#[derive(Clone, Copy)]
pub struct Cursor {
    document: StoredValue<Rc<Document>, LocalStorage>,
    at: StoredValue<usize>,
    pub drawn: RwSignal<Range<usize>>,
}

impl Cursor {
    pub fn new(document: Rc<Document>) -> Self {
        Self { document: StoredValue::new_local(document), at: StoredValue::new(0), drawn: RwSignal::new(0..0) }
    }

    pub fn document(self) -> Rc<Document> {
        self.document.get_value()
    }

    pub fn at(self) -> usize {
        self.at.get_value()
    }

    /// Makes a sentence the current one without scrolling.
    pub fn rest_on(self, number: usize) {
        self.at.set_value(number);
    }

    /// Draws a sentence if it is not drawn, and scrolls to it.
    pub fn go_to(self, number: usize, takes_focus: bool) {
        let document = self.document();
        let total = document.sentences.len();
        let number = document.shown_with(number.min(total.saturating_sub(1))).start;
        self.rest_on(number);
        if !self.drawn.read_untracked().contains(&number) {
            let first = number.saturating_sub(DRAWN / 2).min(total.saturating_sub(DRAWN));
            self.drawn.set(document.shown_with(first).start..total.min(first + DRAWN));
        }
        request_animation_frame(move || reveal(number, takes_focus));
    }
}

fn reveal(number: usize, takes_focus: bool) {
    let Ok(Some(sentence)) = document().query_selector(&format!("[data-sentence='{number}']")) else { return };
    let options = ScrollIntoViewOptions::new();
    options.set_block(if takes_focus { ScrollLogicalPosition::Nearest } else { ScrollLogicalPosition::Start });
    sentence.scroll_into_view_with_scroll_into_view_options(&options);
    if takes_focus {
        let _ = sentence.unchecked_into::<HtmlElement>().focus();
    }
}
