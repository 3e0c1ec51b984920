//! Writes JavaScript for the person to approve, runs it in the sandbox, and turns its output into a note.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::research::{
    CalculationsUpdate, Halt, Key, Node, Note, NoteAuthor, Pause, Program, Route, State, Task,
    agents::calculating::table_inputs::{Input, tables},
    calls::ask::Ask,
    calls::prompt::{Prompt, clipped, fingerprint},
    limits,
};
use crate::{
    evidence::{Origin, Quote, SourceKind},
    ports::Execution,
    report::Workings,
};

#[derive(Deserialize, JsonSchema)]
struct Reply {
    code: String,
    #[serde(default)]
    review: String,
    #[serde(default)]
    notes: Vec<u32>,
}

pub async fn write(task: Task) -> Route {
    let state = task.state();
    let failed = |program: &&Program| matches!(program.execution, Some(Execution::Failed(_)));
    let is_unsuccessful = |program: &&Program| !matches!(program.execution, Some(Execution::Printed(_)));
    let failures = state.calculations.programs.iter().rev().take_while(is_unsuccessful).filter(failed).count();
    let reply = if failures > limits::RETURNS { None } else { draft_code(&task).await? };
    let Some(reply) = reply.filter(|reply| limits::required("", &reply.code, limits::CODE).is_ok()) else {
        task.emit(Key::Dropped, CalculationsUpdate::CodeDropped);
        return Ok(Some(Node::Supervisor));
    };
    let notes =
        state.evidence.kept_notes().map(|(number, _)| number).filter(|number| reply.notes.contains(number)).collect();
    let program = Program { code: reply.code, review: clipped(&reply.review, 1_500), notes, ..Program::default() };
    task.emit(Key::Program, CalculationsUpdate::Coded(program));
    Ok(Some(Node::CodeGate))
}

async fn draft_code(task: &Task) -> Result<Option<Reply>, Halt> {
    let state = task.state();
    let tables = tables(task).await?;
    let prompt = |prompt: Prompt| {
        let previews = tables.iter().enumerate().map(|(index, table)| {
            let first: Vec<&str> = table.rows.iter().take(3).map(String::as_str).collect();
            format!(
                "inputs.tables[{index}] is {}, starting {} {}",
                table.summary(),
                clipped(&first.join(" "), 900),
                table.doubts
            )
        });
        let last = state.calculations.programs.last();
        let error = match last.and_then(|program| program.execution.as_ref()) {
            Some(Execution::Failed(error)) => clipped(error, 600),
            _ => String::new(),
        };
        prompt
            .request(state)
            .language(state)
            .block("Your last code", last.map_or("", |program| &program.code))
            .field("It failed with", error)
            .field("Feedback", last.and_then(|program| program.feedback.as_deref()).unwrap_or_default())
            .list("Tables", previews)
            .notes(state.evidence.kept_notes())
    };
    Ask::new(Node::Coder, include_str!("coder.txt"), 1_500, &prompt).json(&task.child(Key::Call), "program").await
}

/// Reached only from the code gate.
pub async fn execute(task: Task) -> Route {
    let state = task.state();
    let Some(program) = state.calculations.programs.last() else { return Ok(Some(Node::Supervisor)) };
    let tables = tables(&task).await?;
    let notes: BTreeMap<u32, String> =
        state.evidence.kept_notes().map(|(number, note)| (number, source_text(note))).collect();
    let table = |table: &Input| format!(r#"{{"name":{},"rows":[{}]}}"#, json!(table.name), table.rows.join(","));
    let inputs = format!(
        r#"{{"notes":{},"tables":[{}]}}"#,
        json!(notes),
        tables.iter().map(table).collect::<Vec<_>>().join(",")
    );
    let running = async { task.context().ports.sandbox.run(&program.code, &inputs).await };
    let execution = task.call(Key::Output, running).await.map_err(|cause| Halt::pause(Pause::Sandbox(cause)))?;
    let result = match &execution {
        Execution::Printed(output) => Some(result(&task, program, output, &tables)),
        Execution::Failed(_) => None,
    };
    task.emit(Key::Result, CalculationsUpdate::Executed(execution, result));
    Ok(Some(Node::Supervisor))
}

fn source_text(note: &Note) -> String {
    if note.quotes.is_empty() { note.text.clone() } else { Note::of_quotes(note.quotes.clone()).text }
}

fn result(task: &Task, program: &Program, output: &str, tables: &[Input]) -> (Note, Origin) {
    let origin = Origin {
        id: fingerprint([program.code.as_str(), output]),
        kind: SourceKind::Calculation,
        title: "Calculation".to_owned(),
        retrieved: task.context().ports.clock.now(),
        ..Origin::default()
    };
    let mut inputs = noted_inputs(task.state(), program);
    inputs.extend(
        tables.iter().filter(|_| program.code.contains("tables")).map(|table| (table.summary(), table.origin.clone())),
    );
    let quote = Quote { source: origin.id.clone(), text: output.trim().to_owned(), ..Quote::default() };
    let workings = Some(Workings { code: program.code.clone(), inputs });
    (Note { author: NoteAuthor::Calculation, workings, ..Note::of_quotes(vec![quote]) }, origin)
}

fn noted_inputs(state: &State, program: &Program) -> Vec<(String, Origin)> {
    let notes = program.notes.iter().filter_map(|number| state.evidence.note(*number));
    let footnotes = notes.flat_map(|note| state.footnotes(note));
    footnotes
        .flat_map(|footnote| footnote.quotes.into_iter().map(move |(quote, _)| (quote.text, footnote.origin.clone())))
        .collect()
}
