//! The choices for taking a report away.

use std::sync::Arc;

use footnote::{
    browser::{download::save, exporter::Exporter},
    report::{
        Report,
        export::{Format, Job, markdown, plain},
        file_name, quotes_documents,
    },
};
use leptos::{ev, html, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

pub const PRIVATE: &str = "This quotes your own documents. Anyone who gets a copy can read those passages.";
const DOCUMENTS: [(&str, Format); 3] =
    [("HTML page", Format::Html), ("Word (DOCX)", Format::Docx), ("Worksheet (CSV)", Format::Worksheet)];
const SOURCES: [(&str, Format); 6] = [
    ("BibTeX", Format::Bibtex),
    ("RIS", Format::Ris),
    ("CSL-JSON", Format::CslJson),
    ("APA", Format::Apa),
    ("MLA", Format::Mla),
    ("Chicago", Format::Chicago),
];

/// Has the worker make a file and saves it. `status` tells of the wait, and of a failure.
pub fn download(job: Job, name: String, mime: &'static str, status: RwSignal<String>, then: impl FnOnce() + 'static) {
    status.set("Making the file…".into());
    spawn_local(async move {
        match Exporter::default().run(&job).await {
            Ok(bytes) => {
                save(&name, mime, &bytes);
                status.try_set(String::new());
                then();
            }
            Err(error) => drop(status.try_set(error.to_string())),
        }
    });
}

/// `children` are further choices, shown last.
#[component]
pub fn ExportMenu(
    #[prop(into)] report: Signal<Arc<Report>>,
    /// The text that the person pasted, as it now stands.
    #[prop(optional)]
    text: Signal<Option<String>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let open = RwSignal::new(false);
    let status = RwSignal::new(String::new());
    let (menu, button, panel) =
        (NodeRef::<html::Div>::new(), NodeRef::<html::Button>::new(), NodeRef::<html::Div>::new());
    let close = move || {
        if open.try_get_untracked() == Some(true) {
            open.set(false);
            button.get_untracked().map(|button| button.focus());
        }
    };
    let toggle = move |_| {
        status.set(String::new());
        open.set(!open.get_untracked());
        if let (Some(button), Some(panel)) = (button.get_untracked(), panel.get_untracked()) {
            // The choices open toward the middle of the screen.
            let middle = window().inner_width().ok().and_then(|width| width.as_f64()).unwrap_or_default() / 2.0;
            let _ = panel.class_list().toggle_with_force("leftward", button.get_bounding_client_rect().left() > middle);
        }
    };
    let close_if_outside = move |target: Option<web_sys::EventTarget>| {
        let node =
            target.and_then(|target| target.dyn_into::<web_sys::Node>().ok()).filter(web_sys::Node::is_connected);
        if node.is_some() && menu.get_untracked().is_some_and(|menu| !menu.contains(node.as_ref())) {
            open.set(false);
        }
    };
    let click = window_event_listener(ev::click, move |event| close_if_outside(event.target()));
    let escape = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Escape" {
            close();
        }
    });
    on_cleanup(move || {
        click.remove();
        escape.remove();
    });

    let save_markdown = move |_| {
        let report = report.get_untracked();
        save(&file_name(&report.head.title, "md"), "text/markdown", markdown(&report).as_bytes());
        close();
    };
    let save_text = move |_| {
        let name = file_name(&report.read_untracked().head.title, "txt");
        save(&name, "text/plain;charset=utf-8", text.get_untracked().unwrap_or_default().as_bytes());
        close();
    };
    let print = move |_| {
        close();
        let _ = window().print();
    };
    let choice = move |(label, format): (&'static str, Format)| {
        let choose = move |_| {
            let (report, (extension, mime)) = (report.get_untracked(), format.file_type());
            let name = file_name(&report.head.title, extension);
            download(Job::Report(format, report), name, mime, status, close);
        };
        view! { <button on:click=choose>{label}</button> }
    };
    view! {
        <div class="export" node_ref=menu on:focusout=move |event| close_if_outside(event.related_target())>
            <button node_ref=button aria-expanded=move || open.get().to_string() on:click=toggle>"Export"</button>
            <div class="export-choices" node_ref=panel hidden=move || !open.get()>
                <Show when=move || quotes_documents(&report.read().footnotes)>
                    <p class="notice warn">{PRIVATE}</p>
                </Show>
                <div role="group" aria-label="The report">
                    <p class="eyebrow" aria-hidden="true">"The report"</p>
                    <button hidden=move || text.with(Option::is_none) on:click=save_text>"Corrected text"</button>
                    <button on:click=save_markdown>"Markdown"</button>
                    {DOCUMENTS.map(choice)}
                    <button on:click=print>"Print or PDF"</button>
                    <button on:click=move |_| copy(plain(&report.get_untracked()), status)>"Copy text"</button>
                </div>
                <div role="group" aria-label="Its sources">
                    <p class="eyebrow" aria-hidden="true">"Its sources"</p>
                    {SOURCES.map(choice)}
                </div>
                {children.map(|children| view! { <div class="more">{children()}</div> })}
                <p class="hint" role="status">{status}</p>
            </div>
        </div>
    }
}

fn copy(text: String, status: RwSignal<String>) {
    // A page that is not served securely has no clipboard at all.
    let writing =
        window().is_secure_context().then(|| JsFuture::from(window().navigator().clipboard().write_text(&text)));
    spawn_local(async move {
        let copied = match writing {
            Some(writing) => writing.await.is_ok(),
            None => false,
        };
        let refusal = "This browser did not allow copying. Choose Markdown to save the text instead.";
        status.try_set(if copied { "Copied, with its sources." } else { refusal }.into());
    });
}
