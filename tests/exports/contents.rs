use std::sync::Arc;

use footnote::report::{
    ChartKind, Head, Report,
    export::{ExportError, Format, Job, markdown, plain},
    markup::{Setting, mathml},
    parse,
};

use crate::{assert_whole, body, docx_parts, sample, text, words};

const PAGE: Setting = Setting { interactive: true, formula: &mathml };

#[test]
fn every_form_of_the_report_keeps_quotes_doubts_and_credit() {
    let report = sample::report();
    assert_whole(&plain(&report));
    assert_whole(&markdown(&report));
    assert_whole(&words(body(&text(Format::Html, &report)).root()));
    let parts = docx_parts(&report);
    let part = |name: &str| &parts.iter().find(|(found, _)| found == name).unwrap().1;
    let read = |name| words(roxmltree::Document::parse(part(name)).unwrap().root());
    assert_whole(&(read("word/document.xml") + &read("word/footnotes.xml")));
    assert_eq!(part("word/footnotes.xml").matches("<w:footnoteRef />").count(), report.footnotes.len());
    assert_eq!(part("word/footnotes.xml").matches("<w:rtl />").count(), 2);
    assert_eq!(part("word/document.xml").matches("<w:drawing>").count(), 2);
}

#[test]
fn each_marker_in_the_page_leads_to_its_own_source() {
    let html = text(Format::Html, &sample::report());
    let page = body(&html);
    let source_of = |sentence: &str| {
        let is_it = |node: &roxmltree::Node| node.has_attribute("data-verdict") && words(*node).starts_with(sentence);
        let link =
            page.descendants().find(is_it).unwrap().descendants().find_map(|node| node.attribute("href")).unwrap();
        words(page.descendants().find(|node| node.attribute("id") == link.strip_prefix('#')).unwrap())
    };
    assert!(source_of("Tides rise").contains("nearer water"));
    assert!(source_of("The Sun's").contains("solar tide"));
    assert!(source_of("潮は").contains("満潮"));
    assert_eq!(page.descendants().filter(|node| node.has_tag_name("svg")).count(), 2);
    assert_eq!(page.descendants().filter(|node| node.has_tag_name("math")).count(), 2);
}

#[test]
fn a_marker_after_a_unit_does_not_read_as_a_power() {
    let report = sample::report();
    assert!(markdown(&report).contains("| 4 m ([^2]) |"));
    assert!(text(Format::Html, &report).contains("4 m<sup class=\"markers bracketed\">"));
    let (_, document) = docx_parts(&report).into_iter().find(|(name, _)| name == "word/document.xml").unwrap();
    assert!(words(roxmltree::Document::parse(&document).unwrap().root()).contains("4 m [2]"));
}

#[test]
fn formulas_survive_any_number_of_round_trips() {
    let mut source = "Add \\(a_1 + b_1\\) up.\n\n$$\\frac{x}{2}$$".to_owned();
    for _ in 0..3 {
        source = markdown(&Report { blocks: parse(&source), ..Report::default() });
        assert!(source.contains("$a_1 + b_1$") && source.contains("\n$$\\frac{x}{2}$$\n"), "{source}");
    }
}

#[test]
fn tex_becomes_mathml_or_is_left_alone() {
    let known = [
        r"\frac{x}{2}",
        r"a \not< b \& c > d",
        r"\sqrt[3]{x} \text{ if } x < 1",
        r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}",
        r"\color{red} \sum_i^n \alpha",
    ];
    for tex in known {
        let math = mathml(tex, true).unwrap_or_else(|| panic!("{tex}")).serialise();
        assert!(math.starts_with("<math") && !math.contains(" style="), "{math}");
    }
    for tex in [r"\frac{x", r"\nosuchthing", r"\def\a{\a\a}\a", &("{".repeat(500) + &"}".repeat(500))] {
        assert_eq!(mathml(tex, false), None, "{tex}");
    }
}

