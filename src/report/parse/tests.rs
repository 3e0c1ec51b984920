use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::report::claims;
use crate::report::tidy;

/// Each sentence's text and notes.
fn read(markdown: &str) -> Vec<(String, Vec<u32>)> {
    claims(&parse(markdown)).iter().map(|claim| (claim.text.clone(), claim.notes.clone())).collect()
}

fn texts(markdown: &str) -> Vec<String> {
    read(markdown).into_iter().map(|(text, _)| text).collect()
}

fn sources(markdown: &str) -> Vec<&str> {
    claims(&parse(markdown)).iter().map(|claim| markdown.get(claim.range.clone()).unwrap()).collect()
}

fn spans(markdown: &str) -> Vec<Span> {
    claims(&parse(markdown)).iter().flat_map(|claim| claim.spans.clone()).collect()
}

#[test]
fn markers_are_read_in_every_form_on_either_side_of_the_full_stop() {
    let forms =
        ["[2][3]", "[2, 3]", "[2-3]", "[2–3]", "[^2][^3]", "【2】【3】", "[2], [3]", "([2][3])", "[Note 2; note 3]"];
    let rarer = ["[[2]] [3](https://example.org/a_(b))", "\\[2\\]\\[3\\]", "[٢، ٣]", "【2†a】［３］"];
    for marker in forms.iter().chain(&rarer) {
        for markdown in [format!("Tides rise {marker}. Seas fall [1]."), format!("Tides rise.{marker} Seas fall. [1]")]
        {
            let expected = [("Tides rise.".to_owned(), vec![2, 3]), ("Seas fall.".to_owned(), vec![1])];
            assert_eq!(read(&markdown), expected, "{markdown}");
        }
    }
}

#[test]
fn brackets_that_are_not_markers_stay() {
    for text in ["It was [sic] late.", "The case [2020] held.", "It lies in [0, 1] always.", "See [9-2] here."] {
        assert_eq!(read(text), [(text.to_owned(), vec![])]);
    }
    assert_eq!(read("Use `a[2]` or $b[3]$ here [4]."), [("Use a[2] or b[3] here.".to_owned(), vec![4])]);
}

#[test]
fn a_marker_ends_a_sentence_that_ends_like_an_abbreviation() {
    assert_eq!(texts("It holds vitamin C [1]. Sailors ate it in the U.S. [2] Scurvy fell.").len(), 3);
    assert_eq!(texts("Lee et al. [1] found it.").len(), 1);
    assert_eq!(texts("Area: 5 km [1]\nDepth: 3 m [2]"), ["Area: 5 km", "Depth: 3 m"]);
    assert_eq!(
        read("潮は満ちる[1]。月が引く。[2]"),
        [("潮は満ちる。".into(), vec![1]), ("月が引く。".into(), vec![2])]
    );
}

#[test]
fn working_is_kept_apart_from_the_text() {
    let blocks = parse("It took 8 years [1][2] [= 1969 - 1961]. It is 6 [=2*3*1]. So it is older [1][=].");
    let workings: Vec<_> = claims(&blocks).iter().map(|claim| claim.working.as_deref()).collect();
    assert_eq!(workings, [Some("1969 - 1961"), Some("2*3*1"), Some("")]);
    assert_eq!(claims(&blocks)[0].text, "It took 8 years.");
}

#[test]
fn ranges_cover_markers_and_delimiters() {
    let markdown = "# T\n\n**Tides** rise [1]. \\*Seas* fall.[2] [Moons](http://x) pull *hard.*\n\n\
        - One &amp; all [3].\n\n| A | B |\n|---|---|\n| x | 1 [4] |\n";
    let expected = [
        "T",
        "**Tides** rise [1].",
        "\\*Seas* fall.[2]",
        "[Moons](http://x) pull *hard.*",
        "One &amp; all [3].",
        "| x | 1 [4] |",
    ];
    assert_eq!(sources(markdown), expected);
    assert_eq!(sources("Tides rise. **[1] Seas** fall."), ["Tides rise. **[1]", "Seas** fall."]);
    assert_eq!(sources("*Half:\n$$x$$\nDone.*"), ["Half:", "Done."]);
    assert_eq!(read(markdown)[5], ("A: x; B: 1".to_owned(), vec![4]));
}

#[test]
fn formulas_keep_their_backslashes_and_money_is_not_one() {
    let formulas = spans(r"Add \(a_1 + b_1\), $c_{*} \, d_*$ and $$\{x\}$$.");
    let formulas: Vec<_> = formulas.iter().filter(|span| matches!(span, Span::Formula(_))).map(Span::text).collect();
    assert_eq!(formulas, ["a_1 + b_1", r"c_{*} \, d_*", r"\{x\}"]);
    for display in ["$$\\frac{x}{2}$$", "\\[\n\\frac{x}{2}\n\\]"] {
        assert_eq!(parse(&format!("Half:\n{display}\nDone."))[1], Block::Formula(r"\frac{x}{2}".into()));
    }
    for money in ["It costs $5 and $10.", "From $5-$10 up.", "Pay US$5 or 6$ now.", "Pay $5 or 6$ now."] {
        assert_eq!(spans(money), [Span::Text(money.into())]);
    }
}

