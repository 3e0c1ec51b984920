//! The set-up that a newcomer sees inside the question box.

use footnote::{desk::settings::Settings, sources::samples};
use leptos::prelude::*;

use crate::ui::{
    settings::{KeyField, Remember},
    sign_in::SignIn,
    state::{app, connected, setup},
    widgets::focus,
};

pub const TEXT_BOX: &str = ".composer textarea";

/// Stays on screen while its own field is filled in. Hidden behind Settings, which has the same fields.
/// With `example`, trying the samples fills an empty `text` with a question that they answer.
#[component]
pub fn FirstRun(text: RwSignal<String>, example: bool) -> impl IntoView {
    let typed_here = RwSignal::new(false);
    let shown = move || {
        let on_openrouter = setup().endpoint.get().is_ok_and(|endpoint| endpoint.is_openrouter());
        let uses_a_model = !setup().settings.with(|settings| settings.quotes_only);
        uses_a_model && !app().settings_open.get() && on_openrouter && (setup().lacks_key() || typed_here.get())
    };
    let try_samples = move |_| {
        setup().change(Settings::try_samples);
        if example && text.with_untracked(|text| text.trim().is_empty()) {
            text.set(samples::QUESTIONS[0].to_owned());
        }
        focus(TEXT_BOX);
    };
    view! {
        <Show when=shown>
            <section class="first-run stack" on:focusin=move |_| typed_here.set(true)>
                <div class="row spread">
                    <h2>"Connect a model, for written reports"</h2>
                    <p class="hint">"The key stays in this tab unless it is remembered."</p>
                </div>
                <div class="key-row" on:change=|_| connected()>
                    <KeyField placeholder="Paste an OpenRouter key" />
                    <SignIn />
                </div>
                <Remember />
                <p class="hint">
                    "Or "
                    <button class="link" on:click=|_| app().settings_open.set(true)>"use another provider or a local model"</button>
                    ". No network? "
                    <button class="link" on:click=try_samples>"Try the sample library with quotes only"</button>
                    "."
                </p>
            </section>
        </Show>
    }
}
