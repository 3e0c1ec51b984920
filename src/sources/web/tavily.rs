//! Tavily's search, with the person's key.

use serde_json::{Value, json};

use super::{Found, HITS};
use crate::{
    model::{Attempt, ModelError, ModelFault, Usage, Watcher, WebSearch},
    net::{ApiKey, fields::Fields, transport::json_request},
    ports::{Ports, Request},
    sources::{
        SourceError, SourceFault,
        service::{Service, Setback},
    },
};

pub const TAVILY: &str = "https://api.tavily.com";

/// A basic search takes one credit, counted here at the pay-as-you-go price.
const SEARCH_FEE: Usage = Usage { input: 0, output: 0, cost: Some(0.008) };

#[derive(Clone)]
pub struct Tavily {
    pub ports: Ports,
    pub key: ApiKey,
    pub address: String,
}

impl Tavily {
    pub(super) async fn search(
        &self,
        terms: &str,
        sites: &WebSearch,
        since_year: Option<i32>,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Found>, SourceError> {
        let mut body = json!({
            "query": terms, "search_depth": "basic", "max_results": HITS, "include_raw_content": true,
            "include_domains": sites.include, "exclude_domains": sites.exclude,
        });
        if let Some((body, year)) = body.as_object_mut().zip(since_year) {
            body.insert("start_date".into(), format!("{:04}-01-01", year.clamp(1, 9_999)).into());
        }
        let (service, request) = (self.service(), self.request("search", &body));
        let reply = service.retry(&|| Box::pin(self.pay_and_send(request.clone(), watcher))).await?;
        Ok(service.results(&reply)?.iter().map(|result| self.read_result(result)).collect())
    }

    /// The page as it is now.
    pub(super) async fn extract(&self, url: &str) -> Result<Found, SourceError> {
        let reply = self.service().get(&self.request("extract", &json!({"urls": [url]}))).await?;
        let page = self.service().results(&reply)?.first().map(|result| self.read_result(result));
        page.ok_or_else(|| self.cannot_read(reply.text("failed_results.0.error")))
    }

    pub(super) fn cannot_read(&self, words: &str) -> SourceError {
        self.service().error(SourceFault::Missing, "could not read the page", words, "Search for it again.")
    }

    async fn pay_and_send(&self, request: Request, watcher: &dyn Watcher) -> Result<Value, Setback> {
        let service = self.service();
        if !watcher.sending(SEARCH_FEE).await {
            let event = "was not asked, because the search could pass a limit";
            return Err(service.error(SourceFault::Declined, event, "", "Raise the limit to go on.").into());
        }
        let sent = self.ports.clock.now();
        let reply = service.send(request).await;
        let (usage, error) = match &reply {
            Ok(_) => (Some(SEARCH_FEE), None),
            Err(Setback { error, status, .. }) => {
                let kind = match error.kind {
                    SourceFault::Offline => ModelFault::Offline,
                    SourceFault::RateLimited => ModelFault::RateLimited,
                    _ => ModelFault::Provider,
                };
                let refused = status.is_some_and(|status| status >= 400) || kind == ModelFault::Offline;
                (refused.then_some(Usage::NOTHING), Some(ModelError { kind, message: error.message.clone() }))
            }
        };
        watcher.ended(Attempt { sent, first_token: None, ended: self.ports.clock.now(), usage, error });
        reply
    }

    fn read_result(&self, result: &Value) -> Found {
        let whole = !result.text("raw_content").trim().is_empty();
        let [url, title, text] = ["url", "title", if whole { "raw_content" } else { "content" }]
            .map(|field| self.key.scrub_prose(result.text(field)));
        Found { url, title, text, whole }
    }

    fn request(&self, route: &str, body: &Value) -> Request {
        json_request(format!("{}/{route}", self.address), Some(&self.key), Some(body))
    }

    fn service(&self) -> Service<'_> {
        Service { ports: &self.ports, name: "Tavily", key: Some(&self.key) }
    }
}
