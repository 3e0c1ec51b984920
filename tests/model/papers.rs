//! OpenAlex, against synthetic replies.

use footnote::{
    model::Unwatched,
    net::ApiKey,
    sources::{Freshness, OPENALEX, PageCache, Papers, Query, Source, SourceFault},
};
use serde_json::{Value, json};

use crate::{
    support::{HttpReply, World, header, parameter},
    wiki::query,
};

fn papers(replies: impl IntoIterator<Item = HttpReply>) -> (World, Papers) {
    let world = World::new(1);
    world.network.serve_in_turn(replies);
    let papers = Papers::new(world.ports(), PageCache::new(world.ports()), OPENALEX);
    (world, papers)
}

fn work(number: u32, year: u32, retracted: bool) -> Value {
    json!({
        "id": format!("https://openalex.org/W{number}"), "doi": "https://doi.org/10.5555/a<1>#2", "publication_year": year,
        "title": "<i>Mytilus</i> &amp; tides", "is_retracted": retracted,
        "authorships": [{"author": {"display_name": "Harbour Survey"}}, {"author": {}}],
        "primary_location": {"source": {"display_name": "Shore Letters"}},
        "abstract_inverted_index": {"feed": [2, 6], "Abstract": [0], "Mussels": [1, 5], "twice.": [3], "10<sup>3</sup>": [4], "here.": [7], "far": [9e18]},
    })
}

fn page(works: &[Value]) -> HttpReply {
    HttpReply::json(200, &json!({"meta": {"count": 900, "page": 1, "per_page": 5}, "results": works}))
}

#[test]
fn a_paper_has_its_abstract_and_all_that_a_citation_needs() {
    let (world, papers) = papers([page(&[work(1, 2021, false)])]);
    let hits = world.run(papers.search(&query("mussels"), &Unwatched)).unwrap();
    let paper = world.run(papers.read(&hits[0].locator, Freshness::Recent)).unwrap();
    let origin = &paper.origin;
    assert_eq!(
        [&origin.title, &origin.publisher, &origin.authors.join(";")],
        ["Mytilus & tides", "Shore Letters", "Harbour Survey"]
    );
    assert_eq!((origin.year, origin.doi.as_deref()), (Some(2021), Some("10.5555/a<1>#2")));
    assert_eq!(origin.url.as_deref(), Some("https://doi.org/10.5555/a%3C1%3E%232"));
    let text: Vec<_> = paper.sentences.iter().map(|sentence| sentence.text.as_str()).collect();
    assert_eq!(text.join(" "), "Mussels feed twice. 10^3 Mussels feed here.");
    assert_eq!((paper.sections[paper.sentences[0].section].heading.as_str(), world.network.count()), ("Abstract", 1));
}

#[test]
fn a_search_keeps_to_its_years_and_its_words_add_no_filter() {
    let (world, papers) =
        papers([page(&[work(1, 2019, false), work(2, 2020, false), json!({"id": "W3", "publication_year": 2024})])]);
    let query = Query { since_year: Some(2020), ..query("mussels,is_oa:true|x") };
    let hits = world.run(papers.search(&query, &Unwatched)).unwrap();
    assert_eq!(hits.iter().map(|hit| &hit.locator).collect::<Vec<_>>(), ["W2"]);
    let filter = parameter(&world.network.sent()[0].request.url, "filter").unwrap();
    assert_eq!(filter, "has_abstract:true,from_publication_date:2020-01-01");
    assert_eq!(parameter(&world.network.sent()[0].request.url, "search").unwrap(), "mussels is_oa true x");
}

#[test]
fn a_refresh_finds_a_retraction() {
    let (world, papers) = papers([false, true].map(|retracted| HttpReply::json(200, &work(1, 2021, retracted))));
    let [before, after] = [(); 2].map(|()| world.run(papers.read("W1", Freshness::Newest)).unwrap().origin.clone());
    assert!(!before.retracted && after.retracted && before.id != after.id);
    assert!(world.network.sent()[1].request.url.starts_with("https://api.openalex.org/works/W1?select="));
    assert_eq!(world.run(papers.read("../authors", Freshness::Newest)).unwrap_err().kind, SourceFault::Missing);
}

#[test]
fn no_hits_cost_at_most_three_queries() {
    let (world, papers) = papers([page(&[])]);
    assert_eq!(world.run(papers.search(&query("the long history of the Zorblat Canal"), &Unwatched)), Ok(vec![]));
    assert_eq!(world.network.count(), 3);
}

#[test]
fn a_spent_allowance_says_when_to_come_back() {
    let spent = HttpReply::json(429, &json!({"error": "Rate limit exceeded", "message": "No budget left"}))
        .retry_after("18000");
    let (world, papers) = papers([HttpReply::new(500, ""), spent]);
    let error = world.run(papers.search(&query("mussels"), &Unwatched)).unwrap_err();
    assert_eq!((error.kind, world.network.count()), (SourceFault::RateLimited, 2));
    assert!(error.message.contains("“No budget left”. Try again in 5 hours"), "{error}");
}

#[test]
fn a_key_goes_in_a_header_and_is_suggested_to_whoever_is_turned_away_without_one() {
    const KEY: &str = "alex0123456789abcdefgh";
    let (world, papers) = papers([HttpReply::json(429, &json!({"message": format!("No allowance left for {KEY}")}))]);
    let refusal = |papers: &Papers| world.run(papers.search(&query("mussels"), &Unwatched)).unwrap_err().message;
    assert!(refusal(&papers).ends_with("A free OpenAlex key, entered in Settings, allows more."));
    let with_key = refusal(&papers.with_key(ApiKey::parse(KEY).ok()));
    assert!(!with_key.contains(KEY) && !with_key.contains("Settings"), "{with_key}");
    let request = world.network.sent().pop().unwrap().request;
    assert_eq!(header(&request, "Authorization"), Some(format!("Bearer {KEY}").as_str()));
    assert!(!request.url.contains(KEY));
}
