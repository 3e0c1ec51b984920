use futures::FutureExt;
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::*;

pub(crate) fn seeded() -> Config {
    Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn no_pause() -> futures::future::LocalBoxFuture<'static, ()> {
    async {}.boxed_local()
}

/// Texts made of `pieces`, which are separated by `|`, mixed with any characters at all.
pub(crate) fn texts_of(pieces: &'static str) -> impl Strategy<Value = String> {
    let piece = prop::sample::select(pieces.split('|').map(str::to_owned).collect::<Vec<_>>());
    let piece = prop_oneof![9 => piece, 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

pub(crate) fn texts(document: &Document) -> Vec<&str> {
    document.sentences.iter().map(|sentence| sentence.text.as_str()).collect()
}

const PROSE: &str = "Dr|.|. | |\n|\n\n|U.S.|The|word|3|[2]|[|。|「|」|猫|?|\"|น้ำขึ้นน้ำลงเกิดจาก|।|é|It ";

#[test]
fn sentences_end_only_at_the_bars() {
    for marked in [
        "Dr. Vale met Mr. J. R. Moss at 3.30 p.m. on St. Anne's Quay. |They paid $4.50. |Was it fair? |Yes!",
        "She moved to the U.S. |The U.S. Navy hired her, e.g. Fig. 3 and No. 7 show it.",
        "It ended after World War II. |Trade resumed c. 1950 (see p. 4). |Water boils at 100 °C. |Ice does not.",
        "He said \"Stop.\" |Nobody did. |\"Why?\" she asked. |iPhones came later.",
        "Tides come twice a day.[2] |They vary. [3][4] |It took 8 years. [= 1969.0 - 1961] |So it goes",
        "1. Boil the water. |Add E. coli at example.org/a.b now.",
        "A heading\n\n|A line that\nwraps.",
        "Am 3. Mai kam er im 19. Jahrhundert z. B. nach Ulm. |Sie sagte „Nein.“ |Dann ging sie.",
        "Unter Gustav II. Adolf wuchs das Reich.",
        "А. С. Пушкин родился в 1799 г. в Москве. |Он писал стихи.",
        "潮汐由月球引起。|高度约为3.5米！|他说：“很高。”|真的吗？",
        "彼は「潮が満ちた。帰ろう。」と言った。|月が出た。",
        "ما سبب المد؟ |القمر هو السبب. |يحدث مرتين.",
        "ज्वार चंद्रमा से आता है। |डॉ. राव ने इसे मापा।",
        "น้ำขึ้นน้ำลงเกิดจากแรงดึงดูดของดวงจันทร์ที่กระทำต่อมหาสมุทร และดวงอาทิตย์ |ชาวประมงใช้ตารางน้ำในปี พ.ศ. 2512",
    ] {
        let text = marked.replace('|', "");
        let found: Vec<&str> = split_sentences(&text).into_iter().filter_map(|range| text.get(range)).collect();
        assert_eq!(found, marked.split('|').map(str::trim).collect::<Vec<_>>());
    }
}

#[test]
fn a_document_has_nested_headings_and_rows_with_their_headers() {
    let cells = |cells: &[&str]| cells.iter().map(|cell| cell.to_string()).collect::<Vec<_>>();
    let mut builder = DocumentBuilder::new(Origin::default());
    builder.paragraph(" One\u{AD}\u{A0} tide.\nTwo tides. ").heading(2, "Ports", None).heading(3, "North", None);
    builder.table("Depths", cells(&["Port", "Depth"]), vec![cells(&["", ""]), cells(&["Skarn", "9 m"])]);
    builder.heading(2, "Ships", None).item("The ferry");
    let document = builder.finish();
    assert_eq!(texts(&document), ["One tide.", "Two tides.", "Depths", "Port: Skarn; Depth: 9 m", "The ferry"]);
    let headings: Vec<&str> = document.sections.iter().map(|section| section.heading.as_str()).collect();
    assert_eq!(headings, ["", "Ports", "Ports › North", "Ships"]);
    assert_eq!(document.sentences[3].kind, SentenceKind::Row { table: 0, row: 0 });
    assert_eq!(document.surroundings(1), Surroundings { before: "One tide.".into(), ..Surroundings::default() });
    assert_eq!(document.surroundings(usize::MAX), Surroundings::default());
}

#[test]
fn a_long_sentence_is_cut_into_verbatim_pieces() {
    for (text, joint) in [("the tide rose again, ".repeat(200) + "and fell", " "), ("潮".repeat(2_000), "")] {
        let mut builder = DocumentBuilder::new(Origin::default());
        builder.paragraph(&text);
        let document = builder.finish();
        assert!(texts(&document).iter().all(|piece| piece.chars().count() <= MAX_SENTENCE_CHARS));
        assert_eq!(texts(&document).join(joint), text);
    }
}

#[test]
fn a_link_names_the_section_and_the_ends_of_the_quote() {
    let text = "Well-known tides & waves reach Skarn, which floods each spring.".into();
    let quote = Quote { text, anchor: Some("Früh_1".into()), ..Quote::default() };
    let link = |url: &str| quote.link(&Origin { url: Some(url.into()), ..Origin::default() });
    assert_eq!(
        link("https://wiki.example/?oldid=7#top").unwrap(),
        "https://wiki.example/?oldid=7#Fr%C3%BCh_1:~:text=Well%2Dknown%20tides%20%26%20waves,which%20floods%20each%20spring"
    );
    assert_eq!(link("javascript://alert(1)"), None);
}

#[test]
fn keywords_are_the_content_words_as_typed() {
    for (question, expected) in [
        ("What is the height of Mount Everest's summit?", "height Mount Everest summit"),
        ("When did the WHO adopt C++ and Node.js?", "WHO adopt C++ Node.js"),
        ("Wie hoch ist die Zugspitze?", "hoch Zugspitze"),
        ("\"tides\" -moon intitle:sea*", "tides moon intitle sea"),
        ("潮汐的原因是什么？", "潮汐 原因"),
        ("Who is he?", "Who is he?"),
    ] {
        assert_eq!(keywords(question), expected);
    }
}

#[test]
fn terms_ignore_case_accents_inflection_and_the_script_of_digits() {
    assert_eq!(terms("CAFÉS flooded ١٩٦٩ ＡＢ"), terms("cafe flooding 1969 ab"));
    assert_eq!(terms("приливами"), terms("приливы"));
    assert_eq!(terms("潮汐"), ["潮", "潮汐", "汐"]);
    assert_eq!(content_terms("Why do the tides turn?"), ["tide", "turn"]);
}

#[test]
fn languages_are_told_by_script_and_common_words() {
    for (text, language) in [
        ("Who won the Tour de France?", "en"),
        ("Zorblat", "en"),
        ("What does 潮汐 mean?", "en"),
        ("Warum gibt es Ebbe und Flut?", "de"),
        ("Pourquoi la mer est-elle salée ?", "fr"),
        ("¿Por qué hay mareas?", "es"),
        ("Почему бывают приливы?", "ru"),
        ("潮の満ち引きはなぜ起こるのですか", "ja"),
        ("JavaScript是什么", "zh"),
        ("ما سبب المد والجزر؟", "ar"),
        ("ज्वार क्यों आता है?", "hi"),
        ("ทำไมน้ำจึงขึ้น", "th"),
    ] {
        assert_eq!(guess_language(text), language, "{text}");
    }
}

#[test]
fn other_scripts_cost_more_tokens() {
    assert_eq!(["tide", "прил", "潮汐潮汐", ""].map(estimate_tokens), [1, 2, 5, 0]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn sentences_are_trimmed_in_order_and_leave_out_only_space(text in texts_of(PROSE)) {
        let mut end = 0;
        for range in split_sentences(&text) {
            let sentence = text.get(range.clone()).unwrap();
            prop_assert!(!sentence.is_empty() && sentence == sentence.trim());
            prop_assert_eq!(text.get(end..range.start).unwrap().trim(), "");
            end = range.end;
        }
        prop_assert_eq!(text.get(end..).unwrap().trim(), "");
    }

    #[test]
    fn every_sentence_of_a_document_is_verbatim(text in texts_of(PROSE)) {
        let mut builder = DocumentBuilder::new(Origin::default());
        builder.paragraph(&text);
        for sentence in builder.finish().sentences {
            prop_assert!(letters::tidy(&text).contains(&sentence.text));
        }
    }
}
