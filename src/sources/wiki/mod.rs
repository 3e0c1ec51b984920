//! Wikipedia in any language, or any other MediaWiki.

mod api;
mod site;
mod throttle;
mod variant;

use std::{cmp::Reverse, rc::Rc};

use api::SITE_INFO;
pub(super) use api::Wikis;
use futures::future::join;
use serde_json::Value;
use site::{Place, Site, edition};
pub use variant::in_script_of;

use super::{
    Freshness, Hit, PageCache, Query, Source, SourceError, SourceFault, service::short_id, terms::ever_looser,
};
use crate::{
    evidence::{Document, Origin, content_terms, read_html},
    model::Watcher,
    net::{address::with_query, fields::Fields},
    ports::{Pending, Ports},
};

const HITS: usize = 8;
/// MediaWiki's own limit.
const MAX_TITLE_BYTES: usize = 255;
/// Stands for the language in the locators of a wiki that is not Wikipedia.
const OTHER_WIKI: &str = "wiki";

/// A locator is a language and a title, as in `de:Gezeiten`. For Chinese it names the script too: `zh-hant:潮汐`.
#[derive(Clone)]
pub struct Wiki {
    ports: Ports,
    cache: PageCache,
    place: Place,
}

impl Wiki {
    /// `address` is that of any page of the wiki, or empty for Wikipedia in each query's language.
    pub fn new(ports: Ports, cache: PageCache, address: &str) -> Result<Self, String> {
        Ok(Self { ports, cache, place: Place::parse(address)? })
    }

    fn edition(&self, language: &str) -> String {
        let Place::Wikipedia(fixed) = &self.place else { return OTHER_WIKI.into() };
        let edition = fixed.clone().unwrap_or_else(|| edition(language));
        variant::named_by(language).filter(|_| edition == "zh").map_or(edition, String::from)
    }

    async fn site(&self, edition: &str) -> Result<Site, SourceError> {
        let Place::Other { folders, .. } = &self.place else { return Ok(Site::wikipedia(edition)) };
        self.cache.wikis().site(folders).get_or_try_init(|| self.discover(folders)).await.cloned()
    }

    /// The folder of the API, with no request if the address settles it.
    async fn folder(&self, edition: &str) -> Result<String, SourceError> {
        match &self.place {
            Place::Other { folders, .. } if folders.len() == 1 => Ok(folders.concat()),
            _ => Ok(self.site(edition).await?.folder),
        }
    }

    async fn find(&self, query: &Query) -> Result<Vec<Hit>, SourceError> {
        let edition = in_script_of(&query.terms, &self.edition(&query.language)).to_owned();
        let mut titles = Vec::new();
        for (loosened, words) in ever_looser(&query.terms).iter().enumerate() {
            titles = self.titles(&edition, words, &[]).await?;
            if titles.is_empty() && loosened == 0 && self.is_wikimedia() && words.split(' ').count() > 3 {
                // This lets some words miss. It is undocumented, so a refusal only moves us on.
                titles = self
                    .titles(&edition, words, &[("gsrqdprofile", "perfield_builder_relaxed")])
                    .await
                    .unwrap_or_default();
            }
            if !titles.is_empty() {
                break;
            }
        }
        Ok(titles.into_iter().take(HITS).map(|title| Hit { locator: format!("{edition}:{title}"), title }).collect())
    }

