use proptest::prelude::*;

use super::*;
use crate::evidence::tests::{seeded, texts_of};

/// A passage, a sentence that renders it fairly, and one that does not.
const RENDERINGS: &[[&str; 3]] = &[
    ["It has 1,200,000 people.", "It has 1.2 million people.", "It has 1.2 billion people."],
    ["It cost $1.2bn.", "It cost 1,200 million dollars.", "It cost 120 million dollars."],
    ["It is 8,849 m high.", "It is about 8,800 m high.", "It is 8,848 m high."],
    ["It is 8,849 m high.", "It is nearly 9,000 m high.", "It is over 9,000 m high."],
    ["There were 743 cases.", "There were more than 500 cases.", "There were 740 cases."],
    ["The share was 41.3%.", "The share was 41 per cent.", "The share was 41.8%."],
    ["It paid €76.25 million.", "It paid €76 million.", "It paid €76.20 million."],
    ["It opened in 1969.", "It opened in the 1960s.", "It opened in 1970."],
    ["It opened in 1869.", "It opened in the nineteenth century.", "It opened in the 18th century."],
    ["The war lasted from 1914 to 1918.", "The war of 1914–18 ended.", "The war of 1914–19 ended."],
    ["It has 205 rooms.", "It has two hundred and five rooms.", "It has two hundred and six rooms."],
    ["It has 578,424 trees.", "It has more than half a million trees.", "It has more than a million trees."],
    ["It has a million trees.", "It has 1,000,000 trees.", "It has half a million trees."],
    ["It has half a million trees.", "It has 500,000 trees.", "It has a million trees."],
    ["It has 262,000 trees.", "It has about a quarter of a million trees.", "It has three-quarters of a million."],
    ["It has 2.5 million trees.", "It has two and a half million trees.", "It has three and a half million trees."],
    ["It has 1.5 million trees.", "It has a million and a half trees.", "It has a million trees."],
    ["It took 2.5 years.", "It took two and a half years.", "It took three and a half years."],
    ["It has 6 gates.", "It has half a dozen gates.", "It has a dozen gates."],
    ["Die Stadt hat eine halbe Million Häuser und ist alt.", "It has 500,000 houses.", "It has 1,000,000 houses."],
    ["Die Union dreier Reiche ist alt und hielt lange.", "It joined 3 realms.", "It joined 4 realms."],
    [
        "Этот старый город связан с другим берегом реки тремя большими мостами.",
        "В этом старом городе есть 3 больших моста, которые ведут через реку.",
        "В этом старом городе есть 4 больших моста, которые ведут через реку.",
    ],
    ["It has twenty-one locks.", "It is one of the canals with 21 locks.", "It has 20 locks."],
    ["It has three towers.", "It has 3 towers.", "It has two towers."],
    ["Orle and Vey meet here.", "The two rivers meet here.", "Five rivers meet here."],
    ["It holds 3 to 5 million birds.", "It holds at least 3,000,000 birds.", "It holds 4 million birds."],
    ["It weighs 5.97 × 10⁶ kg.", "It weighs 5,970,000 kg.", "It weighs 597,000 kg."],
    ["The low was −40 °C.", "It fell to -40 °C.", "It reached 40 °C."],
    ["They won 2–1 in round 3.", "Their rivals lost 1-2.", "They won 3–1."],
    ["Born in 1879 in Ulm, he died in 1955 at home.", "He died in 1955.", "He was born in 1955 in Ulm."],
    ["It opened on 3 May 1921.", "It opened on May 3rd, 1921.", "It opened on March 3, 1921."],
    ["It ran from 3 May 1921 to 9 June 1930.", "It closed in June 1930.", "It closed on 3 June 1930."],
    ["Opened: 1921-05-03", "It opened on the 3rd of May.", "It opened on 5 March 1921."],
    ["It flew on July 16–24, 1969.", "It landed on 24 July 1969.", "It landed on 25 July 1969."],
    ["It opened in April.", "It may open in April.", "It opened in June."],
    ["It opened on 7 May.", "It opened in May, on the 7th.", "It opened with 7 ships."],
    ["Die Stadt hat 1.200 Häuser und ist 3,5 km lang.", "It has 1,200 houses on 3.5 km.", "It is 35 km long."],
    ["Sie wurde am 3. Mai 1921 mit acht Toren eröffnet.", "It opened on May 3, 1921 with 8 gates.", "It has 9 gates."],
    ["La ville a 1 200 000 habitants et un port.", "It has 1.2 million people.", "It has 1.3 million people."],
    ["Otwarto go 3 maja 1921 i jest w Gdyni.", "It opened on 3 May 1921.", "It opened on 4 May 1921."],
    ["人口は1億2000万人です。", "It has 120 million people.", "It has 12 million people."],
    ["It opened on 3 May 1921.", "它于1921年5月3日开放。", "它于1921年6月3日开放。"],
    ["这里有三千五百座桥。", "It has 3,500 bridges.", "It has 3,600 bridges."],
    ["افتتح في عام ١٩٦٩", "It opened in 1969.", "It opened in 1996."],
    ["यहाँ १२ लाख लोग हैं।", "It has 1.2 million people.", "It has 12 million people."],
    ["เปิดเมื่อ 3 พฤษภาคม พ.ศ. 2512", "It opened on 3 May 1969.", "It opened on 3 May 1968."],
    ["She called it a cold and bitter sea.", "She saw “a cold … sea.”", "She saw \"a warm sea\"."],
    ["She wrote Salt, and its sequel Tides.", "She wrote \"Salt and Tides\".", "She wrote \"Salt and Storms\"."],
    [
        "She called it the cold sea in 1921.",
        "Sie nannte es „das kalte Meer“ und ging.",
        "Sie ging im Jahr 1922 von dort.",
    ],
];

