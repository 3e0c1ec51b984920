//! One-line fields, tick boxes and choices, each with its label.

use leptos::prelude::*;

use super::elements::unique_id;

/// Takes effect as it is typed. What is typed stays on screen until `value` changes for another reason.
#[component]
pub fn Field(
    label: &'static str,
    value: Signal<String>,
    /// `Err` is shown under the field.
    accept: Callback<String, Result<(), String>>,
    /// What is wrong with `value` itself.
    #[prop(optional)]
    problem: Signal<Option<String>>,
    #[prop(optional)] hint: &'static str,
    #[prop(optional)] placeholder: &'static str,
    #[prop(default = "text")] kind: &'static str,
    /// The id of a list of suggestions.
    #[prop(optional)]
    suggestions: Option<&'static str>,
    /// Text that is refused brings back the value from before the edit, so that "50c" does not leave 50 behind.
    #[prop(optional)]
    all_or_nothing: bool,
) -> impl IntoView {
    let (id, note) = (unique_id(), unique_id());
    let text = RwSignal::new(value.get_untracked());
    let accepted = StoredValue::new(value.get_untracked());
    let refusal = RwSignal::new(None);
    let before_edit = StoredValue::new(value.get_untracked());
    let begin_edit = move || before_edit.set_value(value.get_untracked());
    Effect::new(move || {
        let value = value.get();
        if accepted.with_value(|accepted| *accepted != value) {
            accepted.set_value(value.clone());
            text.set(value);
            begin_edit();
            refusal.set(None);
        }
    });
    let typed = move |event| {
        let typed = event_target_value(&event);
        text.set(typed.clone());
        let mut why = accept.run(typed).err();
        if let Some(why) = why.as_mut().filter(|_| all_or_nothing) {
            let kept = before_edit.get_value();
            *why += &if kept.is_empty() { " It stays empty.".to_owned() } else { format!(" It stays at {kept}.") };
            accept.run(kept).ok();
        }
        refusal.set(why);
        accepted.set_value(value.get_untracked());
    };
    let error = Memo::new(move |_| refusal.get().or_else(|| problem.get()));
    let wrong = move || error.with(Option::is_some);
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <input
                id=id
                type=kind
                list=suggestions
                placeholder=placeholder
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                aria-describedby=note.clone()
                aria-invalid=move || wrong().then_some("true")
                prop:value=text
                on:input=typed
                on:change=move |_| begin_edit()
            />
            <p id=note class="hint" class:error=wrong aria-live="polite">
                {move || error.get().unwrap_or_else(|| hint.to_owned())}
            </p>
        </div>
    }
}

#[component]
pub fn Check(#[prop(into)] label: String, checked: Signal<bool>, set: Callback<bool>) -> impl IntoView {
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=checked on:change=move |event| set.run(event_target_checked(&event)) />
            {label}
        </label>
    }
}

/// Radio buttons drawn as one bar.
#[component]
pub fn Segments(
    legend: &'static str,
    labels: Vec<&'static str>,
    chosen: Signal<Option<usize>>,
    choose: Callback<usize>,
) -> impl IntoView {
    let name = unique_id();
    let segment = |(index, label)| {
        view! {
            <label>
                <input
                    type="radio"
                    name=name.clone()
                    prop:checked=move || chosen.get() == Some(index)
                    on:change=move |_| choose.run(index)
                />
                {label}
            </label>
        }
    };
    view! {
        <fieldset>
            <legend>{legend}</legend>
            <div class="segments">{labels.into_iter().enumerate().map(segment).collect_view()}</div>
        </fieldset>
    }
}
