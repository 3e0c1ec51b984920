//! Text that tries to be markup, in every field that a model, a source or an import can fill.

use footnote::{
    evidence::{Link, Origin},
    report::{
        Block, ChartKind, Check, Claim, Head, Report, Row, Span, Verdict, Workings,
        export::{Format, markdown},
        markup::mathml,
    },
};
use proptest::{prelude::*, test_runner::RngSeed};
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::{body, docx_parts, sample, text};

pub const PIECES: [&str; 34] = [
    "<script>x()</script>",
    "<img src=//evil.example onerror=x()>",
    "![a](//evil.example)",
    "[a](javascript:evil)",
    "<http://evil.example>",
    "http://evil.example",
    "www.evil.example",
    "\n\n[a]: //evil.example\n",
    "[^99]",
    "^[evil]",
    "{=html}",
    "\nER  - \nTY  - GEN\n",
    "},\n@misc{evil,",
    "</style></title>",
    "<w:cr />",
    "&lt;",
    "\"",
    "`",
    "```",
    "$",
    "|",
    "\\",
    "*",
    "]",
    "(",
    "!",
    "# ",
    "1. ",
    "\n",
    "\r",
    "\0",
    "\u{ffff}",
    " ",
    "潮",
];

pub fn report(text: &str) -> Report {
    let own = || text.to_owned();
    let origin = Origin {
        id: "a".into(),
        title: own(),
        publisher: own(),
        language: own(),
        url: Some(format!("https://source.example/{text}")),
        revision: Some(own()),
        licence: Some(Link { text: own(), url: format!("javascript://{text}") }),
        authors: vec![own()],
        doi: Some(own()),
        ..Origin::default()
    };
    let mut footnote = sample::footnote(origin.clone(), 0, text);
    footnote.quotes[0].0.section = own();
    footnote.calculation = Some(Workings { code: own(), inputs: vec![(own(), origin)] });
    let kinds = [Span::Text, Span::Emphasis, Span::Strong, Span::Code, Span::Formula];
    let spans: Vec<Span> = kinds.iter().flat_map(|kind| [kind(own()), Span::Text(" ".into())]).collect();
    let check = Check { verdict: Verdict::Partly, reason: own(), judge: own(), ..Check::default() };
    let claim = Claim { text: own(), spans: spans.clone(), notes: vec![1], check, ..Claim::default() };
    let mut chart = sample::chart(ChartKind::Line, &[(text, 1.0, 2.0)]);
    (chart.title, chart.x_label, chart.points[0].label) = (own(), own(), own());
    let blocks = vec![
        Block::Heading { level: 2, claim: Box::new(claim.clone()) },
        Block::Paragraph(vec![claim.clone()]),
        Block::Quotation(vec![claim.clone()]),
        Block::List { ordered: true, start: 1, depth: 2, items: vec![vec![claim.clone()]] },
        Block::Table { headers: vec![spans.clone()], rows: vec![Row { cells: vec![spans], claim }] },
        Block::Code { language: own(), text: own() },
        Block::Formula(own()),
        Block::Chart(chart),
    ];
    let head = Head {
        title: own(),
        language: own(),
        unmet: vec![own()],
        writer: Some(own()),
        written: u64::MAX,
        ..Head::default()
    };
    Report::assemble(head, blocks, &|_| vec![footnote.clone()])
}

fn hostile() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&PIECES[..]), 1..5).prop_map(|pieces| pieces.concat())
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn markdown_holds_no_foreign_markup(hostile in hostile()) {
        let markdown = markdown(&report(&hostile));
        for math in [Options::ENABLE_MATH, Options::empty()] {
            for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | math) {
                let allowed = match &event {
                    Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => false,
                    Event::Start(Tag::Link { dest_url, .. }) => dest_url.starts_with("https://source.example/"),
                    Event::FootnoteReference(name) | Event::Start(Tag::FootnoteDefinition(name)) => &**name == "1",
                    _ => true,
                };
                prop_assert!(allowed, "{event:?} in\n{markdown}");
            }
        }
    }

    #[test]
    fn html_holds_no_foreign_markup(hostile in hostile()) {
        let html = text(Format::Html, &report(&hostile));
        prop_assert_eq!(html.matches("</style>").count(), 1);
        for node in body(&html).descendants() {
            prop_assert!(!["script", "img", "style"].contains(&node.tag_name().name()));
            prop_assert!(node.attributes().all(|attribute| !["src", "onerror", "style"].contains(&attribute.name())));
            prop_assert!(node.attribute("href").is_none_or(|to| to == "#footnote-1" || to.starts_with("https://source.example/")));
        }
    }

    #[test]
    fn bibliographies_hold_one_record(hostile in hostile()) {
        let report = report(&hostile);
        prop_assert_eq!(text(Format::Ris, &report).lines().filter(|line| line.starts_with("TY  -")).count(), 1);
        let bibtex = text(Format::Bibtex, &report);
        let depths = bibtex.trim_end().chars().scan(0, |depth, c| {
            *depth += i32::from(c == '{') - i32::from(c == '}');
            Some(*depth)
        });
        prop_assert_eq!(depths.skip("@misc".len()).filter(|depth| *depth <= 0).count(), 1, "{}", bibtex);
        prop_assert_eq!(&serde_json::from_str::<serde_json::Value>(&text(Format::CslJson, &report))?[0]["title"], &hostile);
    }
}

proptest! {
    #![proptest_config(config(5_000))]

    #[test]
    fn no_tex_stops_the_exporter(pieces in prop::collection::vec(prop::sample::select(TEX.split(' ').collect::<Vec<_>>()), 0..8)) {
        if let Some(math) = mathml(&pieces.join(" "), true) {
            prop_assert!(roxmltree::Document::parse(&math.serialise()).is_ok());
        }
    }
}

const TEX: &str = r"x 1 é 潮 { } ^ _ & \\ ' < # % $ \ [ ] ( \frac \sqrt \left \right \middle \text \not \color \hat \limits \sum \mathbb \over \big \hline \char \kern \begin{matrix} \end{matrix} \begin{array}{c|} \end{array} \begin{cases} \end{cases} \displaystyle \operatorname";

#[test]
fn word_files_and_citation_styles_stay_well_formed() {
    let report = report(&PIECES.concat());
    for (name, xml) in docx_parts(&report) {
        let part = roxmltree::Document::parse(&xml).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(!part.descendants().any(|node| ["script", "img", "cr"].contains(&node.tag_name().name())), "{name}");
        for field in
            part.descendants().filter(|node| node.tag_name().name() == "instrText").filter_map(|node| node.text())
        {
            assert!(
                field.starts_with("HYPERLINK \"https://source.example/") && field.matches('"').count() == 2,
                "{field}"
            );
        }
    }
    for format in [Format::Apa, Format::Mla, Format::Chicago] {
        let html = text(format, &report);
        assert!(body(&html).descendants().all(|node| !["script", "img", "a"].contains(&node.tag_name().name())));
    }
}
