//! The masthead, and the screen that the address names.

use leptos::{ev, html, prelude::*};

use super::{
    app,
    route::{Route, set_title},
};

#[component]
pub fn Frame() -> impl IntoView {
    let app = app();
    if let Some(loading) = document().get_element_by_id("loading") {
        loading.remove();
    }
    let route = RwSignal::new(Route::current());
    let main = NodeRef::<html::Main>::new();
    window_event_listener(ev::hashchange, move |_| {
        let next = Route::current();
        if route.get_untracked() != next {
            window().scroll_to_with_x_and_y(0.0, 0.0);
            // Reading starts again at the new screen, unless that screen then asks for the focus.
            if let Some(main) = main.get_untracked() {
                let _ = main.focus();
            }
            route.set(next);
        }
    });
    let link = move |to: Route, label: &'static str, wide_only: bool| {
        let href = to.href();
        let current = move || (route.get() == to).then_some("page");
        view! { <a class="button quiet" class:wide-only=wide_only href=href aria-current=current>{label}</a> }
    };
    let settings_open = app.settings_open;
    view! {
        <header class="masthead">
            <div class="page row spread">
                <a class="brand" href=Route::Ask.href()>"Footnote"</a>
                <nav class="row">
                    {link(Route::Ask, "New", true)}
                    {link(Route::History, "History", false)}
                    {link(Route::Library, "Library", false)}
                    <button class="quiet" on:click=move |_| settings_open.set(true)>"Settings"</button>
                </nav>
            </div>
        </header>
        <main node_ref=main tabindex="-1">{move || screen(route.get())}</main>
        {app.toasts.view()}
    }
}

fn screen(_route: Route) -> AnyView {
    set_title("Library");
    ().into_any()
}
