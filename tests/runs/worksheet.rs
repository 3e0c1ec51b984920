//! Working through a pasted text: accepting and rejecting corrections, and signing off.

use footnote::{
    desk::{Brief, OpenRun},
    report::{Claim, Verdict, claims, parse_faithfully, reword, splice},
    research::{Answer, Job},
};

use crate::lab::{Lab, Tab, brief, options, report};

const TEXT: &str = "\n  The *University of Glasgow* was founded\nin 1873.  \
    The Moon is never the only natural satellite of the Earth.\n\n\nIs that not far?\t\n";

fn checked(tab: &Tab) -> OpenRun {
    tab.start(Brief { job: Job::CheckText, ..brief(TEXT, options()) })
}

fn claim(run: &OpenRun, place: usize) -> Claim {
    report(run).counted_claims()[place].clone()
}

#[test]
fn the_corrected_text_differs_from_the_pasted_one_by_the_accepted_words_alone() {
    let tab = Lab::new(1).tab();
    let run = checked(&tab);
    assert_eq!(run.state().own_text(0).unwrap(), TEXT);
    tab.answer(&run, Answer::Correct(vec![claim(&run, 0).key]));
    assert_eq!(run.state().own_text(1).unwrap(), TEXT.replace("1873", "1451"));
    assert_eq!(claim(&run, 0).check.verdict, Verdict::Supported);
}

#[test]
fn a_rejection_and_a_sign_off_outlast_an_earlier_correction_and_a_reload() {
    let lab = Lab::new(2);
    let tab = lab.tab();
    let run = checked(&tab);
    let second = claim(&run, 1);
    assert!(second.open_correction().is_some());
    tab.run(run.reject_correction(&second, true)).unwrap();
    tab.run(run.sign_off(&second.key, true)).unwrap();
    tab.answer(&run, Answer::Correct(vec![claim(&run, 0).key]));

    let tab = lab.tab();
    let run = tab.open(run.id());
    let later = claim(&run, 1);
    assert_ne!(later.key, second.key);
    assert!(later.signed_off && later.correction_rejected && later.check.verdict == Verdict::Contradicted);
    assert!(!claim(&run, 0).signed_off && !claim(&run, 2).signed_off);
    tab.run(run.reject_correction(&later, false)).unwrap();
    assert_eq!(claim(&run, 1).open_correction(), second.open_correction());
}

#[test]
fn a_correction_leaves_the_markup_around_it_alone() {
    let table = "| Port | Ships |\n|---|---|\n| Aldmere | 30 |";
    let cases = [
        ("It cost **$5** in\n1990 [1].", "It cost $6 in 1990.", Some("It cost **$6** in\n1990 [1].")),
        ("The _Tern_ did sail.", "The Tern did not sail.", Some("The _Tern_ did not sail.")),
        ("The _Tern_ never sailed.", "The Tern sailed.", Some("The _Tern_ sailed.")),
        ("She had 1 mast [1].", "She had 2 mast.", Some("She had 2 mast. [1]")),
        ("AT&T paid $5\nin 1990.", "AT&T paid $6 in 1991.", Some("AT&T paid $6 in 1991.")),
        (table, "Port: Aldmere; Ships: 31", Some("| Port | Ships |\n|---|---|\n| Aldmere | 31 |")),
        (table, "Port: Corvale; Ships: 31", None),
    ];
    for (source, correction, expected) in cases {
        let blocks = parse_faithfully(source, &[1]);
        let edit = reword(source, claims(&blocks)[0], correction);
        assert_eq!(edit.map(|edit| splice(source, vec![edit])).as_deref(), expected, "{source}");
    }
}
