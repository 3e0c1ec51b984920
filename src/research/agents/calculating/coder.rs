//! Writes JavaScript for the person to approve.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    ports::Execution,
    research::{
        CalculationsUpdate, Halt, Key, Node, Program, Route, State, TableReview, Task,
        agents::calculating::table_inputs::reviews,
        calls::{
            ask::Ask,
            prompt::{Prompt, clipped},
        },
        limits,
    },
};

#[derive(Deserialize, JsonSchema)]
struct Reply {
    code: String,
    #[serde(default)]
    review: String,
    #[serde(default)]
    tables: Vec<usize>,
    #[serde(default)]
    notes: Vec<u32>,
}

pub async fn write(task: Task) -> Route {
    let state = task.state();
    let failed = |program: &&Program| matches!(program.execution, Some(Execution::Failed(_)));
    let is_unsuccessful = |program: &&Program| !matches!(program.execution, Some(Execution::Printed(_)));
    let failures = state.calculations.programs.iter().rev().take_while(is_unsuccessful).filter(failed).count();
    let program = if failures > limits::RETURNS { None } else { program(&task).await? };
    let Some(mut program) = program else {
        task.emit(Key::Dropped, CalculationsUpdate::CodeDropped);
        return Ok(Some(Node::Supervisor));
    };
    for table in program.tables.iter_mut().filter(|table| !table.is_used) {
        (table.first_rows, table.guesses) = (Vec::new(), Vec::new());
    }
    task.emit(Key::Program, CalculationsUpdate::Coded(program));
    Ok(Some(Node::CodeGate))
}

async fn program(task: &Task) -> Result<Option<Program>, Halt> {
    let state = task.state();
    let mut tables = reviews(task).await?;
    // The person's choices need no new code unless they changed a column's name or type.
    let is_alike = |(a, b): (&TableReview, &TableReview)| a.id == b.id && a.columns == b.columns;
    if let Some(last) = state.calculations.programs.last().filter(|last| last.awaits_tables)
        && last.tables.len() == tables.len()
        && last.tables.iter().zip(&tables).all(is_alike)
    {
        tables.iter_mut().zip(&last.tables).for_each(|(table, before)| table.is_used = before.is_used);
        return Ok(Some(Program { tables, awaits_tables: false, ..last.clone() }));
    }
    let prompt = |prompt| brief(prompt, state, &tables);
    let ask = Ask::new(Node::Coder, include_str!("coder.txt"), 1_500, &prompt);
    let reply: Option<Reply> = ask.json(&task.child(Key::Call), "program").await?;
    let Some(reply) = reply.filter(|reply| limits::required("", &reply.code, limits::CODE).is_ok()) else {
        return Ok(None);
    };
    mark_used(&mut tables, &reply);
    let kept = state.evidence.kept_notes().map(|(number, _)| number);
    let notes = kept.filter(|number| reply.notes.contains(number)).collect();
    Ok(Some(Program { code: reply.code, review: clipped(&reply.review, 1_500), notes, tables, ..Program::default() }))
}

/// Those that the coder names or that its code indexes. If it loops over them and names none, all.
fn mark_used(tables: &mut [TableReview], reply: &Reply) {
    let index = |after: &str| after.strip_prefix('[')?.split_once(']')?.0.parse::<usize>().ok();
    let indexes: Vec<Option<usize>> = reply.code.split("tables").skip(1).map(index).collect();
    let takes_all = reply.tables.is_empty() && indexes.contains(&None);
    for (place, table) in tables.iter_mut().enumerate() {
        table.is_used = takes_all || reply.tables.contains(&place) || indexes.contains(&Some(place));
    }
}

fn brief(prompt: Prompt, state: &State, tables: &[TableReview]) -> Prompt {
    let last = state.calculations.programs.last();
    let error = match last.and_then(|program| program.execution.as_ref()) {
        Some(Execution::Failed(error)) => clipped(error, 600),
        _ => String::new(),
    };
    let count =
        if tables.len() > 1 { format!("{}, of which those that fit are listed", tables.len()) } else { String::new() };
    prompt
        .request(state)
        .language(state)
        .block("Your last code", last.map_or("", |program| &program.code))
        .field("It failed with", error)
        .field("Feedback", last.and_then(|program| program.feedback.as_deref()).unwrap_or_default())
        .field("Tables in all", count)
        .list("Tables", tables.iter().enumerate().map(|(index, table)| describe(index, table, tables)))
        .notes(state)
}

fn describe(index: usize, table: &TableReview, all: &[TableReview]) -> String {
    let object = |row: &Vec<Value>| {
        let cells = table.columns.iter().map(|(name, _)| name.clone()).zip(row.iter().cloned());
        cells.collect::<Value>().to_string()
    };
    let opening = format!("inputs.tables[{index}] is {}", table.summary());
    if let Some(first) = all.iter().take(index).position(|other| other.columns == table.columns) {
        let row = table.first_rows.first().map(object).unwrap_or_default();
        return format!("{opening}, with the columns of inputs.tables[{first}], starting {}", clipped(&row, 200));
    }
    let columns: Vec<String> = table.columns.iter().map(|(name, kind)| format!("{name:?} {}", kind.name())).collect();
    let rows: Vec<String> = table.first_rows.iter().map(object).collect();
    format!(
        "{opening}, with columns {}, starting {}",
        clipped(&columns.join(", "), 3_000),
        clipped(&rows.join(" "), 900)
    )
}
