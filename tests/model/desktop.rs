//! Ollama's own API.

use footnote::model::{Chat, Endpoint, ModelFault, ModelInfo, Usage};
use serde_json::{Value, json};

use crate::{provider::*, support::HttpReply};

fn lines(lines: &[Value]) -> HttpReply {
    HttpReply::new(200, lines.iter().map(|line| format!("{line}\n")).collect::<String>()).split(1, 7)
}

fn yes(thinking: &str) -> HttpReply {
    let end = json!({"message": {"content": "."}, "done": true, "done_reason": "stop", "prompt_eval_count": 9, "eval_count": 2});
    lines(&[json!({"message": {"content": "Sí", "thinking": thinking}, "done": false}), end])
}

fn loadable() -> Chat {
    let model = ModelInfo {
        context_tokens: Some(16_384),
        most_loadable_context: Some(40_960),
        reasons: true,
        ..ModelInfo::unlisted("thinker")
    };
    Chat { model, ..chat() }
}

#[test]
fn the_context_is_the_modelfiles_or_a_moderate_one_and_never_more_than_the_model_has() {
    for (most, parameters, expected) in
        [(131_072, "", 16_384), (8_192, "", 8_192), (131_072, "top_k 20\nnum_ctx    65536", 65_536)]
    {
        let list = HttpReply::json(200, &json!({"data": [{"id": "small:1b", "owned_by": "library"}]}));
        let shown = json!({"capabilities": ["completion"], "parameters": parameters, "model_info": {"llama.context_length": most}});
        let bench = Bench::at("127.0.0.1:8080", [list, HttpReply::json(200, &shown), yes("")]);
        let model = bench.world.run(bench.client.models()).unwrap().remove(0);
        assert_eq!(bench.client.context_tokens(&model), expected);
        assert_eq!(bench.ask(&Chat { model, ..chat() }).unwrap().text, "Sí.");
        assert_eq!(bench.world.network.sent()[2].request.url, "http://127.0.0.1:8080/api/chat");
        assert_eq!(
            (&bench.body(2)["options"]["num_ctx"], &bench.body(2)["truncate"]),
            (&json!(expected), &json!(false))
        );
        assert_eq!(bench.heard.attempts.borrow()[0].usage, Some(Usage { input: 9, output: 2, cost: None }));
    }
}

#[test]
fn thinking_is_switched_off_or_else_turned_low() {
    let bench = Bench::at(Endpoint::OLLAMA, [yes("Hm")]);
    for _ in 0..2 {
        assert_eq!(bench.ask(&loadable()).unwrap().text, "Sí.");
    }
    assert_eq!([0, 1].map(|request| bench.body(request)["think"].clone()), [json!(false), json!("low")]);
}

#[test]
fn a_context_that_does_not_fit_in_memory_is_halved() {
    let full =
        || HttpReply::json(500, &json!({"error": "model requires more system memory (9 GiB) than is available"}));
    let bench = Bench::at(Endpoint::OLLAMA, [full(), yes("")]);
    bench.ask(&loadable()).unwrap();
    assert_eq!(bench.body(1)["options"]["num_ctx"], 8_192);

    let bench = Bench::at(Endpoint::OLLAMA, [full()]);
    let error = bench.ask(&loadable()).unwrap_err();
    assert!(error.message.contains("too little memory") && bench.requests() == 3, "{error}");
}

#[test]
fn a_reply_that_fails_or_ends_early_is_no_answer() {
    let half = json!({"message": {"content": "Half"}, "done": false});
    for reply in [lines(&[half.clone(), json!({"error": "the runner stopped"})]), lines(&[half])] {
        assert_eq!(Bench::at(Endpoint::OLLAMA, [reply]).ask(&loadable()).unwrap_err().kind, ModelFault::Provider);
    }
}
