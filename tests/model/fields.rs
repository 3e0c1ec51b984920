//! Endpoints and keys, as people paste them.

use footnote::{
    model::Endpoint,
    net::{ApiKey, MAX_ADDRESS_BYTES, MAX_KEY_BYTES},
};

use crate::provider::KEY;

#[test]
fn every_spelling_of_an_endpoint_gives_the_same_one() {
    let cases: [(&str, &[&str]); 6] = [
        (
            Endpoint::OLLAMA,
            &[
                "localhost:11434",
                "http://localhost:11434/",
                " HTTP://LocalHost:11434/v1/\n",
                "localhost:11434//v1/v1",
                "localhost:11434/api/chat",
                "\"localhost:11434/v1/models\"",
                "localhost:11434/chat/completions",
            ],
        ),
        (
            Endpoint::OPENROUTER,
            &[
                "openrouter.ai",
                "http://openrouter.ai/api",
                "https://openrouter.ai/api/v1/chat/completions/",
                "https://www.openrouter.ai/settings/keys?x=1",
                "\u{feff}https://openrouter.ai:443/v1",
            ],
        ),
        (
            "https://gateway.example/openai/v1",
            &["gateway.example/openai", "gateway.example/openai/v1/chat/completions#top"],
        ),
        ("https://gateway.example/v1beta/openai", &["gateway.example/v1beta/openai/"]),
        ("https://gateway.example/api/chat/completions", &["gateway.example/api/chat/completions/"]),
        ("http://[::1]:8080/v1", &["[::1]:8080"]),
    ];
    for (clean, spellings) in cases {
        for spelling in spellings {
            assert_eq!(Endpoint::parse(spelling).unwrap().as_str(), clean, "{spelling}");
            assert_eq!(Endpoint::parse(spelling), Endpoint::parse(clean));
        }
    }
}

#[test]
fn a_bad_endpoint_is_refused_without_being_repeated() {
    let long = format!("example.org/{}", "a".repeat(MAX_ADDRESS_BYTES));
    for text in [
        "",
        "http://",
        KEY,
        "me:secret@example.org",
        "example.org/v1?key=secret",
        "ftp://example.org",
        "two words",
        "localhost[::1]:11434",
        "[::x]:80",
        "example.org/v1/a,/",
        "example.org:99999",
        "javascript:alert(1)",
        &long,
    ] {
        let message = Endpoint::parse(text).unwrap_err();
        assert!(
            message.starts_with("The endpoint ") && !message.contains("secret") && !message.contains(KEY),
            "{message}"
        );
    }
}

#[test]
fn an_endpoint_knows_where_it_is() {
    let place = |text| Endpoint::parse(text).map(|at| [at.is_openrouter(), at.is_local(), at.is_loopback()]).unwrap();
    assert_eq!(place("openrouter.ai"), [true, false, false]);
    assert_eq!(place("127.0.0.1:8080"), [false, true, true]);
    assert_eq!(place("192.168.1.20:11434"), [false, true, false]);
    for lookalike in ["openrouter.ai.example.org", "notopenrouter.ai", "localhost.example.org", "127.0.0.1.example.org"]
    {
        assert_eq!(place(lookalike), [false; 3]);
    }
}

#[test]
fn a_key_is_found_in_what_was_pasted() {
    let (start, end) = KEY.split_at(14);
    let pasted = [
        "  #\n",
        "\"#\"",
        "“#”",
        "Bearer #",
        "bearer\u{a0}#",
        "Authorization: Bearer #",
        "'Bearer #'",
        "export OPENROUTER_API_KEY=\"#\"",
        "\u{200b}#",
    ];
    for text in pasted.map(|text| text.replace('#', KEY)) {
        assert_eq!(ApiKey::parse(&text).map(|key| key.expose().to_owned()).as_deref(), Ok(KEY), "{text}");
    }
    assert!(ApiKey::parse(&format!("{start}\r\n{end}")).is_ok_and(|key| key.expose() == KEY));
}

#[test]
fn what_cannot_be_a_key_is_refused() {
    for text in
        ["", " ", "Bearer ", "sk-or-v1-7c1...05e", "sk-or-v1-7c1…", "clé-secrète", &"k".repeat(MAX_KEY_BYTES + 1)]
    {
        assert!(ApiKey::parse(text).is_err(), "{text}");
    }
}
