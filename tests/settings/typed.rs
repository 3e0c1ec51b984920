use footnote::desk::settings::typed::{self, COST_CAPS, MOST_INSTRUCTION_CHARACTERS, MOST_SITES, TOKEN_CAPS};

#[test]
fn whole_numbers_take_any_thousands_mark() {
    for text in ["400000", " 400,000 ", "400.000", "400 000", "400\u{202f}000", "400'000"] {
        assert_eq!(typed::whole(text, TOKEN_CAPS), Ok(400_000), "{text}");
    }
    for text in ["", "lots", "4000.5", "-4000", "999", "99999999999999999999999"] {
        assert!(typed::whole(text, TOKEN_CAPS).unwrap_err().contains("from 1000 to"), "{text}");
    }
}

#[test]
fn amounts_take_a_comma_or_a_dollar_sign() {
    for text in ["0.5", "0,50", "$.50", " $ 0.50 ", "0,500", "0.5$"] {
        assert_eq!(typed::decimal(text, COST_CAPS), Ok(0.5), "{text}");
    }
    for text in ["", "NaN", "inf", "-1", "1,000", "1001"] {
        assert!(typed::decimal(text, COST_CAPS).is_err(), "{text}");
    }
}

#[test]
fn sites_become_host_names() {
    let sites = typed::sites(" https://www.NASA.gov/moon?x=1, *.esa.int;noaa.gov,\n").unwrap();
    assert_eq!(sites, ["nasa.gov", "esa.int", "noaa.gov"]);
    assert!(typed::sites("nasa.gov, wikipedia").unwrap_err().starts_with("Site 2 "));
    assert!(typed::sites(&"a.org ".repeat(MOST_SITES)).is_ok());
    assert!(typed::sites(&"a.org ".repeat(MOST_SITES + 1)).is_err());
}

#[test]
fn instructions_are_the_lines_that_say_something() {
    assert_eq!(typed::instructions(" Be brief. \r\n\r\nUse metres.\n").unwrap(), ["Be brief.", "Use metres."]);
    assert!(typed::instructions(&"潮".repeat(MOST_INSTRUCTION_CHARACTERS)).is_ok());
    assert!(typed::instructions(&"a".repeat(MOST_INSTRUCTION_CHARACTERS + 1)).is_err());
}
