//! Calls side by side, slow servers, and a device that sleeps or loses its network.

use footnote::{
    model::{Endpoint, ModelFault, ModelInfo},
    ports::Millis,
};
use futures::{
    StreamExt,
    future::{join, join_all, select},
    stream::FuturesUnordered,
};
use serde_json::json;

use crate::{
    provider::*,
    support::{Ending, HttpReply},
};

const LOOPBACK: &str = "127.0.0.1:8080";
const WORDS: [&str; 20] = ["word "; 20];

fn ask_together(bench: &Bench, calls: usize) {
    let chat = chat();
    let replies = bench.world.run(join_all((0..calls).map(|_| bench.client.chat(&chat, &bench.heard))));
    assert!(replies.iter().all(Result::is_ok), "{replies:?}");
    assert_eq!(bench.requests(), calls);
}

/// Each request waits for the last to end, then takes `reading` to start and `gap` for each word.
fn serve_one_at_a_time(bench: &Bench, reading: Millis, gap: Millis) {
    let (clock, mut free) = (bench.world.clock.clone(), 0);
    bench.world.network.serve(move |_| {
        let starts = clock.elapsed().max(free) + reading;
        free = starts + gap * WORDS.len() as Millis;
        says_slowly(gap, &WORDS).after(starts - clock.elapsed())
    });
}

#[test]
fn calls_past_the_concurrency_wait_their_turn() {
    let bench = Bench::new([says_slowly(5_000, &WORDS)]);
    ask_together(&bench, 9);
    let sent: Vec<_> = bench.world.network.sent().iter().map(|sent| sent.at / 1_000).collect();
    assert_eq!(sent, [0, 0, 0, 100, 100, 100, 200, 200, 200]);
}

#[test]
fn stopping_one_run_gives_all_its_slots_to_the_next_at_once() {
    let (bench, chat) = (Bench::new([says_slowly(5_000, &WORDS)]), chat());
    let run = || (0..3).map(|_| bench.client.chat(&chat, &bench.heard)).collect::<FuturesUnordered<_>>().count();
    let stopped = async { drop(select(run(), bench.world.sleep(1_000)).await) };
    bench.world.run(join(stopped, run()));
    assert_eq!(
        bench.world.network.sent().iter().map(|sent| sent.at).collect::<Vec<_>>(),
        [0, 0, 0, 1_000, 1_000, 1_000]
    );
}

#[test]
fn a_server_that_takes_turns_times_no_call_out() {
    for (endpoint, reading) in [(LOOPBACK, 400_000), ("gateway.example", 60_000)] {
        let bench = Bench::at(endpoint, [HttpReply::silent()]);
        serve_one_at_a_time(&bench, reading, 30_000);
        ask_together(&bench, 5);
    }
}

#[test]
fn keep_alives_hold_a_call_open_but_not_for_ever() {
    let waiting = |keep_alives| {
        let mut reply = says(&["Yes"]);
        reply.chunks.splice(..0, vec![(30_000, b": working\n\n".to_vec()); keep_alives]);
        Bench::new([reply])
    };
    assert_eq!(waiting(10).text(), "Yes");
    assert_eq!(waiting(100).error().kind, ModelFault::TimedOut);
}

#[test]
fn few_calls_are_preferred_once_a_server_is_seen_to_take_turns() {
    let bench = Bench::at(LOOPBACK, [HttpReply::silent()]);
    serve_one_at_a_time(&bench, 300, 100);
    assert!(!bench.client.prefers_few_calls(&chat().model));
    ask_together(&bench, 3);
    assert!(bench.client.prefers_few_calls(&chat().model));
}

#[test]
fn a_parallel_provider_on_loopback_is_not_taken_for_a_serial_one() {
    let overlapping =
        [says_slowly(100, &WORDS).after(300), says_slowly(100, &WORDS).after(900), says(&["Late"]).after(9_000)];
    let slow_to_start = [says(&["One"]).after(3_000), says(&["Two"]).after(3_100), says(&["Three"]).after(3_500)];
    for replies in [overlapping, slow_to_start] {
        let bench = Bench::at(LOOPBACK, replies);
        ask_together(&bench, 3);
        assert!(!bench.client.prefers_few_calls(&chat().model));
    }
}

