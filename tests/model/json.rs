//! Finding the JSON in what a model wrote.

use footnote::model::{read_items, read_json};
use serde::Deserialize;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Plan {
    steps: Vec<u32>,
}

#[test]
fn json_is_read_whatever_surrounds_it() {
    for text in [
        r#"{"steps":[1,2]}"#,
        "Here you go:\n```json\n{\n  \"steps\": [1, 2]\n}\n```\nAnything else?",
        r#"The set {x} or {} or {"a":1} gives {"steps":[1,2]} as shown in [1] }"#,
        r#"Shaped as {"steps": ...}: [{"steps": [1, 2]}]"#,
    ] {
        assert_eq!(read_json(text), Ok(Plan { steps: vec![1, 2] }), "{text}");
        assert_eq!(read_items::<u32>(text, "steps"), [1, 2], "{text}");
    }
}

#[test]
fn a_part_of_a_broken_reply_never_passes_for_the_whole() {
    for text in [r#"{"other":[{"steps":[1]},{"#, r#"{"a":oops,"b":{"steps":[1]}}"#, r#"Like {}: {"steps":[1,2,"#] {
        assert!(read_json::<Plan>(text).is_err(), "{text}");
    }
}

#[test]
fn the_error_says_what_to_mend() {
    assert_eq!(read_json::<Plan>("I cannot."), Err("the reply holds no JSON object".into()));
    assert!(read_json::<Plan>(r#"Like {}: {"steps":["one"]}"#).unwrap_err().contains("expected u32"));
    assert!(read_json::<Plan>(&r#"{"a":"#.repeat(100_000)).unwrap_err().contains("recursion limit"));
}

#[test]
fn items_are_those_that_are_complete_and_fit() {
    assert_eq!(read_items::<u32>(r#"{"steps":[1,"two",3,4"#, "steps"), [1, 3]);
    let nested = r#"{"why":"\"steps\":[9]","inner":{"steps":[8]},"steps":[{"steps":[1]},{"steps":[2"#;
    assert_eq!(read_items::<Plan>(nested, "steps"), [Plan { steps: vec![1] }]);
    assert_eq!(read_items::<u32>(r#"{"inner":{"steps":[8],"#, "steps"), [0; 0]);
}
