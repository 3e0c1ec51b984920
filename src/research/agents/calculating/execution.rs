//! Runs approved code in the sandbox, and turns its output into a note that names what the code really read.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::{
    evidence::{Origin, Quote, SourceKind},
    ports::{Execution, Outcome},
    report::Workings,
    research::{
        CalculationsUpdate, Halt, Key, Node, Note, NoteAuthor, Pause, Program, Route, State, TableReview, Task,
        agents::calculating::table_inputs::{Input, inputs, reviews},
        calls::prompt::fingerprint,
    },
    sources::documents::{MAX_CELLS_FOR_CODE, Topic},
};

/// The sandbox takes a table a line of this many rows at a time, so that it never holds the text of them all.
const ROWS_TO_A_LINE: usize = 200;
const MAX_REMARKS: usize = 8;

/// Reached only from the code gate.
pub async fn execute(task: Task) -> Route {
    let state = task.state();
    let Some(program) = state.calculations.programs.last() else { return Ok(Some(Node::Supervisor)) };
    // Code that an earlier release wrote has no tables on record.
    let tables = if program.tables.is_empty() { reviews(&task).await? } else { program.tables.clone() };
    let (lines, withheld) = sandbox_inputs(&task, &tables).await?;
    let running = async { task.context().ports.sandbox.run(&program.code, &lines).await };
    let outcome = task.call(Key::Output, running).await.map_err(|cause| Halt::pause(Pause::Sandbox(cause)))?;
    let refusal = outcome.tables.iter().find_map(|index| Some((index, withheld.get(index)?)));
    let execution = match refusal {
        Some((index, why)) => Execution::Failed(format!("The code read inputs.tables[{index}], {why}.")),
        None => outcome.execution.clone(),
    };
    let result = match &execution {
        Execution::Printed(output) => Some(result(&task, program, output, &outcome, &tables)),
        Execution::Failed(_) => None,
    };
    task.emit(Key::Result, CalculationsUpdate::Executed(execution, result));
    Ok(Some(Node::Supervisor))
}

/// What [`crate::ports::Sandbox::run`] takes, and why any table was withheld. Code gets all of a table or none of it.
async fn sandbox_inputs(task: &Task, tables: &[TableReview]) -> Result<(String, BTreeMap<usize, &'static str>), Halt> {
    let source_text = |note: &Note| {
        if note.quotes.is_empty() { note.text.clone() } else { Note::of_quotes(note.quotes.clone()).text }
    };
    let notes: BTreeMap<u32, String> =
        task.state().evidence.kept_notes().map(|(number, note)| (number, source_text(note))).collect();
    let head = |table: &TableReview| json!({ "name": table.name, "columns": table.columns.iter().map(|(name, _)| name).collect::<Vec<_>>() });
    let mut lines = json!({ "notes": notes, "tables": tables.iter().map(head).collect::<Vec<_>>() }).to_string();
    let loaded: BTreeMap<String, Input> = inputs(task).await?.into_iter().map(|input| (input.id(), input)).collect();
    let mut order: Vec<(usize, &TableReview)> = tables.iter().enumerate().collect();
    order.sort_by_key(|(_, table)| !table.is_used);
    let (mut room, mut withheld) = (MAX_CELLS_FOR_CODE, BTreeMap::new());
    for (index, table) in order {
        if let Err(why) = write_rows(task, index, loaded.get(&table.id), &mut room, &mut lines).await {
            withheld.insert(index, why);
        }
    }
    Ok((lines, withheld))
}

async fn write_rows(
    task: &Task,
    index: usize,
    input: Option<&Input>,
    room: &mut usize,
    lines: &mut String,
) -> Result<(), &'static str> {
    const GONE: &str = "which can no longer be read";
    let input = input.ok_or(GONE)?;
    let left = room.checked_sub(input.cells()).ok_or("which is past the limit of cells for one calculation")?;
    let typed = input.typed(task).await.ok_or(GONE)?;
    if typed.questions().next().is_some() {
        return Err("which can be read in two ways. It must be among the code's tables, so that the person is asked");
    }
    *room = left;
    let mut rows = typed.objects().peekable();
    while rows.peek().is_some() {
        let some: Vec<String> = rows.by_ref().take(ROWS_TO_A_LINE).map(|row| row.to_string()).collect();
        lines.push_str(&format!("\n[{index},{}]", some.join(",")));
        task.context().ports.clock.breathe().await;
    }
    Ok(())
}