    async fn titles(&self, edition: &str, words: &str, extra: &[(&str, &str)]) -> Result<Vec<String>, SourceError> {
        let folder = self.folder(edition).await?;
        let site =
            if let Place::Other { folders, .. } = &self.place { Some(self.cache.wikis().site(folders)) } else { None };
        let mut parameters = vec![
            ("action", "query"),
            ("generator", "search"),
            ("gsrsearch", words),
            // Without this, a plain MediaWiki searches only titles.
            ("gsrwhat", "text"),
            ("gsrlimit", if self.is_wikimedia() { "10" } else { "50" }),
            ("redirects", "1"),
            ("prop", "pageprops"),
            ("ppprop", "disambiguation"),
        ];
        parameters.extend(extra);
        // Riding along here, the licence costs no request of its own.
        if site.as_ref().is_some_and(|site| !site.is_initialized()) {
            parameters.extend(SITE_INFO);
        }
        let reply = self.ask(&folder, &parameters).await?;
        if !reply.has("query") && !reply.has("batchcomplete") {
            return Err(self.service().unreadable());
        }
        let mut titles = ranked_titles(&reply);
        if let Some(site) = site {
            if let Some(said) = Site::read(&folder, &reply) {
                let _ = site.set(said).await;
            }
            if site.get().is_some_and(|site| !site.ranks_hits) {
                rank_by_title(&mut titles, words);
            }
        }
        Ok(titles)
    }

    async fn fetch(&self, edition: &str, title: &str) -> Result<Rc<Document>, SourceError> {
        match self.fetch_page(edition, title, None).await {
            // A link's title is converted with the text around it, but a page is read only by the title that it is stored under.
            Err(error) if error.kind == SourceFault::Missing && variant::named_by(edition).is_some() => {
                let parameters = [("action", "query"), ("titles", title), ("converttitles", "1")];
                let reply = self.ask(&self.folder(edition).await?, &parameters).await?;
                self.fetch_page(edition, reply.at("query.converted.0.to").as_str().ok_or(error)?, None).await
            }
            outcome => outcome,
        }
    }

    /// The revision that `origin` names, fetched again if need be. Its templates may have changed since.
    pub async fn revision(&self, origin: &Origin) -> Result<Rc<Document>, SourceError> {
        let gone = || {
            self.service().error(
                SourceFault::Missing,
                "does not have the revision that was read",
                "",
                "Open the original.",
            )
        };
        let (edition, title) = origin.locator.split_once(':').filter(|_| self.holds(origin)).ok_or_else(gone)?;
        let revision = origin.revision.as_deref().ok_or_else(gone)?;
        // No title holds a bar.
        let key = self.cache_key(edition, &format!("{title}|{revision}"));
        if let Some(page) = self.cache.stored(&key).await {
            return Ok(page);
        }
        // The current page is often still that revision, and the wiki has it parsed already.
        match self.read(&origin.locator, Freshness::Recent).await {
            Ok(page) if page.origin.revision == origin.revision => return Ok(page),
            Err(error) if error.kind != SourceFault::Missing => return Err(error),
            _ => {}
        }
        let fetch = async {
            let page = self.fetch_page(edition, title, Some(revision)).await?;
            if page.origin.revision == origin.revision { Ok(page) } else { Err(gone()) }
        };
        self.cache.read(&key, Freshness::Recent, Box::pin(fetch)).await
    }

    /// With no `old_revision`, the current one.
    async fn fetch_page(
        &self,
        edition: &str,
        title: &str,
        old_revision: Option<&str>,
    ) -> Result<Rc<Document>, SourceError> {
        let variant = variant::named_by(edition).map(|variant| ("variant", variant));
        let mut parameters = vec![
            ("action", "parse"),
            old_revision.map_or(("page", title), |revision| ("oldid", revision)),
            ("redirects", "1"),
            ("prop", "text|revid|properties"),
            ("disableeditsection", "1"),
            ("disablelimitreport", "1"),
        ];
        parameters.extend(variant);
        let folder = self.folder(edition).await?;
        let (reply, site) = join(self.ask(&folder, &parameters), self.site(edition)).await;
        let (reply, site) = (reply?, site?);
        let page = reply.at("parse");
        let html = page.at("text").as_str().ok_or_else(|| self.service().unreadable())?;
        let found = page.at("title").as_str().unwrap_or(title);
        let revision = page.at("revid").as_u64().map(|revision| revision.to_string());
        let permalink = revision.as_deref().map_or(("title", found), |revision| ("oldid", revision));
        let origin = Origin {
            locator: format!("{edition}:{found}"),
            title: found.into(),
            url: Some(with_query(&format!("{folder}/index.php"), &[&[permalink], variant.as_slice()].concat())),
            revision,
            publisher: site.name,
            language: site.language,
            licence: site.licence,
            retrieved: self.ports.clock.now(),
            ..Origin::default()
        };
        let mut document = read_html(html, origin, &|| self.ports.clock.breathe()).await;
        document.disambiguation |= page.has("properties.disambiguation");
        // Templates can change the text of one revision, and with it the numbers of its sentences.
        let texts = document.sentences.iter().map(|sentence| sentence.text.as_str());
        let address = document.origin.url.as_deref();
        document.origin.id = short_id(&texts.chain(address).collect::<Vec<_>>());
        let document = Rc::new(document);
        if found != title && old_revision.is_none() {
            self.cache.keep(&[(self.cache_key(edition, found), document.clone())]).await;
        }
        Ok(document)
    }

