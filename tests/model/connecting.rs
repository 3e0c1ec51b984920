//! Reaching an endpoint, the key's account, and signing in.

use footnote::{
    model::{Account, Endpoint, ModelFault, ModelInfo, sign_in},
    ports::Random,
};
use serde_json::json;

use crate::{
    provider::*,
    support::{HttpReply, ORIGIN, World, header, parameter},
};

fn list() -> HttpReply {
    HttpReply::json(200, &json!({"data": [{"id": "small:1b"}, {"id": "large:8b"}]}))
}

fn key_report() -> HttpReply {
    let free = json!({"used": 8, "limit": 50, "remaining": 42});
    let data = json!({"limit": 5, "limit_remaining": 3.5, "usage": 1.5, "usage_daily": 0.25, "is_free_tier": true, "free_model_daily_requests": free});
    HttpReply::json(200, &json!({"data": data}))
}

#[test]
fn every_form_of_a_local_address_reaches_the_same_routes_with_no_attribution() {
    for end in ["", "/", "/v1", "/v1/"] {
        let bench = Bench::at(&format!("http://localhost:8080{end}"), [list(), says(&[r#"{"sentences": [2]}"#])]);
        let models = bench.world.run(bench.client.reach()).unwrap().models;
        assert_eq!(bench.world.run(bench.client.try_model(&models[0])), Ok(true));
        let sent = bench.world.network.sent();
        let urls: Vec<_> = sent.iter().map(|sent| sent.request.url.as_str()).collect();
        assert_eq!(urls, ["http://localhost:8080/v1/models", "http://localhost:8080/v1/chat/completions"]);
        assert!(sent[1].request.headers.iter().map(|(name, _)| *name).eq(["Authorization", "Content-Type"]));
    }
}

#[test]
fn a_refused_origin_is_explained_with_the_value_to_set() {
    let bench = Bench::at(Endpoint::OLLAMA, [HttpReply::unreachable()]);
    let error = bench.world.run(bench.client.models()).unwrap_err();
    assert_eq!(error.kind, ModelFault::Unreachable);
    assert!(error.message.split("OLLAMA").next().unwrap().contains("First check that it is running"), "{error}");
    for cause in [
        "either down or refusing this page",
        &format!("OLLAMA_ORIGINS={ORIGIN} "),
        "Enable CORS",
        "Safari",
        "local network",
    ] {
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn openrouter_is_tested_by_its_key_and_told_who_calls() {
    let bench = Bench::new([key_report(), list()]);
    assert_eq!(bench.world.run(bench.client.reach()).unwrap().remaining, Some(3.5));
    let request = &bench.world.network.sent()[0].request;
    assert_eq!(request.url, "https://openrouter.ai/api/v1/key");
    let headers = ["Authorization", "HTTP-Referer", "X-OpenRouter-Title"].map(|name| header(request, name).unwrap());
    assert_eq!(headers, [&format!("Bearer {KEY}"), ORIGIN, "Footnote"]);
}

#[test]
fn the_test_says_what_is_wrong_without_waiting() {
    let missing = || HttpReply::new(404, "404 page not found");
    let cases = [
        (vec![fails(401, "No such key")], "did not accept the API key"),
        (vec![list(), fails(404, "model 'small:1b' not found")], "does not serve this model"),
        (vec![list(), fails(402, "Out of credit")], "needs more credit"),
        (vec![list(), fails(429, "Slow down")], "limiting the rate"),
        (vec![missing()], "has no model service at this address"),
        (vec![HttpReply::new(200, "<html>Welcome</html>")], "Check the endpoint"),
    ];
    let test = |bench: &Bench| {
        bench.world.run(bench.client.reach())?;
        bench.world.run(bench.client.try_model(&ModelInfo::unlisted("small:1b")))
    };
    for (replies, expected) in cases {
        let bench = Bench::at("gateway.example", replies);
        let error = test(&bench).unwrap_err();
        assert!(error.message.contains(expected) && bench.world.clock.elapsed() == 0, "{error}");
    }
    assert_eq!(test(&Bench::at("gateway.example", [missing(), says(&["The second."])])), Ok(false));
}

#[test]
fn the_account_is_what_the_key_reports() {
    let credits = |bought, used| HttpReply::json(200, &json!({"data": {"total_credits": bought, "total_usage": used}}));
    for (reply, balance) in [(credits(10.0, 7.5), Some(2.5)), (credits(0.0, 0.0), None), (fails(403, "No"), None)] {
        let bench = Bench::new([key_report(), reply]);
        let expected = Account {
            balance,
            limit: Some(5.0),
            remaining: Some(3.5),
            used: 1.5,
            used_today: 0.25,
            free_tier: true,
            free_requests: Some((42, 50)),
        };
        assert_eq!(bench.world.run(bench.client.account()), Ok(expected));
    }
}

#[test]
fn sign_in_matches_the_worked_example_of_rfc_7636() {
    struct Example;
    impl Random for Example {
        fn fill(&self, bytes: &mut [u8]) {
            bytes.copy_from_slice(&[
                116, 24, 223, 180, 151, 153, 224, 37, 79, 250, 96, 125, 216, 173, 187, 186, 22, 212, 37, 77, 105, 214,
                191, 240, 91, 88, 5, 88, 83, 132, 141, 121,
            ]);
        }
    }
    let start = sign_in::start(&Example, &Endpoint::parse("openrouter.ai").unwrap(), "https://desk.example/a b/?x=1&y");
    assert!(start.address.starts_with("https://openrouter.ai/auth?"));
    assert_eq!(start.verifier, "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk");
    assert_eq!(parameter(&start.address, "code_challenge").unwrap(), "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM");
    assert_eq!(parameter(&start.address, "callback_url").unwrap(), "https://desk.example/a b/?x=1&y");
}

#[test]
fn a_code_is_exchanged_for_a_key_once() {
    let (world, endpoint) = (World::new(1), Endpoint::parse("openrouter.ai").unwrap());
    world.network.serve_in_turn([HttpReply::json(200, &json!({"key": KEY})), fails(403, "Invalid code")]);
    let finish = || world.run(sign_in::finish(&world.ports(), &endpoint, "the-code", "the-verifier"));
    assert!(finish().is_ok_and(|key| key.expose() == KEY));
    assert!(finish().is_err_and(|error| error.message.ends_with("Sign in again.")));
    let sent = &world.network.sent()[0];
    assert_eq!(sent.request.url, "https://openrouter.ai/api/v1/auth/keys");
    assert_eq!(
        sent.json(),
        json!({"code": "the-code", "code_verifier": "the-verifier", "code_challenge_method": "S256"})
    );
}
