//! The action API, in `formatversion=2`.

use footnote::sources::samples::wikitext;
use serde_json::{Map, Value, json};

use super::{
    super::exchange::{Reply, Request},
    Matching, Page, REDIRECTS, Wiki, html,
};

const LONGEST_SEARCH: usize = 300;
const SAVED: &str = "2026-01-01T00:00:00Z";

type Outcome<T> = Result<T, (&'static str, &'static str)>;

impl Wiki {
    pub fn answer(&self, request: &Request) -> Reply {
        let api = Api { wiki: self, request, language: request.host.strip_suffix(".wikipedia.org") };
        let outcome = match request.parameter("action").as_deref() {
            Some("query") => api.query(),
            Some("parse") => api.parse(),
            _ => Err(("badvalue", "Unrecognized value for parameter \"action\".")),
        };
        // MediaWiki reports its errors with status 200.
        let body = outcome.unwrap_or_else(|(code, info)| match request.parameter("errorformat") {
            Some(_) => json!({ "errors": [{ "code": code, "text": info, "module": "main" }] }),
            None => json!({ "error": { "code": code, "info": info } }),
        });
        Reply::json(200, &body)
    }
}

struct Api<'a> {
    wiki: &'a Wiki,
    request: &'a Request,
    language: Option<&'a str>,
}

impl Api<'_> {
    fn asks(&self, parameter: &str, value: &str) -> bool {
        self.request.parameter(parameter).is_some_and(|values| values.split('|').any(|asked| asked == value))
    }

    fn server(&self) -> String {
        format!("{}://{}", if self.language.is_some() { "https" } else { "http" }, self.request.host)
    }

    fn query(&self) -> Outcome<Value> {
        let mut query = Map::new();
        if self.asks("meta", "siteinfo") {
            self.describe_site(&mut query);
        }
        if self.asks("list", "search") {
            let hits = self.search("sr")?;
            query.insert("searchinfo".into(), json!({ "totalhits": hits.len() }));
            query.insert("search".into(), hits.into_iter().map(listed).collect());
        }
        let mut pages = Vec::new();
        if self.asks("generator", "search") {
            pages.extend(self.search("gsr")?.into_iter().zip(1..).map(|(page, index)| {
                let mut entry = self.properties(page);
                entry["index"] = json!(index);
                entry
            }));
            // A generator's pages come in the order of their ids, not of their rank.
            pages.sort_by_key(|page| page["pageid"].as_u64());
        }
        for title in self.request.parameter("titles").iter().flat_map(|titles| titles.split('|')) {
            let missing = || json!({ "ns": 0, "title": title, "missing": true });
            pages.push(self.find(title, &mut query).map_or_else(missing, |page| self.properties(page)));
        }
        if !pages.is_empty() {
            query.insert("pages".into(), pages.into());
        }
        Ok(if query.is_empty() {
            json!({ "batchcomplete": true })
        } else {
            json!({ "batchcomplete": true, "query": query })
        })
    }

    fn describe_site(&self, query: &mut Map<String, Value>) {
        let general = json!({
            "sitename": if self.language.is_some() { "Wikipedia" } else { "Stand-in wiki" },
            "generator": "MediaWiki 1.45.0", "lang": self.language.unwrap_or("en"), "server": self.server(),
            "articlepath": "/wiki/$1", "scriptpath": "/w", "script": "/w/index.php",
        });
        query.insert("general".into(), general);
        if self.asks("siprop", "rightsinfo") {
            let url = "https://creativecommons.org/licenses/by-sa/4.0/";
            query.insert(
                "rightsinfo".into(),
                json!({ "url": url, "text": "Creative Commons Attribution-Share Alike 4.0" }),
            );
        }
    }

    fn search(&self, prefix: &str) -> Outcome<Vec<&Page>> {
        let option = |name| self.request.parameter(&format!("{prefix}{name}"));
        let terms = option("search").filter(|terms| !terms.is_empty());
        let terms = terms.ok_or(("missingparam", "The \"search\" parameter must be set."))?;
        if terms.chars().count() > LONGEST_SEARCH {
            return Err(("cirrussearch-query-too-long", "Search request is longer than the maximum allowed length."));
        }
        let relaxed = option("qdprofile").is_some_and(|profile| profile == "perfield_builder_relaxed");
        let mut hits = self.wiki.search(&terms, self.language, if relaxed { Matching::Relaxed } else { Matching::All });
        hits.truncate(option("limit").and_then(|limit| limit.parse().ok()).unwrap_or(10));
        Ok(hits)
    }

    /// Notes in `reply` a redirect that it follows.
    fn find(&self, asked: &str, reply: &mut Map<String, Value>) -> Option<&Page> {
        let mut title = wikitext::title(&asked.replace('_', " "));
        if let Some((from, to)) = REDIRECTS.into_iter().find(|(from, _)| *from == title)
            && self.request.parameter("redirects").is_some()
        {
            reply.entry("redirects").or_insert(json!([])).as_array_mut()?.push(json!({ "from": from, "to": to }));
            title = to.to_owned();
        }
        self.wiki.pages(self.language).find(|page| page.title == title)
    }

    fn properties(&self, page: &Page) -> Value {
        let mut entry = json!({ "pageid": page.id, "ns": 0, "title": page.title });
        if self.asks("prop", "pageprops") && page.is_disambiguation() {
            entry["pageprops"] = json!({ "disambiguation": "" });
        }
        if self.asks("prop", "info") {
            entry["pagelanguage"] = json!(page.language);
            entry["lastrevid"] = json!(page.revision);
            entry["length"] = json!(page.text.len());
            entry["fullurl"] = json!(self.server() + &html::path(&page.title));
        }
        if self.asks("prop", "extracts") {
            let most = if self.request.parameter("exintro").is_some() { 1 } else { usize::MAX };
            entry["extract"] = json!(page.paragraphs().into_iter().take(most).collect::<Vec<_>>().join("\n"));
        }
        entry
    }

    fn parse(&self) -> Outcome<Value> {
        let mut parsed = Map::new();
        let page = self.find(&self.request.parameter("page").unwrap_or_default(), &mut parsed);
        let page = page.ok_or(("missingtitle", "The page you specified doesn't exist."))?;
        let mut parsed = Value::Object(parsed);
        parsed["title"] = json!(page.title);
        parsed["pageid"] = json!(page.id);
        if self.asks("prop", "revid") {
            parsed["revid"] = json!(page.revision);
        }
        if self.asks("prop", "text") {
            parsed["text"] = json!(html::render(page));
        }
        if self.asks("prop", "properties") {
            parsed["properties"] = if page.is_disambiguation() { json!({ "disambiguation": "" }) } else { json!({}) };
        }
        Ok(json!({ "parse": parsed }))
    }
}

fn listed(page: &Page) -> Value {
    let opening: String = page.paragraphs().concat().chars().take(150).collect();
    json!({
        "ns": 0, "title": page.title, "pageid": page.id, "size": page.text.len(), "wordcount": page.stems.len(),
        "snippet": html::escape(&opening), "timestamp": SAVED,
    })
}
