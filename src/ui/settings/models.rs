//! Choosing models: by a typed id, or from the endpoint's list.

use footnote::{desk::settings::Settings, model::ModelInfo};
use leptos::{html, prelude::*};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::controls::writes;
use crate::ui::{
    format::{counted, dollars, grouped},
    state::{provider, setting, setup},
    widgets::{Check, Field},
};

/// More than this are reached by searching.
const MOST_ROWS: usize = 60;
const SUGGESTIONS: &str = "listed-ids";

#[component]
pub fn ModelField(browsing: RwSignal<bool>) -> impl IntoView {
    let must_pick = Memo::new(|_| setup().settings.with(|it| it.needs_a_model(&provider().listing().catalog.models)));
    let problem = Signal::derive(move || {
        must_pick.get().then(|| "Pick one that this endpoint offers, or type its id.".to_owned())
    });
    Effect::new(move || {
        if must_pick.get() && !provider().listing().catalog.models.is_empty() {
            browsing.set(true);
        }
    });
    let about = move || {
        let (id, listed) = (setup().settings.with(|it| it.model.trim().to_owned()), provider().listing().catalog);
        match listed.models.iter().find(|model| model.id == id) {
            Some(model) => facts(model),
            None if listed.models.is_empty() || must_pick.get() => String::new(),
            None => "The endpoint does not list this id. It will be sent as typed.".to_owned(),
        }
    };
    let toggle = move |_| {
        browsing.update(|browsing| *browsing = !*browsing);
        if browsing.get_untracked() {
            provider().load_models(true);
        }
    };
    view! {
        <Field
            label="Model"
            value=setting(|settings| settings.model.clone())
            accept=writes(|settings, text| {
                settings.model = text;
                Ok(())
            })
            problem
        />
        <div class="row">
            <button aria-expanded=move || browsing.get().to_string() on:click=toggle>
                {move || if browsing.get() { "Hide the list" } else { "Browse models" }}
            </button>
            <span class="hint">{about}</span>
        </div>
        <Show when=move || browsing.get()>
            <ModelList />
        </Show>
    }
}

#[component]
fn ModelList() -> impl IntoView {
    let search = RwSignal::new(String::new());
    let no_credit = untrack(|| provider().account()).is_some_and(|account| account.is_ok_and(|it| it.free_tier));
    let free_only = RwSignal::new(no_credit);
    let found = Memo::new(move |_| {
        let catalog = provider().listing().catalog;
        let found = catalog.matching(&search.get(), free_only.get());
        (found.len(), found.into_iter().take(MOST_ROWS).cloned().collect::<Vec<_>>())
    });
    let status = move || {
        let (listing, count) = (provider().listing(), found.with(|(count, _)| *count));
        match count {
            _ if listing.loading => "Loading the list…".to_owned(),
            _ if listing.error.is_some() => String::new(),
            0 if listing.catalog.models.is_empty() => {
                "No models are listed. Type an id, or load the list again.".to_owned()
            }
            0 => "None match. Try fewer words.".to_owned(),
            1..=MOST_ROWS => counted(count, "model"),
            _ => format!("The first {MOST_ROWS} of {}. Search to find the others.", counted(count, "model")),
        }
    };
    let accept = Callback::new(move |text| {
        search.set(text);
        Ok(())
    });
    let rows = NodeRef::<html::Ul>::new();
    Effect::new(move || {
        if let Some(rows) = rows.get() {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            rows.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
    view! {
        <Show when=|| !provider().listing().catalog.models.is_empty()>
            <Field label="Search the list" value=search.into() accept />
            <Show when=move || free_only.get() || provider().listing().catalog.models.iter().any(ModelInfo::is_free)>
                <Check label="Free only" checked=free_only.into() set=Callback::new(move |on| free_only.set(on)) />
            </Show>
            <ul node_ref=rows class="model-list plain-list collapsing">{move || found.get().1.into_iter().map(row).collect_view()}</ul>
        </Show>
        <p class="hint collapsing" role="status">{status}</p>
        {|| provider().listing().error.map(|error| view! { <p class="notice bad" role="alert">{error}</p> })}
    }
}

fn row(model: ModelInfo) -> impl IntoView {
    let id = StoredValue::new(model.id.clone());
    let chosen = move || setup().settings.with(|settings| settings.model.trim() == id.get_value()).to_string();
    view! {
        <li>
            <button aria-pressed=chosen on:click=move |_| setup().change(|settings| settings.model = id.get_value())>
                <span>{model.id.clone()}</span>
                <small>{facts(&model)}</small>
            </button>
        </li>
    }
}

fn facts(model: &ModelInfo) -> String {
    let price = model.prices.map(|prices| match model.is_free() {
        true => "Free".to_owned(),
        false => format!("{} in, {} out a million tokens", dollars(prices.input * 1e6), dollars(prices.output * 1e6)),
    });
    let context = model.context_tokens.map(|tokens| format!("{} context", grouped(tokens.into())));
    price.into_iter().chain(context).collect::<Vec<_>>().join(" · ")
}

#[component]
pub fn Roles() -> impl IntoView {
    let role = |label, hint, read: fn(&Settings) -> &String, write: fn(&mut Settings) -> &mut String| {
        let accept = Callback::new(move |text| {
            setup().change(|settings| *write(settings) = text);
            Ok(())
        });
        view! { <Field label hint suggestions=SUGGESTIONS value=setting(move |it| read(it).clone()) accept /> }
    };
    let option = |model: &ModelInfo| view! { <option value=model.id.clone() /> };
    view! {
        <p class="hint">"Optional. The main model does every job that you leave empty."</p>
        <div class="field-grid">
            {role("Reader", "Reads the most, so a cheap one saves.", |it| &it.reader, |it| &mut it.reader)}
            {role("Writer", "A strong one writes best.", |it| &it.writer, |it| &mut it.writer)}
            {role("Fact checker", "Best not the writer’s own.", |it| &it.checker, |it| &mut it.checker)}
            {role("Fallback", "Steps in when another is down.", |it| &it.fallback, |it| &mut it.fallback)}
        </div>
        <datalist id=SUGGESTIONS>{move || provider().listing().catalog.models.iter().map(option).collect_view()}</datalist>
    }
}
