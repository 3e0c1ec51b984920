//! The real model that an evaluation calls.

use footnote::{
    model::{Client, Endpoint, ModelInfo},
    net::ApiKey,
    ports::Ports,
};

/// The key is read from here, so that it stays out of the shell's history and the process list.
const KEY_VARIABLE: &str = "FOOTNOTE_KEY";

pub async fn connect(ports: &Ports, endpoint: &str, model: &str) -> Result<(Client, ModelInfo), String> {
    let key = std::env::var(KEY_VARIABLE).ok().map(|key| ApiKey::parse(&key)).transpose()?;
    let client =
        Client::new(ports.clone(), Endpoint::parse(endpoint)?, key, footnote::research::Options::default().concurrency);
    let listed = client.models().await.map_err(|error| format!("{error} A key goes in {KEY_VARIABLE}."))?;
    let model = listed.into_iter().find(|listed| listed.id == model).unwrap_or_else(|| ModelInfo::unlisted(model));
    Ok((client, model))
}
