//! The choices that change from one question to the next: depth, sources, and whether a model is used.

use footnote::{desk::settings::Settings, evidence::SourceKind, research::Depth};
use leptos::prelude::*;

use crate::ui::{
    library::AddDocuments,
    settings::flag,
    state::{setting, setup},
    widgets::{Check, Segments},
};

const DEPTHS: [(Depth, &str, &str); 3] = [
    (Depth::Quick, "Quick", "One researcher, and a few paragraphs."),
    (Depth::Standard, "Standard", "Several researchers, and about 600 words."),
    (Depth::Deep, "Deep", "Rounds of reading, a critic, and 2,000 words or more."),
];

#[component]
pub fn DepthChoice() -> impl IntoView {
    let chosen = setting(|settings| DEPTHS.iter().position(|(depth, ..)| *depth == settings.options.depth));
    let choose = Callback::new(|index: usize| {
        if let Some((depth, ..)) = DEPTHS.get(index) {
            setup().change(|settings| settings.options.depth = *depth);
        }
    });
    let promise = move || {
        let (depth, _, with_a_model) = DEPTHS.get(chosen.get()?)?;
        let without = format!("Up to {} passages, word for word.", depth.passages());
        Some(if setup().has_no_model() { without } else { (*with_a_model).to_owned() })
    };
    view! {
        <div class="depth row">
            <Segments legend="Depth" labels=DEPTHS.map(|(_, name, _)| name).to_vec() chosen choose />
            <p class="hint">{promise}</p>
        </div>
    }
}

#[component]
pub fn SourceChoice() -> impl IntoView {
    let tick = |kind: SourceKind, label: &'static str| {
        let set = Callback::new(move |on| {
            setup().change(|settings| {
                let sources = &mut settings.options.sources;
                sources.retain(|source| *source != kind);
                if on {
                    sources.push(kind);
                    sources.sort();
                }
            });
        });
        view! { <Check label checked=setting(move |settings| settings.options.sources.contains(&kind)) set /> }
    };
    let wiki = Memo::new(|_| {
        setup().settings.with(|it| if it.options.wiki.trim().is_empty() { "Wikipedia" } else { "My wiki" })
    });
    view! {
        <fieldset>
            <legend>"Sources"</legend>
            <div class="row ticks">
                {move || tick(SourceKind::Wiki, wiki.get())}
                {tick(SourceKind::Web, "The web")}
                {tick(SourceKind::Papers, "Papers")}
                {tick(SourceKind::Documents, "My documents")}
                {tick(SourceKind::Samples, "Sample library")}
            </div>
        </fieldset>
        <Show when=|| setup().settings.with(|settings| settings.options.sources.contains(&SourceKind::Documents))>
            <AddDocuments />
            <p class="hint">{where_passages_go}</p>
        </Show>
    }
}

fn where_passages_go() -> String {
    let quotes_only = setup().has_no_model();
    let is_hosted = setup().settings.with(|it| {
        [&it.model, &it.reader, &it.writer, &it.checker, &it.fallback]
            .iter()
            .any(|id| id.trim().ends_with(":cloud") || id.trim().ends_with("-cloud"))
    });
    match setup().endpoint.get() {
        Ok(endpoint) if !quotes_only && !endpoint.is_loopback() => {
            format!("The passages chosen from your documents are sent to {}.", endpoint.name())
        }
        Ok(_) if !quotes_only && is_hosted => {
            "The passages chosen from your documents go to Ollama’s cloud, where this model runs.".to_owned()
        }
        Ok(endpoint) if !quotes_only => format!(
            "The passages chosen from your documents go only to the server on this device, {}.",
            endpoint.name()
        ),
        _ => "Your documents stay on this device.".to_owned(),
    }
}

#[component]
pub fn QuotesOnly() -> impl IntoView {
    flag("Quotes only", |settings| settings.quotes_only, Settings::set_quotes_only)
}
