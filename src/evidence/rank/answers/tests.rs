use futures::FutureExt;
use proptest::prelude::*;

use super::{subject::*, *};
use crate::evidence::{
    Origin, read_html,
    tests::{no_pause, seeded, texts_of},
};

fn page(title: &str, html: &str) -> Rc<Document> {
    let origin = Origin { id: title.to_owned(), title: title.to_owned(), ..Origin::default() };
    Rc::new(read_html(html, origin, &no_pause).now_or_never().unwrap())
}

/// Each answer with what completes it.
fn answers(page: Rc<Document>, question: &str) -> Vec<String> {
    let answers = Answers::by_words(&[page], question, "", &SentenceSet::new(), &no_pause).now_or_never().unwrap();
    let words = |(page, numbers): (&Rc<Document>, Range<usize>)| {
        page.sentences[numbers].iter().map(|sentence| sentence.text.as_str()).collect::<Vec<_>>().join(" ")
    };
    answers.best().map(words).collect()
}

#[test]
fn an_idiom_is_looked_for_by_its_meaning_and_the_figure_may_follow() {
    let html = "<p>The stoat is a small hunter. Stoats live in long burrows, 3 m long at most.</p>\
        <p>The lifespan of stoats is short. Most reach 2 years.</p>";
    assert_eq!(
        answers(page("Stoat", html), "How long do stoats live?")[0],
        "The lifespan of stoats is short. Most reach 2 years."
    );
}

#[test]
fn a_caption_is_no_answer_and_a_formula_comes_with_the_sentence_around_it() {
    let html = r#"<p>A circle is a round shape.</p><figure><figcaption>Figure 3. The area formula of a circle</figcaption></figure>
        <p>The area formula of a circle is</p><dl><dd><math display="block" alttext="\pi r^2"></math></dd></dl>
        <p>where r is the radius.</p><p>Circles are common.</p>"#;
    let answers = answers(page("Circle", html), "What is the area formula of a circle?");
    assert_eq!(answers[0], r"The area formula of a circle is \(\pi r^2\) where r is the radius.");
    assert!(
        answers.iter().all(|answer| answer.starts_with(char::is_uppercase) && !answer.contains("Figure")),
        "{answers:?}"
    );
}

#[test]
fn only_what_is_plainly_the_answer_is_marked() {
    for (question, sentence, expected) in [
        ("When did the bridge open?", "The bridge opened on 4 May 1932, in the rain.", Some("4 May 1932")),
        ("How long is a stoat pregnant?", "Gestation lasts between 34 and 37 days.", Some("34 and 37 days")),
        ("How many arches has it?", "On 4 May 1932 it had seven arches.", Some("seven arches")),
        ("Who designed the bridge?", "The bridge was designed by Ada van Loo.", Some("Ada van Loo")),
        ("How many cars use it?", "It took 90 in spring, 400 in summer.", Some("It took 90 in spring, 400 in summer.")),
        ("Why did it fall?", "It fell in 1940.", None),
    ] {
        assert_eq!(answer_in(question, sentence).and_then(|bytes| sentence.get(bytes)), expected, "{question}");
    }
}

#[test]
fn the_subjects_title_outranks_a_namesake_and_a_page_that_has_every_word() {
    assert_eq!(first_searches("When did Ada Lovelace die?"), ["Ada Lovelace die", "Ada Lovelace"]);
    let hits = [vec!["List of pets", "Live (band)"], vec!["Live (band)", "Stoat"]];
    assert_eq!(likeliest_titles("where do stoats live", &hits)[0], "Stoat");
    assert_eq!(
        [naming("who owns man united", "Manchester United F.C."), naming("is the UK big", "United Kingdom")],
        [1.0; 2]
    );
}

#[test]
fn a_pronoun_stands_for_the_last_subject_only_if_the_question_has_none() {
    let questions = [
        "Where did he go to law school?",
        "How old is his wife?",
        "who developed them",
        "Why do cats lick their fur?",
        "What did she say to Ada?",
    ];
    assert_eq!(questions.map(is_about_the_last), [true, true, true, false, false]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_mark_lies_within_its_sentence(sentence in texts_of(" |, |1932|4|May|$5|%|Ada|van|猫|é|(|)|\u{a0}|to|ago")) {
        for question in ["When?", "How many cats?", "Who?", "Where?"] {
            prop_assert!(answer_in(question, &sentence).is_none_or(|bytes| sentence.get(bytes).is_some()));
        }
    }
}
