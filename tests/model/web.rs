//! Web search through Tavily and OpenRouter, against synthetic replies.

use footnote::{
    evidence::Document,
    model::{Unwatched, Usage},
    net::ApiKey,
    sources::{Freshness, Hit, PageCache, Query, Sites, Source, SourceError, SourceFault, TAVILY, Web},
};
use serde_json::{Value, json};

use crate::{
    provider::{Bench, chat, fails, says, stream},
    support::{HttpReply, Recorder, World, header},
    wiki::query,
};

const KEY: &str = "tvly-dev-5be20c7741aa90";

pub fn tavily(replies: impl IntoIterator<Item = HttpReply>) -> (World, Web) {
    let world = World::new(1);
    world.network.serve_in_turn(replies);
    let web = Web::tavily(world.ports(), PageCache::new(world.ports()), ApiKey::parse(KEY).unwrap(), TAVILY);
    (world, web)
}

fn openrouter(replies: impl IntoIterator<Item = HttpReply>) -> (Bench, Web) {
    let bench = Bench::new(replies);
    let ports = bench.world.ports();
    let web = Web::openrouter(ports.clone(), PageCache::new(ports), bench.client.clone(), chat().model);
    (bench, web)
}

pub fn results(results: Value) -> HttpReply {
    HttpReply::json(200, &json!({"answer": "A summary that is not evidence.", "results": results}))
}

fn cites(url: &str, content: &str) -> HttpReply {
    let annotation = json!({"type": "url_citation", "url_citation": {"url": url, "title": "", "content": content}});
    stream(0, [json!({"annotations": [annotation]}), json!({"content": "A summary that is not evidence."})], "stop")
}

pub fn search(world: &World, web: &Web) -> Result<Vec<Hit>, SourceError> {
    world.run(web.search(&query("tides"), &Unwatched))
}

fn texts(page: &Document) -> Vec<&str> {
    page.sentences.iter().map(|sentence| sentence.text.as_str()).collect()
}

#[test]
fn a_whole_page_keeps_its_headings_tables_and_figures() {
    let markdown = "Home\nAbout\n\n# Range\n\nThe **range** is [16 m](https://b.example) and\nrising. ![A logo](x.png)\n\n\
        - 2*3*4 is 10<sup>3</sup> less\n\n| Port | Range |\n|---|---|\n| Hull | 7 m |";
    let (world, web) = tavily([results(
        json!([{"url": "https://www.a.example/x", "title": "Tides", "content": "No.", "raw_content": markdown}]),
    )]);
    let page = world.run(web.read(&search(&world, &web).unwrap()[0].locator, Freshness::Recent)).unwrap();
    assert_eq!(
        texts(&page),
        ["Home", "About", "The range is 16 m and rising.", "2*3*4 is 10^3 less", "Port: Hull; Range: 7 m"]
    );
    assert_eq!(
        [&page.sections[1].heading, &page.origin.publisher, &page.origin.title],
        ["Range", "a.example", "Tides"]
    );
    let sent = world.network.sent();
    assert_eq!((sent.len(), header(&sent[0].request, "Authorization")), (1, Some(format!("Bearer {KEY}").as_str())));
}

#[test]
fn only_the_pages_text_is_evidence_and_no_sentence_spans_a_gap() {
    for gap in ["\n\n...\n\n", " [...] ", " … "] {
        let (bench, web) = openrouter([cites("https://a.example/", &format!("The drug is{gap}safe for children."))]);
        let hits = search(&bench.world, &web).unwrap();
        let page = bench.world.run(web.read(&hits[0].locator, Freshness::Recent)).unwrap();
        assert_eq!(
            (texts(&page), hits[0].title.as_str()),
            (vec!["The drug is", "safe for children."], "https://a.example/")
        );
        assert_ne!(page.sentences[0].block, page.sentences[1].block);
    }
}

#[test]
fn two_searches_keep_their_own_excerpts_of_one_page() {
    let (bench, web) =
        openrouter([cites("https://a.example/", "High tide."), cites("https://a.example/", "Low tide.")]);
    let hits = [(); 2].map(|()| search(&bench.world, &web).unwrap().remove(0));
    let read = |hit: &Hit, freshness| bench.world.run(web.read(&hit.locator, freshness));
    assert_eq!(
        hits.each_ref().map(|hit| read(hit, Freshness::Recent).unwrap().sentences[0].text.clone()),
        ["High tide.", "Low tide."]
    );
    assert!(read(&hits[0], Freshness::Newest).unwrap_err().message.contains("cannot fetch a page again"));
}

