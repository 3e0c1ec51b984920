//! The fact checker's worksheet: a text on one side, and its claims on the other.

mod action;
mod list;
mod row;
mod sheet;
mod text;

use std::sync::Arc;

use footnote::report::{Claim, Report};
use leptos::{ev, prelude::*};

pub use self::action::{Action, Allowed};
use self::{list::Claims, sheet::Sheet};

/// `children` show the report's text, whether or not the claims are `open` beside it.
#[component]
pub fn Worksheet(
    report: Memo<Arc<Report>>,
    busy: Memo<bool>,
    open: RwSignal<bool>,
    allowed: Memo<Allowed>,
    act: Callback<(Action, Vec<Claim>)>,
    children: Children,
) -> impl IntoView {
    let sheet = Sheet::new(report, busy, allowed, act);
    let clicked = move |event: ev::MouseEvent| {
        if let Some(place) = text::clicked(&event, open.get_untracked()) {
            open.set(true);
            sheet.go_to(place);
        }
    };
    // By the next frame the text and the rows have been drawn.
    Effect::new(move || {
        report.track();
        let place = open.get().then(|| sheet.current.get()).flatten();
        request_animation_frame(move || text::mark(place));
    });
    let chosen = Memo::new(move |_| sheet.chosen.get());
    Effect::new(move || {
        if let Some(place) = chosen.get() {
            request_animation_frame(move || text::reveal(place));
        }
    });
    view! {
        <div class="worksheet" class:open=open>
            <div class="sides">
                <Show when=move || open.get()><Claims sheet /></Show>
                <div class="text" on:click=clicked>{children()}</div>
            </div>
        </div>
    }
}

#[component]
pub fn WorksheetSwitch(open: RwSignal<bool>) -> impl IntoView {
    view! {
        <button aria-pressed=move || open.get().to_string() on:click=move |_| open.set(!open.get_untracked())>
            "Worksheet"
        </button>
    }
}