    fn cache_key(&self, edition: &str, title: &str) -> String {
        match &self.place {
            Place::Wikipedia(_) => format!("wiki/{edition}/{title}"),
            Place::Other { folders, .. } => format!("wiki/{}/{title}", short_id(&[&folders.concat()])),
        }
    }
}

impl Source for Wiki {
    fn search<'a>(&'a self, query: &'a Query, _: &'a dyn Watcher) -> Pending<'a, Result<Vec<Hit>, SourceError>> {
        Box::pin(self.find(query))
    }

    fn read<'a>(&'a self, locator: &'a str, freshness: Freshness) -> Pending<'a, Result<Rc<Document>, SourceError>> {
        Box::pin(async move {
            let Some((language, title)) = locator.split_once(':').filter(|(_, title)| is_title(title)) else {
                return Err(self.service().error(
                    SourceFault::Missing,
                    "has no such page",
                    "",
                    "Search for it instead.",
                ));
            };
            let edition = self.edition(language);
            self.cache.read(&self.cache_key(&edition, title), freshness, Box::pin(self.fetch(&edition, title))).await
        })
    }

    fn holds(&self, origin: &Origin) -> bool {
        let same_edition =
            origin.locator.split_once(':').is_some_and(|(language, _)| self.edition(language) == language);
        let Place::Other { folders, .. } = &self.place else { return same_edition };
        let host = |url: &str| url.split('/').nth(2).map(str::to_owned);
        same_edition && origin.url.as_deref().and_then(host) == folders.first().and_then(|folder| host(folder))
    }

    fn linked(&self, from: &Document, title: &str) -> Option<String> {
        let (edition, _) = from.origin.locator.split_once(':')?;
        let title = title.split('#').next()?.replace('_', " ");
        is_title(title.trim()).then(|| format!("{edition}:{}", title.trim()))
    }
}

fn is_title(title: &str) -> bool {
    (1..=MAX_TITLE_BYTES).contains(&title.len()) && !title.contains(|c: char| c.is_control() || "<>[]{}|".contains(c))
}

/// The articles that a query lists, best first, in whichever of its layouts the API sent them.
fn ranked_titles(reply: &Value) -> Vec<String> {
    let by_id = reply.at("query.pages").as_object().into_iter().flat_map(|pages| pages.values());
    let mut pages: Vec<_> = reply.list("query.pages").iter().chain(reply.list("query.search")).chain(by_id).collect();
    pages.retain(|page| page.has("pageid") && !page.has("pageprops.disambiguation") && is_title(page.text("title")));
    pages.sort_by_key(|page| page.at("index").as_u64().unwrap_or(u64::MAX));
    pages.iter().map(|page| page.text("title").into()).collect()
}

/// Titles with more of the words first, and of those the ones with fewer other words.
fn rank_by_title(titles: &mut [String], words: &str) {
    let wanted = content_terms(words);
    titles.sort_by_cached_key(|title| {
        let terms = content_terms(title);
        let shared = terms.iter().filter(|term| wanted.contains(term)).count();
        (Reverse(shared), if shared == 0 { 0 } else { terms.len() })
    });
}
