//! How an action went.

use leptos::prelude::*;

/// What worked or what is wrong, in a live region.
#[component]
pub fn ResultNotice(outcome: RwSignal<Option<Result<String, String>>>) -> impl IntoView {
    let message = move || {
        outcome.get().map(|outcome| {
            let tone = if outcome.is_ok() { "notice good" } else { "notice bad" };
            view! { <p class=tone>{outcome.unwrap_or_else(|problem| problem)}</p> }
        })
    };
    view! { <div class="collapsing" role="status">{message}</div> }
}
