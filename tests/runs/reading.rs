//! What is looked at, read and handed to the writer.

use footnote::{
    evidence::{DocumentBuilder, Origin, SourceKind},
    model::ModelInfo,
    report::Block,
    research::{Answer, Caps, Depth, Gates, Models, NoteChanges, Options, PlanLine},
    sources::documents::{Library, pack},
};
use serde_json::json;

use crate::lab::*;

fn add_review(lab: &Lab, pages: usize) {
    let (id, locator, title) = ("review1".to_owned(), "review1".to_owned(), "Harbour review".to_owned());
    let mut builder =
        DocumentBuilder::new(Origin { id, locator, title, kind: SourceKind::Documents, ..Origin::default() });
    for page in 1..=pages {
        builder.heading(2, &format!("Page {page}"), None);
        for line in 0..20 {
            builder.paragraph(&format!(
                "Finding {page}x{line} of the review concerns the ropes and cranes of the harbour."
            ));
        }
    }
    let mut records = Vec::new();
    let entry = pack(builder.finish(), Vec::new(), &mut |record| records.push(record));
    lab.world.run(Library::new(lab.world.ports()).add(entry, records, &|_, _| {})).unwrap();
}

fn with_context(tokens: u32, options: Options) -> Options {
    let main = ModelInfo { context_tokens: Some(tokens), ..model("stand-in") };
    Options { models: Some(Models { main, ..Models::default() }), ..options }
}

#[test]
fn the_planner_sees_the_pages_their_sections_and_the_date() {
    let lab = Lab::new(1);
    lab.tab().ask(ONE_FACT);
    let prompt = lab.calls("plan")[0].prompt().to_owned();
    assert!(prompt.contains("A: Moon (") && prompt.contains("A0 Opening (") && prompt.contains("; A1 "), "{prompt}");
    assert!(lab.calls("any").iter().all(|call| call.prompt().contains("\nToday: 20")));
}

#[test]
fn only_the_sections_that_the_plan_names_are_read_and_the_report_says_how_much() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        (call.kind() == "plan").then(|| {
            call.say(json!({ "steps": [{ "ask": "How far is the Moon?", "read": ["A0", "a1-1", "Z4", "A99"] }] }))
        })?
    });
    let tab = lab.tab();
    let report = tab.finish(&tab.ask(ONE_FACT));
    assert_eq!(lab.calls("notes")[0].prompt().lines().filter(|line| line.starts_with("# Moon")).count(), 2);
    assert!(report.head.reading[0].share().starts_with("about ") && report.head.reading[0].title == "Moon");
}

#[test]
fn a_planner_that_was_shown_the_wrong_pages_may_look_once_more() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        (call.kind() == "plan").then(|| call.say(json!({ "look": ["University of Glasgow"], "steps": [] })))?
    });
    lab.tab().ask(ONE_FACT);
    let plans = lab.calls("plan");
    assert!(
        plans.len() == 2
            && !plans[0].prompt().contains(": University of Glasgow (")
            && plans[1].prompt().contains(": University of Glasgow (")
    );
}

#[test]
fn a_document_is_read_whole_and_in_order_in_as_many_calls_as_it_needs() {
    for (pages, context, least_calls) in [(4, 128_000, 1), (100, 128_000, 3), (12, 4_096, 3)] {
        let lab = Lab::new(1);
        add_review(&lab, pages);
        lab.interfere(|call| {
            (call.kind() == "plan")
                .then(|| call.say(json!({ "steps": [{ "ask": "What does the review find?", "read": ["A"] }] })))?
        });
        let tab = lab.tab();
        let run = tab.start(brief(
            "Summarise this",
            with_context(context, Options { sources: vec![SourceKind::Documents], ..options() }),
        ));
        assert!(lab.calls("plan")[0].prompt().contains("Harbour review"));
        let calls = lab.calls("notes");
        let read: Vec<String> = calls
            .iter()
            .flat_map(|call| call.prompt().split("Finding ").skip(1))
            .map(|rest| rest.split(' ').next().unwrap().to_owned())
            .collect();
        let all: Vec<String> = (1..=pages).flat_map(|page| (0..20).map(move |line| format!("{page}x{line}"))).collect();
        assert!(read == all && calls.len() >= least_calls, "{pages} pages in {} calls", calls.len());
        assert_eq!(tab.finish(&run).head.reading[0].share(), "all");
    }
}

