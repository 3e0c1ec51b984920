use std::{cell::Cell, collections::BTreeSet, rc::Rc};

use futures::FutureExt;
use proptest::prelude::*;

use crate::evidence::{
    tests::{no_pause, seeded, texts_of},
    *,
};

static NOTHING: BTreeSet<(String, usize)> = BTreeSet::new();

fn document(title: &str, write: impl Fn(&mut DocumentBuilder)) -> Rc<Document> {
    let mut builder = DocumentBuilder::new(Origin { id: title.into(), title: title.into(), ..Origin::default() });
    write(&mut builder);
    Rc::new(builder.finish())
}

fn harbour() -> Rc<Document> {
    document("Skarn", |page| {
        page.paragraph("Skarn is a harbour town. The market opens on Fridays. Gulls nest on the cliffs.");
        page.heading(2, "Lighthouse", None);
        page.paragraph("Ines Varo built the tower. She was born inland. She painted stripes on the lantern in 1871.");
        page.heading(2, "Ferries", None);
        let rows = (1..=30).map(|n| vec![format!("Tern {n}"), (n * 7).to_string()]).collect();
        page.table("", vec!["Ship".into(), "Passengers".into()], rows);
    })
}

fn want(question: &str, budget: usize) -> Want<'_> {
    Want { question, terms: "", budget, table_budget: 2_000, skip: &NOTHING }
}

fn choose(documents: &[Rc<Document>], want: &Want) -> Vec<Passage> {
    choose_passages(documents, want, &no_pause).now_or_never().unwrap()
}

fn said(passages: &[Passage]) -> Vec<String> {
    passages.iter().flat_map(Passage::quotes).map(|quote| quote.text).collect()
}

#[test]
fn the_answer_is_found_despite_inflection_and_a_misspelling() {
    assert_eq!(
        said(&choose(&[harbour()], &want("When is the markket opening?", 30))),
        ["The market opens on Fridays."]
    );
}

#[test]
fn a_pronoun_travels_with_what_it_refers_to() {
    let passages = choose(&[harbour()], &want("Who painted the stripes?", 95));
    assert_eq!(passages[0].section, "Lighthouse");
    assert_eq!(said(&passages).first().unwrap(), "Ines Varo built the tower.");
    assert_eq!(said(&passages).last().unwrap(), "She painted stripes on the lantern in 1871.");
}

#[test]
fn what_was_read_and_what_repeats_it_are_left_out() {
    let copy = document("Markets", |page| _ = page.paragraph("The market opens on Fridays! Stalls sell eels."));
    let documents = [harbour(), harbour(), copy];
    let fridays = |want: &Want| said(&choose(&documents, want)).iter().filter(|s| s.contains("Fridays")).count();
    assert_eq!(fridays(&want("market", 9_000)), 1);
    assert_eq!(fridays(&Want { skip: &[("Skarn".to_owned(), 1)].into(), ..want("market", 9_000) }), 0);
}

#[test]
fn a_total_or_a_superlative_reads_the_whole_table() {
    for question in ["How many passengers do the ferries carry in total?", "Which is the largest ferry of Skarn?"] {
        let passages = choose(&[harbour()], &want(question, 100));
        assert_eq!(passages[0].table, Some(TableRead { table: 0, rows: 30, rows_read: 30 }), "{question}");
        assert_eq!(passages[0].sentences.len(), 30);
    }
    for question in ["Which ship is Tern 4?", "How many gulls nest at Skarn?", "How many bakers has Skarn?"] {
        assert!(choose(&[harbour()], &want(question, 100)).iter().all(|passage| passage.table.is_none()), "{question}");
    }
}

#[test]
fn a_table_that_does_not_fit_says_how_many_rows_were_read() {
    let passages = choose(&[harbour()], &Want { table_budget: 300, ..want("Total passengers?", 100) });
    let read = passages[0].table.unwrap();
    assert_eq!((read.rows, read.rows_read), (30, passages[0].sentences.len()));
    assert!(read.rows_read < 30 && said(&passages).concat().len() <= 300);
}

#[test]
fn a_disambiguation_page_is_never_chosen() {
    let page = Rc::new(Document { disambiguation: true, ..Document::clone(&harbour()) });
    assert_eq!(choose(&[page], &want("market", 500)), []);
}

#[test]
fn long_work_pauses_often() {
    let long = document("Log", |page| (0..5_000).for_each(|day| _ = page.paragraph(&format!("Day {day} was calm."))));
    let pauses = Cell::new(0);
    let pause = || {
        pauses.set(pauses.get() + 1);
        no_pause()
    };
    choose_passages(&[long], &want("Which day was calm?", 500), &pause).now_or_never().unwrap();
    assert!(pauses.get() > 20);
}

#[test]
fn a_huge_table_gives_its_one_matching_row_and_its_true_count_of_rows() {
    let ledger = document("Ledger", |page| {
        let ship = |n| if n == 17_003 { "Petrels" } else { "Tern" }.to_owned();
        let rows = (0..21_000).map(|n| vec![ship(n), n.to_string()]).collect();
        page.table("", vec!["Ship".into(), "Tons".into()], rows);
    });
    let ledger = [ledger];
    assert!(
        said(&choose(&ledger, &want("What does the petrel carry?", 60))).contains(&"Ship: Petrels; Tons: 17003".into())
    );
    assert!(
        said(&choose(&ledger, &want("Which ship has 19044 tons?", 60))).contains(&"Ship: Tern; Tons: 19044".into())
    );
    assert_eq!(choose(&ledger, &want("What is the total of tons?", 60))[0].table.unwrap().rows, 21_000);
}

#[test]
fn matches_are_scored_by_the_share_of_words_found() {
    let candidates = ["Gulls nest here.", "The tower was built of stone.", "Varo built the stone tower in 1871."];
    let matches = best_matches("The tower was built by Varo in 1871", &candidates);
    assert_eq!(matches.iter().map(|found| found.0).collect::<Vec<_>>(), [2, 1]);
    assert!(matches[0].1 == 1.0 && matches[1].1 < 0.5);
    assert_eq!(best_matches("", &candidates), []);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn passages_are_verbatim_distinct_and_fill_the_budget(
        question in texts_of("total |ship |market |She |tower |7 |猫|?"),
        budget in 0..900_usize,
    ) {
        let page = harbour();
        let passages = choose(std::slice::from_ref(&page), &Want { table_budget: 0, ..want(&question, budget) });
        let mut seen = BTreeSet::new();
        for quote in passages.iter().flat_map(Passage::quotes) {
            prop_assert_eq!(&quote.text, &page.sentences[quote.number].text);
            prop_assert!(seen.insert(quote.number));
        }
        let used = said(&passages).join(" ").chars().count();
        prop_assert!(used <= budget && used + 40 > budget);
    }
}
