//! Code gets every row of the person's tables, as the person has seen them, or does not run.

use footnote::{
    desk::OpenRun,
    evidence::SourceKind,
    research::{Answer, Gate, Options, Program, TableChoice},
    sources::documents::{Library, MAX_CELLS_FOR_CODE, pack, read::read},
};
use serde_json::{Value, json};

use crate::lab::{Lab, Tab, brief, gate, options};

const FIRST_TABLE: &str = "console.log(inputs.tables[0].rows.length)";

/// A run that waits at the review of `code`.
fn at_review(files: &[(String, String)], code: &str) -> (Lab, Tab, OpenRun) {
    let lab = Lab::new(1);
    let library = Library::new(lab.world.ports());
    for (name, text) in files {
        let mut records = Vec::new();
        let entry = pack(read(name, text.as_bytes()).unwrap().document, Vec::new(), &mut |record| records.push(record));
        lab.world.run(library.add(entry, records, &|_, _| {})).unwrap();
    }
    let program = json!({ "code": code, "review": "Adds.", "tables": [], "notes": (1..30).collect::<Vec<_>>() });
    lab.interfere(move |call| match call.kind() {
        "plan" => call.say(call.script().replace("\"code\":false", "\"code\":true")),
        "program" => call.say(&program),
        _ => None,
    });
    let tab = lab.tab();
    let run = tab
        .start(brief("What is the revenue of timber?", Options { sources: vec![SourceKind::Documents], ..options() }));
    while gate(&run) != Gate::Code {
        tab.answer(&run, Answer::Approve);
    }
    (lab, tab, run)
}

fn sheet(rows: &str) -> Vec<(String, String)> {
    vec![("sales.csv".to_owned(), format!("Item;Revenue\n{rows}"))]
}

fn program(run: &OpenRun) -> Program {
    run.state().calculations.programs.last().unwrap().clone()
}

/// The sum and the count of the revenues that the sandbox was given.
fn given(lab: &Lab) -> (f64, usize) {
    let inputs = lab.world.sandbox.runs.borrow().last().unwrap().1.clone();
    let rows =
        inputs.lines().skip(1).flat_map(|line| serde_json::from_str::<Vec<Value>>(line).unwrap().into_iter().skip(1));
    rows.fold((0.0, 0), |(sum, count), row| (sum + row["Revenue"].as_f64().unwrap(), count + 1))
}

/// The inputs and the remarks of the calculation.
fn workings(run: &OpenRun) -> (Vec<String>, Vec<String>) {
    let state = run.state();
    let (_, note) = state.evidence.kept_notes().find(|(_, note)| note.workings.is_some()).unwrap();
    let inputs = note.workings.iter().flat_map(|workings| &workings.inputs).map(|(input, _)| input.clone());
    (inputs.collect(), state.evidence.origins[&note.quotes[0].source].remarks.clone())
}

#[test]
fn code_gets_every_file_and_a_result_names_those_that_it_did_not_count() {
    let invoice = |number: u32| {
        (format!("invoice-{number}.csv"), format!("Item,Revenue\nTimber,{}\nDelivery,50", 3000 + number * 100))
    };
    let (lab, tab, run) = at_review(&(1..=12).map(invoice).collect::<Vec<_>>(), FIRST_TABLE);
    assert!(lab.calls("program")[0].prompt().contains("inputs.tables[11] is invoice-"));
    tab.answer(&run, Answer::Approve);
    assert_eq!(given(&lab), (44_400.0, 24));
    let (inputs, remarks) = workings(&run);
    assert_eq!(inputs, [program(&run).tables[0].summary()]);
    assert!(remarks[0].starts_with("Not counted") && remarks[0].ends_with("and 3 more."), "{remarks:?}");
}

#[test]
fn nothing_runs_until_a_table_with_two_readings_is_settled() {
    let (lab, tab, run) = at_review(&sheet("Timber;4.100\nRope;5.200\nTotal;9.300"), FIRST_TABLE);
    assert!(tab.try_answer(&run, Answer::Approve).unwrap_err().contains("more than one way"));
    assert!(tab.try_answer(&run, Answer::Edit("1".into())).is_err());
    let table = program(&run).tables.remove(0);
    let topic = table.guesses.iter().find(|guess| guess.chosen.is_none()).unwrap().topic;
    let edited = format!("{FIRST_TABLE};");
    tab.answer(&run, Answer::Tables(vec![TableChoice { table: table.id, topic, option: 1 }], edited.clone()));

    assert_eq!((gate(&run), lab.calls("program").len(), program(&run).code), (Gate::Code, 1, edited));
    assert_eq!(program(&run).tables[0].first_rows[0], [json!(2), json!("Timber"), json!(4100)]);
    assert!(lab.world.sandbox.runs.borrow().is_empty());
    tab.answer(&run, Answer::Approve);
    assert_eq!(given(&lab), (9_300.0, 2));
    assert_eq!(workings(&run).0, ["sales.csv (2 rows, and 1 left out as totals or notes)"]);
}

#[test]
fn a_choice_that_renames_the_columns_has_the_code_written_again() {
    let (lab, tab, run) = at_review(&sheet("Timber;40\nRope;52"), FIRST_TABLE);
    let table = program(&run).tables.remove(0);
    let choice = TableChoice { table: table.id, topic: table.guesses[0].topic, option: 1 };
    tab.answer(&run, Answer::Tables(vec![choice], FIRST_TABLE.into()));
    assert_eq!((lab.calls("program").len(), program(&run).tables[0].rows), (2, 3));
}

#[test]
fn code_that_reaches_for_an_unsettled_table_gives_no_result() {
    let (lab, tab, run) = at_review(&sheet("Timber;4.100\nRope;5.200"), "console.log(0)");
    tab.answer(&run, Answer::Edit(FIRST_TABLE.into()));
    assert_eq!((gate(&run), given(&lab).1), (Gate::Code, 0));
    assert!(run.state().evidence.kept_notes().all(|(_, note)| note.workings.is_none()));
    assert!(lab.calls("program")[1].prompt().contains("can be read in two ways"));
}

#[test]
fn a_table_past_the_limit_is_refused_and_never_cut_short() {
    let (lab, tab, run) = at_review(&sheet("Timber;40\nRope;52"), FIRST_TABLE);
    let mut program = program(&run);
    assert_eq!((program.obstacle(), program.tables[0].cells), (None, 6));
    program.tables[0].cells = MAX_CELLS_FOR_CODE + 1;
    assert!(program.obstacle().unwrap().contains("will not run"));
    tab.answer(&run, Answer::Skip);
    assert!(lab.world.sandbox.runs.borrow().is_empty());
}

#[test]
fn a_note_is_an_input_only_if_the_code_took_a_figure_from_it() {
    let files = [("sales.txt".to_owned(), "The revenue of timber is 4,100 pounds.".to_owned())];
    for (code, inputs) in [("console.log(4100 * 2)", 1), ("console.log('It is 9,500')", 0)] {
        let (_lab, tab, run) = at_review(&files, code);
        tab.answer(&run, Answer::Approve);
        assert_eq!(workings(&run).0.len(), inputs, "{code}");
    }
}
