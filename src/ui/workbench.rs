//! The part of the page that loads on first use: the desk, the agents, and every screen but the first.
//!
//! The build splits the WebAssembly at [`open`]. Code lands in the first load if the first screen can reach it by any
//! other way, so that screen goes through [`Workbench`] and never names the desk.

use footnote::{
    browser::platform::is_sealed,
    desk::{Brief, Desk, Host},
    evidence::SourceKind,
    ports::Pending,
};
use futures::FutureExt;
use gloo_events::EventListener;
use leptos::{prelude::*, task::spawn_local};
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::{
    app,
    ask::EarlierNotes,
    crash,
    format::moment,
    history::{History, Recent},
    library::{self, AddDocuments, LibraryScreen},
    run::RunView,
    run_changes,
    settings::Data,
    transfer::PrivateExportDialog,
};

const UNREACHABLE: &str = "The rest of Footnote could not be loaded. Check the connection and try again, or reload.";

/// A view that the workbench draws.
#[derive(Clone)]
pub enum Piece {
    Run(String),
    History,
    Library,
    Recent,
    EarlierNotes { question: RwSignal<String>, from: RwSignal<Option<String>> },
    AddDocuments,
    Data,
    PrivateExport,
}

/// Pointers rather than calls, because a call would pull its code into the first load.
#[derive(Clone, Copy)]
pub struct Workbench {
    draw: fn(Piece) -> AnyView,
    /// Gives the new run's id.
    pub start: fn(Brief) -> Pending<'static, Result<String, String>>,
    pub wake: fn(),
    pub heard: fn(String),
    pub halt: fn(),
}

/// `None` until it has been asked for and has loaded, or has failed to.
pub type Loaded = RwSignal<Option<Result<Workbench, String>>>;

/// Loads it if need be. A failure is not remembered, so the next call tries again.
pub async fn workbench() -> Result<Workbench, String> {
    if let Some(workbench) = if_loaded() {
        return Ok(workbench);
    }
    let outcome = open().await.map_err(|_| UNREACHABLE.to_owned());
    if if_loaded().is_none() {
        app().workbench.set(Some(outcome.clone()));
        outcome.iter().for_each(|workbench| (workbench.wake)());
    }
    outcome
}

pub fn if_loaded() -> Option<Workbench> {
    app().workbench.get_untracked()?.ok()
}

pub fn load() {
    spawn_local(workbench().map(drop));
}

/// Loads it at once for a person who has runs, and for a newcomer at the first touch: typing a question hides the wait.
pub fn load_when_wanted() {
    for event in ["pointerdown", "keydown", "input"] {
        EventListener::once(&window(), event, |_| load()).forget();
    }
    spawn_local(async {
        if Desk::has_runs(&app().ports).await {
            load();
        }
    });
}

/// Shows nothing until something else has asked for the workbench.
pub fn once_loaded(piece: Piece) -> impl IntoView {
    move || {
        let workbench = app().workbench.get()?.ok()?;
        Some(untrack(|| (workbench.draw)(piece.clone())))
    }
}

/// Asks for the workbench, and says so while it is on its way.
pub fn wanted(piece: Piece) -> AnyView {
    load();
    let waiting = || match app().workbench.get() {
        None => view! { <p class="empty" role="status">"Loading…"</p> }.into_any(),
        Some(Err(problem)) => view! {
            <div class="column notice bad row spread" role="alert">
                <p>{problem}</p>
                <button class="small" on:click=|_| load()>"Try again"</button>
            </div>
        }
        .into_any(),
        Some(Ok(_)) => ().into_any(),
    };
    (waiting, once_loaded(piece)).into_any()
}

#[wasm_split(workbench, fallible)]
fn open() -> Result<Workbench, SplitLoaderError> {
    Ok(Workbench {
        draw,
        start: |brief| start(brief).boxed_local(),
        wake: || spawn_local(desk().wake()),
        heard: |id| spawn_local(async move { desk().heard(&id).await }),
        halt: || desk().halt(),
    })
}

fn draw(piece: Piece) -> AnyView {
    match piece {
        Piece::Run(id) => view! { <RunView id /> }.into_any(),
        Piece::History => History().into_any(),
        Piece::Library => LibraryScreen().into_any(),
        Piece::Recent => Recent().into_any(),
        Piece::EarlierNotes { question, from } => view! { <EarlierNotes question from /> }.into_any(),
        Piece::AddDocuments => AddDocuments().into_any(),
        Piece::Data => Data().into_any(),
        Piece::PrivateExport => PrivateExportDialog().into_any(),
    }
}

async fn start(brief: Brief) -> Result<String, String> {
    if brief.options.sources.contains(&SourceKind::Documents) {
        library::all_added().await;
    }
    Ok(desk().start(brief).await?.id().to_owned())
}

/// For the workbench's own views. It outlives the routes, so that moving between screens never stops a run.
pub fn desk() -> &'static Desk {
    thread_local! {
        static DESK: &'static Desk = Box::leak(Box::new(open_desk()));
    }
    DESK.with(|desk| *desk)
}

fn open_desk() -> Desk {
    let host = Host {
        connect: Box::new(|options| app().setup.connections.services(options)),
        spawn: Box::new(spawn_local),
        announce: Box::new(|id| app().other_tabs.post(id)),
    };
    let opened = Desk::new(app().ports.clone(), host);
    // Another tab began to forget everything before this part had loaded.
    if is_sealed() {
        opened.halt();
    }
    EventListener::new(&window(), "pagehide", |_| {
        if !crash::has_happened() {
            desk().leaving();
        }
    })
    .forget();
    spawn_local(run_changes::follow(opened.changes()));
    // The first use of dates in the person's locale takes tens of milliseconds, better spent now than at Start.
    spawn_local(async { drop(moment(0)) });
    // `web/releases.js` then has this part kept for offline use.
    let _ = web_sys::Event::new("workbench-opened").and_then(|event| window().dispatch_event(&event));
    opened
}
