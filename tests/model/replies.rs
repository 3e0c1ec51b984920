//! What the client makes of each kind of reply.

use footnote::model::{MAX_REPLY_BYTES, MAX_STREAM_BYTES, ModelFault, Usage};
use serde_json::{Value, json};

use crate::{
    provider::*,
    support::{Ending, HttpReply},
};

#[test]
fn streams_the_text_and_prices_the_usage() {
    let bench = Bench::new([says(&["The Moon ", "pulls."]).after(500)]);
    assert_eq!(bench.text(), "The Moon pulls.");
    assert_eq!(*bench.heard.texts.borrow(), ["The Moon ", "The Moon pulls."]);
    let attempt = &bench.heard.attempts.borrow()[0];
    assert_eq!((attempt.first_token, attempt.ended), (Some(attempt.sent + 510), attempt.sent + 520));
    let usage = attempt.usage.unwrap();
    assert_eq!((usage.input, usage.output), (20, 10));
    assert!((usage.cost.unwrap() - 60e-6).abs() < 1e-12);
    assert_eq!((&bench.body(0)["stream"], &bench.body(0)["max_tokens"]), (&json!(true), &json!(1_000)));
}

#[test]
fn the_cost_of_a_call_on_the_persons_own_upstream_key_includes_the_upstream_bill() {
    let usage = json!({
        "prompt_tokens": 1, "completion_tokens": 1, "cost": 0.25, "is_byok": true,
        "cost_details": {"upstream_inference_cost": 0.5},
    });
    let bench =
        Bench::new([HttpReply::json(200, &json!({"choices": [{"message": {"content": "Hi"}}], "usage": usage}))]);
    assert_eq!(bench.text(), "Hi");
    assert_eq!(bench.heard.attempts.borrow()[0].usage.unwrap().cost, Some(0.75));
}