#[test]
fn a_fair_rendering_passes_and_an_altered_one_is_doubted() {
    let wrong = |[passage, fair, altered]: &[&str; 3]| {
        let (of_fair, of_altered) = (inspect(fair, &[passage], None), inspect(altered, &[passage], None));
        (!of_fair.is_empty() || of_altered.is_empty()).then(|| format!("{fair} {of_fair:?} / {altered} {of_altered:?}"))
    };
    assert_eq!(RENDERINGS.iter().filter_map(wrong).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_doubt_names_the_words_in_question() {
    let doubts = inspect("On 4 May 1921 it cost 2.5 million, “a bargain”.", &["It opened on 3 May 1921."], None);
    let expected = [
        "The date 4 May 1921 is not in the cited passage.",
        "The figure 2.5 million is not in the cited passage.",
        "The quoted words “a bargain” are not in the cited passage.",
    ];
    assert_eq!(doubts.iter().map(Doubt::to_string).collect::<Vec<_>>(), expected);
}

#[test]
fn a_long_copy_needs_quotation_marks() {
    let passage = "The harbour silted up slowly over many winters, until the ships that had made the town rich could no \
                   longer reach the quay and went to other ports instead.";
    assert!(matches!(inspect(passage, &[passage], None).as_slice(), [Doubt::Copied(_)]));
    assert_eq!(inspect(&format!("A clerk wrote: “{passage}”"), &[passage], None), []);
    assert_eq!(inspect("The harbour silted up slowly over many winters.", &[passage], None), []);
}

#[test]
fn a_working_is_recomputed_and_only_its_result_may_stand() {
    let passages = [
        "Tern 11 was ordered in 1961. She sailed on 16 July 1969 and docked on July 20, 1969.",
        "Trade grew from 3.4 million to 8.8 million tonnes. The peaks are 8,849 m and 8,611 m high.",
    ];
    let wrong = |stated: &str, computed| vec![Doubt::WrongResult { stated: stated.into(), computed }];
    let unreadable = |working: &str| vec![Doubt::UnreadableWorking(working.into())];
    for (sentence, working, expected) in [
        ("Tern 11 took eight years.", "1969 - 1961", vec![]),
        ("It took 8 years.", "1969-1961 = 8", vec![]),
        ("It took 9 years.", "1969 - 1961", wrong("9", 8.0)),
        ("It took 11 years.", "1969 - 1961", wrong("11", 8.0)),
        ("It took 9 years.", "1969 - 1960", vec![Doubt::Operand("1960".into())]),
        ("It took 100 years.", "100", vec![Doubt::Operand("100".into())]),
        ("It took 8 years.", "", vec![Doubt::Figure("8".into())]),
        ("It took a long time.", "", vec![]),
        ("Trade grew by 159%.", "(8.8 - 3.4) / 3.4 * 100", vec![]),
        ("Trade grew by 5.4 million tonnes.", "8.8 − 3.4", vec![]),
        ("Trade grew by 5.4 billion tonnes.", "8.8 − 3.4", wrong("5.4 billion", 8.8 - 3.4)),
        ("Trade more than doubled.", "8.8 million / 3.4 million", vec![]),
        ("They average 8,730 m.", "(8,849 + 8,611) / 2", vec![]),
        ("The first is higher.", "8849 > 8611", vec![]),
        ("The first is lower.", "8849 < 8611", vec![Doubt::FalseWorking("8849 < 8611".into())]),
        ("The voyage took four days.", "1969-07-20 - 1969-07-16", vec![]),
        ("The voyage took 5 days.", "1969-07-20 - 1969-07-16", wrong("5", 4.0)),
        ("The voyage took 5 days.", "1969-07-21 - 1969-07-16", vec![Doubt::Operand("1969-07-21".into())]),
        ("It is endless.", "8849 / (1961 - 1961)", unreadable("8849 / (1961 - 1961)")),
        ("It is large.", "sqrt(8849)", unreadable("sqrt(8849)")),
    ] {
        assert_eq!(inspect(sentence, &passages, Some(working)), expected, "{sentence} [= {working}]");
    }
}

#[test]
fn input_past_the_limits_is_doubted() {
    assert_eq!(inspect(&"1 ".repeat(super::MAX_CLAIM_CHARS), &["1"], None), [Doubt::TooLong]);
    let nested = format!("{}1{}", "(".repeat(400), ")".repeat(400));
    assert!(matches!(inspect("So.", &["1"], Some(&nested)).as_slice(), [Doubt::UnreadableWorking(_)]));
}

#[test]
fn a_chart_value_must_be_in_the_text() {
    let text = "It has 1.2 million people, twelve ports and lows of −8 °C.";
    assert_eq!([1_200_000.0, 1.2, 12.0, -8.0].map(|value| has_figure(text, value)), [true; 4]);
    assert_eq!([1_250_000.0, 2.0, 8.0, f64::NAN, f64::INFINITY].map(|value| has_figure(text, value)), [false; 5]);
}

const FIGURES: &str = "1|20|1969|000|99999999999|,|.|-|/| | |(|)|*|+|=|<|May |million |two |hundred |third |万|三|年|月|٣|\
    × 10⁹|th|s|%|\"|“|”|about |century |1969-07-20";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_sentence_agrees_with_itself(text in texts_of(FIGURES)) {
        let doubts = inspect(&text, &[&text], None);
        prop_assert!(doubts.iter().all(|doubt| matches!(doubt, Doubt::Copied(_))), "{:?}", doubts);
    }

    #[test]
    fn no_working_passes_without_a_source(sentence in texts_of(FIGURES), working in texts_of(FIGURES)) {
        let working = format!("7{working}");
        prop_assert!(!inspect(&sentence, &["The sea is cold."], Some(&working)).is_empty());
    }

    #[test]
    fn a_changed_number_is_doubted(number in 1..10_000_000_u32, change in 1..1_000_u32) {
        let says = |number: u32| format!("The town has {number} houses.");
        prop_assume!(!(number + change).is_multiple_of(10));
        prop_assert_eq!(inspect(&says(number + change), &[&says(number)], None).len(), 1);
    }
}

#[test]
fn a_figure_that_the_passage_lacks_is_cleared_only_by_a_working_that_holds() {
    let cases = [
        ("They married in 1959 and divorced in 1964.", "They divorced five years later.", "1964 - 1959", "1964 - 1958"),
        ("He won with 70% of the vote.", "He took seven votes in every ten.", "70 / 100 = 7 / 10", "70 / 100 = 7 / 12"),
        (
            "They met in December 2013 and married in August 2014.",
            "They married eight months later.",
            "August 2014 - December 2013",
            "August 2014 - May 2013",
        ),
        (
            "Sie kam im Oktober 2014 an die Macht und scheiterte im Januar 2015.",
            "Die Regierung ist mit dem Haushalt schon drei Monate später gescheitert.",
            "January 2015 - October 2014 = 3",
            "January 2015 - October 2014 = 4",
        ),
        ("It lasts 63 days.", "It lasts about two months.", "63 / 30 = 2", "63 / 31 = 2"),
        ("Ann, Ben and Cy joined.", "The band had 3 members.", "count(Ann; Ben; Cy)", "count(Ann; Ben; Di)"),
    ];
    for (passage, sentence, holds, fails) in cases {
        assert!(!unexplained(sentence, &[passage], &[]).doubts.is_empty(), "{sentence}");
        assert!(!unexplained(sentence, &[passage], &[fails]).doubts.is_empty(), "{fails}");
        let found = unexplained(sentence, &[passage], &[fails, holds]);
        assert_eq!((found.doubts, found.workings), (vec![], vec![holds.to_owned()]));
    }
    for working in ["1977", "1977 = 1977", "1977 < 1978", "1978 = 1977", "1978 / 1 = 1977 / 1", "count(1978)"] {
        assert!(
            !unexplained("It was broadcast in 1977.", &["It was broadcast in 1978."], &[working]).doubts.is_empty(),
            "{working}"
        );
    }
}

#[test]
fn fair_renderings_of_a_figure_raise_no_doubt() {
    let cases = [
        ("Its capacity is 75,643.", "The stadium holds a little over 75,000 people."),
        ("Dogs live 10 to 13 years, and cats 12–15.", "Dogs reach 10–13."),
        ("They won a record 19th league title.", "They won their nineteenth title."),
        ("It drew 12,740,000 viewers.", "It drew 12.74 million viewers."),
        ("It drew 12.74million viewers.", "It drew 12.74 million viewers."),
        ("Dividing gives $\\frac{b^2-4ac}{4a^2}$.", "The denominator is 4a²."),
    ];
    for (passage, sentence) in cases {
        assert_eq!(unexplained(sentence, &[passage], &[]).doubts, [], "{sentence}");
    }
}