#[test]
fn few_calls_are_preferred_for_free_models_desktop_servers_and_after_a_429() {
    let bench = Bench::new([fails(429, "Slow down"), says(&["Yes"])]);
    assert!(bench.client.prefers_few_calls(&ModelInfo::unlisted("maker/model:free")));
    assert!(!bench.client.prefers_few_calls(&chat().model));
    bench.text();
    assert!(bench.client.prefers_few_calls(&chat().model));
    for endpoint in [Endpoint::OLLAMA, Endpoint::LM_STUDIO] {
        assert!(Bench::at(endpoint, []).client.prefers_few_calls(&chat().model));
    }
}

#[test]
fn ollama_on_another_port_is_known_by_its_list_and_has_a_small_context() {
    let bench =
        Bench::at(LOOPBACK, [HttpReply::json(200, &json!({"data": [{"id": "small:1b", "owned_by": "library"}]}))]);
    assert_eq!(bench.client.context_tokens(&chat().model), 32_768);
    let models = bench.world.run(bench.client.models()).unwrap();
    assert_eq!((bench.client.context_tokens(&models[0]), bench.client.prefers_few_calls(&models[0])), (4_096, true));
}

#[test]
fn an_overflow_teaches_the_real_context() {
    let bench = Bench::new([fails(400, "This model's maximum context length is 8,000 tokens. Lower max_tokens.")]);
    assert_eq!(bench.error().kind, ModelFault::ContextOverflow);
    assert_eq!(bench.client.context_tokens(&ModelInfo { context_tokens: Some(128_000), ..chat().model }), 8_000);
}

#[test]
fn a_watcher_that_says_no_stops_the_request() {
    let bench = Bench::new([]);
    bench.heard.declines.set(true);
    assert_eq!((bench.error().kind, bench.requests()), (ModelFault::Declined, 0));
}

#[test]
fn a_dropped_call_ends_its_request_and_frees_its_slot() {
    let bench = Bench::new([HttpReply::silent(), HttpReply::silent(), HttpReply::silent(), says(&["Yes"])]);
    for _ in 0..3 {
        assert!(bench.world.run_until(bench.client.chat(&chat(), &bench.heard), || true).is_none());
    }
    assert_eq!(bench.text(), "Yes");
}

#[test]
fn offline_is_reported_at_once() {
    for endpoint in [Endpoint::OPENROUTER, LOOPBACK] {
        let bench = Bench::at(endpoint, []);
        bench.world.network.set_online(false);
        assert_eq!((bench.error().kind, bench.world.clock.elapsed()), (ModelFault::Offline, 0));
    }
    for reply in [says_slowly(1_000, &WORDS), says(&WORDS).cut(2, Ending::Stall)] {
        let bench = Bench::new([reply]);
        let unplug = async {
            bench.world.sleep(2_500).await;
            bench.world.network.set_online(false);
        };
        let (reply, ()) = bench.world.run(join(bench.client.chat(&chat(), &bench.heard), unplug));
        assert_eq!((reply.unwrap_err().kind, bench.requests()), (ModelFault::Offline, 1));
        assert!(bench.world.clock.elapsed() <= 10_000);
    }
}

#[test]
fn a_local_model_works_with_no_network() {
    let bench = Bench::at(Endpoint::OLLAMA, [says_slowly(20_000, &["Yes"])]);
    bench.world.network.set_online(false);
    bench.world.network.reachable_offline.set(true);
    assert_eq!(bench.text(), "Yes");
}

#[test]
fn a_suspended_tab_uses_up_no_retries() {
    let bench = Bench::new([]);
    let (clock, mut requests) = (bench.world.clock.clone(), 0);
    bench.world.network.serve(move |_| {
        requests += 1;
        if requests > 8 {
            return says(&["Yes"]);
        }
        clock.skip(3_600_000);
        if requests % 2 == 0 { HttpReply::silent() } else { HttpReply::unreachable() }
    });
    assert_eq!((bench.text().as_str(), bench.requests()), ("Yes", 9));
}
