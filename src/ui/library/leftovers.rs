//! Documents that have left the library, and that past runs still hold.

use leptos::prelude::*;

use super::{queue, removal::Deletion};
use crate::ui::{state::desk, widgets::Fold};

/// The runs are read only once it is opened.
#[component]
pub fn Leftovers(deletion: RwSignal<Option<Deletion>>) -> impl IntoView {
    view! { <Fold summary="Deleted documents that past runs still hold" open=RwSignal::new(false)><List deletion /></Fold> }
}

#[component]
fn List(deletion: RwSignal<Option<Deletion>>) -> impl IntoView {
    let found = RwSignal::new(None);
    queue::on_change(move || async move {
        found.try_set(Some(desk().deleted_documents().await));
    });
    let row = move |(id, name): (String, String)| {
        let name = if name.is_empty() { "A document that an earlier run was shown".to_owned() } else { name };
        let (label, document) =
            (format!("Remove {name} from past runs"), Deletion { id, name: name.clone(), is_gone: true });
        view! {
            <li>
                <bdi class="document-name">{name}</bdi>
                <button class="quiet small" aria-label=label on:click=move |_| deletion.set(Some(document.clone()))>"Remove"</button>
            </li>
        }
    };
    move || match found.get() {
        None => view! { <p class="hint">"Looking through past runs…"</p> }.into_any(),
        Some(Err(cause)) => view! { <p class="notice bad" role="alert">{cause}</p> }.into_any(),
        Some(Ok(documents)) if documents.is_empty() => view! { <p class="hint">"There are none."</p> }.into_any(),
        Some(Ok(documents)) => {
            view! { <ul class="documents plain-list">{documents.into_iter().map(row).collect_view()}</ul> }.into_any()
        }
    }
}
