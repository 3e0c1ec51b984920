use footnote::{
    desk::settings::{Catalog, Settings, estimate},
    evidence::SourceKind,
    model::{Client, DEFAULT_MODEL, Endpoint, ModelInfo, Prices, Provider},
    research::Depth,
};
use serde_json::json;

use crate::support::{HttpReply, World};

fn priced(id: &str, price: f64) -> ModelInfo {
    ModelInfo { prices: Some(Prices { input: price, output: price }), ..ModelInfo::unlisted(id) }
}

#[test]
fn a_run_takes_listed_models_and_trusts_typed_ids() {
    let settings = Settings { endpoint: "localhost:11434/".into(), writer: " mine ".into(), ..Settings::default() };
    let options = settings.run_options(&[priced(DEFAULT_MODEL, 1e-6)]).unwrap();
    assert_eq!(options.endpoint, Endpoint::OLLAMA);
    let models = options.models.unwrap();
    assert_eq!(models.main, priced(DEFAULT_MODEL, 1e-6));
    assert_eq!((models.writer, models.reader), (Some(ModelInfo::unlisted("mine")), None));
}

#[test]
fn the_person_picks_when_the_list_lacks_the_default_model() {
    let settings = Settings::default();
    assert!(settings.run_options(&[priced("other", 0.0)]).unwrap_err().starts_with("Pick one"));
    assert!(settings.run_options(&[]).is_ok(), "a list that has not arrived holds nothing up");
    assert!(Settings { model: " ".into(), ..settings }.run_options(&[]).is_err());
}

#[test]
fn quotes_only_needs_no_endpoint_and_costs_nothing() {
    let options = Settings { quotes_only: true, endpoint: "?".into(), ..Settings::default() }.run_options(&[]).unwrap();
    assert_eq!((options.models.as_ref(), estimate(&options, false)), (None, None));
}

#[test]
fn the_estimate_follows_depth_and_each_jobs_price() {
    let listed = [priced(DEFAULT_MODEL, 1e-6), priced("free", 0.0)];
    let of = |change: fn(&mut Settings)| {
        let mut settings = Settings::default();
        change(&mut settings);
        estimate(&settings.run_options(&listed).unwrap(), false).unwrap()
    };
    let standard = of(|_| {});
    assert!((standard.cost.unwrap() - standard.tokens as f64 * 1e-6).abs() < 1e-9);
    assert!(of(|it| it.options.depth = Depth::Quick).tokens < standard.tokens);
    assert!(of(|it| it.options.depth = Depth::Deep).tokens > standard.tokens);
    assert!(of(|it| it.reader = "free".into()).cost < standard.cost);
    assert_eq!(of(|it| it.checker = "unlisted".into()).cost, None);

    let with_fees = estimate(&Settings::default().run_options(&listed).unwrap(), true).unwrap();
    assert!((with_fees.cost.unwrap() - standard.cost.unwrap() - 3.0 * 0.007).abs() < 1e-9);
}

#[test]
fn a_fetched_list_is_kept_for_its_endpoint_and_can_be_searched() {
    let world = World::new(1);
    let model =
        |id, name, price| json!({ "id": id, "name": name, "pricing": { "prompt": price, "completion": price } });
    let list =
        json!({ "data": [model("a/large", "Big Thinker", "0.00001"), model("a/small:free", "Small Thinker", "0")] });
    world.network.serve(move |_| HttpReply::json(200, &list));
    let (ports, endpoint) = (world.ports(), Endpoint::parse("one.example").unwrap());
    world.run(Catalog::fetch(&ports, &Client::new(ports.clone(), endpoint.clone(), None, 1))).unwrap();

    assert_eq!(world.run(Catalog::stored(&ports, &Endpoint::parse("two.example").unwrap())), None);
    let catalog = world.run(Catalog::stored(&ports, &endpoint)).unwrap();
    assert!(catalog.is_fresh(world.now()) && !catalog.is_fresh(world.now() + 25 * 3_600_000));
    let ids = |search, free| catalog.matching(search, free).iter().map(|model| model.id.clone()).collect::<Vec<_>>();
    assert_eq!(ids(" THINKER large", false), ["a/large"]);
    assert_eq!(ids("thinker", true), ["a/small:free"]);
}

#[test]
fn a_dear_model_leaves_starting_web_searches_to_the_default_one() {
    let listed = [priced(DEFAULT_MODEL, 1e-7), priced("dear", 5e-6), priced("free", 0.0)];
    let searcher = |model: &str, source| {
        let mut settings = Settings { model: model.into(), ..Settings::default() };
        settings.options.sources = vec![source];
        settings.run_options(&listed).unwrap().models.unwrap().searcher.map(|model| model.id)
    };
    assert_eq!(searcher("dear", SourceKind::Web).as_deref(), Some(DEFAULT_MODEL));
    assert_eq!((searcher("free", SourceKind::Web), searcher("dear", SourceKind::Wiki)), (None, None));
}

#[test]
fn the_context_size_fills_in_only_what_the_provider_leaves_out() {
    let listed = [ModelInfo { context_tokens: Some(8_000), ..priced(DEFAULT_MODEL, 0.0) }];
    let settings = Settings { context: Some(32_000), writer: "mine".into(), ..Settings::default() };
    let models = settings.run_options(&listed).unwrap().models.unwrap();
    assert_eq!((models.main.context_tokens, models.writer.unwrap().context_tokens), (Some(8_000), Some(32_000)));
}

#[test]
fn a_provider_brings_its_own_model_unless_the_person_chose_one() {
    let named = |name| Provider::offered().find(|provider| provider.name == name).unwrap();
    let (mut settings, listed) = (Settings::default(), [ModelInfo::unlisted("other")]);
    for name in ["OpenAI", "Ollama", "Groq"] {
        settings.choose_provider(named(name));
        assert_eq!(
            (settings.endpoint.as_str(), settings.model.as_str()),
            (named(name).address, named(name).first_model)
        );
        assert!(settings.needs_a_model(&listed));
    }
    settings.model = "mine".into();
    settings.choose_provider(named("Mistral"));
    assert_eq!(settings.model, "mine");

    // A gateway's deployment may have the name of a model that is suggested elsewhere.
    let gateway =
        Settings { endpoint: "gateway.example".into(), model: named("OpenAI").first_model.into(), ..settings };
    assert!(!gateway.needs_a_model(&listed));
}

#[test]
fn context_size_is_what_ollama_loads_up_to_all_that_the_model_has() {
    let listed = [ModelInfo {
        context_tokens: Some(16_384),
        most_loadable_context: Some(40_960),
        ..ModelInfo::unlisted("small:latest")
    }];
    for (context, expected) in [(None, 16_384), (Some(8_000), 8_000), (Some(100_000), 40_960)] {
        let model = Settings { context, ..Settings::default() }.model_named("small", &listed).unwrap();
        assert_eq!((model.id.as_str(), model.context_tokens), ("small:latest", Some(expected)));
    }
}
