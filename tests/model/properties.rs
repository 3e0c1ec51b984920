//! What holds for any input. `PROPTEST_CASES` makes a longer search.

use footnote::{
    model::{Endpoint, read_items, read_json},
    net::ApiKey,
    sources::{Freshness, PageCache, Source, Wiki},
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::{
    provider::*,
    support::{HttpReply, World},
    web, wiki,
};

/// Text made of `pieces`, with any other character here and there.
fn made_of(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    vec(prop_oneof![9 => select(pieces).prop_map(String::from), 1 => "."], 0..most).prop_map(|parts| parts.concat())
}

const PROSE: &[&str] =
    &["<think>", "</think>", "<thinking>", "</thinking>", "<", "\n", " ", "潮", "tide", ".", "*", KEY, "sk-or"];
const JSON: &[&str] = &["{", "}", "[", "]", "\"", "\\", ":", ",", "\"steps\":", "{\"steps\":[", "1", "é", " ", "```"];
const EVENTS: &[&str] = &[
    "data: ",
    "\n\n",
    "\r\n",
    ":",
    "[DONE]",
    "{",
    "}",
    "data: {\"error\":{\"code\":1e99}}\n\n",
    "data: 7\n\n",
    "data: {\"choices\":[{\"delta\":{\"content\":\"潮\"}}]}\n\n",
    "data: {\"choices\":[{\"finish_reason\":\"length\"}]}\n\n",
    "data: {\"usage\":{\"prompt_tokens\":1e300,\"completion_tokens\":1,\"cost\":-1}}\n\n",
];
const ADDRESS: &[&str] = &[
    "http://",
    "localhost",
    "a.example",
    "openrouter.ai",
    ":11434",
    ":80",
    "/",
    "/v1",
    "/api",
    "/chat",
    "/completions",
    "/wiki",
    "[::1]",
    " ",
    ",",
];
const MARKDOWN: &[&str] = &[
    "# ",
    "\n",
    "\n\n",
    "- ",
    "|a|b|\n|-|-|\n",
    "|",
    "*",
    "2",
    "```",
    "![",
    "](x)",
    "<sup>",
    " ... ",
    "Tides rise. ",
    "潮",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_answer_is_the_same_however_it_is_split(text in made_of(PROSE, 24), size in 1..9_usize, seed: u64) {
        let letters: Vec<_> = text.chars().collect();
        let fragments: Vec<String> = letters.chunks(size).map(String::from_iter).collect();
        let bench = Bench::new([says(&fragments.iter().map(String::as_str).collect::<Vec<_>>()).split(seed, 40)]);
        prop_assert_eq!(bench.ask(&chat()), Bench::new([says(&[&text])]).ask(&chat()));
        prop_assert!(bench.heard.texts.borrow().iter().all(|so_far| !so_far.contains(&KEY[9..])));
    }

    #[test]
    fn any_body_ends_in_text_or_an_error(body in made_of(EVENTS, 12), status in select(&[200_u16, 400, 500][..]), seed: u64) {
        let bench = Bench::new([HttpReply::new(status, body).split(seed, 20)]);
        prop_assert!(bench.ask(&chat()).map_or_else(|error| error.message.ends_with('.'), |reply| !reply.text.is_empty()));
        prop_assert!(bench.requests() <= 5 && bench.heard.attempts.borrow().len() == bench.requests());
    }

    #[test]
    fn items_only_grow_as_json_arrives(items in vec((made_of(JSON, 6), any::<u16>()), 0..5), why in made_of(JSON, 6)) {
        let text = format!("```json\n{:#}\n```", json!({"why": why, "steps": items}));
        let mut known = 0;
        for (end, _) in text.char_indices() {
            let so_far = read_items::<(String, u16)>(&text[..end], "steps");
            prop_assert!(so_far.len() >= known && items.starts_with(&so_far));
            known = so_far.len();
        }
        prop_assert_eq!(known, items.len());
        prop_assert_eq!(&read_json::<Value>(&text).unwrap()["steps"], &json!(items));
    }

    #[test]
    fn only_objects_are_found_in_any_text(text in made_of(JSON, 30)) {
        prop_assert!(read_json::<Value>(&text).ok().is_none_or(|found| found.is_object()));
        prop_assert!(read_items::<Value>(&text, "steps").is_empty() || text.contains("steps"));
    }

    #[test]
    fn a_clean_field_parses_to_itself(text in made_of(ADDRESS, 8)) {
        if let Ok(endpoint) = Endpoint::parse(&text) {
            prop_assert_eq!(Endpoint::parse(endpoint.as_str()), Ok(endpoint));
        }
        if let Ok(key) = ApiKey::parse(&text) {
            prop_assert!(key.expose().chars().all(|c| c.is_ascii_graphic()));
        }
        let ports = World::new(1).ports();
        prop_assert!(Wiki::new(ports.clone(), PageCache::new(ports), &text).err().is_none_or(|why| why.starts_with("The wiki")));
    }

    #[test]
    fn search_words_reach_a_wiki_as_plain_words(terms in made_of(&["intitle:", "\"", "-", " ", "OR", "*", "tide", "&a=b", "潮潮潮潮潮潮潮潮潮潮"], 90)) {
        let desk = wiki::Desk::new("");
        desk.world.network.serve(|_| wiki::hits(&[]));
        prop_assert_eq!(desk.search(&terms), Ok(vec![]));
        for words in desk.sent("gsrsearch") {
            prop_assert!(words.chars().count() <= 300 && !words.contains([':', '"', '*']));
            prop_assert!(words.split(' ').all(|word| !word.is_empty() && !word.starts_with('-') && word != "OR"));
        }
    }

    #[test]
    fn any_page_text_gives_a_hit_that_can_be_read(text in made_of(MARKDOWN, 30), whole: bool) {
        let field = if whole { "raw_content" } else { "content" };
        let (world, source) = web::tavily([web::results(json!([{"url": "https://a.example/", field: text}]))]);
        for hit in web::search(&world, &source).unwrap() {
            let page = world.run(source.read(&hit.locator, Freshness::Stored)).unwrap();
            prop_assert!(!page.sentences.is_empty() && (whole || page.sentences.iter().all(|one| !one.text.contains("..."))));
        }
    }
}
