//! The forms at which a run waits for the person.

mod code;
mod draft;
mod notes;
mod plan;
mod research;
mod review;
mod rounds;
mod search;
mod tables;

use footnote::{graph::Path, research::Gate};
use leptos::prelude::*;

pub use self::notes::NumberedNotes;
use self::{
    code::CodeForm, draft::DraftForm, plan::PlanForm, research::ResearchForm, review::Review, rounds::RoundsForm,
    search::SearchForm,
};
use super::live::Live;

/// The gates that need an answer.
#[component]
pub fn Gates(live: Live) -> impl IntoView {
    let open = move || live.gates().into_iter().filter(|(_, gate)| *gate != Gate::Ready);
    view! { <For each=open key=|(path, _)| path.clone() children=move |(path, gate)| view! { <GateForm live path gate /> } /> }
}

#[component]
fn GateForm(live: Live, path: Path, gate: Gate) -> impl IntoView {
    let review = Review::new(live, path, gate.clone());
    match gate {
        Gate::Plan => view! { <PlanForm review /> }.into_any(),
        Gate::Search(thread, wanted) => view! { <SearchForm review thread wanted /> }.into_any(),
        Gate::Rounds => view! { <RoundsForm review /> }.into_any(),
        Gate::Research => view! { <ResearchForm review /> }.into_any(),
        Gate::Code => view! { <CodeForm review /> }.into_any(),
        Gate::Draft => view! { <DraftForm review /> }.into_any(),
        Gate::Ready => ().into_any(),
    }
}

/// Other branches go on while a search waits.
pub fn holds_up_everything(gate: &Gate) -> bool {
    !matches!(gate, Gate::Search(..))
}
