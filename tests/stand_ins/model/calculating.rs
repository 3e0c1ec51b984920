//! Code and charts, for whatever table the notes come from.

use serde_json::{Value, json};

use super::{Prompt, prompt::cells};

const GROWTH: &str = r#"const rows = inputs.tables[0].rows;
const columns = Object.keys(rows[0]);
const name = columns.find((column) => typeof rows[0][column] === "string");
const years = columns.filter((column) => typeof rows[0][column] === "number");
const [first, last] = [years[0], years.at(-1)];
const growth = (row) => row[last] / row[first];
for (const row of [...rows].sort((a, b) => growth(b) - growth(a))) {
  console.log(`${row[name]} grew ${growth(row).toFixed(1)} times from ${first} to ${last}.`);
}"#;
const SUM: &str = r#"const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
console.log(`The sum of 1, 2 and 3 is ${sum([1, 2, 3])}.`);"#;

pub fn program(prompt: &Prompt) -> Value {
    let rows: Vec<usize> =
        prompt.notes().iter().filter(|(_, note)| cells(note).is_some()).map(|(number, _)| *number).collect();
    if prompt.0.contains("inputs.tables[0] is") {
        json!({ "code": GROWTH, "review": "Divides each row's last figure by its first, and lists the rows from the fastest growth down.", "notes": rows })
    } else {
        json!({ "code": SUM, "review": "Adds up a list of numbers, and tries that on three of them.", "notes": [] })
    }
}

pub fn analysis(prompt: &Prompt) -> Value {
    let mut rows: Vec<_> = prompt
        .notes()
        .into_iter()
        .filter_map(|(number, note)| Some((number, cells(note.trim_end_matches('.'))?)))
        .collect();
    let mut labels = Vec::new();
    rows.retain(|(_, cells)| {
        !labels.contains(&cells[0].1) && {
            labels.push(cells[0].1);
            true
        }
    });
    let Some((_, first)) = rows.first() else { return json!({ "text": "", "chart": null }) };
    let (name, figure) = (first[0].0.rsplit([':', '—']).next().unwrap().trim(), first.last().unwrap().0);
    let mut text = format!("## Side by side\n\n| {name} | {figure} |\n|---|---|\n");
    let mut points = Vec::new();
    for (note, cells) in rows.iter().filter(|(_, cells)| cells.len() == first.len()) {
        let (label, value) = (cells[0].1, cells.last().unwrap().1);
        text += &format!("| {label} | {value} [{note}] |\n");
        let y: f64 = value.replace(',', "").parse().unwrap_or_default();
        points.push(json!({ "label": label, "series": "", "x": null, "y": y, "note": note }));
    }
    let chart = json!({ "kind": "bar", "title": format!("{name} in {figure}"), "x_label": name, "y_label": figure, "points": points });
    json!({ "text": text, "chart": chart })
}
