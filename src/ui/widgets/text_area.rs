//! A labelled box for text, safe to use with an input method.

use leptos::{ev::KeyboardEvent, prelude::*};

use super::elements::unique_id;

/// Safari ends a composition before the Enter that confirms it, and marks that key press only with this code.
const INPUT_METHOD_KEY: u32 = 229;

/// Whether this key press is an Enter meant to send, and not one that confirms composed text or starts a new line.
pub fn submits(event: &KeyboardEvent) -> bool {
    event.key() == "Enter" && !event.shift_key() && !event.is_composing() && event.key_code() != INPUT_METHOD_KEY
}

/// A [`TextBox`] that writes what is typed into its signal.
#[component]
pub fn TextArea(
    #[prop(into)] label: String,
    value: RwSignal<String>,
    #[prop(optional, into)] on_submit: Option<Callback<()>>,
    #[prop(optional)] placeholder: &'static str,
    #[prop(default = 3)] rows: u32,
    #[prop(optional)] hide_label: bool,
) -> impl IntoView {
    let set = Callback::new(move |text| value.set(text));
    view! { <TextBox label value=value.into() set on_submit placeholder rows hide_label /> }
}

#[component]
pub fn TextBox(
    #[prop(into)] label: Signal<String>,
    value: Signal<String>,
    set: Callback<String>,
    /// Called on Enter; Shift+Enter then starts a new line.
    #[prop(optional_no_strip)]
    on_submit: Option<Callback<()>>,
    #[prop(optional, into)] placeholder: Signal<String>,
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
                on:input=move |event| set.run(event_target_value(&event))
                on:keydown=pressed
            />
        </div>
    }
}

/// One line to type, which Enter or its button sends. `children` are further buttons.
#[component]
pub fn Prompt(
    label: Signal<String>,
    placeholder: Signal<String>,
    value: RwSignal<String>,
    action: Signal<String>,
    send: Callback<()>,
    children: Children,
) -> impl IntoView {
    let set = Callback::new(move |text| value.set(text));
    view! {
        <div class="prompt">
            <TextBox label value=value.into() set on_submit=Some(send) placeholder rows=1 hide_label=true />
            <button type="button" class="primary" on:click=move |_| send.run(())>{action}</button>
            {children()}
        </div>
    }
}
