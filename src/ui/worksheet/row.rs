//! One claim in the list. The one in hand is open, with its evidence and its buttons.

use footnote::report::{
    Claim,
    markup::{claim_evidence, claim_row},
};
use leptos::prelude::*;

use super::{action::Action, sheet::Sheet, text};
use crate::ui::report::{Formulas, fill};

const NOT_REPLACEABLE: &str = "This correction cannot be put in place automatically. Edit the text to make it.";
const EARLIER: &str = "Only the latest version of the report can be changed.";

#[component]
pub fn Row(sheet: Sheet, place: usize) -> impl IntoView {
    let claim = Memo::new(move |_| sheet.claims.read().get(place).cloned().unwrap_or_default());
    let is_open = Memo::new(move |_| sheet.current.get() == Some(place));
    let summary = fill(move || claim_row(place + 1, &claim.read(), &sheet.report.read_untracked().head.language));
    // A press also focuses, and a row that moved then would miss its click.
    let hold = move |_| {
        if is_open.get_untracked() {
            sheet.chosen.set(Some(place));
        }
    };
    view! {
        <li on:focusin=hold>
            <button
                class="claim-row"
                data-place=place
                node_ref=summary
                tabindex=move || if is_open.get() { "0" } else { "-1" }
                aria-expanded=move || is_open.get().to_string()
                on:click=move |_| sheet.go_to(place)
            />
            {move || is_open.get().then(|| view! { <Opened sheet place claim /> })}
        </li>
    }
}

#[component]
fn Opened(sheet: Sheet, place: usize, claim: Memo<Claim>) -> impl IntoView {
    let formulas = Formulas::new();
    let evidence =
        fill(move || formulas.set(&|setting| claim_evidence(setting, &claim.read(), &sheet.report.read().footnotes)));
    let button = move |action: Action| {
        view! {
            <button
                class=if action == Action::Accept { "small primary" } else { "small" }
                hidden=move || !action.is_offered(&claim.read(), &sheet.allowed.read())
                aria-disabled=move || (action.needs_the_checker() && sheet.busy.get()).then_some("true")
                aria-keyshortcuts=action.key()
                on:click=move |_| sheet.act_on(place, action)
            >
                {move || action.label(&claim.read())}
            </button>
        }
    };
    let obstacle = move || {
        let (claim, allowed) = (claim.read(), sheet.allowed.read());
        let is_stuck = claim.open_correction().is_some() && !Action::Accept.is_offered(&claim, &allowed);
        let why = if allowed.editable.is_some() { NOT_REPLACEABLE } else { EARLIER };
        is_stuck.then(|| view! { <p class="hint">{why}</p> })
    };
    view! {
        <div class="opened">
            <div class="row">
                {Action::EACH.map(button)}
                <button class="small quiet" on:click=move |_| text::focus_sentence(place)>"Show in the text"</button>
            </div>
            {obstacle}
            <div class="grounds" node_ref=evidence />
        </div>
    }
}
