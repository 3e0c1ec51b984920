//! A labelled box for text, safe to use with an input method.

use footnote::ports::LocalStore;
use leptos::{ev::KeyboardEvent, prelude::*};

use super::unique_id;
use crate::ui::app;

/// Safari ends a composition before the Enter that confirms it, and marks that key press only with this code.
const INPUT_METHOD_KEY: u32 = 229;

/// Whether this key press is an Enter meant to send, and not one that confirms composed text or starts a new line.
pub fn submits(event: &KeyboardEvent) -> bool {
    event.key() == "Enter" && !event.shift_key() && !event.is_composing() && event.key_code() != INPUT_METHOD_KEY
}

/// Half-typed text that survives a reload of this tab. Setting it to nothing removes it from storage.
pub fn draft(name: &str) -> RwSignal<String> {
    let key = draft_key(name);
    let text = RwSignal::new(app().session.get(&key).unwrap_or_default());
    // Immediate, because a screen may clear its draft and leave in one step.
    let saving = ImmediateEffect::new(move || {
        text.with(|text| {
            if text.is_empty() || app().session.set(&key, text).is_err() {
                app().session.remove(&key);
            }
        });
    });
    on_cleanup(move || drop(saving));
    text
}

/// Drops every stored draft whose name starts with `prefix`.
pub fn forget_drafts(prefix: &str) {
    app().session.keys(&draft_key(prefix)).iter().for_each(|key| app().session.remove(key));
}

fn draft_key(name: &str) -> String {
    format!("draft/{name}")
}

#[component]
pub fn TextArea(
    #[prop(into)] label: String,
    value: RwSignal<String>,
    /// Called on Enter; Shift+Enter then starts a new line.
    #[prop(optional, into)]
    on_submit: Option<Callback<()>>,
    #[prop(optional)] placeholder: &'static str,
    #[prop(default = 3)] rows: u32,
    /// Keeps the label for screen readers alone.
    #[prop(optional)]
    hide_label: bool,
) -> impl IntoView {
    let id = unique_id();
    let pressed = move |event: KeyboardEvent| {
        if let Some(submit) = on_submit.filter(|_| submits(&event)) {
            event.prevent_default();
            submit.run(());
        }
    };
    view! {
        <div class="field">
            <label for=id.clone() class:visually-hidden=hide_label>{label}</label>
            <textarea
                id=id
                dir="auto"
                rows=rows
                placeholder=placeholder
                prop:value=value
                on:input=move |event| value.set(event_target_value(&event))
                on:keydown=pressed
            />
        </div>
    }
}
