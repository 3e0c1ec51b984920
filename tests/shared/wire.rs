//! Every recorded reply, split at arbitrary bytes, through the code that the page runs.

#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use std::{cell::RefCell, collections::BTreeSet, fs, path::PathBuf, rc::Rc};

use footnote::{
    evidence::Document,
    model::{Chat, Client, Endpoint, ModelFault, ModelInfo, Prices, Reply, Schema, Unwatched},
    net::ApiKey,
    sources::{Freshness, OPENALEX, PageCache, Papers, Query, Source, SourceError, TAVILY, Web, Wiki},
};

use crate::support::{HttpReply, Recorder, World};

/// The longest chunk of each replay, from single bytes to nearly the whole body.
const CHUNK_SIZES: [usize; 5] = [1, 3, 17, 300, 100_000];

struct Replay {
    longest_chunk: usize,
    used: RefCell<BTreeSet<PathBuf>>,
}

#[test]
fn every_recording_gives_the_right_values() {
    let folders = fs::read_dir(wire()).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let recordings: BTreeSet<_> =
        folders.flat_map(|folder| fs::read_dir(folder).unwrap()).map(|file| file.unwrap().path()).collect();
    for longest_chunk in CHUNK_SIZES {
        let replay = Replay { longest_chunk, used: RefCell::default() };
        for check in [answers, model_errors, model_list, wiki_listings, wiki_article, web_pages, papers] {
            check(&replay);
        }
        let missed = &recordings - &replay.used.borrow();
        assert!(missed.is_empty(), "not replayed: {missed:?}");
    }
}

fn wire() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/wire")
}

impl Replay {
    /// A world whose every request is answered by `file`.
    fn world(&self, file: &str, status: u16) -> World {
        let (world, path) = (World::new(1), wire().join(file));
        let (reply, longest, mut seed) = (HttpReply::new(status, fs::read(&path).unwrap()), self.longest_chunk, 0);
        self.used.borrow_mut().insert(path);
        world.network.serve(move |_| {
            seed += 1;
            reply.clone().split(seed, longest)
        });
        world
    }

    fn wiki(&self, file: &str) -> (World, Wiki) {
        let world = self.world(file, 200);
        let wiki = Wiki::new(world.ports(), PageCache::new(world.ports()), "").unwrap();
        (world, wiki)
    }
}

fn client(world: &World) -> Client {
    // The key that `openai/error-401.json` echoes.
    Client::new(world.ports(), Endpoint::parse(Endpoint::OPENROUTER).unwrap(), ApiKey::parse("invalid-key").ok(), 1)
}

fn chat() -> Chat {
    Chat { model: ModelInfo::unlisted("recorded"), user: "Hello".into(), max_tokens: 100, ..Chat::default() }
}

fn query() -> Query {
    Query { terms: "anything".into(), ..Query::default() }
}

fn search_and_read(world: &World, source: &dyn Source) -> Result<Vec<Rc<Document>>, SourceError> {
    let hits = world.run(source.search(&query(), &Unwatched))?;
    hits.iter().map(|hit| world.run(source.read(&hit.locator, Freshness::Stored))).collect()
}

#[track_caller]
fn assert_has_sentence(document: &Document, expected: &str) {
    let sentences: Vec<_> = document.sentences.iter().map(|sentence| sentence.text.as_str()).collect();
    assert!(sentences.contains(&expected), "{expected} is not in {sentences:#?}");
}