#[test]
fn sites_are_enforced_even_if_the_service_ignores_them() {
    let urls = [
        "https://uni.edu/a",
        "https://blog.uni.edu/b",
        "https://notuni.example/",
        "https://uni.edu.example/",
        "javascript:alert(1)",
        "https://uni.edu/a",
    ];
    let (world, web) = tavily([results(urls.map(|url| json!({"url": url, "content": "Tides rise."})).into())]);
    let sites =
        Sites { include: vec![".edu".into(), " ".into()], exclude: vec!["https://www.Blog.uni.edu/about".into()] };
    let query = Query { sites, since_year: Some(2020), ..query(&"潮".repeat(500)) };
    let hits = world.run(web.search(&query, &Unwatched)).unwrap();
    assert_eq!(hits.iter().map(|hit| &hit.title).collect::<Vec<_>>(), ["https://uni.edu/a"]);
    let body = world.network.sent()[0].json();
    assert_eq!(
        [&body["include_domains"], &body["exclude_domains"], &body["start_date"]],
        [&json!(["edu"]), &json!(["blog.uni.edu"]), &json!("2020-01-01")]
    );
    assert_eq!(body["query"].as_str().unwrap().chars().count(), 400);

    let (bench, web) = openrouter([cites(urls[1], "Tides rise.")]);
    assert_eq!(bench.world.run(web.search(&query, &Unwatched)), Ok(vec![]));
    let parameters = &bench.body(0)["tools"][0]["parameters"];
    assert_eq!((&parameters["allowed_domains"], parameters.get("excluded_domains")), (&json!(["edu"]), None));
}

#[test]
fn fees_are_asked_for_and_reported() {
    let (world, by_tavily) = tavily([HttpReply::new(429, ""), results(json!([]))]);
    let heard = Recorder::default();
    assert_eq!(world.run(by_tavily.search(&query("tides"), &heard)), Ok(vec![]));
    let paid: Vec<_> = heard.attempts.borrow().iter().map(|attempt| attempt.usage.unwrap()).collect();
    assert_eq!(paid, [Usage::NOTHING, Usage { cost: Some(0.008), ..Usage::NOTHING }]);

    let (bench, by_openrouter) = openrouter([cites("https://a.example/", "Tides rise.")]);
    bench.world.run(by_openrouter.search(&query("tides"), &bench.heard)).unwrap();
    let paid = bench.heard.attempts.borrow()[0].usage.unwrap().cost.unwrap();
    assert!(paid > 0.007 && bench.heard.worst_cases.borrow()[0].cost.unwrap() > paid);

    heard.declines.set(true);
    for web in [by_tavily, by_openrouter] {
        assert_eq!(world.run(web.search(&query("tides"), &heard)).unwrap_err().kind, SourceFault::Declined);
    }
    assert_eq!((world.network.count(), bench.requests()), (2, 1));
}

#[test]
fn a_failing_search_names_its_cause_and_never_the_key() {
    let refusal = |status| HttpReply::json(status, &json!({"detail": {"error": format!("Not for {KEY}")}}));
    let cases = [
        (refusal(401), SourceFault::Failed, "did not accept the API key (401): “Not for [key]”"),
        (refusal(432), SourceFault::Failed, "credits are used up"),
        (refusal(429), SourceFault::RateLimited, "limiting the rate"),
        (refusal(500), SourceFault::Failed, "reported an error"),
        (HttpReply::new(200, "{}"), SourceFault::Failed, "cannot be read"),
    ];
    for (reply, kind, expected) in cases {
        let (world, web) = tavily([reply]);
        let error = search(&world, &web).unwrap_err();
        assert!(
            error.kind == kind && error.message.starts_with("Tavily ") && error.message.contains(expected),
            "{error}"
        );
    }
    for (reply, expected) in
        [(says(&["Tides come from the Moon."]), "did not search"), (fails(402, "No credit"), "needs more credit")]
    {
        let (bench, web) = openrouter([reply]);
        assert!(search(&bench.world, &web).unwrap_err().message.contains(expected));
    }
}

#[test]
fn an_openrouter_search_that_ran_and_found_nothing_is_empty() {
    let usage = json!({"prompt_tokens": 9, "completion_tokens": 1, "server_tool_use": {"web_search_requests": 1}});
    let (bench, web) =
        openrouter([HttpReply::json(200, &json!({"choices": [{"message": {"content": "Done"}}], "usage": usage}))]);
    assert_eq!(search(&bench.world, &web), Ok(vec![]));
}

#[test]
fn tavily_fetches_a_page_again_for_a_refresh() {
    let page = |text| results(json!([{"url": "https://a.example/", "raw_content": text}]));
    let gone = HttpReply::json(200, &json!({"results": [], "failed_results": [{"error": "Not found"}]}));
    let (world, web) = tavily([page("High tide."), page("Low tide."), gone]);
    let locator = search(&world, &web).unwrap().remove(0).locator;
    assert_eq!(texts(&world.run(web.read(&locator, Freshness::Newest)).unwrap()), ["Low tide."]);
    assert_eq!(world.network.sent()[1].json(), json!({"urls": ["https://a.example/"]}));
    assert_eq!(world.run(web.read(&locator, Freshness::Newest)).unwrap_err().kind, SourceFault::Missing);
}
