//! What the chosen endpoint says of its models and of the key.
//!
//! Nothing here follows the Endpoint field as it is typed, because half an address is somebody else's.

use std::sync::Arc;

use footnote::{
    desk::settings::Catalog,
    model::{Account, Client, Endpoint, ModelError},
    research::Options,
};
use leptos::{prelude::*, task::spawn_local};

use super::{app::app, device::on_device, setup::setup};

#[derive(Clone, Default)]
pub struct Listing {
    endpoint: Option<Endpoint>,
    pub catalog: Arc<Catalog>,
    pub loading: bool,
    pub error: Option<String>,
}

/// What the endpoint said of a key.
struct KeyStatus {
    endpoint: Endpoint,
    account: Result<Account, ModelError>,
}

#[derive(Clone, Copy, Default)]
pub struct Provider {
    listing: RwSignal<Listing>,
    key_status: RwSignal<Option<KeyStatus>>,
    /// Counts key changes, so that a late answer about an earlier key is dropped.
    key_edition: StoredValue<u32>,
}

pub fn provider() -> Provider {
    thread_local! {
        static PROVIDER: Provider = Provider::default();
    }
    PROVIDER.with(|provider| *provider)
}

/// A client of the endpoint in Settings.
pub fn client() -> Result<Client, String> {
    let concurrency = setup().settings.with_untracked(|settings| settings.options.concurrency);
    Ok(setup().connections.client(&setup().endpoint.get_untracked()?, concurrency))
}

impl Provider {
    /// Empty until the current endpoint's list has been asked for.
    pub fn listing(self) -> Listing {
        Some(self.listing.get()).filter(|listing| listing.endpoint == setup().endpoint.get().ok()).unwrap_or_default()
    }

    /// The options of a run that starts now, from what is known of the models without waiting.
    pub fn run_options(self) -> Result<Options, String> {
        setup().keys_changed.track();
        on_device().changed.track();
        setup().settings.with(|settings| setup().connections.new_run(settings, &self.listing().catalog.models))
    }

    /// Waits a little for a list that is on its way, since without prices no money can be reserved against the cap.
    pub async fn prices_known(self) {
        const TRIES: usize = 200;
        let is_awaited =
            || Some(self.listing()).is_some_and(|listing| listing.loading && listing.catalog.models.is_empty());
        for _ in (0..TRIES).take_while(|_| untrack(is_awaited)) {
            app().ports.clock.sleep(20).await;
        }
    }

    pub fn has_account(self) -> bool {
        self.key_status.with_untracked(Option::is_some)
    }

    pub fn account(self) -> Option<Result<Account, ModelError>> {
        let endpoint = setup().endpoint.get().ok()?;
        self.key_status
            .with(|key_status| Some(key_status.as_ref().filter(|it| it.endpoint == endpoint)?.account.clone()))
    }

    /// Gets ready for a run, if the person has chosen an endpoint. OpenRouter is chosen by giving it a key.
    pub fn prepare(self) {
        if untrack(|| !setup().has_no_model()) {
            self.load_models(false);
            self.load_account();
        }
    }

    pub fn load_models(self, afresh: bool) {
        let Ok(client) = client() else { return };
        let (endpoint, known) = (client.endpoint().clone(), untrack(|| self.listing()));
        if known.loading && !afresh {
            return;
        }
        self.listing.set(Listing { endpoint: Some(endpoint.clone()), loading: true, error: None, ..known.clone() });
        spawn_local(async move {
            let ports = &app().ports;
            let mut listing = Listing { endpoint: Some(endpoint.clone()), loading: true, error: None, ..known };
            if listing.catalog.models.is_empty() {
                listing.catalog = Arc::new(Catalog::stored(ports, &endpoint).await.unwrap_or_default());
                self.show(listing.clone());
            }
            // A local server's list changes whenever the person downloads a model.
            if afresh || endpoint.is_local() || !listing.catalog.is_fresh(ports.clock.now()) {
                match Catalog::fetch(ports, &client).await {
                    Ok(catalog) => listing.catalog = Arc::new(catalog),
                    Err(error) => listing.error = Some(error.message),
                }
            }
            self.show(Listing { loading: false, ..listing });
        });
    }

    fn show(self, listing: Listing) {
        if self.listing.with_untracked(|shown| shown.endpoint == listing.endpoint) {
            self.listing.set(listing);
        }
    }

    pub fn load_account(self) {
        let Some(client) = client().ok().filter(|client| client.endpoint().is_openrouter()) else { return };
        if untrack(|| setup().lacks_key()) {
            return;
        }
        let edition = self.key_edition.get_value();
        spawn_local(async move {
            let account = client.account().await;
            if self.key_edition.get_value() == edition {
                self.key_status.set(Some(KeyStatus { endpoint: client.endpoint().clone(), account }));
            }
        });
    }

    pub fn forget_account(self) {
        self.key_edition.update_value(|edition| *edition = edition.wrapping_add(1));
        self.key_status.set(None);
    }
}
