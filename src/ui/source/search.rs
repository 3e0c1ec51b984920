//! Finding words in the whole of a source, drawn or not.

use footnote::report::markup::Marks;
use leptos::{ev::KeyboardEvent, prelude::*};

use super::cursor::Cursor;
use crate::ui::{format::grouped, widgets::submits};

#[component]
pub fn Search(cursor: Cursor, marks: RwSignal<Marks>) -> impl IntoView {
    // `None` while nothing is searched for.
    let matches = RwSignal::new(None::<Vec<usize>>);
    let show = move |found: Option<usize>| {
        marks.write().found = found;
        if let Some(number) = found {
            cursor.go_to(number, false);
        }
    };
    let search = move |event| {
        let words = event_target_value(&event).trim().to_lowercase();
        let document = cursor.document();
        let holds = |number: &usize| {
            document.sentences.get(*number).is_some_and(|sentence| sentence.text.to_lowercase().contains(&words))
        };
        let found: Option<Vec<usize>> =
            (!words.is_empty()).then(|| (0..document.sentences.len()).filter(holds).collect());
        show(
            found
                .as_ref()
                .and_then(|found| found.iter().find(|number| **number >= cursor.at()).or(found.first()).copied()),
        );
        matches.set(found);
    };
    let place = move || {
        let found = marks.read().found?;
        matches.read().as_ref()?.binary_search(&found).ok()
    };
    let step = move |is_forward: bool| {
        let (Some(place), Some(all)) = (place(), matches.get()) else { return };
        show(all.get((place + if is_forward { 1 } else { all.len() - 1 }) % all.len()).copied());
    };
    let pressed = move |event: KeyboardEvent| {
        if submits(&event) {
            step(true);
        }
    };
    let standing = move || {
        let count = matches.read().as_ref()?.len() as u64;
        Some(
            place()
                .map_or("No match".to_owned(), |place| format!("{} of {}", grouped(place as u64 + 1), grouped(count))),
        )
    };
    let stepper = move |name: &'static str, sign: &'static str, is_forward: bool| {
        view! { <button class="quiet small" aria-label=name disabled=move || place().is_none() on:click=move |_| step(is_forward)>{sign}</button> }
    };
    view! {
        <div class="source-search" role="search">
            <input type="text" dir="auto" enterkeyhint="search" aria-label="Search the source" placeholder="Search the source" on:input=search on:keydown=pressed />
            <span class="hint" role="status">{standing}</span>
            {stepper("Previous match", "↑", false)}
            {stepper("Next match", "↓", true)}
        </div>
    }
}