#[test]
fn charts_draw_any_finite_values_and_always_list_them() {
    let setting = Setting { interactive: false, formula: &mathml };
    let drawn =
        |kind, values: &[_]| setting.block(&footnote::report::Block::Chart(sample::chart(kind, values))).serialise();
    for kind in [ChartKind::Bar, ChartKind::Line, ChartKind::Scatter] {
        for ys in [&[0.0][..], &[5.0, 5.0], &[-3.0, 8.0], &[-2.0, -1.0], &[1e-9, 2e-9], &[1e20, 3e20]] {
            let values: Vec<_> = (0..).zip(ys).map(|(x, y)| ("", f64::from(x), *y)).collect();
            let figure = drawn(kind, &values);
            assert_eq!(figure.matches("<title>").count(), ys.len(), "{figure}");
            assert!(!figure.contains("NaN") && !figure.contains("inf"), "{figure}");
        }
        for values in [&[][..], &[("", 0.0, f64::NAN)], &[("", 0.0, f64::MAX), ("", 1.0, f64::MIN)]] {
            let figure = drawn(kind, values);
            assert!(!figure.contains("<svg") && figure.contains("<table>"));
        }
    }
}

#[test]
fn an_opened_footnote_shows_context_and_links_only_to_its_source() {
    let card: String = PAGE.card(&sample::report().footnotes[0]).iter().map(|element| element.serialise()).collect();
    assert!(card.contains("watched the sea. <mark>The Moon attracts"));
    assert!(card.contains("oldid=41#Causes:~:text=The%20Moon"));
    assert!(card.contains(">https://tables.example/tides<") && !card.contains("href=\"https://tables"));
}

#[test]
fn a_report_in_arabic_runs_right_to_left() {
    let report = Report { head: Head { language: "ar-EG".into(), ..Head::default() }, ..sample::report() };
    let html = text(Format::Html, &report);
    assert!(
        html.contains("<html lang=\"ar-EG\">")
            && html.contains("class=\"report\" dir=\"rtl\"")
            && html.contains("المصادر")
    );
    assert!(docx_parts(&report).iter().any(|(name, xml)| name == "word/document.xml" && xml.contains("<w:bidi")));
}

#[test]
fn citation_styles_follow_their_rules() {
    let cases = [
        (Format::Apa, "Äuthor, F., & van Example, S. (2019). Solar & lunar tides"),
        (Format::Mla, "Äuthor, First, and Second van Example. “Solar & Lunar Tides"),
        (Format::Chicago, "Äuthor, First, and Second van Example. 2019. “Solar & Lunar Tides"),
    ];
    for (format, expected) in cases {
        let html = text(format, &sample::report());
        let list = words(body(&html).root());
        assert!(
            list.contains(expected) && list.contains("retracted") && html.contains("<i>Journal of Examples</i>"),
            "{list}"
        );
        assert!(
            list.contains("doi.org/10.5555/tide_1") && !list.contains("ahead of print") && !list.contains(",."),
            "{list}"
        );
        assert_eq!(html.matches("class=\"reference\"").count(), 5, "{list}");
        assert!(list.contains("title=Tide&oldid=41"), "{list}");
    }
}

#[test]
fn a_report_with_no_sources_has_no_bibliography() {
    let result = Job::Report(Format::Bibtex, Arc::new(Report::default())).run();
    assert!(matches!(result, Err(ExportError::NoSources)));
}

#[test]
fn flash_cards_are_two_cells_of_text() {
    let file = Job::Cards(Arc::new(sample::quiz())).run().unwrap();
    let mut reader =
        csv::ReaderBuilder::new().delimiter(b'\t').comment(Some(b'#')).has_headers(false).from_reader(&*file);
    let cards: Vec<(String, String)> = reader.deserialize().map(Result::unwrap).collect();
    assert_eq!(cards.len(), 2);
    for expected in ["<b>The Moon</b>", "Tides rise because", "nearer water", "CC BY-SA 4.0"] {
        assert!(cards[0].1.contains(expected), "{expected}");
    }
    assert_eq!(cards[1].0, "<p dir=\"auto\">=1+1&#9;&#91;sound:x] &lt;b&gt;</p>");
    assert!(cards[1].1.contains("Contradicted"));
}
