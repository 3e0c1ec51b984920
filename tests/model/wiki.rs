//! Wikipedia and other wikis, against synthetic replies.

use std::rc::Rc;

use footnote::{
    evidence::Document,
    model::Unwatched,
    ports::Request,
    sources::{Freshness, MAX_PAGE_BYTES, PageCache, Query, Source, SourceError, SourceFault, Wiki},
};
use futures::future::join_all;
use serde_json::{Value, json};

use crate::support::{HttpReply, World, header, parameter};

pub struct Desk {
    pub world: World,
    pub wiki: Wiki,
}

impl Desk {
    pub fn new(address: &str) -> Self {
        let world = World::new(1);
        world.network.serve(small_wiki);
        Self::in_new_tab(&world, address)
    }

    pub fn in_new_tab(world: &World, address: &str) -> Self {
        Self { wiki: Wiki::new(world.ports(), PageCache::new(world.ports()), address).unwrap(), world: world.clone() }
    }

    pub fn search(&self, terms: &str) -> Result<Vec<String>, SourceError> {
        let hits = self.world.run(self.wiki.search(&query(terms), &Unwatched))?;
        Ok(hits.into_iter().map(|hit| hit.locator).collect())
    }

    pub fn read(&self, locator: &str, freshness: Freshness) -> Result<Rc<Document>, SourceError> {
        self.world.run(self.wiki.read(locator, freshness))
    }

    /// The values that requests gave the parameter `name`.
    pub fn sent(&self, name: &str) -> Vec<String> {
        self.world.network.sent().iter().filter_map(|sent| parameter(&sent.request.url, name)).collect()
    }

    fn apis(&self) -> Vec<String> {
        self.world.network.sent().iter().map(|sent| sent.request.url.split('?').next().unwrap().into()).collect()
    }
}

pub fn query(terms: &str) -> Query {
    Query { terms: terms.into(), language: "en".into(), ..Query::default() }
}

fn listing(titles: &[&str]) -> Value {
    let page = |(title, index): (&&str, u32)| {
        let properties = if *title == "Mercury" { json!({"disambiguation": ""}) } else { json!({}) };
        json!({"pageid": index, "title": title, "index": index, "pageprops": properties})
    };
    let pages: Vec<_> = titles.iter().zip(1..9).map(page).rev().collect();
    let more = json!({"gsroffset": 10});
    if pages.is_empty() { json!({"batchcomplete": true}) } else { json!({"continue": more, "query": {"pages": pages}}) }
}

pub fn hits(titles: &[&str]) -> HttpReply {
    HttpReply::json(200, &listing(titles))
}

pub fn article(title: &str, revision: u64, html: &str) -> HttpReply {
    let properties = if title == "Mercury" { json!({"disambiguation": ""}) } else { json!({}) };
    HttpReply::json(200, &json!({"parse": {"title": title, "revid": revision, "text": html, "properties": properties}}))
}

fn api_error(code: &str) -> HttpReply {
    HttpReply::json(200, &json!({"error": {"code": code, "info": "The wiki's own words."}}))
}

fn small_wiki(request: &Request) -> HttpReply {
    let reply = match parameter(&request.url, "page").as_deref() {
        Some("Mercury") => article(
            "Mercury",
            5,
            r#"<ul><li><a href="/wiki/Mercury_(planet)" title="Mercury (planet)">Mercury (planet)</a></li></ul>"#,
        ),
        Some("Tides") => article("Tide", 77, "<p>The sea rises. Then it falls.</p>"),
        Some(title) => article(title, 77, "<p>The sea rises. Then it falls.</p>"),
        None => {
            let mut reply = listing(&["Mercury", "Sun", "Mercury (planet)"]);
            if parameter(&request.url, "meta").is_some() {
                let database = if request.url.contains("small.example") { "sqlite" } else { "mysql" };
                reply["query"]["general"] = json!({"sitename": "Harbour Wiki", "lang": "nl", "dbtype": database});
                reply["query"]["rightsinfo"] = json!({"text": "CC BY 4.0", "url": "//licences.example/by"});
            }
            HttpReply::json(200, &reply)
        }
    };
    reply.after(100)
}

