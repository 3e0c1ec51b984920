//! The offer of an old run's approved notes, when a new question overlaps it.

use footnote::{desk::Summary, ports::Millis, research::limits};
use leptos::{prelude::*, task::spawn_local};

use crate::ui::{
    route::Route,
    state::{app, desk},
    widgets::Check,
};

/// The search waits for a pause in the typing.
const TYPING_PAUSE: Millis = 400;

/// `from` is the id of the offered run while its box is ticked.
#[component]
pub fn EarlierNotes(question: RwSignal<String>, from: RwSignal<Option<String>>) -> impl IntoView {
    let similar = RwSignal::new(None::<Summary>);
    Effect::new(move || {
        let asked = question.get();
        spawn_local(async move {
            let still_asked = || question.try_with_untracked(|question| *question == asked) == Some(true);
            app().ports.clock.sleep(TYPING_PAUSE).await;
            if !still_asked() {
                return;
            }
            let askable = limits::required("The question", &asked, limits::QUESTION).is_ok();
            let found = if askable { desk().similar(&asked).await } else { None };
            if still_asked() && similar.get_untracked() != found {
                from.set(None);
                similar.set(found);
            }
        });
    });
    move || {
        let Summary { id, title, private, .. } = similar.get()?;
        let href = Route::Run(id.clone()).href();
        let set = Callback::new(move |on: bool| from.set(on.then(|| id.clone())));
        let label = if private { "Reuse its notes, which quote my documents" } else { "Reuse its notes" };
        Some(view! {
            <div class="notice" role="status">
                <p>"You have researched something like this: " <a href=href dir="auto">{title}</a></p>
                <Check label checked=Signal::derive(move || from.with(Option::is_some)) set />
            </div>
        })
    }
}
