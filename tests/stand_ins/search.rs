//! Web and paper search. Both serve the wiki's texts, as pages and as abstracts, under made-up addresses.

use serde_json::{Map, Value, json};

use super::{
    exchange::{Reply, Request},
    wiki::{Matching, Page, Wiki},
};

const EXCERPT_PARAGRAPHS: usize = 4;
const LONGEST_TAVILY_QUERY: usize = 400;
/// The one work that is marked as retracted.
const RETRACTED: &str = "Tidal locking";

/// `tidal-power.example` for the page "Tidal power".
fn site(page: &Page) -> String {
    let title = page.title.to_lowercase();
    let words: Vec<_> = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { format!("page-{}.example", page.id) } else { format!("{}.example", words.join("-")) }
}

fn address(page: &Page) -> String {
    format!("https://{}/guide", site(page))
}

fn excerpts(page: &Page, gap: &str) -> String {
    page.paragraphs().into_iter().take(EXCERPT_PARAGRAPHS).collect::<Vec<_>>().join(gap)
}

fn web<'a>(wiki: &'a Wiki, query: &str, include: &Value, exclude: &Value, most: &Value) -> Vec<&'a Page> {
    let listed = |sites: &Value, page: &Page| {
        sites.as_array().filter(|sites| !sites.is_empty()).map(|sites| sites.contains(&json!(site(page))))
    };
    let allowed = |page: &&Page| listed(include, page) != Some(false) && listed(exclude, page) != Some(true);
    let pages = wiki.search(query, None, Matching::Half).into_iter().filter(|page| !page.is_disambiguation());
    pages.filter(allowed).take(most.as_u64().unwrap_or(5) as usize).collect()
}

/// The results of OpenRouter's own search, for the last message of a call.
pub fn annotations(call: &Value, wiki: &Wiki) -> Vec<Value> {
    let query = call["messages"].as_array().and_then(|messages| messages.last()?["content"].as_str());
    let options = &call["tools"][0]["parameters"];
    let [include, exclude, most] = ["allowed_domains", "excluded_domains", "max_results"].map(|name| &options[name]);
    let cite = |page: &Page| {
        let citation = json!({
            "url": address(page), "title": page.title, "start_index": 0, "end_index": 0,
            "content": excerpts(page, "\n\n...\n\n"),
        });
        json!({ "type": "url_citation", "url_citation": citation })
    };
    web(wiki, query.unwrap_or_default(), include, exclude, most).into_iter().map(cite).collect()
}

pub fn tavily(request: &Request, wiki: &Wiki) -> Reply {
    let refuse = |status, message| Reply::json(status, &json!({ "detail": { "error": message } }));
    let body = request.json();
    let query = body["query"].as_str().unwrap_or_default();
    if !request.bearer().is_some_and(|key| key.starts_with("tvly-")) {
        return refuse(401, "Unauthorized: missing or invalid API key.");
    }
    if request.path == "/extract" {
        return extract(&body["urls"][0], wiki);
    }
    if query.chars().count() > LONGEST_TAVILY_QUERY {
        return refuse(400, "Query is too long. Max query length is 400 characters.");
    }
    let whole = !matches!(body["include_raw_content"], Value::Null | Value::Bool(false));
    let result = |(rank, page): (usize, &Page)| {
        json!({
            "title": page.title, "url": address(page), "content": excerpts(page, " [...] "),
            "score": 1.0 / (rank + 1) as f64, "raw_content": whole.then(|| page.paragraphs().join("\n\n")),
        })
    };
    let pages = web(wiki, query, &body["include_domains"], &body["exclude_domains"], &body["max_results"]);
    let results: Vec<_> = pages.into_iter().enumerate().map(result).collect();
    Reply::json(200, &json!({ "query": query, "answer": null, "images": [], "results": results, "response_time": 0.1 }))
}

fn extract(url: &Value, wiki: &Wiki) -> Reply {
    let body = match wiki.pages(None).find(|page| *url == address(page)) {
        Some(page) => {
            let result = json!({ "url": url, "title": page.title, "raw_content": page.paragraphs().join("\n\n") });
            json!({ "results": [result], "failed_results": [] })
        }
        None => json!({ "results": [], "failed_results": [{ "url": url, "error": "Failed to fetch url" }] }),
    };
    Reply::json(200, &body)
}

pub fn open_alex(request: &Request, wiki: &Wiki) -> Reply {
    if let Some(id) = request.path.strip_prefix("/works/W") {
        return match wiki.pages(None).find(|page| id == page.id.to_string()) {
            Some(page) => Reply::json(200, &work(page)),
            None => Reply::json(404, &json!({ "error": "Not Found", "message": "No such work." })),
        };
    }
    let filters = request.parameter("filter").unwrap_or_default();
    let filter = |name: &str| filters.split(',').find_map(|filter| filter.strip_prefix(name));
    let query = request.parameter("search");
    let since = filter("from_publication_date:").and_then(|date| date.split('-').next()?.parse().ok()).unwrap_or(0);
    let most = request.parameter("per_page").and_then(|most| most.parse().ok()).unwrap_or(25);
    let pages = wiki.search(&query.unwrap_or_default(), None, Matching::All);
    let found: Vec<_> = pages.into_iter().filter(|page| !page.is_disambiguation() && year(page) >= since).collect();
    let results: Vec<_> = found.iter().take(most).map(|page| work(page)).collect();
    Reply::json(200, &json!({ "meta": { "count": found.len(), "page": 1, "per_page": most }, "results": results }))
}

fn year(page: &Page) -> usize {
    2016 + page.id % 10
}

fn work(page: &Page) -> Value {
    let mut index = Map::new();
    for (position, word) in excerpts(page, " ").split_whitespace().enumerate() {
        index.entry(word).or_insert(json!([])).as_array_mut().unwrap().push(json!(position));
    }
    // 10.5555 is the prefix set aside for examples.
    let doi = format!("https://doi.org/10.5555/stand-in.{}", page.id);
    json!({
        "id": format!("https://openalex.org/W{}", page.id), "doi": doi, "title": format!("{}: a review", page.title),
        "publication_year": year(page), "language": page.language, "type": "article",
        "is_retracted": page.title == RETRACTED, "abstract_inverted_index": index,
        "authorships": [{ "author": { "display_name": "Example Working Group" } }],
        "primary_location": { "landing_page_url": doi, "source": { "display_name": "Journal of Examples" } },
    })
}