#[test]
fn thinking_never_reaches_the_text() {
    for (opening, closing) in [
        ("<think>", "</think>"),
        ("<thinking>", "</thinking>"),
        ("<thought>", "</thought>"),
        ("[THINK]", "[/THINK]"),
        ("◁think▷", "◁/think▷"),
        ("<|channel>thought\n", "<channel|>"),
        ("<|channel|>analysis<|message|>", "<|channel|>final<|message|>"),
    ] {
        let reply = format!("\n{opening}maybe {{\"a\":1}} < 2 [1]{closing}\n\n{{\"plan\": \"a < b\"}}");
        let letters: Vec<_> = reply.split_inclusive(|_| true).collect();
        let bench = Bench::new([says(&letters)]);
        assert_eq!(bench.text(), r#"{"plan": "a < b"}"#);
        assert!(bench.heard.texts.borrow().iter().all(|so_far| r#"{"plan": "a < b"}"#.starts_with(so_far)));
    }
    for end in ["</think>\n", "</think>", " </think>", "</think> ", "\n</thought>"] {
        assert_eq!(Bench::new([says(&["Let me see.", end, "Twice a day [1]."])]).text(), "Twice a day [1].");
    }
    let thoughts = [json!({"reasoning": "Hm"}), json!({"reasoning_content": "Hm"}), json!({"content": "Yes"})];
    assert_eq!(Bench::new([stream(0, thoughts, "stop")]).text(), "Yes");
}

#[test]
fn a_sentence_about_thinking_tags_keeps_them() {
    for sentence in [
        "The model writes <think> before and </think> after, if 1 <",
        "Its reasoning ends with </think> or `</thought>`. See [",
        r#"{"note": "The page says:</think>stop"}"#,
    ] {
        assert_eq!(Bench::new([says(&[sentence])]).text(), sentence);
    }
}

#[test]
fn an_empty_reply_is_retried_and_then_named() {
    for content in [Value::Null, json!(""), json!(" \n"), json!("<think>only this</think>")] {
        let whole =
            HttpReply::json(200, &json!({"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}));
        for reply in [whole, stream(0, [json!({"content": content})], "stop")] {
            let bench = Bench::new([reply]);
            let error = bench.error();
            assert_eq!((error.kind, bench.requests()), (ModelFault::Empty, 3));
            assert!(error.message.contains("the model returned nothing"), "{error}");
        }
    }
}

#[test]
fn an_error_inside_a_200_shows_the_providers_words() {
    let error = json!({"error": {"code": 429, "message": "Daily limit reached"}});
    for reply in [HttpReply::json(200, &error), HttpReply::events(0, [&error])] {
        let bench = Bench::new([reply]);
        let error = bench.error();
        assert_eq!((error.kind, bench.requests()), (ModelFault::DailyLimit, 1));
        assert!(error.message.contains("“Daily limit reached”"), "{error}");
    }
}

#[test]
fn each_error_has_its_kind_and_a_bounded_number_of_requests() {
    use ModelFault::*;
    let spent = json!({"error": {"code": "insufficient_quota", "message": "You exceeded your current quota"}});
    let hopeless = json!({"error": {"code": 503, "message": "Gone", "availability": {"retryable": false}}});
    let cases = [
        (fails(401, "User not found."), BadKey, 1),
        (HttpReply::json(400, &json!([{"error": {"message": "API key not valid."}}])), BadKey, 1),
        (fails(402, "Insufficient credits"), NoCredit, 1),
        (
            HttpReply::json(
                402,
                &json!({"error": {"code": 402, "message": "Retry later", "metadata": {"limit_source": "openrouter_in_flight_budget"}}}),
            ),
            RateLimited,
            7,
        ),
        (HttpReply::new(501, "<html>Unsupported method</html>"), Provider, 1),
        (fails(403, "Key limit exceeded"), NoCredit, 1),
        (HttpReply::json(429, &spent), NoCredit, 1),
        (fails(403, "Your input was flagged"), Refused, 1),
        (fails(404, "No endpoints found for maker/model."), UnknownModel, 1),
        (HttpReply::json(404, &json!({"error": "model 'model' not found"})), UnknownModel, 1),
        (fails(429, "Rate limit exceeded: free-models-per-day"), DailyLimit, 1),
        (fails(429, "Rate limit exceeded: free-models-per-min"), RateLimited, 7),
        (fails(429, "Slow down").retry_after("3600"), RateLimited, 1),
        (fails(400, "prompt is too long: 9000 tokens"), ContextOverflow, 1),
        (fails(400, "Something odd"), Provider, 1),
        (fails(408, "Timed out"), TimedOut, 3),
        (fails(502, "Upstream is down"), Provider, 5),
        (HttpReply::json(503, &hopeless), Provider, 1),
        (HttpReply::new(502, "<html>Bad gateway</html>"), Provider, 5),
        (HttpReply::new(200, "<html>Sign in to the network</html>"), Provider, 3),
        (stream(0, [json!({"content": "Half"})], "error"), Provider, 5),
        (stream(0, [json!({"content": "Half"})], "content_filter"), Refused, 1),
        (HttpReply::unreachable(), Unreachable, 4),
        (HttpReply::silent(), TimedOut, 3),
    ];
    for (reply, kind, requests) in cases {
        let bench = Bench::new([reply]);
        let error = bench.error();
        assert_eq!((error.kind, bench.requests()), (kind, requests), "{error}");
        assert!(error.message.starts_with("OpenRouter ") && !error.message.contains(['<', '_']), "{error}");
        assert_eq!(bench.heard.worst_cases.borrow().len(), requests);
        assert_eq!(bench.heard.attempts.borrow().iter().filter(|attempt| attempt.error.is_some()).count(), requests);
    }
}

#[test]
fn a_stream_that_ends_before_its_finish_is_sent_again() {
    let mut damaged = says(&["The ", "Sun ", "pulls."]);
    damaged.chunks[1].1 = b"data: {\"choices\": [\n\n".to_vec();
    let broken = [Ending::Close, Ending::Drop, Ending::Stall].map(|ending| says(&["The ", "Sun"]).cut(1, ending));
    for first in broken.into_iter().chain([damaged]) {
        let bench = Bench::new([first, says(&["The Moon."])]);
        assert_eq!(bench.text(), "The Moon.");
        assert_eq!(bench.heard.attempts.borrow()[0].usage, None);
    }
}

#[test]
fn a_finished_answer_is_not_paid_for_again_when_its_usage_is_lost() {
    for ending in [Ending::Close, Ending::Drop, Ending::Stall] {
        let bench = Bench::new([says(&["The Moon."]).cut(2, ending)]);
        assert_eq!((bench.text().as_str(), bench.requests()), ("The Moon.", 1));
    }
}

#[test]
fn a_refused_request_costs_nothing() {
    let bench = Bench::new([fails(429, "Slow down").retry_after("20"), says(&["Yes"])]);
    bench.text();
    assert_eq!(bench.heard.attempts.borrow()[0].usage, Some(Usage::NOTHING));
    assert_eq!(bench.world.network.sent()[1].at, 20_000);
}

#[test]
fn a_small_balance_lowers_max_tokens() {
    let poor = |tokens| fails(402, &format!("You requested up to 1000 tokens, but can only afford {tokens}."));
    let bench = Bench::new([poor(640), says(&["Yes"])]);
    assert_eq!((bench.text().as_str(), &bench.body(1)["max_tokens"]), ("Yes", &json!(640)));
    assert_eq!(bench.heard.worst_cases.borrow()[1].output, 640);

    let cut_off = stream(0, [json!({"content": "Half"})], "length");
    for (replies, requests) in [(vec![poor(12)], 1), (vec![poor(640)], 2), (vec![poor(640), cut_off], 2)] {
        let bench = Bench::new(replies);
        assert_eq!((bench.error().kind, bench.requests()), (ModelFault::NoCredit, requests));
    }
}

#[test]
fn a_model_that_thinks_its_room_away_is_given_more() {
    let thinks = || stream(0, [json!({"reasoning": "Hm"})], "length");
    let bench = Bench::new([thinks(), says(&["Yes"])]);
    assert_eq!((bench.text(), bench.text()), ("Yes".into(), "Yes".into()));
    assert_eq!([0, 1, 2].map(|request| bench.body(request)["max_tokens"].clone()), [1_000, 5_096, 5_096]);

    let bench = Bench::new([thinks()]);
    assert_eq!((bench.error().kind, bench.requests()), (ModelFault::Empty, 3));
}

#[test]
fn a_reply_past_a_size_limit_is_refused_at_once() {
    let endless_line = HttpReply::new(200, format!("data: {}", "x".repeat(MAX_STREAM_BYTES)));
    for reply in [says(&[&"word ".repeat(MAX_REPLY_BYTES / 5), "more"]), endless_line] {
        let bench = Bench::new([reply]);
        assert!(bench.error().message.contains("size limit"));
        assert_eq!(bench.requests(), 1);
    }
}

#[test]
fn an_echoed_key_is_scrubbed_from_errors_and_text() {
    for echo in [KEY, "sk-or-v1-7c1***905e", "sk-or...905e", "****905e", "7c1f09a2b64e48d3", &format!("key={KEY}&x")] {
        let error = Bench::new([fails(401, &format!("Wrong key: {echo}. Try another"))]).error();
        assert!(error.message.contains("[key]") && !error.message.contains("905e"), "{error}");

        let text = format!("It is {echo}.");
        let bench = Bench::new([says(&text.split_inclusive(|_| true).collect::<Vec<_>>())]);
        assert!(bench.text().contains("[key]"));
        assert!(bench.heard.texts.borrow().iter().all(|text| !text.contains("7c1") && !text.contains("905e")));
    }
    let prose = "**Tides** rise... and fall: see sk-or-v1 keys, 3.14 and a*b.";
    assert_eq!(Bench::new([says(&[prose])]).text(), prose);
}
