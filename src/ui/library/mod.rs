//! The person's documents: adding, listing, searching and deleting them.

mod add;
mod leftovers;
mod list;
mod loss;
mod preview;
mod queue;
mod removal;

use footnote::evidence::SourceKind;
use leptos::prelude::*;

pub use self::queue::{all_added, announce_change};
use self::{add::DropZone, list::DocumentList};
use crate::ui::{
    format::counted,
    route::{Route, set_title},
    state::setup,
};

#[component]
pub fn LibraryScreen() -> impl IntoView {
    set_title("Library");
    let ask_about_them = |_| {
        setup().change(|settings| settings.options.sources = vec![SourceKind::Documents]);
        Route::Ask.go();
    };
    view! {
        <div class="library column stack">
            <h1>"Library"</h1>
            <p class="muted">
                "Documents are read in this browser and stay in it. When a run uses them, the passages that it chooses \
                 go to your model's provider. With a local model, or with quotes only, nothing leaves this machine."
            </p>
            <DropZone />
            <Show when=|| { queue::outcome().added > 0 }>
                <div class="row">
                    <button class="primary" on:click=ask_about_them>"Ask about your documents"</button>
                </div>
            </Show>
            <DocumentList />
        </div>
    }
}

/// The drop zone with a count of what the library holds, for the question screen.
#[component]
pub fn AddDocuments() -> impl IntoView {
    let count = RwSignal::new(None);
    queue::on_change(move || async move {
        count.try_set(setup().connections.library.list().await.ok().map(|listing| listing.documents.len()));
    });
    let held = move || {
        count.get().map(|count| match count {
            0 => view! { <p class="hint">"Your library is empty, so there is nothing to read yet."</p> }.into_any(),
            _ => view! { <p class="hint">"Reads the " <a href=Route::Library.href()>{counted(count, "document")} " in your library"</a> "."</p> }.into_any(),
        })
    };
    view! {
        <DropZone />
        {held}
    }
}