#[test]
fn hits_come_in_rank_order_without_disambiguation_pages() {
    assert_eq!(Desk::new("").search("How hot is Mercury?").unwrap(), ["en:Sun", "en:Mercury (planet)"]);
}

#[test]
fn a_wiki_that_does_not_rank_has_its_hits_ranked_by_title() {
    assert_eq!(
        Desk::new("small.example/api.php").search("Mercury heat").unwrap(),
        ["wiki:Mercury (planet)", "wiki:Sun"]
    );
}

#[test]
fn a_disambiguation_page_is_marked_and_leads_to_its_articles() {
    let desk = Desk::new("");
    let page = desk.read("de:Mercury", Freshness::Recent).unwrap();
    assert!(page.disambiguation);
    assert_eq!(desk.wiki.linked(&page, &page.links[0]).unwrap(), "de:Mercury (planet)");
}

#[test]
fn an_article_is_read_through_its_redirect_with_a_permalink_and_a_licence() {
    let desk = Desk::new("");
    let page = desk.read("en:Tides", Freshness::Recent).unwrap();
    let origin = &page.origin;
    assert_eq!(
        [&origin.title, &origin.locator, &origin.publisher, &origin.language],
        ["Tide", "en:Tide", "Wikipedia", "en"]
    );
    assert_eq!(origin.url.as_deref(), Some("https://en.wikipedia.org/w/index.php?oldid=77"));
    assert_eq!(
        (origin.revision.as_deref(), origin.licence.as_ref().unwrap().text.as_str()),
        (Some("77"), "CC BY-SA 4.0")
    );
    assert_eq!((origin.id.len(), page.sentences[1].text.as_str()), (12, "Then it falls."));
    assert_eq!(desk.read("en:Tide", Freshness::Stored), Ok(page));
    assert_eq!((desk.sent("redirects"), desk.sent("origin")), (vec!["1".into()], vec!["*".into()]));
}

#[test]
fn each_language_has_its_own_host_and_no_text_can_choose_another() {
    let desk = Desk::new("");
    for (language, host) in [("ja", "ja"), ("pt-BR", "pt"), ("nb", "no"), ("", "en"), ("elsewhere.example/", "en")] {
        desk.world.run(desk.wiki.search(&Query { language: language.into(), ..query("tide") }, &Unwatched)).unwrap();
        desk.read(&format!("{language}:Tide"), Freshness::Newest).unwrap();
        assert!(desk.apis().iter().rev().take(2).all(|api| *api == format!("https://{host}.wikipedia.org/w/api.php")));
    }
    let sent = desk.world.network.sent();
    assert!(
        header(&sent[0].request, "Api-User-Agent").is_some()
            && sent[1..].iter().all(|sent| sent.request.headers.is_empty())
    );
}

#[test]
fn any_address_of_a_wiki_finds_its_api() {
    let cases = [
        ("https://de.m.wikipedia.org/wiki/Gezeiten#Ebbe", "https://de.wikipedia.org/w/api.php", 1),
        ("wikipedia.org", "https://en.wikipedia.org/w/api.php", 1),
        ("en.m.wikivoyage.org/wiki/Århus", "https://en.wikivoyage.org/w/api.php", 1),
        (" 127.0.0.1:8391/api.php?action=help ", "http://127.0.0.1:8391/api.php", 1),
        ("harbour.example/mw/index.php?title=Tide", "https://harbour.example/mw/api.php", 1),
        ("harbour.example/index.php/Tide", "https://harbour.example/api.php", 1),
        ("harbour.example", "https://harbour.example/w/api.php", 2),
        ("harbour.example/", "https://harbour.example/api.php", 3),
        ("harbour.example/nl/wiki/Eb en vloed", "https://harbour.example/nl/api.php", 3),
        ("harbour.example/mediawiki/", "https://harbour.example/mediawiki/api.php", 4),
    ];
    for (address, api, requests) in cases {
        let desk = Desk::new(address);
        desk.world.network.serve(move |request| {
            if request.url.starts_with(api) { small_wiki(request) } else { HttpReply::unreachable() }
        });
        assert_eq!(desk.search("tide").unwrap().len(), 2, "{address}");
        assert_eq!(desk.apis().len(), requests, "{address}");
    }
}

