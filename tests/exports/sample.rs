//! An invented report that holds one of everything.

use footnote::{
    evidence::{Link, Origin, Quote, SourceKind, Surroundings},
    report::{
        Block, Card, Chart, ChartKind, Check, Claim, Footnote, Head, Point, Quiz, Report, Verdict, Workings, claims,
        claims_mut, parse,
    },
};

const TEXT: &str = r"Tides rise because the **Moon pulls** the near side of the Earth harder than the far side [1]. Most coasts see two high tides a day [2][1]. The Sun's pull matters more than the Moon's [3]. The harbour floods each spring [4].

## How strong is the pull?

The two forces add, as in \(a_1 + b_1\), when the Sun and the Moon line up [3]. The range grew by 2 metres [5][= 6 - 4].

$$\frac{x}{2}$$

1. 潮は一日に二回満ちる。[6]
   - Neap tides are the weakest [2].
2. Call `range()` to measure one.

| Harbour | Range |
|---|---|
| Northquay | 6 m [5] |
| Southquay | 4 m [2] |

```js
const range = high - low;
```";

/// 2 March 2026.
const DAY: u64 = 1_772_409_600_000;

fn wiki(title: &str, language: &str) -> Origin {
    Origin {
        id: title.into(),
        title: title.into(),
        publisher: "Harbour Wiki".into(),
        language: language.into(),
        url: Some(format!("https://{language}.wiki.example/w/index.php?title={title}&oldid=41")),
        revision: Some("41".into()),
        licence: Some(Link {
            text: "CC BY-SA 4.0".into(),
            url: "https://creativecommons.org/licenses/by-sa/4.0/".into(),
        }),
        retrieved: DAY,
        ..Origin::default()
    }
}

fn paper() -> Origin {
    Origin {
        id: "paper".into(),
        kind: SourceKind::Papers,
        title: "Solar & lunar tides: 46% of {the} pull".into(),
        publisher: "Journal of Examples".into(),
        url: Some("https://doi.org/10.5555/tide_1".into()),
        authors: vec!["First Äuthor".into(), "Second van Example".into()],
        year: Some(2019),
        doi: Some("10.5555/tide_1".into()),
        retracted: true,
        retrieved: DAY,
        ..Origin::default()
    }
}

pub fn footnote(origin: Origin, number: usize, text: &str) -> Footnote {
    let quote = Quote {
        source: origin.id.clone(),
        number,
        text: text.into(),
        section: "Causes".into(),
        anchor: Some("Causes".into()),
    };
    let around = Surroundings {
        before: "Sailors have always watched the sea.".into(),
        after: "The shape of a coast changes the effect.".into(),
        references: vec![Link { text: "Tide tables".into(), url: "https://tables.example/tides".into() }],
    };
    Footnote { origin, quotes: vec![(quote, around)], calculation: None }
}

fn evidence(note: u32) -> Vec<Footnote> {
    let own = |kind, id: &str| Origin { id: id.into(), kind, ..Origin::default() };
    vec![match note {
        1 => footnote(wiki("Tide", "en"), 1, "The Moon attracts the nearer water more strongly than the farther."),
        2 => footnote(wiki("Tide", "en"), 7, "High water comes twice daily on most shores."),
        3 => footnote(paper(), 0, "The solar tide is under half of the lunar tide."),
        4 => footnote(own(SourceKind::Person, "note"), 0, "I saw the quay under water in March."),
        5 => Footnote {
            calculation: Some(Workings {
                code: "const [a, b] = inputs;\nconsole.log(a - b);".into(),
                inputs: vec![("Northquay: 6 m".into(), wiki("Harbours", "en"))],
            }),
            ..footnote(own(SourceKind::Calculation, "sum"), 0, "difference 2")
        },
        6 => footnote(wiki("潮汐", "ja"), 0, "満潮は一日に二回ある。"),
        _ => footnote(wiki("مد", "ar"), 0, "يحدث المد مرتين كل يوم."),
    }]
}

pub fn chart(kind: ChartKind, values: &[(&str, f64, f64)]) -> Chart {
    let point = |&(series, x, y): &(&str, f64, f64)| Point {
        series: series.into(),
        label: x.to_string(),
        x: Some(x),
        y,
        note: 7,
        ..Point::default()
    };
    let points = values.iter().map(point).collect();
    Chart { kind, title: "Ships a year".into(), x_label: "Year".into(), y_label: "Ships".into(), points }.with_claims()
}

fn cited(claim: &Claim) -> Vec<Footnote> {
    claim.notes.iter().flat_map(|note| evidence(*note)).collect()
}

pub fn report() -> Report {
    let mut blocks = parse(TEXT);
    for claim in claims_mut(&mut blocks) {
        let (verdict, reason) = match claim.text.get(..9).unwrap_or_default() {
            "The Sun's" => (Verdict::Contradicted, "The source says that it is weaker."),
            "The harbo" => (Verdict::Yours, ""),
            "The range" => (Verdict::Inferred, ""),
            "Neap tide" => (Verdict::NotFound, "The passage never mentions neap tides."),
            "Call rang" => (Verdict::Unchecked, ""),
            _ if claim.notes.is_empty() => (Verdict::NoClaim, ""),
            _ => (Verdict::Supported, ""),
        };
        claim.check = Check { verdict, reason: reason.into(), ..Check::default() };
    }
    let values = [("North", 1950.0, 12e3), ("North", 2000.0, 48.5e3), ("South", 1950.0, 30e3), ("South", 2000.0, 21e3)];
    blocks.extend([ChartKind::Bar, ChartKind::Line].map(|kind| Block::Chart(chart(kind, &values))));
    for value in claims_mut(&mut blocks).into_iter().filter(|claim| claim.notes == [7]) {
        value.check.verdict = Verdict::Supported;
    }
    let head = Head {
        title: "Why do tides rise?".into(),
        language: "en".into(),
        unmet: vec!["No source gave the height of tides on lakes.".into()],
        writer: Some("stand-in".into()),
        written: DAY,
        has_only_closest: false,
        unmet_comes_first: true,
        reading: Vec::new(),
    };
    Report::assemble(head, blocks, &cited)
}

pub fn quiz() -> Quiz {
    let report = report();
    let card = |question: &str, choices: [&str; 3], answer: usize| Card {
        question: question.into(),
        choices: choices.map(String::from).into(),
        right: 1,
        answer: claims(&report.blocks)[answer].clone(),
    };
    let cards = vec![
        card("What raises tides?", ["Wind", "The Moon", "Rain"], 0),
        card("=1+1\t[sound:x] <b>", ["No", "Yes", "Both"], 2),
    ];
    Quiz::assemble(cards, &cited)
}
