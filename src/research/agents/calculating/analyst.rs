//! Compares the figures in a table and a chart.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::research::{
    Analysis, CalculationsUpdate, Key, Node, Route, State, Task,
    calls::ask::Ask,
    calls::prompt::{Prompt, clipped},
};
use crate::{
    report::{self, Chart, ChartKind, Point},
    verify::has_figure,
};

const MOST_POINTS: usize = 60;

#[derive(Deserialize, JsonSchema)]
struct Reply {
    text: String,
    chart: Option<Plot>,
}

#[derive(Deserialize, JsonSchema)]
struct Plot {
    kind: ChartKind,
    title: String,
    #[serde(default)]
    x_label: String,
    #[serde(default)]
    y_label: String,
    points: Vec<Datum>,
}

#[derive(Deserialize, JsonSchema)]
struct Datum {
    label: String,
    #[serde(default)]
    series: String,
    x: Option<f64>,
    y: f64,
    note: u32,
}

pub async fn run(task: Task) -> Route {
    let state = task.state();
    let prompt = |prompt: Prompt| prompt.request(state).language(state).notes(state);
    let ask = Ask::new(Node::Analyst, include_str!("analyst.txt"), 1_800, &prompt);
    let reply: Option<Reply> = ask.json(&task.child(Key::Call), "analysis").await?;
    let analysis = reply.map(|reply| Analysis {
        text: report::tidy(&reply.text, &state.evidence.kept_numbers()),
        chart: reply.chart.and_then(|plot| chart(state, plot)),
    });
    task.emit(Key::Result, CalculationsUpdate::Analysed(analysis));
    Ok(Some(Node::Supervisor))
}

/// A chart is whole, or is not drawn. Whether each value has the right label and series is for the judge.
fn chart(state: &State, plot: Plot) -> Option<Chart> {
    if !(2..=MOST_POINTS).contains(&plot.points.len()) || !plot.points.iter().all(|datum| is_in_its_note(state, datum))
    {
        return None;
    }
    let point = |Datum { label, series, x, y, note }| Point {
        label: clipped(&label, 80),
        series: clipped(&series, 80),
        x: x.filter(|_| plot.kind != ChartKind::Bar),
        y,
        note,
        ..Point::default()
    };
    let (title, x_label, y_label) = (clipped(&plot.title, 160), clipped(&plot.x_label, 80), clipped(&plot.y_label, 80));
    Some(Chart { kind: plot.kind, title, x_label, y_label, points: plot.points.into_iter().map(point).collect() })
}

fn is_in_its_note(state: &State, datum: &Datum) -> bool {
    let note = state.evidence.note(datum.note).filter(|note| !note.unticked);
    note.into_iter().flat_map(|note| note.words()).flat_map(str::lines).any(|line| has_figure(line, datum.y))
}
