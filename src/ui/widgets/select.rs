//! A labelled drop-down list of values of any type.

use leptos::prelude::*;

use super::elements::unique_id;

/// `choices` gives each value with its label.
#[component]
pub fn Select<T>(label: &'static str, value: RwSignal<T>, choices: Signal<Vec<(T, String)>>) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let labels = Signal::derive(move || choices.get().into_iter().map(|(_, label)| label).collect());
    let chosen = Signal::derive(move || choices.get().iter().position(|(choice, _)| *choice == *value.read()));
    let choose = Callback::new(move |position: usize| {
        if let Some((choice, _)) = choices.get_untracked().get(position) {
            value.set(choice.clone());
        }
    });
    view! { <DropDown label labels chosen choose /> }
}

/// Apart from [`Select`], so that the markup is compiled once and not for each type.
#[component]
fn DropDown(
    label: &'static str,
    labels: Signal<Vec<String>>,
    chosen: Signal<Option<usize>>,
    choose: Callback<usize>,
) -> impl IntoView {
    let id = unique_id();
    let (labels, chosen) = (Memo::new(move |_| labels.get()), Memo::new(move |_| chosen.get()));
    let option = move |(position, label): (usize, String)| {
        view! { <option value=position prop:selected=move || chosen.get() == Some(position)>{label}</option> }
    };
    let changed = move |event| {
        if let Ok(position) = event_target_value(&event).parse() {
            choose.run(position);
        }
    };
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <select id=id on:change=changed>{move || labels.get().into_iter().enumerate().map(option).collect_view()}</select>
        </div>
    }
}
