//! An endpoint's list of models, kept so that a run never waits for it.

use serde::{Deserialize, Serialize};

use crate::{
    model::{Client, Endpoint, ModelError, ModelInfo},
    ports::{Millis, Ports, Write},
};

const FRESH_FOR: Millis = 24 * 60 * 60 * 1_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    fetched: Millis,
    pub models: Vec<ModelInfo>,
}

impl Catalog {
    pub async fn stored(ports: &Ports, endpoint: &Endpoint) -> Option<Self> {
        serde_json::from_str(&ports.durable.get(&key(endpoint)).await.ok()??).ok()
    }

    pub async fn fetch(ports: &Ports, client: &Client) -> Result<Self, ModelError> {
        let catalog = Self { models: client.models().await?, fetched: ports.clock.now() };
        if let Ok(text) = serde_json::to_string(&catalog) {
            // Only a cache: without it, the next visit fetches the list again.
            let _ = ports.durable.write(vec![Write::Put(key(client.endpoint()), text)]).await;
        }
        Ok(catalog)
    }

    pub fn is_fresh(&self, now: Millis) -> bool {
        now.abs_diff(self.fetched) < FRESH_FOR
    }

    /// The models whose id or name has every word of `search`, whatever its case.
    pub fn matching(&self, search: &str, free_only: bool) -> Vec<&ModelInfo> {
        let search = search.to_lowercase();
        let matches = |model: &&ModelInfo| {
            let text = format!("{} {}", model.id, model.name).to_lowercase();
            (model.is_free() || !free_only) && search.split_whitespace().all(|word| text.contains(word))
        };
        self.models.iter().filter(matches).collect()
    }
}

fn key(endpoint: &Endpoint) -> String {
    format!("cache/models/{}", endpoint.as_str())
}
