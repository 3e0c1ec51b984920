//! What a model that thinks is asked for, and what its thinking costs.

use footnote::model::{Chat, Effort, Endpoint, ModelInfo, Schema};
use serde_json::{Value, json};

use crate::{provider::*, support::HttpReply};

fn listed_with(reasoning: &Value) -> ModelInfo {
    let bench = Bench::new([HttpReply::json(200, &json!({"data": [{"id": "maker/model", "reasoning": reasoning}]}))]);
    bench.world.run(bench.client.models()).unwrap().remove(0)
}

#[test]
fn openrouter_is_asked_for_the_lowest_effort_that_suits_the_job_and_the_model() {
    let cases = [
        (json!({"mandatory": false, "supported_efforts": ["high", "medium", "low"]}), [Some("none"), Some("low")]),
        (json!({"mandatory": true, "supported_efforts": ["high", "low", "minimal"]}), [Some("minimal"), Some("low")]),
        (json!({"mandatory": true, "supported_efforts": ["max", "high"]}), [Some("high"), Some("high")]),
        (json!({"mandatory": false}), [Some("none"), Some("none")]),
        (json!({"mandatory": false, "default_enabled": false}), [None, None]),
        (Value::Null, [None, None]),
    ];
    for (reasoning, expected) in cases {
        for (effort, expected) in [Effort::Least, Effort::Low].into_iter().zip(expected) {
            let bench = Bench::new([says(&["Yes"])]);
            bench.ask(&Chat { model: listed_with(&reasoning), effort, ..chat() }).unwrap();
            let (body, thinks) = (bench.body(0), expected.is_some_and(|effort| effort != "none"));
            assert_eq!(body["reasoning"]["effort"].as_str(), expected, "{reasoning}");
            assert_eq!(body["max_tokens"], if thinks { 5_096 } else { 1_000 });
            assert_eq!(body["temperature"].as_f64(), (!thinks).then_some(0.3));
        }
    }
}

#[test]
fn a_model_that_turns_out_not_to_think_gets_its_temperature_and_no_extra_room() {
    let refusal = || fails(400, "Unrecognized request argument supplied: reasoning_effort");
    let bench = Bench::at("api.openai.com", [refusal(), refusal(), says(&["Yes"])]);
    assert_eq!((bench.text(), bench.text(), bench.requests()), ("Yes".into(), "Yes".into(), 4));
    let body = bench.body(3);
    assert_eq!((&body["temperature"], &body["max_completion_tokens"]), (&json!(0.3), &json!(1_000)));
    assert_eq!(body.get("reasoning_effort"), None);
}

#[test]
fn thinking_that_shows_only_in_the_total_is_counted_and_given_room() {
    let usage = json!({"prompt_tokens": 20, "completion_tokens": 10, "total_tokens": 1_020});
    let choice = json!({"message": {"content": "{\"ha"}, "finish_reason": "length"});
    let crowded = HttpReply::json(200, &json!({"choices": [choice], "usage": usage}));
    let bench = Bench::at("gateway.example", [crowded, says(&["{}"])]);
    let reply = bench.ask(&Chat { schema: Some(Schema { name: "any", json: json!({}) }), ..chat() }).unwrap();
    assert_eq!((reply.text.as_str(), reply.cut_off), ("{}", false));
    assert_eq!(bench.heard.attempts.borrow()[0].usage.unwrap().output, 1_000);
    assert_eq!(bench.body(1)["max_tokens"], 5_096);
}

#[test]
fn a_model_that_ignores_being_switched_off_is_turned_low() {
    let usage = json!({"prompt_tokens": 20, "completion_tokens": 1, "total_tokens": 700});
    let reply = HttpReply::json(200, &json!({"choices": [{"message": {"content": "Yes"}}], "usage": usage}));
    let bench = Bench::at("generativelanguage.googleapis.com", [reply]);
    for _ in 0..2 {
        bench.ask(&Chat { effort: Effort::Least, ..chat() }).unwrap();
    }
    assert_eq!([0, 1].map(|request| bench.body(request)["reasoning_effort"].clone()), ["none", "low"]);
}

#[test]
fn json_in_the_reasoning_field_is_the_answer_only_to_a_schema() {
    let misplaced = || stream(0, ["{\"a\":", " 1}"].map(|part| json!({"reasoning_content": part})), "stop");
    let structured = Chat { schema: Some(Schema { name: "any", json: json!({}) }), ..chat() };
    assert_eq!(Bench::at(Endpoint::LM_STUDIO, [misplaced()]).ask(&structured).unwrap().text, "{\"a\": 1}");
    assert!(Bench::at(Endpoint::LM_STUDIO, [misplaced()]).ask(&chat()).is_err());
    let musing = stream(0, [json!({"reasoning_content": "Perhaps {\"a\": 1}, or not"})], "stop");
    assert!(Bench::at(Endpoint::LM_STUDIO, [musing]).ask(&structured).is_err());
}