fn answers(replay: &Replay) {
    let weather = "The current weather in Berlin (52.5200, 13.4050) is **15°C** with winds at **10 km/h**. 🌤️";
    let cases = [
        ("ollama/stream-text.sse", weather, 377, 169, None),
        ("ollama/stream-tool-call.sse", r#"{"latitude":"52.5200","longitude":"13.4050"}"#, 195, 140, None),
        ("ollama/structured-output.json", r#"{ "city": "Paris", "country": "France" }"#, 136, 15, None),
        ("openai/stream-text.sse", "The capital of the UK is London.", 78, 9, None),
        ("openai/stream-tool-call.sse", r#"{"country":"UK"}"#, 53, 15, None),
        ("openrouter/stream-reasoning-text.sse", "2 + 2 = 4", 43, 36, Some(0.000669)),
        ("openrouter/stream-reasoning-tool-call.sse", r#"{"city": "Berlin"}"#, 626, 106, Some(0.001156)),
        ("openrouter/stream-text.sse", "1\n2\n3", 15, 9, Some(0.00006)),
        (
            "openrouter/stream-tool-call-truncated.sse",
            r#"{"summary":"The cache warmer raced"#,
            101,
            16,
            Some(0.00002475),
        ),
        (
            "openrouter/stream-tool-call.sse",
            r#"{"latitude": "52.5200", "longitude": "13.4050"}"#,
            633,
            75,
            Some(0.001008),
        ),
        ("openrouter/stream-tool-calls-parallel.sse", r#"{"value": "red"}"#, 90, 42, Some(0.0000387)),
        ("openrouter/structured-output.json", r#"{"name":"John","age":30}"#, 181, 12, Some(0.000241)),
    ];
    for (file, text, input, output, cost) in cases {
        let (world, heard) = (replay.world(file, 200), Recorder::default());
        let schema = file.contains("tool-call").then(|| Schema { name: "recorded", json: Default::default() });
        let reply = world.run(client(&world).chat(&Chat { schema, ..chat() }, &heard));
        assert_eq!(reply, Ok(Reply { text: text.into(), cut_off: file.contains("truncated") }), "{file}");
        assert!(heard.texts.borrow().iter().all(|so_far| text.starts_with(so_far.trim_end())), "{file}");
        let usage = heard.attempts.borrow()[0].usage.unwrap();
        assert_eq!((usage.input, usage.output, usage.cost, world.network.count()), (input, output, cost, 1), "{file}");
    }
}

fn model_errors(replay: &Replay) {
    use ModelFault::*;
    let cases = [
        ("openai/error-401.json", 401, BadKey, "Incorrect API key provided: [key]."),
        ("openrouter/error-400-context.json", 400, ContextOverflow, "maximum context length is 200000 tokens"),
        ("openrouter/error-400-model.json", 400, UnknownModel, "is not a valid model ID"),
        ("openrouter/error-401.json", 401, BadKey, "did not accept the API key"),
        ("openrouter/error-429-upstream.json", 429, RateLimited, "temporarily rate-limited upstream"),
        ("openrouter/stream-error-midstream.sse", 200, Empty, "spent its room on thinking: “Token limit reached”"),
        ("openrouter/stream-refusal.sse", 200, Refused, "“I'm sorry, I can't assist with that request”"),
    ];
    for (file, status, kind, words) in cases {
        let world = replay.world(file, status);
        let error = world.run(client(&world).chat(&chat(), &Unwatched)).unwrap_err();
        assert!(error.kind == kind && error.message.contains(words) && !error.message.contains("user_"), "{error:?}");
    }
}

fn model_list(replay: &Replay) {
    let world = replay.world("openrouter/models.json", 200);
    let models = world.run(client(&world).models()).unwrap();
    let model = |id| models.iter().find(|model| model.id == id).unwrap();
    assert_eq!((models.len(), models.iter().filter(|model| model.is_free()).count()), (29, 3));
    let first = model("qwen/qwen3.8-27b");
    assert_eq!(
        (first.name.as_str(), first.context_tokens, first.max_output_tokens),
        ("Qwen: Qwen3.8 27B", Some(262_144), Some(131_072))
    );
    assert_eq!([first.takes_schema, first.takes_tools, first.takes_temperature], [true, false, true].map(Some));
    let near = |prices: Prices, per_million: f64| (prices.of(1_000_000, 1_000_000) - per_million).abs() < 1e-9;
    assert!(near(first.prices.unwrap(), 0.45 + 3.2));
    let (from, long_prompt) = model("x-ai/grok-4.6").higher_prices[0];
    assert!(from == 200_000 && near(long_prompt, 4.0 + 12.0));
    assert_eq!((model("openrouter/auto-beta").prices, model("x-ai/grok-4.6").max_output_tokens), (None, None));
    assert_eq!(model("anthropic/claude-opus-5-fast").takes_temperature, Some(false));
    assert!(model("liquid/lfm-2.5-2.6b:free").reasons && !model("openrouter/fusion").reasons);
}

/// Articles are read with `action=parse`, so of these replies only the pages that they list are used.
fn wiki_listings(replay: &Replay) {
    let cases: [(&str, &[&str]); 9] = [
        ("search-generator", &["IND Queens Boulevard Line", "Queens Boulevard", "Queens"]),
        ("search-list-v1", &["Pine", "Pinus ponderosa", "Pinus sylvestris"]),
        ("search-no-hits-v1", &[]),
        ("search-list-no-hits-v1", &[]),
        ("missing-v1", &[]),
        ("disambiguation", &[]),
        ("redirect-extract", &["Douglas Adams"]),
        ("extract-full-v1", &["Python (programming language)"]),
        ("langlinks", &["Scientology"]),
    ];
    for (file, titles) in cases {
        let (world, wiki) = replay.wiki(&format!("wikipedia/{file}.json"));
        let hits = world.run(wiki.search(&query(), &Unwatched)).unwrap();
        assert_eq!(hits.iter().take(3).map(|hit| &hit.title).collect::<Vec<_>>(), titles, "{file}");
    }
    let (world, wiki) = replay.wiki("wikipedia/error-errorformat.json");
    assert!(search_and_read(&world, &wiki).unwrap_err().message.contains("Unrecognized value for parameter"));
}

fn wiki_article(replay: &Replay) {
    let (world, wiki) = replay.wiki("wikipedia/parse-de.json");
    let page = world.run(wiki.read("de:Lewisit", Freshness::Recent)).unwrap();
    assert_eq!(
        (page.origin.title.as_str(), page.origin.language.as_str(), page.disambiguation),
        ("Lewisit", "de", false)
    );
    assert_has_sentence(&page, "Unter Soldaten trug es den Beinamen Tau des Todes.");
    assert!(page.sentences.iter().any(|sentence| sentence.text.ends_with("CAS-Nummer: 541-25-3")));
    // The second is a red link, to a page that does not exist.
    assert_eq!(["Chemische Waffe", "Winford Lee Lewis"].map(|title| page.links.contains(&title.into())), [true, false]);
}

fn web_pages(replay: &Replay) {
    let world = replay.world("tavily/search.json", 200);
    let web =
        Web::tavily(world.ports(), PageCache::new(world.ports()), ApiKey::parse("tvly-recorded").unwrap(), TAVILY);
    let pages = search_and_read(&world, &web).unwrap();
    let hosts: Vec<_> = pages.iter().map(|page| &page.origin.publisher).collect();
    assert_eq!(hosts, ["medium.com", "ai.pydantic.dev", "youtube.com", "medium.com", "reddit.com"]);
    assert_has_sentence(&pages[0], "Pydantic AI is transforming how developers build AI agents.");
    let bold =
        "Pydantic AI lets you integrate large language models like GPT-5 directly into your Python applications.";
    assert_has_sentence(&pages[2], bold);

    let world = replay.world("openrouter/stream-web-search.sse", 200);
    let (web, heard) = (
        Web::openrouter(world.ports(), PageCache::new(world.ports()), client(&world), chat().model),
        Recorder::default(),
    );
    world.run(web.search(&query(), &heard)).unwrap();
    assert!((heard.attempts.borrow()[0].usage.unwrap().cost.unwrap() - 0.0076509169).abs() < 1e-12);
    let pages = search_and_read(&world, &web).unwrap();
    assert_eq!((pages.len(), pages[1].origin.title.as_str()), (5, "https://pydantic.dev/pydantic-ai"));
    assert_has_sentence(&pages[0], "Stars: 19265");
    assert_has_sentence(&pages[2], "After seven betas, Pydantic AI V2 is now stable.");
    let mut sentences = pages.iter().flat_map(|page| &page.sentences);
    assert!(sentences.all(|sentence| !sentence.text.contains("...") && !sentence.text.contains("The URL for")));
}

fn papers(replay: &Replay) {
    let open = |file, status| {
        let world = replay.world(file, status);
        let papers = Papers::new(world.ports(), PageCache::new(world.ports()), OPENALEX);
        (world, papers)
    };
    let (world, source) = open("openalex/works-search.json", 200);
    let found = search_and_read(&world, &source).unwrap();
    let first = &found[0].origin;
    assert_eq!(
        [&first.title, &first.publisher, &first.authors[0]],
        ["Biodiversity Finance", "International Affairs", "Michael C. Rubino"]
    );
    assert_eq!(
        (first.year, first.doi.as_deref(), first.retracted),
        (Some(2000), Some("10.1111/1468-2346.00131"), false)
    );
    assert_eq!((found.len(), found[2].origin.url.as_deref()), (4, Some("https://openalex.org/W1698421338")));
    assert_has_sentence(
        &found[3],
        "Payments for environmental services (PES) are a promising mechanism for conservation.",
    );

    let (world, source) = open("openalex/work-null-title.json", 200);
    let untitled = world.run(source.read("W4234567890", Freshness::Newest)).unwrap();
    assert_eq!((untitled.origin.title.as_str(), untitled.sentences.len()), ("Untitled work W4234567890", 0));

    let (world, source) = open("openalex/error-401.json", 401);
    assert!(search_and_read(&world, &source).unwrap_err().message.contains("“API key not found”"));
}
