//! The caps on tokens and money.

use footnote::{
    desk::Status,
    evidence::SourceKind,
    research::{Again, Answer, Caps, Depth, Gates, NoteChanges, Options, Pause},
};

use crate::{lab::*, support::Ending};

fn capped(caps: Caps) -> Options {
    Options { caps, depth: Depth::Deep, gates: Gates::HANDS_OFF, ..options() }
}

#[test]
fn at_the_cap_the_person_can_raise_it() {
    let tab = Lab::new(1).tab();
    let run = tab.start(brief(TIDES, capped(Caps { cost: 0.004, ..Caps::default() })));
    assert_eq!(run.status(), Status::Paused(Pause::Cap));
    assert!(run.state().spending.ledger.spent().dollars() <= 0.004);
    tab.run(run.configure(capped(Caps::default()))).unwrap();
    assert_eq!(tab.resume(&run), Status::Finished);
    assert_all_supported(&report(&run));
}

#[test]
fn only_the_cap_that_was_hit_is_raised_and_by_enough_to_go_on() {
    let usual = Caps::default();
    for low in [Caps { tokens: 5_000, ..usual }, Caps { cost: 0.0, ..usual }] {
        let tab = Lab::new(1).tab();
        let run = tab.start(brief(TIDES, capped(low)));
        let (mut caps, mut raises) = (low, 0);
        while run.status() == Status::Paused(Pause::Cap) {
            let requests = run.state().spending.ledger.requests;
            caps = run.state().spending.sufficient(caps);
            tab.run(run.configure(capped(caps))).unwrap();
            tab.resume(&run);
            assert!(run.state().spending.ledger.requests > requests, "{caps:?}");
            raises += 1;
        }
        assert!(run.status() == Status::Finished && (1..=4).contains(&raises), "{raises}");
        assert!((caps.tokens == low.tokens) != (caps.cost == low.cost), "{caps:?}");
        assert!(caps.tokens <= usual.tokens && caps.cost <= usual.cost, "{caps:?}");
    }
}

#[test]
fn asking_for_more_research_after_wrapping_up_offers_to_raise_the_cap_again() {
    let tab = Lab::new(1).tab();
    let run = tab.start(brief(TIDES, Options { caps: Caps { tokens: 12_000, ..Caps::default() }, ..options() }));
    assert_eq!(run.status(), Status::Paused(Pause::Cap));
    tab.run(run.wrap_up()).unwrap();
    assert_eq!(tab.run(tab.rested(&run)), Status::Waiting);
    let again = Again { feedback: "Look harder.".into(), ..Again::default() };
    assert_eq!(tab.answer(&run, Answer::Notes(NoteChanges::default(), Some(again))), Status::Paused(Pause::Cap));
    tab.run(run.configure(options())).unwrap();
    tab.resume(&run);
    assert_all_supported(&tab.finish(&run));
}

#[test]
fn enough_is_held_back_to_write_and_check_from_what_there_is() {
    let tab = Lab::new(1).tab();
    let run = tab.start(brief(TIDES, capped(Caps { tokens: 40_000, ..Caps::default() })));
    assert_eq!(run.status(), Status::Paused(Pause::Cap));
    tab.run(run.wrap_up()).unwrap();
    assert_eq!(tab.run(tab.rested(&run)), Status::Finished);
    assert_all_supported(&report(&run));
    assert!(run.state().spending.ledger.spent().tokens() <= 40_000);
}

#[test]
fn with_no_room_for_any_call_wrapping_up_gives_the_quotes() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    let run = tab.ask(ONE_FACT);
    tab.run(run.configure(Options { caps: Caps { tokens: 10, cost: 0.5 }, ..options() })).unwrap();
    assert_eq!(tab.answer(&run, Answer::Approve), Status::Paused(Pause::Cap));
    tab.run(run.wrap_up()).unwrap();
    tab.run(tab.rested(&run));
    let report = report(&run);
    assert!(report.head.writer.is_none() && report.tally().verbatim > 0 && lab.calls("report").is_empty());
}

#[test]
fn a_call_cut_off_with_no_usage_counts_at_its_worst_case() {
    let lab = Lab::new(1);
    let mut is_first = true;
    lab.interfere(move |call| {
        (call.kind() == "plan" && std::mem::take(&mut is_first))
            .then(|| call.say(call.script()).unwrap().cut(3, Ending::Drop))
    });
    let ledger = lab.tab().ask(ONE_FACT).state().spending.ledger;
    assert!(ledger.held.tokens() > 900 && ledger.requests == 3, "{ledger:?}");
}

#[test]
fn a_search_fee_counts_toward_the_cap() {
    let lab = Lab::new(1);
    let tab = lab.tab_searching_with_the_provider();
    let run = tab.start(brief(ONE_FACT, Options { sources: vec![SourceKind::Web], ..options() }));
    assert!(run.state().spending.ledger.used.dollars() > 0.007 && !run.state().evidence.notes.is_empty());
}
