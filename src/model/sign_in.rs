//! Getting an OpenRouter key by signing in (OAuth with PKCE).

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Client, Endpoint, ModelError, ModelFault, failure::Failure};
use crate::{
    net::{ApiKey, address::with_query, fields::Fields},
    ports::{Ports, Random},
};

pub struct Start {
    /// Where to send the person. They come back to the callback with `?code=`.
    pub address: String,
    /// A secret to keep in this tab until then.
    pub verifier: String,
}

pub fn start(random: &dyn Random, endpoint: &Endpoint, callback: &str) -> Start {
    let mut secret = [0; 32];
    random.fill(&mut secret);
    let verifier = URL_SAFE_NO_PAD.encode(secret);
    let challenge = URL_SAFE_NO_PAD.encode(Sha256::digest(&verifier));
    let parameters = [("callback_url", callback), ("code_challenge", &challenge), ("code_challenge_method", "S256")];
    Start { address: with_query(&(endpoint.origin() + "/auth"), &parameters), verifier }
}

/// Exchanges the code for a key. A code works once, within ten minutes.
pub async fn finish(ports: &Ports, endpoint: &Endpoint, code: &str, verifier: &str) -> Result<ApiKey, ModelError> {
    let client = Client::new(ports.clone(), endpoint.clone(), None, 1);
    let body = json!({"code": code, "code_verifier": verifier, "code_challenge_method": "S256"});
    match client.ask("auth/keys", Some(&body)).await {
        Ok(reply) => ApiKey::parse(reply.text("key")).map_err(|_| client.explain(Failure::unreadable())),
        Err(failure) if matches!(failure.status, 400 | 401 | 403) => {
            let message = format!(
                "{} did not accept the sign-in, which works once and for ten minutes. Sign in again.",
                endpoint.name()
            );
            Err(ModelError { kind: ModelFault::BadKey, message })
        }
        Err(failure) => Err(client.explain(failure)),
    }
}
