//! Detail on demand.

use leptos::{ev::MouseEvent, prelude::*};

/// Its contents exist only while it is open.
#[component]
pub fn Fold(summary: &'static str, open: RwSignal<bool>, children: ChildrenFn) -> impl IntoView {
    let toggle = move |event: MouseEvent| {
        event.prevent_default();
        open.update(|open| *open = !*open);
    };
    let contents = move || open.get().then(|| view! { <div class="stack">{untrack(|| children())}</div> });
    view! {
        <details class="fold" open=move || open.get()>
            <summary on:click=toggle>{summary}</summary>
            {contents}
        </details>
    }
}
