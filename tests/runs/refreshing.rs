//! Reading a finished report's sources again.

use footnote::{
    desk::OpenRun,
    evidence::SourceKind,
    report::{Block, claims},
    research::{Answer, Options},
    sources::samples::ARTICLES,
};

use crate::lab::*;

fn edit_wiki(lab: &Lab, old: &str, new: &str) {
    for (title, text) in ARTICLES.into_iter().filter(|(_, text)| text.contains(old)) {
        lab.stand_ins.borrow_mut().wiki.edit(title, &text.replace(old, new));
    }
}

fn changed(run: &OpenRun) -> Vec<String> {
    run.state().drafts.refresh.clone().unwrap().sentences
}

#[test]
fn only_the_sentences_whose_evidence_changed_are_reworked() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(ONE_FACT);
    let before = tab.finish(&run);
    tab.answer(&run, Answer::Refresh);
    assert_eq!((changed(&run).len(), run.state().drafts.versions.len()), (0, 1));

    edit_wiki(&lab, "384,400", "391,700");
    tab.answer(&run, Answer::Refresh);
    let (after, changed) = (report(&run), changed(&run));
    let text = after.plain_text();
    assert!(!changed.is_empty() && changed.iter().all(|sentence| sentence.contains("384,400")));
    assert!(text.contains("391,700") && !text.contains("384,400"), "{text}");
    let mut untouched = claims(&before.blocks).into_iter().filter(|claim| !changed.contains(&claim.text));
    assert!(untouched.all(|claim| text.contains(&claim.text)));
    assert_all_supported(&after);
    assert_eq!(run.state().report(0).unwrap(), before);
}

#[test]
fn a_calculation_and_a_chart_go_with_their_figures_and_no_rewrite_brings_them_back() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(CITIES);
    let shows = |run: &OpenRun| {
        let report = report(run);
        let has_chart = report.blocks.iter().any(|block| matches!(block, Block::Chart(_)));
        (has_chart, titles(&report).contains(&"Calculation"))
    };
    tab.finish(&run);
    assert_eq!(shows(&run), (true, true));
    edit_wiki(&lab, "1,608,139", "1,708,139");
    for answer in [Answer::Refresh, Answer::Feedback("Make it longer.".to_owned())] {
        tab.answer(&run, answer);
        assert_eq!(shows(&run), (false, false));
    }
}

#[test]
fn a_paper_that_has_since_been_retracted_is_marked() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.start(brief(ONE_FACT, Options { sources: vec![SourceKind::Papers], ..options() }));
    assert!(tab.finish(&run).footnotes.iter().all(|footnote| !footnote.origin.retracted));
    lab.serve(|_, usual| {
        let mut reply = usual();
        for (_, bytes) in &mut reply.chunks {
            *bytes = String::from_utf8_lossy(bytes).replace("\"is_retracted\":false", "\"is_retracted\":true").into();
        }
        reply
    });
    tab.answer(&run, Answer::Refresh);
    let footnotes = report(&run).footnotes;
    assert!(!changed(&run).is_empty() && !footnotes.is_empty());
    assert!(footnotes.iter().all(|footnote| footnote.origin.retracted));
}

#[test]
fn another_wiki_is_never_asked_for_the_pages_of_the_one_that_was_read() {
    let lab = Lab::new(1);
    let own = lab.tab_reading("https://wiki.example/w/api.php");
    let run = own.ask(ONE_FACT);
    let before = own.finish(&run);
    for address in ["", "https://other.example/w/api.php"] {
        let (tab, requests) = (lab.tab_reading(address), lab.world.network.count());
        let run = tab.open(run.id());
        tab.answer(&run, Answer::Refresh);
        assert!(!run.state().drafts.refresh.clone().unwrap().failures.is_empty());
        assert_eq!((lab.world.network.count(), &report(&run)), (requests, &before));
    }
}

#[test]
fn a_version_that_was_brought_back_and_its_cards_are_found_stale_again() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(ONE_FACT);
    tab.finish(&run);
    lab.interfere(|call| {
        let sentence = "The Moon orbits at an average distance of 384,400 kilometres [1].";
        let card = serde_json::json!({ "question": "How far?", "answer": "384,400 kilometres", "wrong": ["A mile"], "sentence": sentence });
        (call.kind() == "quiz").then(|| call.say(serde_json::json!({ "cards": [card] })))?
    });
    tab.answer(&run, Answer::Study);
    assert_eq!(run.state().drafts.cards.len(), 1);
    edit_wiki(&lab, "384,400", "391,700");
    for answer in [Answer::Refresh, Answer::Restore(0), Answer::Refresh] {
        tab.answer(&run, answer);
    }
    assert!(!changed(&run).is_empty() && !report(&run).plain_text().contains("384,400"));
    let state = run.state();
    let noted = state.evidence.notes.iter().flat_map(|note| &note.quotes);
    let pages: std::collections::BTreeSet<_> =
        noted.map(|quote| &state.evidence.origins[&quote.source].title).collect();
    assert_eq!((state.drafts.cards.len(), state.drafts.refresh.as_ref().unwrap().sources_read), (0, pages.len()));
}
