//! Each provider's addresses, headers and errors.

use footnote::model::{Chat, Endpoint, ModelFault, ModelInfo, Provider, Schema};
use serde_json::json;

use crate::{provider::*, support::HttpReply};

#[test]
fn a_providers_host_alone_leads_to_its_api() {
    for provider in Provider::offered() {
        let endpoint = Endpoint::parse(provider.address.split('/').nth(2).unwrap()).unwrap();
        assert_eq!((endpoint.as_str(), endpoint.provider()), (provider.address, provider));
    }
    for path in ["", "/openai/v1/", "/openai/deployments/mini/chat/completions?api-version=2024-10-21"] {
        let endpoint = Endpoint::parse(&format!("https://desk.openai.azure.com{path}")).unwrap();
        assert_eq!(endpoint.as_str(), "https://desk.openai.azure.com/openai/v1");
    }
}

#[test]
fn only_anthropic_gets_its_headers() {
    for (host, is_anthropic) in
        [("api.anthropic.com", true), ("api.anthropic.com.example", false), ("api.groq.com", false)]
    {
        let bench = Bench::at(host, [says(&["Yes"])]);
        bench.text();
        let headers = bench.world.network.sent().remove(0).request.headers;
        for name in ["anthropic-dangerous-direct-browser-access", "x-api-key"] {
            assert_eq!(headers.iter().any(|(sent, _)| *sent == name), is_anthropic);
        }
    }
}

#[test]
fn gemini_is_sent_no_list_of_types_and_no_low_temperature() {
    let fields = json!({
        "year": {"type": ["integer", "null"]},
        "kinds": {"type": "array", "items": {"type": ["string", "null"], "enum": ["null", "other", null]}},
    });
    let bench = Bench::at("generativelanguage.googleapis.com", [says(&["{}"])]);
    bench.ask(&Chat { schema: Some(Schema { name: "any", json: json!({"properties": fields}) }), ..chat() }).unwrap();
    let expected = json!({
        "year": {"type": "integer", "nullable": true},
        "kinds": {"type": "array", "items": {"type": "string", "nullable": true, "enum": ["null", "other"]}},
    });
    assert_eq!(bench.body(0)["response_format"]["json_schema"]["schema"]["properties"], expected);
    assert_eq!(bench.body(0).get("temperature"), None);
}

#[test]
fn a_field_that_a_validator_refuses_is_named_and_dropped_if_it_can_be() {
    let refusal = |field| {
        let faults =
            json!([{"type": "extra_forbidden", "loc": ["body", field], "msg": "Extra inputs are not permitted"}]);
        [json!({"message": {"detail": faults}}), json!({"detail": faults}), json!({"message": faults})]
    };
    for body in refusal("stream_options") {
        let bench = Bench::at("gateway.example", [HttpReply::json(422, &body), says(&["Yes"])]);
        assert_eq!((bench.text().as_str(), bench.body(1).get("stream_options")), ("Yes", None));
    }
    for body in refusal("colour") {
        let error = Bench::at("api.mistral.ai", [HttpReply::json(422, &body)]).error();
        assert!(error.message.contains("“colour: Extra inputs are not permitted”"), "{error}");
    }
}

#[test]
fn a_request_past_the_limit_for_a_minute_is_made_smaller_and_never_waits() {
    for status in [413, 429] {
        let too_large = || fails(status, "Request too large on tokens per minute (TPM): Limit 6000, Requested 6294");
        let bench = Bench::at("api.groq.com", [too_large(), says(&["Yes"])]);
        assert_eq!((bench.text().as_str(), &bench.body(1)["max_tokens"]), ("Yes", &json!(2_500)));
        assert_eq!(bench.client.context_tokens(&chat().model), 6_000);

        let bench = Bench::at("api.groq.com", [too_large()]);
        let error = bench.ask(&Chat { user: "tide ".repeat(6_000), ..chat() }).unwrap_err();
        assert_eq!((error.kind, bench.requests()), (ModelFault::ContextOverflow, 1));
        assert!(error.message.contains("fewer tokens a minute"), "{error}");
    }
}

#[test]
fn each_providers_way_of_naming_a_limit_is_read() {
    for words in [
        "prompt is too long: 9000 tokens > 8000 maximum",
        "The input token count (9000) exceeds the maximum number of tokens allowed (8000).",
        "Prompt contains 9000 tokens, too large for model with 8000 maximum context length",
    ] {
        let bench = Bench::new([fails(400, words)]);
        assert_eq!(
            (bench.error().kind, bench.client.context_tokens(&chat().model)),
            (ModelFault::ContextOverflow, 8_000)
        );
    }
    let bench = Bench::new([fails(400, "max_tokens: 1000 > 512, which is the most allowed"), says(&["Yes"])]);
    assert_eq!((bench.text().as_str(), &bench.body(1)["max_tokens"]), ("Yes", &json!(512)));
}

#[test]
fn a_bad_key_that_openai_hides_from_a_page_is_found_out() {
    let bench = Bench::at("api.openai.com", [HttpReply::unreachable(), fails(401, "Incorrect API key provided")]);
    assert_eq!((bench.error().kind, bench.requests(), bench.world.clock.elapsed()), (ModelFault::BadKey, 2, 0));
    assert_eq!(Bench::at("api.openai.com", [HttpReply::unreachable()]).error().kind, ModelFault::Unreachable);
}

#[test]
fn the_free_router_is_treated_as_a_free_model() {
    let router = ModelInfo::unlisted("openrouter/free");
    assert!(router.is_free() && Bench::new([]).client.prefers_few_calls(&router));
}
