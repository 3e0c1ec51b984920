//! Ties each sentence of the text to its row. The nth marked sentence is the report's nth claim.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

const SENTENCES: &str = ".worksheet .report [data-claim]";

fn sentence(place: usize) -> Option<HtmlElement> {
    document().query_selector_all(SENTENCES).ok()?.item(place.try_into().ok()?)?.dyn_into().ok()
}

/// The place of the claim that a click chose. While the worksheet is closed, only a sentence's signs choose it.
pub fn clicked(event: &web_sys::Event, is_open: bool) -> Option<usize> {
    let target: Element = event.target()?.dyn_into().ok()?;
    let within = |selector: &str| target.closest(selector).ok().flatten();
    let is_selecting = window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed());
    if within(".sign").is_none() && (!is_open || is_selecting || within(".marker").is_some()) {
        return None;
    }
    let (sentence, all) = (within("[data-claim]")?, document().query_selector_all(SENTENCES).ok()?);
    (0..all.length()).position(|index| sentence.is_same_node(all.item(index).as_ref()))
}

/// Marks the sentence in hand, and no other.
pub fn mark(place: Option<usize>) {
    if let Ok(Some(last)) = document().query_selector(&format!("{SENTENCES}[aria-current]")) {
        let _ = last.remove_attribute("aria-current");
    }
    if let Some(sentence) = place.and_then(sentence) {
        let _ = sentence.set_attribute("aria-current", "true");
    }
}

/// Brings the open row into view, and its sentence too where the two stand side by side.
pub fn reveal(place: usize) {
    let Ok(Some(row)) = document().query_selector(&format!(".claims [data-place='{place}']")) else { return };
    let Ok(Some(text)) = document().query_selector(".worksheet > .sides > .text") else { return };
    let is_beside = text.get_bounding_client_rect().right() <= row.get_bounding_client_rect().left();
    if let Some(sentence) = sentence(place).filter(|_| is_beside) {
        scroll_to(&sentence);
    }
    // The whole of it if that fits, and otherwise its head.
    row.parent_element().iter().chain([&row]).for_each(scroll_to);
}

pub fn focus_sentence(place: usize) {
    let Some(sentence) = sentence(place) else { return };
    // A chart's values are folded away.
    if let Ok(Some(fold)) = sentence.closest("details") {
        let _ = fold.set_attribute("open", "");
    }
    sentence.set_tab_index(-1);
    let _ = sentence.focus();
}

fn scroll_to(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}
