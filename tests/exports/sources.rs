//! Sources in the page: listed by work, quoted with their formulas, and shown whole.

use footnote::{
    evidence::{Document, DocumentBuilder, Origin, Quote},
    report::{
        Footnote, Report, WorkRead,
        markup::{Element, Marks, Setting, element, mathml},
    },
};

use crate::sample;

const PAGE: Setting = Setting { interactive: true, formula: &mathml };

fn html(elements: Vec<Element>) -> String {
    elements.iter().map(Element::serialise).collect()
}

fn ledger() -> Document {
    let mut builder = DocumentBuilder::new(Origin::default());
    builder.paragraph("The wall is old. It leans <b>west</b>.").heading(2, "Works", None).heading(3, "Costs", None);
    let rows = vec![vec!["Dredging".into(), "mud and ".repeat(100)], vec!["Lamps".into(), "40".into()]];
    builder.table("", vec!["Item".into(), "Cost".into()], rows);
    builder.heading(3, "Crew", None).item("A mason.").item("A diver.");
    builder.finish()
}

#[test]
fn the_page_lists_each_work_once_and_every_footnote_under_its_number() {
    let mut report = sample::report();
    let first = report.footnotes[0].origin.clone();
    report.footnotes.push(sample::footnote(first.clone(), 9, "The ebb follows."));
    report.head.reading = vec![WorkRead { source: first.id.clone(), title: first.title.clone(), read: 2, total: 5 }];
    let list = html(PAGE.sources(&report));
    assert_eq!(list.matches(&format!("data-source=\"{}\"", first.id)).count(), 1);
    for number in 1..=report.footnotes.len() {
        assert_eq!(list.matches(&format!("<li value=\"{number}\">")).count(), 1, "{number}");
    }
    assert!(list.contains("read about 40% of it") && list.contains("has been retracted"));
    assert!(!list.contains("single source"));

    report.footnotes.retain(|footnote| footnote.origin == first);
    assert!(html(PAGE.sources(&report)).contains("rests on a single source"));
    assert_eq!(PAGE.sources(&Report::default()), []);
}

#[test]
fn formulas_in_quotes_are_typeset_and_all_else_stays_as_written() {
    let quoted = |text| PAGE.quoted(element("p"), text).serialise();
    let typeset = quoted(r"Both \(b^2\) and \(\sqrt{a}\) cost $5 or $6.");
    assert_eq!(typeset.matches("<math").count(), 2);
    assert!(typeset.ends_with("</math> cost $5 or $6.</p>"), "{typeset}");
    assert_eq!(quoted(r"Cut short \(b^2 < c"), r"<p>Cut short \(b^2 &lt; c</p>");
}

#[test]
fn a_footnotes_link_highlights_each_of_its_quotes() {
    let origin = sample::report().footnotes[0].origin.clone();
    let quotes =
        ["Ada ran.", "She won."].map(|text| (Quote { text: text.into(), ..Quote::default() }, Default::default()));
    let link = Footnote { origin, quotes: quotes.into(), calculation: None }.link().unwrap();
    assert!(link.ends_with(":~:text=Ada%20ran&text=She%20won"), "{link}");
}

#[test]
fn a_source_is_shown_with_its_headings_tables_and_marks() {
    let document = ledger();
    let marks = Marks { passage: [1, 3].into(), cited: [0].into(), ..Marks::default() };
    let shown = |numbers| html(PAGE.source(&document, numbers, &marks));

    let opening = shown(0..2);
    assert!(opening.contains(r#"<span class="cited" data-sentence="0""#), "{opening}");
    assert!(opening.contains("It leans &lt;b&gt;west&lt;/b&gt;.</mark>"), "{opening}");

    // The first row is two sentences long, and is marked as a whole.
    assert_eq!((document.shown_with(3), document.shown_with(4), document.shown_with(1)), (2..4, 4..5, 1..2));
    let table = shown(2..5);
    assert!(table.starts_with(r#"<h3 dir="auto">Works</h3><h4 dir="auto">Costs</h4>"#), "{table}");
    assert!(table.contains(r#"<tr class="passage" data-sentence="2""#) && table.contains("<td>Lamps</td><td>40</td>"));
    assert_eq!(table.matches("<tr").count(), 3);

    let list = shown(5..7);
    assert!(list.starts_with(r#"<h4 dir="auto">Crew</h4><ul"#) && list.matches("<li").count() == 2, "{list}");
}

#[test]
fn a_quote_is_marked_only_where_its_words_stand() {
    let quote = |number, text: &str| Quote { number, text: text.into(), ..Quote::default() };
    assert_eq!(ledger().locate(&quote(0, "A diver.")), Some(6));
    assert_eq!(ledger().locate(&quote(0, "The wall is new.")), None);
}
