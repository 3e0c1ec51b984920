//! A text that runs out of room.

use footnote::model::{Chat, ModelInfo, Reply, Schema};
use serde_json::json;

use crate::{provider::*, support::HttpReply};

fn breaks_off(text: &str) -> HttpReply {
    stream(0, [json!({"content": text})], "length")
}

#[test]
fn it_goes_on_from_its_last_whole_line_with_more_room() {
    let bench = Bench::new([breaks_off("ஒன்று.\n\nஇரண்"), breaks_off("இரண்டு.\n\nமூன்"), says(&["மூன்று."])]);
    assert_eq!(bench.ask(&chat()), Ok(Reply { text: "ஒன்று.\n\nஇரண்டு.\n\nமூன்று.".into(), cut_off: false }));
    assert_eq!([0, 1, 2].map(|request| bench.body(request)["max_tokens"].clone()), [1_000, 2_000, 4_000]);
    assert_eq!(bench.body(2)["messages"][2], json!({"role": "assistant", "content": "ஒன்று.\n\nஇரண்டு.\n\n"}));
    assert!(bench.heard.texts.borrow().iter().all(|text| text.starts_with("ஒன்று.\n\n")));
    let reserved = bench.heard.worst_cases.borrow();
    assert!(reserved.len() == 3 && reserved[2].input > reserved[1].input);
}

#[test]
fn a_model_that_starts_over_says_nothing_twice() {
    let again = ["# Ti", "des\n\nThe Moon ", "pulls.\n\n", "So does the Sun."];
    let bench = Bench::new([breaks_off("# Tides\n\nThe Moon pulls.\n\nSo do"), says(&again)]);
    assert_eq!(bench.text(), again.concat());
    assert!(bench.heard.texts.borrow().iter().all(|text| again.concat().starts_with(text)));
}

#[test]
fn it_stays_cut_off_where_more_room_cannot_help() {
    let small = Chat { model: ModelInfo { context_tokens: Some(500), ..chat().model }, ..chat() };
    let structured = Chat { schema: Some(Schema { name: "any", json: json!({}) }), ..chat() };
    let cases = [
        (chat(), vec![breaks_off("Half")], 3),
        (chat(), vec![breaks_off(&"Round and round.\n".repeat(100))], 1),
        (chat(), vec![breaks_off("One.\nTw"), fails(400, "prompt is too long")], 2),
        (small, vec![breaks_off("Half")], 1),
        (structured, vec![breaks_off("{\"half")], 1),
    ];
    for (chat, replies, requests) in cases {
        let bench = Bench::new(replies);
        let reply = bench.ask(&chat).unwrap();
        assert_eq!((reply.cut_off, bench.requests()), (true, requests), "{}", reply.text);
    }
}
