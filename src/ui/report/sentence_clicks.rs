//! Opens the source of a sentence that is clicked, and leaves alone the clicks that select text.

use std::time::Duration;

use footnote::report::{Footnote, works};
use leptos::{ev::MouseEvent, prelude::*};
use wasm_bindgen::JsCast;

use super::{dom::closest, viewer::Viewer};

/// A second click within this time selects a word.
const DOUBLE_CLICK: Duration = Duration::from_millis(250);
/// A pointer that moves more pixels than this while it is down is selecting.
const DRAG: i32 = 4;
/// A click on any of these has a meaning of its own.
const CONTROLS: &str = "a, button, input, label, select, summary, textarea, [data-footnote], .sign, .worksheet.open";

#[derive(Clone, Copy)]
pub struct SentenceClicks {
    viewer: Option<Viewer>,
    footnotes: Signal<Vec<Footnote>>,
    pressed_at: StoredValue<(i32, i32)>,
    timer: StoredValue<Option<TimeoutHandle>>,
}

impl SentenceClicks {
    pub fn new(footnotes: Signal<Vec<Footnote>>) -> Self {
        Self { viewer: Viewer::here(), footnotes, pressed_at: StoredValue::default(), timer: StoredValue::default() }
    }

    pub fn pressed(self, event: &MouseEvent) {
        self.pressed_at.set_value((event.client_x(), event.client_y()));
        if let Some(timer) = self.timer.write_value().take() {
            timer.clear();
        }
    }

    pub fn clicked(self, event: &MouseEvent) -> Option<()> {
        let (viewer, all) = (self.viewer?, self.footnotes.get_untracked());
        if let Some(button) = closest(event, "[data-source]") {
            let id = button.get_attribute("data-source")?;
            let origin = works(&all).into_iter().find(|work| work.id == id)?.clone();
            viewer.show(Footnote { origin, ..Footnote::default() }, &all, button.dyn_into().ok());
            return Some(());
        }
        let (x, y) = self.pressed_at.get_value();
        let is_drag = (event.client_x() - x).abs().max((event.client_y() - y).abs()) > DRAG;
        if is_drag || event.detail() > 1 || closest(event, CONTROLS).is_some() {
            return None;
        }
        let sentence = closest(event, ".claim")?;
        let is_cited = |number: usize| {
            sentence.query_selector(&format!("[data-footnote='{number}']")).is_ok_and(|found| found.is_some())
        };
        let (_, footnote) =
            (1..).zip(&all).find(|(number, footnote)| footnote.origin.kind.is_published() && is_cited(*number))?;
        let footnote = footnote.clone();
        let open = move || viewer.show(footnote, &all, sentence.dyn_into().ok());
        self.timer.set_value(set_timeout_with_handle(open, DOUBLE_CLICK).ok());
        Some(())
    }
}
