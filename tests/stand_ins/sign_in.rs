//! OpenRouter's sign-in with PKCE. The person always agrees, and each code works once.

use std::collections::HashMap;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{
    exchange::{Reply, Request},
    provider::error,
};

#[derive(Default)]
pub struct SignIn {
    issued: usize,
    challenges_by_code: HashMap<String, String>,
}

impl SignIn {
    pub fn authorise(&mut self, request: &Request) -> Reply {
        let [Some(callback), Some(challenge), Some(method)] =
            ["callback_url", "code_challenge", "code_challenge_method"].map(|name| request.parameter(name))
        else {
            return error(400, "callback_url, code_challenge and code_challenge_method are required");
        };
        if method != "S256" {
            return error(400, "Invalid code_challenge_method");
        }
        self.issued += 1;
        let code = format!("code-{}", self.issued);
        let (address, fragment) = callback.split_at(callback.find('#').unwrap_or(callback.len()));
        let joint = if address.contains('?') { '&' } else { '?' };
        let location = format!("{address}{joint}code={code}{fragment}");
        self.challenges_by_code.insert(code, challenge);
        Reply::new(302, "text/plain", Vec::new()).with_header("Location", &location)
    }

    pub fn exchange(&mut self, request: &Request) -> Reply {
        let body = request.json();
        let field = |name: &str| body[name].as_str().unwrap_or_default();
        if field("code_challenge_method") != "S256" {
            return error(400, "Invalid code_challenge_method");
        }
        let challenge = URL_SAFE_NO_PAD.encode(Sha256::digest(field("code_verifier")));
        if self.challenges_by_code.remove(field("code")) != Some(challenge) {
            return error(403, "Invalid code or code_verifier");
        }
        Reply::json(200, &json!({ "key": format!("sk-or-v1-signed-in-with-{}", field("code")) }))
    }
}
