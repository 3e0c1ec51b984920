//! One source in the pane: its name and date, then its text, or what the run kept of it.

use std::rc::Rc;

use footnote::{
    evidence::{Document, Origin, SourceKind},
    report::markup::element,
};
use leptos::{prelude::*, task::spawn_local};

use super::{picking::Notebook, text::Text};
use crate::ui::{
    report::{Formulas, Viewer, fill},
    state::{setting, setup},
};

const CHANGED: &str =
    "This text differs in places from what the team read. A wiki's templates can change a past revision.";
const KEPT: &str = "Here is the passage as the run stored it, with the sentences around it.";

type Loaded = Option<Result<Rc<Document>, String>>;

#[component]
pub fn Contents(viewer: Viewer, notebook: Notebook, origin: Origin) -> impl IntoView {
    let (state, formulas) = (notebook.run().state(), Formulas::new());
    let (read, wiki) = (state.work_read(&origin.id), state.request.options.wiki.trim().to_owned());
    // An imported run may name a wiki that the person never chose, so that one is asked only on their word.
    let is_chosen = wiki == setting(|settings| settings.options.wiki.clone()).get_untracked().trim();
    let fetch_label = format!("Fetch it from {}", if wiki.is_empty() { "Wikipedia" } else { &wiki });
    let (title, is_wiki) = (origin.title.clone(), origin.kind == SourceKind::Wiki);
    let (origin, wiki) = (StoredValue::new(origin), StoredValue::new(wiki));

    let loaded: RwSignal<Loaded, LocalStorage> = RwSignal::new_local(None);
    let load = move |may_fetch: bool| {
        let (origin, wiki) = (origin.get_value(), wiki.get_value());
        loaded.set(None);
        spawn_local(async move {
            loaded.try_set(Some(setup().connections.text_as_read(&wiki, &origin, may_fetch).await));
        });
    };
    load(is_chosen);

    let about = fill(move || formulas.set(&|setting| setting.work(&origin.read_value(), read.as_ref())));
    // The stored passage stands in wherever the whole text cannot show it.
    let stored = fill(move || {
        let (Some(place), Some(loaded)) = (viewer.place.get(), loaded.get()) else { return Vec::new() };
        let quotes = &place.footnote.quotes;
        let (notice, is_lost) = match &loaded {
            Ok(document) if document.origin.id == place.footnote.origin.id => return Vec::new(),
            Ok(document) => (CHANGED, quotes.iter().any(|(quote, _)| document.locate(quote).is_none())),
            Err(failure) => (failure.as_str(), !quotes.is_empty()),
        };
        let notice = element("p").class("notice warn").text(notice);
        if !is_lost {
            return vec![notice];
        }
        let passage = formulas.set(&|setting| setting.in_context(&place.footnote));
        [notice.text(" ").text(KEPT)].into_iter().chain(passage).collect()
    });
    let text = move || match loaded.get() {
        None => view! { <p class="empty" role="status">"Opening the source…"</p> }.into_any(),
        Some(Ok(document)) => view! { <Text viewer notebook formulas document /> }.into_any(),
        Some(Err(_)) => is_wiki
            .then(|| view! { <button class="refetch" on:click=move |_| load(true)>{fetch_label.clone()}</button> })
            .into_any(),
    };
    view! {
        <div class="source-head">
            <h2 dir="auto">{title}</h2>
            <button class="quiet" on:click=move |_| viewer.close()>"Close"</button>
            <div node_ref=about />
        </div>
        <div class="stored-passage" role="group" aria-label="What the run stored" tabindex="0" node_ref=stored />
        {text}
    }
}
