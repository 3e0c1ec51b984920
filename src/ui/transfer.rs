//! Saving runs as JSON, and reading such files back.

use std::sync::Arc;

use footnote::{
    browser::download,
    desk::{Export, Imported, MAX_IMPORT_BYTES, settings::Settings},
    report::file_name,
};
use leptos::{ev::Event, prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlInputElement};

use super::{
    format::counted,
    library::announce_change,
    state::{app, desk, kept, setup},
    widgets::{Dialog, ResultNotice, focus, focus_soon},
};

/// An export that waits for the person to agree, because it holds text from their documents.
#[derive(Clone)]
struct PrivateExport {
    name: String,
    json: Arc<String>,
}

thread_local! {
    static WAITING: ArcRwSignal<Option<PrivateExport>> = ArcRwSignal::new(None);
    /// An imported file's settings, until the person says whether to use its addresses. The frame asks for it first.
    static WITHHELD: RwSignal<Option<Settings>> = kept("imported settings", None);
}

#[component]
pub fn DownloadRun(id: String, title: String) -> impl IntoView {
    view! { <button type="button" on:click=move |_| download_run(id.clone(), title.clone())>"Download the run (JSON)"</button> }
}

pub fn download_run(id: String, title: String) {
    spawn_local(async move {
        match desk().export(&id).await {
            Ok(export) => offer(export, &title),
            Err(problem) => app().toasts.warn(problem),
        }
    });
}

/// Saves it at once, unless it is private.
pub fn offer(Export { json, private }: Export, title: &str) {
    let export = PrivateExport { name: file_name(title, "json"), json: Arc::new(json) };
    if private { WAITING.with(|waiting| waiting.set(Some(export))) } else { save(&export) }
}

fn save(export: &PrivateExport) {
    download::save(&export.name, "application/json", export.json.as_bytes());
}

#[component]
pub fn PrivateExportDialog() -> impl IntoView {
    let (waiting, open) = (RwSignal::from(WAITING.with(Clone::clone)), RwSignal::new(false));
    Effect::new(move || open.set(waiting.with(Option::is_some)));
    Effect::new(move || {
        if !open.get() && waiting.with_untracked(Option::is_some) {
            waiting.set(None);
        }
    });
    let agree = move |_| {
        waiting.get_untracked().iter().for_each(save);
        open.set(false);
    };
    view! {
        <Dialog title="This file holds private text" open>
            <p>"It includes text from your own documents. Anyone who gets the file can read that text."</p>
            <div class="row">
                <button class="primary" on:click=agree>"Save it anyway"</button>
                <button on:click=move |_| open.set(false)>"Cancel"</button>
            </div>
        </Dialog>
    }
}

#[component]
pub fn Transfer() -> impl IntoView {
    let outcome = RwSignal::new(None);
    let busy = RwSignal::new(false);
    let download = move |_| {
        busy.set(true);
        spawn_local(async move {
            let export = desk().export_everything().await;
            outcome.try_set(export.map(|export| offer(export, "Footnote backup")).err().map(Err));
            busy.try_set(false);
        });
    };
    let chosen = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        // So that choosing the same file again is a change too.
        input.set_value("");
        outcome.set(None);
        busy.set(true);
        spawn_local(async move {
            let before = setup().settings.get_untracked();
            let imported = import(file).await;
            announce_change();
            if let Some(theirs) = setup().take_imported(&before) {
                WITHHELD.with(|withheld| withheld.set(Some(theirs)));
                focus_soon(".import-offer".to_owned());
            }
            busy.try_set(false);
            if let Some(Some(Ok(unseen) | Err(unseen))) = outcome.try_set(Some(imported.map(|it| describe(&it)))) {
                app().toasts.warn(unseen);
            }
        });
    };
    view! {
        <div class="row">
            <button on:click=download>"Download everything"</button>
            <label class="button">
                "Import"
                <input class="visually-hidden" type="file" accept=".json,application/json" on:change=chosen />
            </label>
            <span class="spinner" hidden=move || !busy.get() />
        </div>
        <ResultNotice outcome />
        <ImportOffer in_settings=true />
    }
}

/// A file must not choose where requests go, so its addresses wait for an answer: on every screen, or in Settings.
#[component]
pub fn ImportOffer(in_settings: bool) -> impl IntoView {
    let withheld = WITHHELD.with(|withheld| *withheld);
    move || {
        let theirs = withheld.get().filter(|_| app().settings_open.get() == in_settings)?;
        let wiki = Some(theirs.options.wiki.trim()).filter(|wiki| !wiki.is_empty()).unwrap_or("Wikipedia");
        let text = format!(
            "The imported file’s settings send questions to {} and read {wiki}. Yours are unchanged.",
            theirs.endpoint
        );
        let close = move || {
            withheld.set(None);
            focus(if in_settings { "dialog[open] input[type=file]" } else { "main" });
        };
        let adopt = move |_| {
            setup().change(|settings| settings.connect_as(&theirs));
            close();
        };
        Some(view! {
            <section class="notice warn row spread import-offer" aria-label="Imported settings" tabindex="-1">
                <p>{text}</p>
                <div class="row">
                    <button class="small" on:click=adopt>"Use those addresses"</button>
                    <button class="small" on:click=move |_| close()>"Keep mine"</button>
                </div>
            </section>
        })
    }
}

async fn import(file: File) -> Result<Imported, String> {
    if file.size() > MAX_IMPORT_BYTES as f64 {
        let limit = MAX_IMPORT_BYTES / 1_000_000;
        return Err(format!("That file is larger than {limit} MB, so it is not one that Footnote saved."));
    }
    let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
    desk().import(&text.ok_or("That file could not be read. Choose it again.")?).await
}

fn describe(imported: &Imported) -> String {
    let mut text = format!("Imported {}", counted(imported.runs.len(), "run"));
    text += match (imported.has_documents, imported.settings > 0) {
        (true, true) => ", with documents and settings.",
        (true, false) => ", with documents.",
        (false, true) => ", with settings.",
        (false, false) => ".",
    };
    if imported.skipped > 0 {
        text += &format!(" Skipped {} that you already have.", counted(imported.skipped, "run"));
    }
    if imported.documents_without_room > 0 {
        let documents = counted(imported.documents_without_room, "document");
        text += &format!(" The library is full, so {documents} found no room. Delete some and import the file again.");
    }
    text
}
