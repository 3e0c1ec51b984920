//! The passage of the report that the person has selected, as whole sentences.

use gloo_events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

use super::live::Live;

#[wasm_bindgen]
extern "C" {
    type Selection;

    #[wasm_bindgen(js_name = getSelection)]
    fn current_selection() -> Option<Selection>;
    #[wasm_bindgen(method, getter, js_name = anchorNode)]
    fn anchor_node(this: &Selection) -> Option<Node>;
    #[wasm_bindgen(method, getter, js_name = isCollapsed)]
    fn is_collapsed(this: &Selection) -> bool;
    #[wasm_bindgen(method, js_name = containsNode)]
    fn contains_node(this: &Selection, node: &Node, or_part_of_it: bool) -> bool;
}

/// It outlasts the selection itself, which ends as soon as the person moves to the box to type `words` about it.
pub fn selected_passage(live: Live, words: RwSignal<String>) -> RwSignal<String> {
    let passage = live.draft("passage");
    let listener = EventListener::new(&document(), "selectionchange", move |_| {
        let Some(selection) = current_selection() else { return };
        let start = selection.anchor_node().and_then(|node| node.parent_element());
        let Some(report) = start.and_then(|start| start.closest(".report").ok()?) else { return };
        let selected = if selection.is_collapsed() { String::new() } else { sentences(&selection, &report) };
        let is_in_use = selected.is_empty() && !words.read_untracked().is_empty();
        if !is_in_use && *passage.read_untracked() != selected {
            passage.set(selected);
        }
    });
    StoredValue::new_local(listener);
    passage
}

fn sentences(selection: &Selection, report: &Element) -> String {
    let parts = all(report, ".claim > .words, .claim > td");
    let selected = parts.iter().filter(|part| selection.contains_node(part, true));
    selected.filter_map(own_words).collect::<Vec<_>>().join(" ")
}

/// Without the markers and the verdict that end a table's row.
fn own_words(part: &Element) -> Option<String> {
    let copy: Element = part.clone_node_with_deep(true).ok()?.unchecked_into();
    all(&copy, ".markers, .remark").iter().for_each(Element::remove);
    Some(copy.text_content()?.trim().to_owned())
}

fn all(parent: &Element, selector: &str) -> Vec<Element> {
    let Ok(found) = parent.query_selector_all(selector) else { return Vec::new() };
    (0..found.length()).filter_map(|index| found.item(index)).map(JsCast::unchecked_into).collect()
}
