//! The list of claims, with its filter and its keys.

use footnote::report::Filter;
use leptos::{ev, prelude::*};

use super::{action::Action, row::Row, sheet::Sheet};
use crate::ui::{format::counted, widgets::Select};

/// A long list is drawn over several frames, so that the page keeps answering.
const ROWS_A_FRAME: usize = 30;
const KEYS: &str =
    "Keys: ↓ ↑ move · N next that needs a look · A accept · R reject · U undo a repair · L look again · S sign off";

#[component]
pub fn Claims(sheet: Sheet) -> impl IntoView {
    let filters = Signal::derive(move || {
        let (claims, chosen) = (sheet.claims.read(), sheet.filter.get());
        let choice = |filter: Filter| {
            let count = claims.iter().filter(|claim| filter.admits(claim)).count();
            (count > 0 || filter == chosen || filter == Filter::All)
                .then(|| (filter, format!("{} ({count})", filter.label())))
        };
        Filter::EACH.into_iter().filter_map(choice).collect()
    });
    Effect::new(move |last: Option<Filter>| {
        if last.is_some_and(|last| last != sheet.filter.get()) {
            sheet.chosen.set(None);
        }
        sheet.filter.get()
    });
    let drawn = RwSignal::new(ROWS_A_FRAME);
    Effect::new(move || {
        let count = drawn.get();
        if count < sheet.shown.read().len() {
            request_animation_frame(move || {
                drawn.try_set(count + ROWS_A_FRAME);
            });
        }
    });
    let rows = move || {
        let (drawn, current) = (drawn.get(), sheet.current.get());
        let is_drawn = |(index, place): &(usize, usize)| *index < drawn || Some(*place) == current;
        sheet.shown.get().into_iter().enumerate().filter(is_drawn).map(|(_, place)| place).collect::<Vec<_>>()
    };
    let pressed = move |event: ev::KeyboardEvent| {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let key = event.key();
        let key = if key.len() == 1 { key.to_ascii_lowercase() } else { key };
        let action = Action::EACH.into_iter().find(|action| action.key() == key && !event.repeat());
        match (sheet.destination(&key), action.zip(sheet.current.get_untracked())) {
            (Some(place), _) => sheet.go_to(place),
            (None, Some((action, place))) => sheet.act_on(place, action),
            (None, None) => return,
        }
        event.prevent_default();
    };
    let corrections = Memo::new(move |_| sheet.correctable().len());
    view! {
        <section class="claims" aria-label="Worksheet">
            <div class="claims-tools" data-tally=move || (!sheet.busy.get()).then(|| sheet.report.read().tally().to_string())>
                <Select label="Show" value=sheet.filter choices=filters />
                <button
                    hidden=move || { corrections.get() < 2 }
                    aria-disabled=move || sheet.busy.get().then_some("true")
                    on:click=move |_| sheet.accept_all()
                >
                    {move || format!("Accept {}", counted(corrections.get(), "correction"))}
                </button>
            </div>
            <ol class="plain-list" aria-label="Claims" on:keydown=pressed>
                <For each=rows key=|place| *place children=move |place| view! { <Row sheet place /> } />
            </ol>
            <p class="empty" hidden=move || sheet.current.get().is_some()>"No claims to show."</p>
            <p class="hint keys">{KEYS}</p>
        </section>
    }
}
