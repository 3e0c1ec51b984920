//! Fetching and removing the on-device models.

use footnote::{browser::device::chosen_files, device::Encoder};
use leptos::{prelude::*, task::spawn_local};

use super::controls::flag;
use crate::ui::{
    format::bytes,
    state::{Fetch, on_device},
    widgets::{Field, Fold, Hint},
};

#[component]
pub fn DeviceModels() -> impl IntoView {
    let has_judge = || on_device().has(Encoder::Judge);
    view! {
        <Hint text="Two small models can run in this page, for English. Each is fetched only when you ask, and nothing that it reads leaves this device." />
        <Model model=Encoder::Reader does="The reader finds the sentence that answers a question." />
        <Model model=Encoder::Judge does="The judge checks a text with no key. It makes mistakes, so it says “likely” and gives no tick." />
        <Show when=has_judge>
            {flag("Let it judge in place of my model", |it| it.options.device_judge, |it, on| it.options.device_judge = on)}
        </Show>
    }
}

#[component]
fn Model(model: Encoder, does: &'static str) -> impl IntoView {
    let address = RwSignal::new(String::new());
    let accept = Callback::new(move |typed| {
        address.set(typed);
        Ok(())
    });
    let adopt = move |event| on_device().adopt(model, chosen_files(&event_target(&event)));
    let label =
        if model == Encoder::Reader { "Address of the reader’s files" } else { "Address of the judge’s files" };
    view! {
        <div class="stack device-model" role="group" aria-label=format!("On-device {}", model.name())>
            <p>{does}</p>
            <Download model address=address.into() can_remove=true />
            <Show when=move || !on_device().has(model)>
                <Fold summary="Get it from somewhere else" open=RwSignal::new(false)>
                    <Hint text=format!("It needs model.safetensors and tokenizer.json, as they are at {}.", model.home()) />
                    <Field label value=address.into() accept placeholder="https://example.org/models" hint="A folder that holds both. Then press Download." />
                    <label class="field">"Or choose the two files" <input type="file" multiple on:change=adopt /></label>
                </Fold>
            </Show>
        </div>
    }
}

/// The button that fetches a model, and all that comes of pressing it.
#[component]
pub fn Download(
    model: Encoder,
    #[prop(optional)] address: Signal<String>,
    #[prop(optional)] can_remove: bool,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let Fetch { percent, problem, .. } = on_device().fetch(model);
    let has_begun = RwSignal::new(false);
    Effect::new(move || {
        on_device().changed.track();
        spawn_local(async move { _ = has_begun.try_set(on_device().device.has_begun(model).await) });
    });
    let (is_ready, is_fetching) = (move || on_device().has(model), move || percent.read().is_some());
    let size = bytes(model.bytes() as f64);
    let kept = format!("On this device, {size}");
    // One button for all three, so that the focus stays where it is.
    let label = move || match (is_fetching(), has_begun.get()) {
        (true, _) => "Cancel the download".to_owned(),
        (false, true) => format!("Resume the {}’s download", model.name()),
        (false, false) => format!("Download the {} ({size})", model.name()),
    };
    let act =
        move |_| if is_fetching() { on_device().cancel(model) } else { on_device().download(model, address.get()) };
    view! {
        <div class="row">
            <button class="small" hidden=is_ready on:click=act>{label}</button>
            <progress max="100" aria-label="Downloaded" hidden=move || !is_fetching() value=move || percent.get().unwrap_or(0) />
            <span class="hint">{move || percent.get().map(|percent| format!("{percent}%"))}</span>
            <span role="status">{move || is_ready().then(|| view! { <span class="badge good">{kept.clone()}</span> })}</span>
            <button
                class="small quiet"
                hidden=move || !can_remove || is_fetching() || !(is_ready() || has_begun.get())
                on:click=move |_| spawn_local(on_device().remove(model))
            >
                {format!("Remove the {}", model.name())}
            </button>
            {children.map(|children| children())}
        </div>
        {move || problem.get().map(|problem| view! { <p class="notice bad" role="alert">{problem}</p> })}
    }
}