#[test]
fn links_images_and_html_are_only_text() {
    assert_eq!(texts("See [this](javascript:x) ![cat](http://x/y.png)."), ["See this cat."]);
    assert_eq!(read("<div onclick=x>\nHi <b>you</b> [1]"), [("<div onclick=x> Hi <b>you</b>".to_owned(), vec![1])]);
}

#[test]
fn a_model_s_reply_is_brought_into_the_stored_form() {
    let lists = [
        "## References\n\n[1] Moon. Wikipedia.\n[2] Tide",
        "**Sources:**\n- [1] Moon\n- [2] Tide",
        "Quellen:\n[1] Moon\n[2] Tide",
        "[1] Moon, https://example.org\n\n[2] Tide",
        "[^1]: Moon.\n[^2]: Tide.",
    ];
    for list in lists {
        assert_eq!(tidy(&format!("Tides rise [1].\n\n{list}"), &[1, 2]), "Tides rise [1].", "{list}");
    }
    let cases = [
        ("Tides rise[1, 2]. Seas fall 【2】[77].", "Tides rise [1][2]. Seas fall [2]."),
        ("Tides rise [77].", "Tides rise."),
        ("It sold in the U.S. [1][2]. So did Acme Inc. [77]. Why", "It sold in the U.S. [1][2] So did Acme Inc. Why"),
        ("```markdown\nTides rise [1].\n```", "Tides rise [1].\n"),
        ("It took 8 years [1-2][=1969 - 1961].", "It took 8 years [1][2][= 1969 - 1961]."),
    ];
    for (reply, stored) in cases {
        assert_eq!(tidy(reply, &[1, 2]), stored);
    }
    let section = "The Nile is long [1].\n\n## Notes\n\nIt rises in two lakes [2].\n\nBibliography:\nSpeke, 1863";
    assert_eq!(tidy(section, &[1, 2]), section);
}

#[test]
fn a_writer_s_sentence_is_not_cut_inside_a_quotation_or_a_king_s_name() {
    for marked in [
        "She said \"Stop. Nobody moves\" [1].|They ran [2].",
        "She said “Stop. *Nobody* moves. Why not?” [1]|They ran [2].",
        "König ist seit 1973 Carl XVI. Gustaf [1].|Er regiert nicht [2].",
        "She said \"Stop [1].|Nobody moves\" [2].",
        "It fell to Henry VIII [1].|Mary rebuilt it [2].",
        "It is 5\" wide.|It is 9\" long [2].",
        "Sie rief »Halt«.|Er rief »Nie« [2].",
        "She said \"One.|Two.|Three.|Four.|Five\" [1].",
    ] {
        for frame in ["", "- ", "> "] {
            let stored = tidy(&format!("{frame}{}", marked.replace('|', " ")), &[1, 2]);
            assert_eq!(texts(&stored).len(), marked.split('|').count(), "{stored}");
            assert_eq!(texts(&stored).join(" "), texts(&marked.replace('|', " ")).join(" "));
            assert_eq!(tidy(&stored, &[1, 2]), stored);
        }
    }
}

#[test]
fn each_sentence_of_a_quotation_knows_the_marks_that_it_lacks() {
    let text = "She said “Stop. Sit. Wait,” then „Go. Now.“ They ran. A stray \" opens none.\n\nNor \" here.";
    let alone = ["She said “Stop.”", "“Sit.”", "“Wait,” then „Go.“", "„Now.“", "They ran.", "A stray \" opens none."];
    // A link's address would be lost in Markdown, so the second is read as plain lines.
    for text in [text.to_owned(), text.replace("none.", "none. See [a](b).")] {
        let blocks = parse_faithfully(&text, &[]);
        let found: Vec<String> = claims(&blocks).iter().map(|claim| claim.outer_marks.around(&claim.text)).collect();
        assert_eq!(found[..alone.len()], alone);
    }
}

#[test]
fn in_a_person_s_text_only_the_markers_of_its_notes_are_markers() {
    let text = "The interval [2, 7] holds dist[2] and [9] too [2].\n\nNotes:\n[1] Kelvin, 1871";
    let read =
        |notes| claims(&parse_faithfully(text, notes)).iter().map(|claim| claim.text.clone()).collect::<Vec<_>>();
    assert_eq!(read(&[2]), ["The interval [2, 7] holds dist[2] and [9] too.", "Notes: [1] Kelvin, 1871"]);
    assert_eq!(read(&[])[0], "The interval [2, 7] holds dist[2] and [9] too [2].");
}

