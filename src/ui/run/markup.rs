//! Shows the reports' markup on this screen, for what is only read: findings, quotes, the graph and the trace.

use footnote::report::markup::{Element, element};
use leptos::prelude::*;

use crate::ui::report::fill;

/// Markup with no controls, patched in place as its signals change.
pub fn drawn(markup: impl Fn() -> Vec<Element> + 'static) -> AnyView {
    // Boxed, so that the view is compiled once.
    fn host(markup: Box<dyn Fn() -> Vec<Element>>) -> AnyView {
        view! { <div class="drawn" node_ref=fill(markup) /> }.into_any()
    }
    host(Box::new(markup))
}

/// Markup that never changes.
pub fn drawn_once(markup: Vec<Element>) -> AnyView {
    drawn(move || markup.clone())
}

/// Text that may be in any language.
pub fn words(tag: &'static str, class: &str, text: &str) -> Element {
    element(tag).class(class).set("dir", "auto").text(text)
}

/// Nothing, if there is no text.
pub fn notice(tone: &str, text: &str) -> Option<Element> {
    (!text.is_empty()).then(|| words("p", &format!("notice {tone}"), text))
}
