//! A modal dialog. The browser traps the focus, closes it on Escape and hands the focus back.

use leptos::{html, prelude::*};

use super::back::closes_on_back;

/// Its contents exist only while it is open, so their labels never clash with the page's.
#[component]
pub fn Dialog(
    title: &'static str,
    open: RwSignal<bool>,
    /// A tall panel at the side, for long contents.
    #[prop(optional)]
    drawer: bool,
    children: ChildrenFn,
) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    closes_on_back(open.into(), Callback::new(move |()| open.set(false)));
    let contents = move || {
        open.get().then(|| {
            view! {
                <div class="dialog-head row spread">
                    <h2>{title}</h2>
                    <button class="quiet" on:click=move |_| open.set(false)>"Close"</button>
                </div>
                <div class="dialog-body stack">{children()}</div>
            }
        })
    };
    Effect::new(move || match (element.get(), open.get()) {
        (Some(dialog), true) if !dialog.open() => drop(dialog.show_modal()),
        (Some(dialog), false) => dialog.close(),
        _ => {}
    });
    // The event comes late, by when the dialog may be open again or gone.
    let closed = move |_| {
        if element.try_get_untracked().flatten().is_some_and(|dialog| !dialog.open()) && open.get_untracked() {
            open.set(false);
        }
    };
    view! {
        <dialog node_ref=element class:drawer=drawer aria-label=move || open.get().then_some(title) on:close=closed>
            {contents}
        </dialog>
    }
}