proptest::proptest! {
    #![proptest_config(crate::evidence::tests::seeded())]

    #[test]
    fn every_word_of_a_pasted_text_is_shown_in_order_and_checked(pieces in proptest::collection::vec(0..40_usize, 0..40)) {
        const PIECES: [&str; 40] = [
            "Kelvin ", "stole ", "4 ", "潮", ". ", "\n", "\n\n", "## ", "Notes:", "- ", "3. ", "> ", "```", "rust", "`", "$", "$$",
            "[2]", "[2, 7]", "[a]", "(http://b.example/c)", "[d]: ", "|", "|-|-|\n", "*", "**", "_", "<b>", "<br>", "<!--e-->", "&amp;",
            "\\", "    ", "![f]", "[= 1]", "---", "\"g\"", "\t", "\r\n", "[^1]",
        ];
        let text: String = pieces.iter().map(|piece| PIECES[*piece]).collect();
        let blocks = parse_faithfully(&text, &[]);
        let letters = |text: &str| text.chars().filter(|letter| letter.is_alphabetic()).collect::<String>();
        let mut shown = String::new();
        for block in &blocks {
            if let Block::Table { headers, rows } = block {
                shown.extend(headers.iter().chain(rows.iter().flat_map(|row| &row.cells)).map(|cell| words(cell)));
            } else {
                // Whatever is not a table is shown only through its claims, all of which the tally counts.
                shown.extend(block.counted_claims().iter().map(|claim| claim.text.as_str()));
            }
        }
        proptest::prop_assert_eq!(letters(&shown), letters(&text), "{:?}", text);
    }
}

#[test]
fn nested_lists_keep_their_depth_and_numbers() {
    let places: Vec<_> = parse("1. A\n   - b\n   - c\n2. D")
        .iter()
        .map(|block| match block {
            Block::List { ordered, start, depth, items } => (*ordered, *start, *depth, items.len()),
            other => panic!("{other:?}"),
        })
        .collect();
    assert_eq!(places, [(true, 1, 0, 1), (false, 1, 1, 2), (true, 2, 0, 1)]);
    assert_eq!(texts(&format!("{}deep", "> - ".repeat(20_000))), ["deep"]);
}

#[test]
fn pasted_and_half_streamed_text_reads_as_prose() {
    assert_eq!(texts("\tAn essay [1].\r\n\r\n    It goes on."), ["An essay.", "It goes on."]);
    assert_eq!(parse("\u{feff}# Tides").len(), 1);
    assert!(matches!(parse("\u{feff}# Tides")[0], Block::Heading { .. }));
    for tail in ["[", "[1", "[1, ", "[= 19"] {
        assert_eq!(texts(&format!("Tides rise {tail}")), ["Tides rise"]);
    }
}

#[test]
fn text_past_the_limit_is_kept() {
    let markdown = "é ".repeat(MAX_MARKDOWN_BYTES / 3 + 10);
    assert_eq!(texts(&markdown).concat().matches('é').count(), MAX_MARKDOWN_BYTES / 3 + 10);
}

fn soup() -> impl Strategy<Value = String> {
    let pieces = "Tides|rise|It|é|潮。|. |.| | |\n|\n\n|\r\n|\t|    |*|**|_|`|```|[|]|[1]|[2, 3]|[=|【4】|(|)|\\|\\(|\\)|\\[|\\]|$|$$|\
        <b>|&amp;|&#8288;|&|# |> |- |1. |!|~|---|:|5|\"";
    let pieces: Vec<_> = pieces.split('|').chain(["|", "\n|-|-|\n"]).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn ranges_are_in_order_and_spans_spell_the_text(markdown in soup()) {
        let mut end = 0;
        for claim in claims(&parse(&markdown)) {
            prop_assert!(end <= claim.range.start && !claim.range.is_empty(), "{claim:?}");
            prop_assert!(markdown.get(claim.range.clone()).is_some());
            prop_assert_eq!(&words(&claim.spans), &claim.text);
            end = claim.range.end;
        }
    }

    #[test]
    fn escaped_text_comes_back_whole(text in prop_oneof![soup(), "\\PC{1,40}"]) {
        prop_assume!(!text.trim().is_empty());
        for frame in ["{} [7]", "> {} [7]", "- {} [7]"] {
            prop_assert_eq!(read(&frame.replace("{}", &escape(&text))), [(text.trim().to_owned(), vec![7])]);
        }
    }

    #[test]
    fn splicing_a_sentence_changes_no_other(
        picks in prop::collection::vec((0..5_usize, 0..4_usize), 1..8),
        target in any::<prop::sample::Index>(),
    ) {
        let sentences = ["Tides **rise** [1].", "*Seas fall.*[2]", "Add \\(a_1\\) up [3][4].", "[Moons](u) pull. [5]", "É &amp; `b` do!"];
        let markdown: String = picks.iter().map(|(pick, gap)| [sentences[*pick], [" ", "\n", "\n\n", "\n\n- "][*gap]].concat()).collect();
        let mut expected = read(&markdown);
        prop_assert_eq!(expected.len(), picks.len());
        let index = target.index(picks.len());
        expected[index] = ("New words.".into(), vec![9]);
        let mut spliced = markdown.clone();
        spliced.replace_range(claims(&parse(&markdown))[index].range.clone(), "New words [9].");
        prop_assert_eq!(read(&spliced), expected);
    }
}
