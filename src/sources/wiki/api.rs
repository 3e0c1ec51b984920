//! Requests to MediaWiki's action API.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

use async_lock::OnceCell;
use serde_json::Value;

use super::{
    Wiki,
    site::{Place, Site},
    throttle::Throttle,
};
use crate::{
    net::{address::with_query, fields::Fields, transport::json_request},
    sources::{
        SourceError, SourceFault,
        service::{RATE_LIMIT_WAIT, Service, Setback},
    },
};

pub const SITE_INFO: [(&str, &str); 2] = [("meta", "siteinfo"), ("siprop", "general|rightsinfo")];
/// Stands for the status of an error that the API itself reports.
const API_ERROR: u16 = 0;
const USER_AGENT: &str = concat!("Footnote/", env!("CARGO_PKG_VERSION"));

/// What all runs share: the rate limit, and what each wiki has said of itself.
#[derive(Default)]
pub struct Wikis {
    throttle: Throttle,
    introduced: Cell<bool>,
    sites: RefCell<BTreeMap<Vec<String>, Rc<OnceCell<Site>>>>,
}

impl Wikis {
    pub(super) fn site(&self, folders: &[String]) -> Rc<OnceCell<Site>> {
        self.sites.borrow_mut().entry(folders.into()).or_default().clone()
    }
}

impl Wiki {
    pub(super) fn service(&self) -> Service<'_> {
        let name = if let Place::Other { name, .. } = &self.place { name } else { "Wikipedia" };
        Service { ports: &self.ports, name, key: None }
    }

    pub(super) fn is_wikimedia(&self) -> bool {
        !matches!(self.place, Place::Other { wikimedia: false, .. })
    }

    pub(super) async fn ask(&self, folder: &str, parameters: &[(&str, &str)]) -> Result<Value, SourceError> {
        self.service().retry(&|| Box::pin(self.send(folder, parameters))).await
    }

    /// Asks each folder in turn what wiki it holds.
    pub(super) async fn discover(&self, folders: &[String]) -> Result<Site, SourceError> {
        let parameters = [[("action", "query")].as_slice(), &SITE_INFO].concat();
        let service = self.service();
        let answered = Cell::new(false);
        for folder in folders {
            let probe = async || {
                let mut reply = self.send(folder, &parameters).await;
                if let Err(setback) = &mut reply {
                    answered.set(matches!(setback.status, Some(API_ERROR | 429 | 503)));
                    // To a browser, a 404 without CORS headers looks like a lost connection.
                    if folders.len() > 1 && setback.status.is_none() {
                        setback.retries = 0;
                    }
                }
                reply
            };
            match service.retry(&|| Box::pin(probe())).await.map(|reply| Site::read(folder, &reply)) {
                Ok(Some(site)) => return Ok(site),
                Err(error) if error.kind == SourceFault::Offline || answered.get() => return Err(error),
                _ => {}
            }
        }
        let advice = "It may be down, or closed to other sites' pages (CORS). Check the wiki address, or enter that of its api.php.";
        Err(service.error(SourceFault::Failed, "does not answer as a MediaWiki", "", advice))
    }

    async fn send(&self, folder: &str, parameters: &[(&str, &str)]) -> Result<Value, Setback> {
        let (wikis, clock) = (self.cache.wikis(), &*self.ports.clock);
        let parameters = [parameters, &[("format", "json"), ("formatversion", "2"), ("origin", "*")]].concat();
        let mut request = json_request(with_query(&format!("{folder}/api.php"), &parameters), None, None);
        let _slot = wikis.throttle.admit(clock, self.is_wikimedia()).await;
        // The header costs a preflight, so only one request carries it.
        if self.is_wikimedia() && !wikis.introduced.replace(true) {
            request.headers.push(("Api-User-Agent", format!("{USER_AGENT} ({})", self.ports.http.origin())));
        }
        let mut setback = match self.service().send(request).await.and_then(|reply| self.check(reply)) {
            Ok(reply) => return Ok(reply),
            Err(setback) => setback,
        };
        if matches!(setback.status, Some(429 | 503)) {
            wikis.throttle.pause(clock, setback.wait);
        } else if setback.status.is_none() && self.is_wikimedia() {
            // It may have been a 429 that the browser was not allowed to read.
            setback.wait = RATE_LIMIT_WAIT;
        } else if setback.status == Some(404) {
            setback.error.kind = SourceFault::Failed;
        }
        Err(setback)
    }

    /// The API reports its errors with status 200.
    fn check(&self, reply: Value) -> Result<Value, Setback> {
        let Some(error) = reply.get("error").or(reply.list("errors").first()) else { return Ok(reply) };
        let (code, words, service) = (error.text("code"), error.first_text(&["info", "text"]), self.service());
        let (kind, event, advice) = match code {
            "ratelimited" | "maxlag" | "cirrussearch-too-busy-error" => return Err(service.rate_limited(words, None)),
            "missingtitle" | "invalidtitle" | "pagecannotexist" => {
                (SourceFault::Missing, "has no such page", "Search for it instead.")
            }
            "nosuchrevid" => (SourceFault::Missing, "no longer has that revision", "Open the original."),
            "readapidenied" => (SourceFault::Failed, "is private", "Use a wiki that anyone may read."),
            _ => (SourceFault::Failed, "reported an error", "Try again later, or use another source."),
        };
        let mut setback = Setback::from(service.error(kind, event, words, advice));
        setback.status = Some(API_ERROR);
        setback.retries = usize::from(code.starts_with("internal_api_error") || code == "cirrussearch-backend-error");
        Err(setback)
    }
}
