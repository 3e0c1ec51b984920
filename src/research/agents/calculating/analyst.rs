//! Compares the figures in a table and a chart. A value is plotted only if its note's evidence holds it.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::research::{
    Analysis, CalculationsUpdate, Key, Node, NoteAuthor, Route, State, Task,
    calls::ask::Ask,
    calls::prompt::{Prompt, clipped},
};
use crate::{
    evidence::{content_terms, terms},
    report::{Chart, ChartKind, Point},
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
    let prompt = |prompt: Prompt| prompt.request(state).language(state).notes(state.evidence.kept_notes());
    let ask = Ask::new(Node::Analyst, include_str!("analyst.txt"), 1_800, &prompt);
    let reply: Option<Reply> = ask.json(&task.child(Key::Call), "analysis").await?;
    let analysis =
        reply.map(|reply| Analysis { text: reply.text, chart: reply.chart.and_then(|plot| chart(state, plot)) });
    task.emit(Key::Result, CalculationsUpdate::Analysed(analysis));
    Ok(Some(Node::Supervisor))
}

fn chart(state: &State, plot: Plot) -> Option<Chart> {
    let proposed = plot.points.len();
    let labels: Vec<String> = plot.points.iter().map(|datum| datum.label.clone()).collect();
    let points = plot.points.into_iter().take(MOST_POINTS).filter(|datum| is_evidenced(state, datum, &labels));
    let point = |Datum { label, series, x, y, note }| Point {
        label: clipped(&label, 80),
        series: clipped(&series, 80),
        x: x.filter(|_| plot.kind != ChartKind::Bar),
        y,
        note,
        footnotes: Vec::new(),
    };
    let points: Vec<Point> = points.map(point).collect();
    let mut title = clipped(&plot.title, 160);
    if points.len() < proposed {
        title += &format!(" ({} of {proposed} values; the rest were not found in the sources)", points.len());
    }
    let (x_label, y_label) = (clipped(&plot.x_label, 80), clipped(&plot.y_label, 80));
    (points.len() > 1).then_some(Chart { kind: plot.kind, title, x_label, y_label, points })
}

/// The value must stand in a line of the evidence, and not in one that is about another of the labels instead.
fn is_evidenced(state: &State, datum: &Datum, labels: &[String]) -> bool {
    let Some(note) = state.evidence.note(datum.note).filter(|note| !note.unticked) else { return false };
    let own = (note.author == NoteAuthor::Person).then_some(note.text.as_str());
    let mut lines = note.quotes.iter().flat_map(|quote| quote.text.lines()).chain(own);
    lines.any(|line| {
        let words = terms(line);
        let names = |label: &String| {
            Some(content_terms(label))
                .is_some_and(|label| !label.is_empty() && label.iter().all(|word| words.contains(word)))
        };
        let is_about_it = names(&datum.label) || !labels.iter().any(names);
        is_about_it && has_figure(line, datum.y) && datum.x.is_none_or(|x| has_figure(line, x))
    })
}
