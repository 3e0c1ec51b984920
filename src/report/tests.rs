use super::*;
use crate::evidence::{Origin, Quote, Surroundings};

fn footnote(title: &str, sentence: usize) -> Footnote {
    let quote =
        Quote { source: title.into(), number: sentence, text: format!("Sentence {sentence}."), ..Quote::default() };
    let origin = Origin { id: title.into(), title: title.into(), ..Origin::default() };
    Footnote { origin, quotes: vec![(quote, Surroundings::default())], calculation: None }
}

fn evidence(claim: &Claim) -> Vec<Footnote> {
    claim.notes.iter().flat_map(|note| of_note(*note)).collect()
}

fn of_note(note: u32) -> Vec<Footnote> {
    match note {
        1 => vec![footnote("Tide", 1)],
        2 | 4 => vec![footnote("Moon", 1)],
        3 => vec![footnote("Moon", 5), footnote("Tide", 1)],
        _ => Vec::new(),
    }
}

fn report(markdown: &str) -> Report {
    Report::assemble(Head::default(), parse(markdown), &evidence)
}

fn numbers(report: &Report) -> Vec<Vec<usize>> {
    claims(&report.blocks).iter().map(|claim| claim.footnotes.clone()).collect()
}

#[test]
fn there_is_one_list_numbered_by_first_citation() {
    let report = report("Moons pull [2]. Tides rise [1]. Both move [3]. Moons turn [4].");
    assert_eq!(numbers(&report), [vec![1], vec![2], vec![2, 3], vec![1]]);
    assert_eq!(report.footnotes, [footnote("Moon", 1), footnote("Tide", 1), footnote("Moon", 5)]);
}

#[test]
fn a_marker_with_no_source_vanishes() {
    let report = report("Tides occur twice daily [2][7].");
    assert_eq!(numbers(&report), [[1]]);
    assert!(export::markdown(&report).contains("Tides occur twice daily.[^1] "));
    assert!(!export::markdown(&report).contains('7'));
}

#[test]
fn charts_and_cards_are_numbered_like_sentences() {
    let point = Point { label: "A".into(), y: 1.0, note: 2, ..Point::default() };
    let (title, x_label, y_label) = Default::default();
    let mut blocks = parse("Tides rise [1].");
    blocks
        .push(Block::Chart(Chart { kind: ChartKind::Bar, title, x_label, y_label, points: vec![point] }.with_claims()));
    assert_eq!(Report::assemble(Head::default(), blocks, &evidence).blocks[1].last_footnote(), 2);

    let card = |note| Card { answer: Claim { notes: vec![note], ..Claim::default() }, ..Card::default() };
    let quiz = Quiz::assemble(vec![card(2), card(1), card(4)], &evidence);
    assert_eq!(quiz.cards.iter().map(|card| card.answer.footnotes[0]).collect::<Vec<_>>(), [1, 2, 1]);
}

#[test]
fn the_tally_counts_only_supported_sentences_as_supported() {
    use Verdict::*;
    let cases: [(&[Verdict], &str); 7] = [
        (&[Supported, Supported, Partly, Contradicted, NoClaim], "2 of 4 supported, 2 need a look, 1 states no fact"),
        (
            &[Supported, Inferred, Yours, Doubtful, Unchecked],
            "1 of 5 supported, 1 inferred, 1 from your notes, 1 needs a look, 1 not checked",
        ),
        (&[Unchecked, Unchecked], "2 sentences, not checked"),
        (&[Verbatim, Verbatim], "Quotes only, written by no model: 2 verbatim sentences"),
        (&[Verbatim, Yours], "Quotes only, written by no model: 1 verbatim sentence, 1 from your notes"),
        (&[Verbatim, NotFound], "0 of 2 supported, 1 quoted verbatim, 1 needs a look"),
        (&[NoClaim], "No claims to check"),
    ];
    for (verdicts, expected) in cases {
        let mut report = report(&"Tides rise. ".repeat(verdicts.len()));
        for (claim, verdict) in claims_mut(&mut report.blocks).into_iter().zip(verdicts) {
            claim.check.verdict = *verdict;
        }
        assert_eq!(report.tally().to_string(), expected);
    }
}

#[test]
fn plain_text_has_no_markup() {
    assert_eq!(
        report("## Tides\n\nThey **rise** [1]. They fall.\n\n- One\n- Two").plain_text(),
        "Tides\n\nThey rise. They fall.\n\nOne\nTwo"
    );
}

#[test]
fn a_diff_marks_reworded_words_and_whole_new_sentences() {
    let old = report("Tides rise twice a day [1]. Seas are salty. Nothing else is known.");
    let new = report("Tides rise about once a day [2]. Seas are salty. The Moon pulls them.");
    let shown: String = diff(&old, &new)
        .iter()
        .map(|change| match change.edit {
            Edit::Kept => change.text.clone(),
            Edit::Removed => format!("[-{}]", change.text),
            Edit::Added => format!("[+{}]", change.text),
        })
        .collect();
    let expected =
        "Tides rise[- twice][+ about once] a day. Seas are salty. [-Nothing else is known. ][+The Moon pulls them. ]\n";
    assert_eq!(shown, expected);
    assert!(diff(&old, &old).iter().all(|change| change.edit == Edit::Kept));
}

#[test]
fn file_names_are_short_and_legal() {
    let cases = [
        ("TCP/IP: what is \"slow start\"?", "tcp-ip-what-is-slow-start.md"),
        ("潮の満ち引きはなぜ起こるのですか？", "潮の満ち引きはなぜ起こるのですか.md"),
        ("ज्वार क्यों आता है?", "ज्वार-क्यों-आता-है.md"),
        ("../..\\a\u{202e}exe.\n", "a-exe.md"),
        ("COM1", "com1-report.md"),
        (" ??? ", "report.md"),
        (&"Why do tides rise ".repeat(25), "why-do-tides-rise-why-do-tides-rise-why-do-tides-rise-why-do.md"),
        (&"潮".repeat(400), &format!("{}.md", "潮".repeat(20))),
    ];
    for (question, expected) in cases {
        assert_eq!(file_name(question, "md"), expected);
    }
}

#[test]
fn figures_are_grouped_but_years_are_not() {
    let figures =
        [1950.0, -1_234_567.25, 0.1 + 0.2, 2e20].map(|value| chart_data::figure(value).replace('\u{202f}', " "));
    assert_eq!(figures, ["1950", "-1 234 567.25", "0.3", "2e20"]);
}

#[test]
fn the_line_of_what_was_read_ends_in_one_stop() {
    for (title, stop) in [("Tide", "."), ("Skarn F.C.", ""), ("And then...", ""), ("\u{2068}Skarn F.C.\u{2069}", "")] {
        let reading = vec![WorkRead { title: title.into(), read: 9, total: 9, ..WorkRead::default() }];
        assert_eq!(Head { reading, ..Head::default() }.reading_line(), Some(format!("Read: all of {title}{stop}")));
    }
}
