//! The documents that the library holds, or those that match a search.

use footnote::{
    ports::StoreError,
    sources::documents::{Entry, Listing, MAX_DOCUMENTS},
};
use leptos::{html, prelude::*};

use super::{
    leftovers::Leftovers,
    preview::preview,
    queue,
    removal::{Deletion, Removal},
};
use crate::ui::{
    format::{counted, moment},
    state::setup,
    widgets::unique_id,
};

/// How many are drawn at a time.
const SHOWN: usize = 40;

#[component]
pub fn DocumentList() -> impl IntoView {
    let query = RwSignal::new(String::new());
    let listing = RwSignal::new(Listing::default());
    let (held, shown) = (RwSignal::new(None), RwSignal::new(SHOWN));
    let failure = RwSignal::new(None);
    queue::on_change(move || {
        let query = query.get();
        async move {
            let found = search(query.trim()).await;
            failure.try_set(found.as_ref().err().map(|error| format!("The library cannot be read, because {error}.")));
            if let Ok((total, found)) = found {
                held.try_set(Some(total));
                listing.try_set(found);
            }
        }
    });
    let deletion = RwSignal::new(None);
    let (id, summary) = (unique_id(), NodeRef::<html::P>::new());
    let count = move || match (held.get()?, listing.with(|listing| listing.documents.len())) {
        (0, _) => Some("No documents yet.".to_owned()),
        (held, _) if query.with(|query| query.trim().is_empty()) => {
            Some(format!("{} of at most {MAX_DOCUMENTS}", counted(held, "document")))
        }
        (held, found) => Some(format!("Found in {found} of {}", counted(held, "document"))),
    };
    let documents =
        move || listing.with(|listing| listing.documents.iter().take(shown.get()).cloned().collect::<Vec<_>>());
    let unreadable = move || listing.with(|listing| listing.unreadable.clone());
    view! {
        <div class="field" hidden=move || held.get().is_none_or(|held| held == 0)>
            <label for=id.clone()>"Search your documents"</label>
            <input id=id type="search" dir="auto" on:input=move |event| query.set(event_target_value(&event)) />
        </div>
        {move || failure.get().map(|message| view! { <p class="notice bad" role="alert">{message}</p> })}
        <p class="hint" role="status" tabindex="-1" node_ref=summary>{count}</p>
        <ul class="documents plain-list" aria-label="Documents">
            <For each=documents key=|entry| entry.origin.id.clone() children=move |entry| document(entry, deletion) />
            {move || unreadable().into_iter().map(|id| unreadable_row(id, deletion)).collect_view()}
        </ul>
        <Show when=move || listing.with(|listing| listing.documents.len() > shown.get())>
            <button on:click=move |_| shown.update(|shown| *shown += SHOWN)>"Show more"</button>
        </Show>
        <Leftovers deletion />
        <Removal deletion on_deleted=move |()| drop(summary.get_untracked().map(|summary| summary.focus())) />
    }
}

/// How many records the library holds, and those to show. Part of a name is enough to find a document.
async fn search(query: &str) -> Result<(usize, Listing), StoreError> {
    let mut listing = setup().connections.library.list().await?;
    let held = listing.documents.len() + listing.unreadable.len();
    if !query.is_empty() {
        let (found, part) = (setup().connections.library.find(query).await?, query.to_lowercase());
        let is_named = |entry: &Entry| entry.origin.title.to_lowercase().contains(&part);
        listing.documents.retain(is_named);
        listing.documents.extend(found.into_iter().filter(|entry| !is_named(entry)));
        listing.unreadable.clear();
    }
    Ok((held, listing))
}

fn document(entry: Entry, deletion: RwSignal<Option<Deletion>>) -> impl IntoView {
    let tables = if entry.tables > 0 { format!(" · {}", counted(entry.tables, "table")) } else { String::new() };
    let facts = format!("{}{tables} · added {}", counted(entry.sentences, "sentence"), moment(entry.origin.retrieved));
    let details = std::iter::once(facts).chain(entry.remarks).collect();
    let name = Deletion { id: entry.origin.id.clone(), name: entry.origin.title.clone(), is_gone: false };
    row(name, details, Some(preview(entry.origin)), deletion)
}

fn unreadable_row(id: String, deletion: RwSignal<Option<Deletion>>) -> impl IntoView {
    let cause = "It is damaged, or a newer version of Footnote stored it. It stays until you delete it.";
    row(
        Deletion { name: format!("Unreadable document {id}"), id, is_gone: false },
        vec![cause.to_owned()],
        None,
        deletion,
    )
}

fn row(
    document: Deletion,
    details: Vec<String>,
    preview: Option<AnyView>,
    deletion: RwSignal<Option<Deletion>>,
) -> impl IntoView {
    let (name, label) = (document.name.clone(), format!("Delete {}", document.name));
    view! {
        <li>
            <div>
                <bdi class="document-name">{name}</bdi>
                {details.into_iter().map(|detail| view! { <p class="hint">{detail}</p> }).collect_view()}
                {preview}
            </div>
            <button class="quiet small" aria-label=label on:click=move |_| deletion.set(Some(document.clone()))>
                "Delete"
            </button>
        </li>
    }
}
