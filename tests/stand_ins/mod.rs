//! Stand-ins for every outside service, as functions from a request to a reply. `server.rs` puts them on a port.

mod baseline;
pub mod exchange;
pub mod model;
pub mod profiles;
pub mod provider;
mod search;
mod sign_in;
pub mod wiki;

use exchange::{Reply, Request};

#[derive(Default)]
pub struct StandIns {
    pub wiki: wiki::Wiki,
    sign_in: sign_in::SignIn,
}

impl StandIns {
    /// A provider with a profile answers at its own address. Any other host name may stand for any service.
    pub fn answer(&mut self, request: &Request) -> Reply {
        if let Some(reply) = profiles::answer(request) {
            return reply;
        }
        match (request.method.as_str(), request.route()) {
            ("GET", "/w/api.php") => self.wiki.answer(request),
            ("POST", "/v1/chat/completions") => provider::complete(request, &self.wiki),
            ("GET", "/v1/models") => provider::models(request),
            ("GET", "/v1/key") => provider::key(request),
            ("GET", "/auth") => self.sign_in.authorise(request),
            ("POST", "/v1/auth/keys") => self.sign_in.exchange(request),
            ("POST", "/search" | "/extract") => search::tavily(request, &self.wiki),
            ("GET", path) if path.starts_with("/works") => search::open_alex(request, &self.wiki),
            _ => provider::error(404, "Not Found"),
        }
    }
}
