//! Asking for a structured reply from models that take more or fewer parameters.

use footnote::model::{Chat, ModelFault, ModelInfo, Prices, Schema};
use schemars::JsonSchema;
use serde_json::{Value, json};

use crate::{provider::*, support::HttpReply};

/// A comment that must not be sent.
#[derive(JsonSchema)]
#[expect(dead_code)]
struct Plan {
    /// Nor this one.
    title: String,
    description: Option<u8>,
    #[serde(default)]
    steps: Vec<Step>,
}

#[derive(JsonSchema)]
#[expect(dead_code)]
struct Step {
    verdict: Verdict,
}

#[derive(JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(dead_code)]
enum Verdict {
    /// Nor this.
    Sound,
    Unsound,
}

fn structured() -> Chat {
    Chat { schema: Some(Schema::of::<Plan>("plan")), ..chat() }
}

fn schema_is_in_prompt(body: &Value) -> bool {
    body["messages"][0]["content"].as_str().unwrap().contains(r#""additionalProperties":false"#)
}

#[test]
fn a_schema_is_strict_inline_and_in_field_order() {
    let verdict = json!({"type": "string", "enum": ["unsound", "sound"]});
    let step = json!({"type": "object", "properties": {"verdict": verdict}, "required": ["verdict"], "additionalProperties": false});
    let fields = json!({
        "title": {"type": "string"}, "description": {"type": ["integer", "null"]}, "steps": {"type": "array", "items": step},
    });
    let required = ["title", "description", "steps"];
    let schema = Schema::of::<Plan>("plan").json;
    assert_eq!(
        schema,
        json!({"type": "object", "properties": fields, "required": required, "additionalProperties": false})
    );
    assert!(schema["properties"].as_object().unwrap().keys().eq(required));
}

#[test]
fn a_listed_model_is_asked_in_the_best_way_it_takes() {
    for (schema, tools, expected) in
        [(true, true, [true, false, false]), (false, true, [false, true, false]), (false, false, [false, false, true])]
    {
        let model = ModelInfo {
            takes_schema: Some(schema),
            takes_tools: Some(tools),
            takes_temperature: Some(false),
            ..chat().model
        };
        let bench = Bench::new([says(&["{}"])]);
        bench.ask(&Chat { model, ..structured() }).unwrap();
        let body = bench.body(0);
        assert_eq!(
            [
                body["response_format"]["json_schema"]["strict"] == true,
                body["tool_choice"] == "required",
                schema_is_in_prompt(&body)
            ],
            expected
        );
        assert_eq!(body.get("temperature"), None);
    }
}

#[test]
fn each_refused_parameter_is_dropped_and_remembered_for_that_model() {
    let refusals = [
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        ("stream_options", "Unknown field stream_options"),
        ("temperature", "Unsupported value: 'temperature' does not support 0.3 with this model."),
        ("response_format", "'response_format' of type 'json_schema' is not supported with this model."),
        ("tools", "small:1b does not support tools"),
    ];
    let bench = Bench::new([]);
    bench.world.network.serve(move |request| {
        let body: Value = serde_json::from_str(request.body.as_ref().unwrap()).unwrap();
        let refusal = refusals.iter().find(|(parameter, _)| body.get(parameter).is_some());
        refusal.map_or(says(&["{}"]), |(_, message)| fails(400, message))
    });
    bench.ask(&structured()).unwrap();
    assert_eq!((bench.requests(), bench.world.clock.elapsed()), (6, 10));
    assert!(schema_is_in_prompt(&bench.body(5)) && bench.body(5)["max_completion_tokens"] == 1_000);
    bench.ask(&structured()).unwrap();
    assert_eq!(bench.requests(), 7);
    bench.ask(&Chat { model: ModelInfo::unlisted("other"), ..structured() }).unwrap();
    assert_eq!(bench.body(7)["temperature"], 0.3);
}

#[test]
fn a_refusal_that_no_change_mends_ends_the_call() {
    let bench =
        Bench::new([fails(400, "Bad schema, tool, temperature, stream_options, max_completion_tokens, system role")]);
    assert_eq!((bench.ask(&structured()).unwrap_err().kind, bench.requests()), (ModelFault::Provider, 7));
    assert_eq!(bench.body(6)["messages"].as_array().unwrap().len(), 1);
}

#[test]
fn a_server_that_ignores_the_schema_is_told_it_in_the_prompt() {
    let bench = Bench::new([says(&["Here is my plan."]), says(&["{}"])]);
    assert_eq!(bench.ask(&structured()).unwrap().text, "{}");
    assert_eq!([0, 1].map(|request| schema_is_in_prompt(&bench.body(request))), [false, true]);
}

#[test]
fn a_tool_call_replaces_the_prose_before_it() {
    let call = |arguments: Value| json!({"tool_calls": [{"index": 0, "function": {"arguments": arguments}}]});
    let in_fragments = vec![json!({"content": "I will call it."}), call(json!("{\"a\":")), call(json!("1}"))];
    for deltas in [in_fragments, vec![call(json!({"a": 1}))]] {
        assert_eq!(Bench::new([stream(0, deltas, "tool_calls")]).ask(&structured()).unwrap().text, r#"{"a":1}"#);
    }
}

#[test]
fn the_worst_case_covers_all_that_is_sent_at_the_dearest_price() {
    let dear = Prices { input: 2e-6, output: 8e-6 };
    let model = ModelInfo {
        reasons: true,
        takes_schema: Some(false),
        takes_tools: Some(false),
        higher_prices: vec![(3_000, dear)],
        ..chat().model
    };
    let chat = Chat { model, user: "潮".repeat(1_000), ..structured() };
    let bench = Bench::new([HttpReply::json(200, &json!({"choices": [{"message": {"content": "{}"}}]}))]);
    bench.ask(&chat).unwrap();
    let (worst, body) = (bench.heard.worst_cases.borrow()[0], bench.body(0));
    assert_eq!(*bench.heard.worst_cases.borrow(), [worst]);
    assert!(worst.input >= body["messages"].to_string().len() as u64);
    assert_eq!(
        (json!(worst.output), worst.cost),
        (body["max_tokens"].clone(), Some(dear.of(worst.input, worst.output)))
    );
}

#[test]
fn a_model_that_writes_less_than_asked_is_asked_for_less() {
    let too_large = fails(400, "max_tokens is too large: 1000. This model supports at most 512 completion tokens.");
    let bench = Bench::new([too_large, says(&["Yes"])]);
    assert_eq!((bench.text().as_str(), &bench.body(1)["max_tokens"]), ("Yes", &json!(512)));
}