fn result(task: &Task, program: &Program, output: &str, outcome: &Outcome, tables: &[TableReview]) -> (Note, Origin) {
    let read: Vec<&TableReview> = outcome.tables.iter().filter_map(|index| tables.get(*index)).collect();
    let remarks = remarks(&read, tables);
    let origin = Origin {
        id: fingerprint([program.code.as_str(), output]),
        kind: SourceKind::Calculation,
        title: "Calculation".to_owned(),
        retrieved: task.context().ports.clock.now(),
        remarks,
        ..Origin::default()
    };
    let mut inputs = noted_inputs(task.state(), program, &outcome.notes);
    inputs.extend(read.iter().map(|table| (table.summary(), table.origin.clone())));
    let quote = Quote { source: origin.id.clone(), text: output.trim().to_owned(), ..Quote::default() };
    let workings = Some(Workings { code: program.code.clone(), inputs });
    (Note { author: NoteAuthor::Calculation, workings, ..Note::of_quotes(vec![quote]) }, origin)
}

/// What the result may lack.
fn remarks(read: &[&TableReview], all: &[TableReview]) -> Vec<String> {
    let is_read = |table: &TableReview| read.iter().any(|other| other.id == table.id);
    let unread = all.iter().filter(|table| !is_read(table) && read.iter().any(|other| other.columns == table.columns));
    let unread: Vec<&str> = unread.map(|table| table.name.as_str()).collect();
    let mut remarks = Vec::new();
    if !unread.is_empty() {
        let (count, named) = (unread.len(), unread.iter().take(MAX_REMARKS).copied().collect::<Vec<_>>().join("; "));
        let more = if count > MAX_REMARKS { format!("; and {} more", count - MAX_REMARKS) } else { String::new() };
        remarks.push(format!("Not counted, though their columns are the same: {named}{more}."));
    }
    for table in read {
        let emptied =
            table.guesses.iter().filter(|guess| matches!((guess.topic, guess.chosen), (Topic::Strays(_), Some(0))));
        let own = emptied.map(|guess| format!("{} Such cells counted as empty.", guess.finding));
        remarks.extend(
            own.chain(table.origin.remarks.iter().cloned()).map(|remark| format!("{}: {remark}", table.origin.title)),
        );
    }
    remarks.dedup();
    if remarks.len() > MAX_REMARKS {
        let more = remarks.split_off(MAX_REMARKS - 1).len();
        remarks.push(format!("Its inputs have {more} more remarks like these."));
    }
    remarks
}

/// The quotes of the notes that the code looked up, and those from which it copied a figure.
fn noted_inputs(state: &State, program: &Program, looked_up: &[u32]) -> Vec<(String, Origin)> {
    let in_code = figures(&program.code);
    let mut inputs = Vec::new();
    for (number, note) in state.evidence.kept_notes() {
        if !(looked_up.contains(&number) || program.notes.contains(&number)) {
            continue;
        }
        for footnote in state.footnotes(note) {
            let is_input = |text: &String| looked_up.contains(&number) || !figures(text).is_disjoint(&in_code);
            let texts = footnote.quotes.into_iter().map(|(quote, _)| quote.text).filter(is_input);
            inputs.extend(texts.map(|text| (text, footnote.origin.clone())));
        }
    }
    inputs
}

/// The digits of each number without its outer zeros, so that "1.2 million" and 1_200_000 are alike. A comma may part
/// thousands or the items of a list, so both readings count. An index in brackets is no figure.
fn figures(text: &str) -> BTreeSet<String> {
    let text: String = text.chars().map(crate::evidence::narrow).collect();
    let mut figures = BTreeSet::new();
    for word in text.split_whitespace() {
        let unindexed = word
            .split("tables[")
            .enumerate()
            .map(|(at, part)| if at == 0 { part } else { part.trim_start_matches(char::is_numeric) });
        for number in
            unindexed.flat_map(|part| part.split(|letter: char| !(letter.is_ascii_digit() || ",._".contains(letter))))
        {
            for reading in number.split(',').chain([number]) {
                figures.insert(reading.replace([',', '.', '_'], "").trim_matches('0').to_owned());
            }
        }
    }
    figures.remove("");
    figures
}