#[test]
fn an_address_with_no_wiki_says_so() {
    let desk = Desk::new("harbour.example");
    desk.world.network.serve(|_| HttpReply::new(200, "<html>Welcome</html>"));
    assert!(desk.search("tide").unwrap_err().message.starts_with("harbour.example does not answer as a MediaWiki"));
    desk.world.network.serve(|_| api_error("readapidenied"));
    assert!(desk.search("tide").unwrap_err().message.starts_with("harbour.example is private"));
}

#[test]
fn three_searches_and_six_pages_take_at_most_ten_requests_three_at_a_time() {
    for (address, requests, time) in [("", 9, 300), ("harbour.example/w/api.php", 9, 300), ("harbour.example", 10, 400)]
    {
        let desk = Desk::new(address);
        let wiki = &desk.wiki;
        let branch = async |number| {
            wiki.search(&query("tide"), &Unwatched).await.unwrap();
            let locators = ["a", "b"].map(|page| format!("en:{number}{page}"));
            join_all(locators.iter().map(|locator| wiki.read(locator, Freshness::Recent))).await
        };
        let pages = desk.world.run(join_all((0..3).map(branch)));
        let network = &desk.world.network;
        assert_eq!((network.count(), network.most_in_flight(), desk.world.clock.elapsed()), (requests, 3, time));
        assert!(pages.concat().iter().all(|page| page.as_ref().unwrap().origin.licence.is_some()));
    }
}

#[test]
fn another_wiki_is_credited_as_it_describes_itself_even_with_no_search_first() {
    let desk = Desk::new("harbour.example/api.php");
    let origin = &desk.read("wiki:Tide", Freshness::Recent).unwrap().origin;
    assert_eq!(
        [&origin.publisher, &origin.language, &origin.licence.as_ref().unwrap().url],
        ["Harbour Wiki", "nl", "https://licences.example/by"]
    );
    assert_eq!(
        (origin.url.as_deref(), desk.world.clock.elapsed()),
        (Some("https://harbour.example/index.php?oldid=77"), 100)
    );
    desk.search("tide").unwrap();
    assert_eq!(desk.sent("meta").len(), 1);
}

#[test]
fn all_runs_together_keep_to_the_rate_limits() {
    let world = World::new(1);
    world.network.serve(|_| hits(&["Tide"]).after(1));
    let (cache, query) = (PageCache::new(world.ports()), query("tide"));
    let wikis: Vec<_> = (0..450).map(|_| Wiki::new(world.ports(), cache.clone(), "").unwrap()).collect();
    world.run(join_all(wikis.iter().map(|wiki| wiki.search(&query, &Unwatched))));
    let sent = world.network.sent();
    assert_eq!((sent.len(), world.network.most_in_flight()), (450, 3));
    assert!(sent.windows(201).all(|run| run[200].at - run[0].at >= 60_000));
    assert!(sent.windows(11).all(|run| run[10].at - run[0].at >= 2_000));
}

#[test]
fn rate_limited_searches_wait_as_told_and_then_finish() {
    let desk = Desk::new("");
    let limited = HttpReply::new(429, "").retry_after("2").after(10);
    desk.world.network.serve_in_turn([hits(&["Tide"]).after(10), limited.clone(), limited, hits(&["Tide"])]);
    let query = query("tide");
    let found = desk.world.run(join_all([(); 3].map(|()| desk.wiki.search(&query, &Unwatched))));
    assert!(found.iter().all(|hits| hits.as_ref().unwrap().len() == 1));
    assert_eq!(desk.world.network.sent().iter().map(|sent| sent.at).collect::<Vec<_>>(), [0, 0, 0, 2_010, 2_010]);
}

