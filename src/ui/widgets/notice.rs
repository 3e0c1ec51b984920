//! Lines that tell the person something.

use leptos::prelude::*;

use super::elements::{focus, unique_id};
use crate::ui::state::app;

/// Where the focus is left alone. The box of a run is in use only while it holds words.
const BUSY_ELSEWHERE: &str = "textarea:not(.dock :placeholder-shown), input, .behind";

/// Small print, in any language.
#[component]
pub fn Hint(#[prop(into)] text: Signal<String>) -> impl IntoView {
    view! { <p class="hint" dir="auto">{text}</p> }
}

/// The heading of something that needs the person. It takes the focus, or is read out if they are busy elsewhere.
#[component]
pub fn AttentionHeading(#[prop(into)] title: String) -> impl IntoView {
    let id = unique_id();
    let (selector, spoken) = (format!("#{id}"), title.clone());
    Effect::new(move || {
        let engaged = document().active_element().and_then(|active| active.closest(BUSY_ELSEWHERE).ok()?);
        if engaged.is_none() { focus(&selector) } else { app().toasts.announce(&spoken) }
    });
    view! { <h2 id=id tabindex="-1" dir="auto">{title}</h2> }
}
