//! Chinese Wikipedia's two scripts.

use footnote::{
    model::Unwatched,
    sources::{Freshness, PageCache, Query, Source, Wiki, in_script_of},
};
use serde_json::json;

use crate::support::{HttpReply, World, parameter};

/// Its one page is stored under a title in the traditional script.
fn wikipedia() -> (World, Wiki) {
    let world = World::new(1);
    world.network.serve(|request| {
        assert!(request.url.starts_with("https://zh.wikipedia.org/w/api.php?"));
        let given = |name| parameter(&request.url, name).unwrap_or_default();
        let text =
            if given("variant") == "zh-hans" { "<p>太阳是恒星。</p>" } else { "<p>太陽是恆星。</p>" };
        let reply = match (given("page").as_str(), given("converttitles").as_str()) {
            ("太陽", _) => json!({"parse": {"title": "太陽", "revid": 7, "text": text}}),
            ("", "") => json!({"query": {"pages": [{"pageid": 1, "title": "太陽"}]}}),
            ("", _) if given("titles") == "太阳" => json!({"query": {"converted": [{"from": "太阳", "to": "太陽"}]}}),
            ("", _) => json!({"query": {"pages": [{"missing": true}]}}),
            _ => json!({"error": {"code": "missingtitle"}}),
        };
        HttpReply::json(200, &reply)
    });
    let wiki = Wiki::new(world.ports(), PageCache::new(world.ports()), "").unwrap();
    (world, wiki)
}

#[test]
fn an_article_is_read_and_linked_in_the_askers_script() {
    let (world, wiki) = wikipedia();
    for (language, terms, variant, text) in [
        (in_script_of("恒星为什么发光？", "zh"), "恒星", "zh-hans", "太阳是恒星。"),
        (in_script_of("恆星為什麼發光？", "zh"), "恆星", "zh-hant", "太陽是恆星。"),
        ("zh-TW", "日", "zh-hant", "太陽是恆星。"),
        ("zh", "太陽", "zh-hant", "太陽是恆星。"),
    ] {
        let query = Query { terms: terms.into(), language: language.into(), ..Query::default() };
        let hits = world.run(wiki.search(&query, &Unwatched)).unwrap();
        let page = world.run(wiki.read(&hits[0].locator, Freshness::Recent)).unwrap();
        assert_eq!(page.sentences[0].text, text);
        assert_eq!(page.origin.url, Some(format!("https://zh.wikipedia.org/w/index.php?oldid=7&variant={variant}")));
        assert!(wiki.holds(&page.origin));
    }
}

#[test]
fn a_link_opens_by_its_converted_title() {
    let (world, wiki) = wikipedia();
    let read = |locator: &str| world.run(wiki.read(locator, Freshness::Recent));
    let from = read("zh-hans:太陽").unwrap();
    assert_eq!(read(&wiki.linked(&from, "太阳").unwrap()).unwrap().origin.locator, "zh-hans:太陽");
    assert!(read(&wiki.linked(&from, "月亮").unwrap()).is_err());
    assert!(wiki.holds(&read("zh:太陽").unwrap().origin));
}
