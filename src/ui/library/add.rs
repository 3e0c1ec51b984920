//! The place to choose, drop or paste documents, and what becomes of them.

use footnote::{browser::reader::Stage, sources::documents::MAX_FILE_MB};
use js_sys::Array;
use leptos::{ev, html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{DataTransfer, Element, File, FileList};

use super::queue::{self, Progress};
use crate::ui::{format::counted, widgets::unique_id};

/// How much of pasted text goes into its name.
const NAME_CHARS: usize = 40;

/// While it is shown, files may be dropped or pasted anywhere on the page.
#[component]
pub fn DropZone() -> impl IntoView {
    let (id, hint) = (unique_id(), unique_id());
    let input = NodeRef::<html::Input>::new();
    let dragging = listen_for_drops();
    let chosen = move |_| {
        if let Some(input) = input.get_untracked() {
            queue::add(files(input.files()));
            // Otherwise choosing the same file again would be no change.
            input.set_value("");
        }
    };
    let busy = Memo::new(|_| queue::progress().is_some());
    let cancel = move |_| {
        queue::cancel();
        let _ = input.get_untracked().map(|input| input.focus());
    };
    view! {
        <div class="drop-zone" class:dragging=dragging>
            <input
                id=id.clone()
                type="file"
                class="visually-hidden"
                multiple
                aria-describedby=hint.clone()
                node_ref=input
                on:change=chosen
            />
            <label for=id class="button">"Add documents"</label>
            <p id=hint class="hint">
                "Or drop files here, or paste files or text. PDF, Word, PowerPoint, spreadsheets, EPUB, HTML or any text, up to "
                {MAX_FILE_MB} " MB each."
            </p>
        </div>
        <Show when=move || busy.get()>
            <div class="adding">
                <span>{|| queue::progress().map(describe)}</span>
                <button type="button" class="small" on:click=cancel>"Cancel"</button>
                {|| match queue::progress().map(|progress| progress.stage) {
                    Some(Stage::Page { number: done, of } | Stage::Storing { done, of }) => {
                        view! { <progress aria-label="Adding documents" value=done max=of /> }.into_any()
                    }
                    _ => view! { <progress aria-label="Adding documents" /> }.into_any(),
                }}
            </div>
        </Show>
        <div class="added stack" role="status">{outcome}</div>
    }
}

fn describe(Progress { name, stage }: Progress) -> String {
    let doing = match stage {
        Stage::Reading => format!("Reading {name}"),
        Stage::Page { number, of } => format!("Reading {name}, page {number} of {of}"),
        Stage::Storing { .. } => format!("Saving {name}"),
    };
    match queue::waiting() {
        0 => doing,
        waiting => format!("{doing} ({waiting} more waiting)"),
    }
}

fn outcome() -> impl IntoView {
    let outcome = queue::outcome();
    let message = |(name, text, refused): (String, String, bool)| {
        view! {
            <p class="notice" class:bad=refused>
                <strong><bdi>{name}</bdi> ": "</strong>
                {text}
            </p>
        }
    };
    view! {
        {(outcome.added > 0).then(|| view! { <p class="notice good">"Added " {counted(outcome.added, "document")} "."</p> })}
        {outcome.cancelled.then(|| view! { <p class="notice">"Cancelled. Files that were not finished were left out."</p> })}
        {outcome.messages.into_iter().map(message).collect_view()}
    }
}

/// Gives whether files are being dragged over the page.
fn listen_for_drops() -> RwSignal<bool> {
    let dragging = RwSignal::new(false);
    let has_files =
        |event: &ev::DragEvent| event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
    let listeners = [
        window_event_listener(ev::dragover, move |event| {
            if has_files(&event) {
                event.prevent_default();
                dragging.set(true);
            }
        }),
        window_event_listener(ev::dragleave, move |_| dragging.set(false)),
        window_event_listener(ev::drop, move |event| {
            dragging.set(false);
            if has_files(&event) {
                event.prevent_default();
                queue::add(files(event.data_transfer().and_then(|data| data.files())));
            }
        }),
        window_event_listener(ev::paste, |event| {
            let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
            let elsewhere =
                target.and_then(|target| target.closest("textarea, input:not([type=file]), dialog").ok()?);
            let data = event.unchecked_ref::<web_sys::ClipboardEvent>().clipboard_data();
            let files = data.map(|data| pasted(&data, elsewhere.is_some())).unwrap_or_default();
            if !files.is_empty() {
                event.prevent_default();
                queue::add(files);
            }
        }),
    ];
    on_cleanup(move || {
        listeners.into_iter().for_each(WindowListenerHandle::remove);
        queue::forget_outcome();
    });
    dragging
}

/// Word and Excel put a picture beside the text that is copied from them, so pictures are passed over.
fn pasted(data: &DataTransfer, into_field: bool) -> Vec<File> {
    let mut files = files(data.files());
    files.retain(|file| !file.type_().starts_with("image/"));
    if files.is_empty() && !into_field {
        files.extend(data.get_data("text/plain").ok().and_then(|text| text_file(&text)));
    }
    files
}

/// Cells copied from a spreadsheet come as lines with tabs.
fn text_file(text: &str) -> Option<File> {
    let opening: String = text.trim_start().lines().next()?.chars().take(NAME_CHARS).collect();
    let is_table = text.lines().take(2).filter(|line| line.trim().contains('\t')).count() == 2;
    let name = format!("Pasted “{}”.{}", opening.replace('\t', " ").trim(), if is_table { "tsv" } else { "txt" });
    File::new_with_str_sequence(&Array::of1(&text.into()), &name).ok()
}

fn files(list: Option<FileList>) -> Vec<File> {
    list.map(|list| (0..list.length()).filter_map(|index| list.get(index)).collect()).unwrap_or_default()
}