#[test]
fn a_failure_is_never_an_empty_search() {
    use SourceFault::*;
    let cases = [
        (HttpReply::new(429, "Too many"), RateLimited, 4, 5_000),
        (api_error("ratelimited"), RateLimited, 4, 5_000),
        (HttpReply::new(503, ""), Failed, 4, 5_000),
        (HttpReply::unreachable(), Failed, 3, 5_000),
        (HttpReply::silent(), Failed, 2, 30_000),
        (api_error("search-text-disabled"), Failed, 1, 0),
        (HttpReply::new(404, ""), Failed, 1, 0),
        (HttpReply::new(200, "<html>"), Failed, 1, 0),
        (HttpReply::new(200, "{}"), Failed, 1, 0),
        (HttpReply::new(200, " ".repeat(MAX_PAGE_BYTES + 1)), Failed, 1, 0),
    ];
    for (reply, kind, requests, least_wait) in cases {
        let desk = Desk::new("");
        desk.world.network.serve_in_turn([reply]);
        let (error, sent) = (desk.search("tide").unwrap_err(), desk.world.network.sent());
        assert_eq!((error.kind, sent.len()), (kind, requests), "{error}");
        assert!(
            error.message.starts_with("Wikipedia ")
                && sent.windows(2).all(|pair| pair[1].at - pair[0].at >= least_wait)
        );
    }
    let desk = Desk::new("");
    desk.world.network.set_online(false);
    assert_eq!((desk.search("tide").unwrap_err().kind, desk.world.clock.elapsed()), (Offline, 0));
}

#[test]
fn a_page_that_does_not_exist_is_missing() {
    let desk = Desk::new("");
    desk.world.network.serve(|_| api_error("missingtitle"));
    for locator in ["en:Zorblat Canal", "en:", "en:A|B", "no language"] {
        assert_eq!(desk.read(locator, Freshness::Recent).unwrap_err().kind, SourceFault::Missing);
    }
    assert_eq!(desk.world.network.count(), 1);
}

#[test]
fn words_are_loosened_until_there_are_hits() {
    let desk = Desk::new("");
    desk.world.network.serve_in_turn([hits(&[]), api_error("badvalue"), hits(&[]), hits(&[]), hits(&["Fundy"])]);
    assert_eq!(desk.search("intitle:\"the\" highest -tide of Fundy*").unwrap(), ["en:Fundy"]);
    let all = "intitle the highest tide of Fundy";
    assert_eq!(desk.sent("gsrsearch"), [all, all, "intitle highest tide Fundy", "intitle Fundy", "Fundy"]);
    assert_eq!(desk.sent("gsrqdprofile").len(), 1);
}

#[test]
fn a_question_is_searched_by_its_content_words_and_an_unknown_name_finds_nothing() {
    let cases = [
        ("What causes the tides?", ["causes tides", "causes", "tides"]),
        ("Where is the old Zorblat Canal?", ["old Zorblat Canal", "Zorblat Canal", "Zorblat"]),
    ];
    for (question, searches) in cases {
        let desk = Desk::new("");
        desk.world.network.serve(|_| hits(&[]));
        assert_eq!((desk.search(question), desk.sent("gsrsearch")), (Ok(vec![]), searches.map(String::from).into()));
    }
}

#[test]
fn a_past_revision_is_fetched_by_its_number_and_never_stands_in_for_the_current_page() {
    let first = Desk::new("");
    let read = first.read("en:Tide", Freshness::Recent).unwrap();
    assert_eq!(first.world.run(first.wiki.revision(&read.origin)).unwrap(), read);
    assert!(first.sent("oldid").is_empty());

    let world = World::new(2);
    world.network.serve(|request: &Request| match parameter(&request.url, "oldid").as_deref() {
        Some("77") => article("Tide", 77, "<p>The sea rises. Then it falls.</p>"),
        Some("60") => api_error("nosuchrevid"),
        _ => article("Tide", 78, "<p>The sea is flat.</p>"),
    });
    let later = Desk::in_new_tab(&world, "");
    for _ in 0..2 {
        assert_eq!(world.run(later.wiki.revision(&read.origin)).unwrap().origin.id, read.origin.id);
    }
    assert_eq!(later.sent("oldid"), ["77"]);
    assert_eq!(later.read("en:Tide", Freshness::Recent).unwrap().sentences[0].text, "The sea is flat.");

    // One was deleted. For the other, the wiki sends some other revision.
    for revision in ["60", "61"] {
        let origin = footnote::evidence::Origin { revision: Some(revision.into()), ..read.origin.clone() };
        assert_eq!(world.run(later.wiki.revision(&origin)).unwrap_err().kind, SourceFault::Missing);
    }
}
