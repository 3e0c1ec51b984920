//! The open web, through a search service that returns the text of the pages it finds.

mod tavily;
mod text;

use std::rc::Rc;

pub use tavily::TAVILY;
use tavily::Tavily;

use super::{
    Freshness, Hit, PageCache, Query, Source, SourceError, SourceFault,
    service::{linkable, short_id},
};
use crate::{
    evidence::{Document, Origin, SourceKind, guess_language},
    model::{Client, ModelError, ModelFault, ModelInfo, Watcher, WebSearch},
    net::{ApiKey, address::Address, transport::quotable},
    ports::{Pending, Ports},
};

/// Tavily refuses a longer query.
const MAX_QUERY_CHARS: usize = 400;
const HITS: usize = 5;

/// A locator is an id and an address, because two searches can return different excerpts of one page.
#[derive(Clone)]
pub struct Web {
    ports: Ports,
    cache: PageCache,
    engine: Engine,
}

#[derive(Clone)]
enum Engine {
    Tavily(Tavily),
    OpenRouter(Client, Rc<ModelInfo>),
}

struct Found {
    url: String,
    title: String,
    /// Markdown.
    text: String,
    /// Whether `text` is the whole page, not excerpts of it.
    whole: bool,
}

impl Web {
    /// `address` is [`TAVILY`], or that of a stand-in.
    pub fn tavily(ports: Ports, cache: PageCache, key: ApiKey, address: &str) -> Self {
        Self { engine: Engine::Tavily(Tavily { ports: ports.clone(), key, address: address.into() }), ports, cache }
    }

    /// `model` only starts each search, so the cheapest one that takes tools will do.
    pub fn openrouter(ports: Ports, cache: PageCache, client: Client, model: ModelInfo) -> Self {
        Self { ports, cache, engine: Engine::OpenRouter(client, Rc::new(model)) }
    }

    async fn find(&self, query: &Query, watcher: &dyn Watcher) -> Result<Vec<Hit>, SourceError> {
        let terms: String = query.terms.trim().chars().take(MAX_QUERY_CHARS).collect();
        let sites = WebSearch { include: hosts(&query.sites.include)?, exclude: hosts(&query.sites.exclude)? };
        let found = match &self.engine {
            _ if terms.is_empty() => Vec::new(),
            Engine::Tavily(tavily) => tavily.search(&terms, &sites, query.since_year, watcher).await?,
            Engine::OpenRouter(client, model) => {
                let pages = client.search_web(model, &terms, &sites, watcher).await.map_err(search_failed)?;
                pages
                    .into_iter()
                    .map(|page| Found { url: page.url, title: page.title, text: page.excerpts, whole: false })
                    .collect()
            }
        };
        let allowed = |page: &&Found| {
            let within =
                |hosts: &[String]| linkable(&page.url).is_some_and(|at| hosts.iter().any(|host| at.is_within(host)));
            (sites.include.is_empty() || within(&sites.include)) && !within(&sites.exclude)
        };
        let mut pages: Vec<(String, Rc<Document>)> = Vec::new();
        for page in found.iter().filter(allowed) {
            let is_new = pages.iter().all(|(_, known)| known.origin.url.as_ref() != Some(&page.url));
            if pages.len() < HITS
                && is_new
                && let Some(document) = self.read_found(page).await
            {
                pages.push((cache_key(&document.origin.locator), document));
            }
        }
        self.cache.keep(&pages).await;
        Ok(pages.iter().map(|(_, page)| Hit::of(page)).collect())
    }

    /// A page that a search found, if it is still stored. It needs no key.
    pub async fn stored(cache: &PageCache, locator: &str) -> Result<Rc<Document>, SourceError> {
        cache.read(&cache_key(locator), Freshness::Stored, Box::pin(std::future::pending())).await
    }

    async fn fetch(&self, locator: &str) -> Result<Rc<Document>, SourceError> {
        let Engine::Tavily(tavily) = &self.engine else {
            let message =
                "OpenRouter's web search cannot fetch a page again. Add a Tavily key in Settings, or ask again.".into();
            return Err(SourceError { kind: SourceFault::Failed, message });
        };
        let url = locator.split_once(' ').map_or(locator, |(_, url)| url);
        let mut page = tavily.extract(url).await?;
        if let Some(known) = self.cache.stored(&cache_key(locator)).await {
            page.title = known.origin.title.clone();
        }
        let document = self.read_found(&page).await.ok_or_else(|| tavily.cannot_read(""))?;
        self.cache.keep(&[(cache_key(&document.origin.locator), document.clone())]).await;
        Ok(document)
    }

    /// `None` for a page with no text, or with an address that cannot be linked to.
    async fn read_found(&self, page: &Found) -> Option<Rc<Document>> {
        let host = linkable(&page.url)?.host.trim_start_matches("www.").to_owned();
        let id = short_id(&[&page.url, &page.text]);
        let origin = Origin {
            locator: format!("{id} {}", page.url),
            id,
            kind: SourceKind::Web,
            title: quotable(if page.title.trim().is_empty() { &page.url } else { &page.title }, None),
            publisher: host,
            language: guess_language(&page.text).into(),
            url: Some(page.url.clone()),
            retrieved: self.ports.clock.now(),
            ..Origin::default()
        };
        let document = text::read(&page.text, page.whole, origin, &*self.ports.clock).await;
        (!document.sentences.is_empty()).then(|| Rc::new(document))
    }
}

impl Source for Web {
    fn search<'a>(&'a self, query: &'a Query, watcher: &'a dyn Watcher) -> Pending<'a, Result<Vec<Hit>, SourceError>> {
        Box::pin(self.find(query, watcher))
    }

    fn read<'a>(&'a self, locator: &'a str, freshness: Freshness) -> Pending<'a, Result<Rc<Document>, SourceError>> {
        Box::pin(async move {
            let key = cache_key(locator);
            // The locator names one text that was paid for, so that text does not expire.
            if freshness == Freshness::Recent
                && let Some(page) = self.cache.stored(&key).await
            {
                return Ok(page);
            }
            self.cache.read(&key, freshness, Box::pin(self.fetch(locator))).await
        })
    }
}

fn cache_key(locator: &str) -> String {
    format!("web/{locator}")
}

/// Host names, from sites typed as `https://www.example.org/page`, `*.example.org` or `.edu`.
fn hosts(sites: &[String]) -> Result<Vec<String>, SourceError> {
    let host = |site: &String| {
        let bare = site.split_once("://").map_or(site.trim(), |(_, rest)| rest).trim_start_matches("site:");
        match Address::parse(&format!("https://{}", bare.trim_start_matches(['*', '.']))) {
            Ok(address) => Ok(address.host.trim_start_matches("www.").into()),
            Err(cause) => {
                let message = format!("The site “{}” {cause}. Write it as example.org.", quotable(site, None));
                Err(SourceError { kind: SourceFault::Failed, message })
            }
        }
    };
    sites.iter().filter(|site| !site.trim().is_empty()).map(host).collect()
}

fn search_failed(error: ModelError) -> SourceError {
    let kind = match error.kind {
        ModelFault::Offline => SourceFault::Offline,
        ModelFault::RateLimited | ModelFault::DailyLimit => SourceFault::RateLimited,
        ModelFault::Declined => SourceFault::Declined,
        _ => SourceFault::Failed,
    };
    SourceError { kind, message: format!("The web search failed. {error}") }
}
