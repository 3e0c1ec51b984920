//! The masthead, and the screen that the address names.

use footnote::research::Job;
use gloo_events::EventListener;
use leptos::{html, prelude::*};

use super::{
    ask::Ask,
    history::History,
    library::LibraryScreen,
    route::Route,
    run::RunView,
    settings::SettingsDialog,
    sign_in,
    state::{self, app},
    transfer::{ImportOffer, PrivateExportDialog},
    widgets::{follow_back, guard_double_clicks},
};

#[component]
pub fn Frame() -> impl IntoView {
    state::open();
    sign_in::come_back();
    offer_new_releases();
    follow_back();
    guard_double_clicks();
    let route = RwSignal::new(Route::current());
    let main = NodeRef::<html::Main>::new();
    EventListener::new(&window(), "hashchange", move |_| {
        let next = Route::current();
        if route.get_untracked() != next {
            // Reading starts again at the new screen, unless that screen then asks for the focus.
            if let Some(main) = main.get_untracked() {
                let _ = main.focus();
            }
            window().scroll_to_with_x_and_y(0.0, 0.0);
            route.set(next);
        }
    })
    .forget();
    let link = move |to: Route, label: &'static str| {
        let href = to.href();
        let current = move || (route.get() == to).then_some("page");
        view! { <a class="button quiet" href=href aria-current=current>{label}</a> }
    };
    view! {
        <header class="masthead">
            <div class="page row spread">
                <a class="brand" href=Route::Ask.href()>"Footnote"</a>
                <nav class="row">
                    {link(Route::Ask, "New")}
                    {link(Route::History, "History")}
                    {link(Route::Library, "Library")}
                    <button class="quiet" on:click=|_| app().settings_open.set(true)>"Settings"</button>
                </nav>
            </div>
        </header>
        <ImportOffer in_settings=false />
        <main node_ref=main tabindex="-1">
            <For each=move || [route.get()] key=Route::href children=screen />
        </main>
        <SettingsDialog />
        <PrivateExportDialog />
        {app().toasts.view()}
    }
}

/// Keyed by its address, so that no element or state passes from one screen to the next.
fn screen(route: Route) -> AnyView {
    match route {
        Route::Ask => view! { <Ask job=Job::Research /> }.into_any(),
        Route::Check => view! { <Ask job=Job::CheckText /> }.into_any(),
        Route::Run(id) => view! { <RunView id /> }.into_any(),
        Route::History => view! { <History /> }.into_any(),
        Route::Library => view! { <LibraryScreen /> }.into_any(),
    }
}

/// `web/releases.js` raises the event.
fn offer_new_releases() {
    EventListener::once(&window(), "release-waiting", |_| {
        let text = "A new release is ready. It starts when you reload with no other Footnote tab open.";
        app().toasts.offer(text, "Reload", || drop(location().reload()));
    })
    .forget();
}