#[test]
fn on_a_small_context_every_approved_note_reaches_a_writer() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.start(brief(
        TIDES,
        with_context(4_096, Options { depth: Depth::Deep, caps: Caps { tokens: 900_000, cost: 1.0 }, ..options() }),
    ));
    let added = vec![(None, "The harbour was calm that night.".to_owned())];
    tab.answer(&run, Answer::Notes(NoteChanges { added, ..NoteChanges::default() }, None));
    let report = tab.finish(&run);
    let prompts: String = lab.calls("report").iter().map(|call| call.prompt().to_owned()).collect();
    let kept = run.state().evidence.kept_numbers();
    assert!(kept.len() > 40 && kept.iter().all(|number| prompts.contains(&format!("\n[{number}] "))));
    let longest = lab.calls("any").into_iter().max_by_key(|call| call.prompt().len()).unwrap();
    assert!(
        longest.prompt().len() < 4_096 * 3 && report.tally().supported > 30,
        "{} {}",
        report.tally(),
        longest.prompt().len()
    );
}

#[test]
fn each_note_goes_to_one_section_whose_writer_has_its_sentences_and_the_opening() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        let sections = json!([
            { "heading": "Causes", "notes": [1, 2, 999] },
            { "heading": "Empty", "notes": [2] },
            { "heading": "Power", "notes": [3, 1] },
        ]);
        (call.kind() == "outline").then(|| call.say(json!({ "sections": sections })))?
    });
    let tab = lab.tab();
    let run = tab.start(brief(TIDES, Options { depth: Depth::Deep, writes_side_by_side: true, ..options() }));
    let report = tab.finish(&run);
    let headings: Vec<&str> = report
        .blocks
        .iter()
        .filter_map(|block| if let Block::Heading { claim, .. } = block { Some(&*claim.text) } else { None })
        .collect();
    assert_eq!(headings, ["Causes", "Power"]);
    let last = lab.calls("report")[2].prompt().to_owned();
    assert!(
        last.contains(&run.state().evidence.notes[2].source_text())
            && !last.contains("\n[1] ")
            && last.contains("Opening:\n\"\"\"\nIn short")
    );
}

#[test]
fn a_length_that_is_asked_for_is_shared_among_the_writers() {
    let lab = Lab::new(1);
    add_review(&lab, 100);
    let steps: Vec<_> = (0..5).map(|part| json!({ "ask": format!("What does part {part} of the review find?"), "read": [format!("A{}-{}", part * 20, part * 20 + 19)] })).collect();
    lab.interfere(move |call| match call.kind() {
        "plan" => call.say(json!({ "words": 3_000, "steps": steps })),
        "decision" => call.say(json!({ "next": "writer" })),
        _ => None,
    });
    let tab = lab.tab();
    let options =
        Options { sources: vec![SourceKind::Documents], depth: Depth::Deep, gates: Gates::HANDS_OFF, ..options() };
    tab.start(brief("Write 3,000 words on the harbour review", options));
    let asked = |call: &Call| {
        call.prompt().lines().find_map(|line| line.strip_prefix("Words: ")?.parse::<usize>().ok()).unwrap()
    };
    let total: usize = lab.calls("report").iter().map(asked).sum();
    assert!((3_000..=3_300).contains(&total), "{total}");
}

#[test]
fn wrong_or_missing_pointers_are_mended_and_a_note_that_points_nowhere_is_dropped() {
    for note in ["Average distance of 384,400 kilometres", "Average distance of 384,400 kilometres [999][0]"] {
        let lab = Lab::new(1);
        lab.interfere(move |call| {
            (call.kind() == "notes")
                .then(|| call.say(json!({ "notes": [note, "Penguins enjoy picnics"], "gap": null })))?
        });
        let notes = lab.tab().ask(ONE_FACT).state().evidence.notes.clone();
        assert!(notes.len() == 1 && notes[0].source_text().contains("384,400"), "{notes:?}");
    }
}

#[test]
fn a_researcher_is_told_that_a_page_does_not_exist() {
    let lab = Lab::new(1);
    lab.interfere(|call| {
        (call.kind() == "notes")
            .then(|| call.say(json!({ "notes": [], "gap": { "missing": "All.", "open": "Zorblat" } })))?
    });
    lab.tab().ask(ONE_FACT);
    assert!(lab.calls("notes")[1].prompt().contains("There is no page called “Zorblat”"));
}

#[test]
fn a_reworded_line_of_the_plan_gets_its_own_search() {
    let tab = Lab::new(1).tab();
    let run = tab.start(brief(ONE_FACT, Options { gates: Gates { plan: true, ..Gates::default() }, ..options() }));
    let terms = run.state().planning.threads[0].question.lookup.terms.clone();
    tab.answer(&run, Answer::Plan(vec![PlanLine { thread: Some(0), ask: "Where is Fundy?".to_owned(), terms }]));
    assert_eq!(run.state().planning.threads[0].searched, ["Fundy"]);
    assert!(run.state().evidence.notes[0].source_text().contains("Fundy"));
}
