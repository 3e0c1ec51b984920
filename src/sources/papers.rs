//! Abstracts of papers, from OpenAlex.

use std::rc::Rc;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;

use super::{
    Freshness, Hit, PageCache, Query, Source, SourceError, SourceFault,
    service::{Service, linkable, short_id},
    terms::ever_looser,
};
use crate::{
    evidence::{Document, DocumentBuilder, Origin, SourceKind, guess_language},
    model::Watcher,
    net::{
        ApiKey,
        address::with_query,
        fields::Fields,
        transport::{json_request, quotable},
    },
    ports::{Pending, Ports},
};

pub const OPENALEX: &str = "https://api.openalex.org";

const FIELDS: &str =
    "id,doi,title,publication_year,language,is_retracted,authorships,primary_location,abstract_inverted_index";
/// Each query uses one of about a hundred a day, so a search loosens its words only this often.
const QUERIES: usize = 3;
const MAX_ABSTRACT_WORDS: usize = 5_000;
/// Older DOIs hold these.
const NOT_IN_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>').add(b'?');
/// Publishers leave these in titles and abstracts.
const STYLE_TAGS: [&str; 7] = ["i", "b", "em", "scp", "sub", "p", "italic"];

/// A locator is a work's id, as in `W100927044`.
#[derive(Clone)]
pub struct Papers {
    ports: Ports,
    cache: PageCache,
    address: String,
    key: Option<ApiKey>,
}

impl Papers {
    /// `address` is [`OPENALEX`], or that of a stand-in.
    pub fn new(ports: Ports, cache: PageCache, address: &str) -> Self {
        Self { ports, cache, address: address.into(), key: None }
    }

    /// A key raises the day's allowance tenfold. It goes in a header, so that no address holds it.
    pub fn with_key(&self, key: Option<ApiKey>) -> Self {
        Self { key, ..self.clone() }
    }

    fn service(&self) -> Service<'_> {
        Service { ports: &self.ports, name: "OpenAlex", key: self.key.as_ref() }
    }

    async fn get(&self, path: &str, parameters: &[(&str, &str)]) -> Result<Value, SourceError> {
        let url = with_query(&format!("{}/{path}", self.address), &[parameters, &[("select", FIELDS)]].concat());
        let service = self.service();
        let request = json_request(url, self.key.as_ref(), None);
        let attempt = async || {
            service.send(request.clone()).await.map_err(|mut setback| {
                if self.key.is_none() && matches!(setback.status, Some(403 | 429 | 503)) {
                    setback.error.message += " A free OpenAlex key, entered in Settings, allows more.";
                }
                setback
            })
        };
        service.retry(&|| Box::pin(attempt())).await
    }

    async fn find(&self, query: &Query) -> Result<Vec<Hit>, SourceError> {
        let since = query.since_year.map(|year| format!(",from_publication_date:{:04}-01-01", year.clamp(1, 9_999)));
        let mut papers = Vec::new();
        let filter = format!("has_abstract:true{}", since.unwrap_or_default());
        for words in ever_looser(&query.terms).iter().take(QUERIES) {
            let reply = self.get("works", &[("search", words), ("filter", &filter), ("per_page", "5")]).await?;
            let found = self.service().results(&reply)?.iter().filter_map(|work| self.read_work(work));
            let recent = found.filter(|paper| paper.origin.year >= query.since_year && !paper.sentences.is_empty());
            papers.extend(recent.map(|paper| (cache_key(&paper.origin.locator), Rc::new(paper))));
            if !papers.is_empty() {
                break;
            }
        }
        self.cache.keep(&papers).await;
        Ok(papers.iter().map(|(_, paper)| Hit::of(paper)).collect())
    }

    async fn fetch(&self, locator: &str) -> Result<Rc<Document>, SourceError> {
        if !is_work_id(locator) {
            return Err(self.service().error(SourceFault::Missing, "has no such paper", "", "Search for it instead."));
        }
        let work = self.get(&format!("works/{locator}"), &[]).await?;
        self.read_work(&work).map(Rc::new).ok_or_else(|| self.service().unreadable())
    }

    fn read_work(&self, work: &Value) -> Option<Document> {
        let locator = work.text("id").rsplit('/').next().filter(|id| is_work_id(id))?;
        let text = unstyled(&rebuild_abstract(work.at("abstract_inverted_index")));
        let doi = work.text("doi").strip_prefix("https://doi.org/");
        let retracted = work.at("is_retracted") == true;
        let line = |text: &str| Some(quotable(&unstyled(text), None)).filter(|line| !line.is_empty());
        let url = doi.map(|doi| format!("https://doi.org/{}", utf8_percent_encode(doi, NOT_IN_PATH)));
        let origin = Origin {
            id: short_id(&[locator, &text, if retracted { "retracted" } else { "" }]),
            kind: SourceKind::Papers,
            locator: locator.into(),
            title: line(work.text("title")).unwrap_or_else(|| format!("Untitled work {locator}")),
            publisher: line(work.text("primary_location.source.display_name")).unwrap_or_default(),
            language: line(work.text("language")).unwrap_or_else(|| guess_language(&text).into()),
            url: url.filter(|url| linkable(url).is_some()).or_else(|| Some(format!("https://openalex.org/{locator}"))),
            authors: work.list("authorships").iter().filter_map(|one| line(one.text("author.display_name"))).collect(),
            year: work.amount("publication_year").map(|year| year as i32),
            doi: doi.map(String::from),
            retracted,
            retrieved: self.ports.clock.now(),
            ..Origin::default()
        };
        let mut builder = DocumentBuilder::new(origin);
        builder.heading(2, "Abstract", None).paragraph(&text);
        Some(builder.finish())
    }
}

impl Source for Papers {
    fn search<'a>(&'a self, query: &'a Query, _: &'a dyn Watcher) -> Pending<'a, Result<Vec<Hit>, SourceError>> {
        Box::pin(self.find(query))
    }

    fn read<'a>(&'a self, locator: &'a str, freshness: Freshness) -> Pending<'a, Result<Rc<Document>, SourceError>> {
        Box::pin(async move { self.cache.read(&cache_key(locator), freshness, Box::pin(self.fetch(locator))).await })
    }
}

fn cache_key(locator: &str) -> String {
    format!("papers/{locator}")
}

fn is_work_id(id: &str) -> bool {
    id.strip_prefix('W')
        .is_some_and(|digits| (1..20).contains(&digits.len()) && digits.bytes().all(|c| c.is_ascii_digit()))
}

/// OpenAlex gives each word with its positions.
fn rebuild_abstract(index: &Value) -> String {
    let mut words = vec![""; MAX_ABSTRACT_WORDS];
    for (word, positions) in index.as_object().into_iter().flatten() {
        for position in positions.as_array().into_iter().flatten().filter_map(Value::as_u64) {
            if let Some(place) = usize::try_from(position).ok().and_then(|position| words.get_mut(position)) {
                *place = word;
            }
        }
    }
    words.retain(|word| !word.is_empty());
    let label = words.first().is_some_and(|first| ["Abstract", "Abstract.", "Abstract:", "ABSTRACT"].contains(first));
    let labelled = label && words.get(1).is_some_and(|second| !second.starts_with(char::is_lowercase));
    words.get(usize::from(labelled)..).unwrap_or_default().join(" ")
}

fn unstyled(text: &str) -> String {
    let text = text
        .replace("<sup>", "^")
        .replace("</sup>", "")
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&");
    STYLE_TAGS.iter().fold(text, |text, tag| text.replace(&format!("<{tag}>"), "").replace(&format!("</{tag}>"), ""))
}
