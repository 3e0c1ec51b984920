//! The model and the wiki that a run goes on with: its own, or those that Settings now holds.

use footnote::{
    desk::OpenRun,
    evidence::SourceKind,
    model::Endpoint,
    ports::Pending,
    research::{Models, Options},
};
use leptos::prelude::*;

use super::live::Live;
use crate::ui::{
    state::{app, provider, setup},
    widgets::{Check, Hint},
};

/// What has let the run down, and so may have been mended in Settings.
#[derive(Clone, Copy, PartialEq)]
pub enum Failed {
    Nothing,
    Model,
    Source,
}

#[derive(Clone, Copy)]
pub struct ConnectionChoice {
    live: Live,
    failed: Failed,
    /// What Settings holds, in words; empty if that is what the run already uses.
    offer: Memo<String>,
    is_taken: RwSignal<bool>,
}

impl ConnectionChoice {
    /// The offer is taken once the person changes Settings, and from the start if it replaces only what failed.
    pub fn new(live: Live, failed: Failed) -> Self {
        let offer = Memo::new(move |_| {
            let own = &live.state().request.options;
            from_settings(own).map(|other| describe(&other)).filter(|other| *other != describe(own)).unwrap_or_default()
        });
        let is_expected = move |is_fresh: bool| {
            let state = live.state();
            let own = &state.request.options;
            from_settings(own).is_some_and(|other| {
                // Passages from the person's documents go to another provider only by their own tick.
                let is_safe = other.endpoint == own.endpoint || !state.evidence.holds_private_text();
                let mends = match failed {
                    Failed::Nothing => false,
                    Failed::Model => other.models.is_some() && other.wiki == own.wiki,
                    Failed::Source => describe(&Options { wiki: own.wiki.clone(), ..other }) == describe(own),
                };
                is_safe && (is_fresh || mends)
            })
        };
        let is_taken = RwSignal::new(is_expected(false));
        Effect::new(move |last: Option<()>| {
            offer.track();
            if last.is_some() {
                is_taken.set(untrack(|| is_expected(app().settings_open.get())));
            }
        });
        Self { live, failed, offer, is_taken }
    }

    pub fn decline(self) {
        self.is_taken.set(false);
    }

    pub fn options(self) -> Options {
        let own = &self.live.state().request.options;
        let is_wanted = if self.offer.read().is_empty() {
            // The same models may have another context now. Until their list has loaded, the run knows more of them.
            self.failed == Failed::Model && !provider().listing().catalog.models.is_empty()
        } else {
            self.is_taken.get()
        };
        let options = from_settings(own).filter(|_| is_wanted).unwrap_or_else(|| own.clone());
        setup().on_this_device(options)
    }
}

/// Gives the run these options if they are new, and then goes on.
pub fn configure_then(
    run: OpenRun,
    options: Options,
    next: Pending<'static, Result<(), String>>,
) -> Pending<'static, Result<(), String>> {
    Box::pin(async move {
        if options != run.state().request.options {
            run.configure(options).await?;
        }
        next.await
    })
}

/// Shown only when there is a choice, or when `always`.
#[component]
pub fn ConnectionOffer(connection: ConnectionChoice, #[prop(optional)] always: bool) -> impl IntoView {
    let ConnectionChoice { live, offer, is_taken, .. } = connection;
    let own = Signal::derive(move || format!("This run uses {}.", describe(&live.state().request.options)));
    let set = Callback::new(move |to| is_taken.set(to));
    let choice = move || {
        let offer = Some(offer.get()).filter(|offer| !offer.is_empty())?;
        Some(view! {
            <Hint text="Your settings now differ from that." />
            <Check label=format!("Go on with {offer} instead") checked=is_taken.into() set />
        })
    };
    view! {
        <Show when=move || always || !offer.read().is_empty()>
            <div><Hint text=own /> {choice}</div>
        </Show>
    }
}

fn from_settings(own: &Options) -> Option<Options> {
    let Options { endpoint, models, wiki, is_keyless, .. } = provider().run_options().ok()?;
    // A run never loses its model for want of a key.
    Some(if is_keyless { Options { wiki, ..own.clone() } } else { Options { endpoint, models, wiki, ..own.clone() } })
}

/// Names every model and address that these options would contact.
pub fn describe(options: &Options) -> String {
    let models = match &options.models {
        None => "quotes only".to_owned(),
        Some(Models { main, reader, writer, checker, fallback, searcher }) => {
            let roles = [
                (reader, "to read"),
                (writer, "to write"),
                (checker, "to check"),
                (fallback, "in reserve"),
                (searcher, "to start web searches"),
            ];
            let others = roles.iter().filter_map(|(model, role)| Some(format!(", {} {role}", model.as_ref()?.id)));
            let is_openrouter = Endpoint::parse(&options.endpoint).is_ok_and(|endpoint| endpoint.is_openrouter());
            let place = if is_openrouter { "OpenRouter" } else { &options.endpoint };
            format!("{}{} at {place}", main.id, others.collect::<String>())
        }
    };
    match options.wiki.trim() {
        _ if !options.sources.contains(&SourceKind::Wiki) => models,
        "" => format!("{models}, and Wikipedia"),
        wiki => format!("{models}, and the wiki at {wiki}"),
    }
}
