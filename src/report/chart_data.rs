//! A chart's values as figures and as a table, for every form that it is drawn in.

use super::{Block, Chart, ChartKind, Claim, Point, Row, Span};

/// A figure in full, with its thousands parted by narrow spaces, which no language misreads.
pub fn figure(value: f64) -> String {
    if value != 0.0 && !(1e-4..1e15).contains(&value.abs()) {
        return format!("{value:e}");
    }
    let text = if value.fract() == 0.0 { format!("{value}") } else { format!("{}", (value * 1e8).round() / 1e8) };
    let whole = text.split('.').next().unwrap_or_default().len();
    let mut grouped = String::new();
    for (at, digit) in text.char_indices() {
        if value.abs() >= 1e4 && at < whole && (whole - at) % 3 == 0 && grouped.ends_with(char::is_numeric) {
            grouped.push('\u{202f}');
        }
        grouped.push(digit);
    }
    grouped
}

impl Chart {
    /// Gives each point the sentence that says what plotting it claims.
    pub fn with_claims(mut self) -> Self {
        for point in &mut self.points {
            let x = point.x.map(|x| x.to_string()).filter(|x| *x != point.label).unwrap_or_default();
            let names: Vec<&str> = [&point.series, &point.label, &x]
                .into_iter()
                .map(String::as_str)
                .filter(|name| !name.is_empty())
                .collect();
            let text = format!("{}: for {}, {} is {}", self.title, names.join(", "), self.y_label, point.y);
            point.claim = Claim { text, notes: vec![point.note], ..Claim::default() };
        }
        self
    }

    /// False once a value has failed its check: a chart is whole, or is not drawn.
    pub(super) fn is_sound(&self) -> bool {
        !self.points.iter().any(|point| point.claim.check.verdict.needs_a_look())
    }

    /// The names of the series, in order of first appearance.
    pub(super) fn series(&self) -> Vec<&str> {
        distinct(self.points.iter().map(|point| point.series.as_str()))
    }

    pub(super) fn labels(&self) -> Vec<&str> {
        distinct(self.points.iter().map(|point| point.label.as_str()))
    }

    /// Whether points stand along an axis of numbers, not of labels.
    pub(super) fn is_numeric(&self) -> bool {
        self.kind != ChartKind::Bar && self.points.iter().all(|point| point.x.is_some())
    }

    /// Every plotted value with its footnotes.
    pub(super) fn table(&self) -> Block {
        let has_series = self.points.iter().any(|point| !point.series.is_empty());
        let x =
            |point: &Point| point.x.map(figure).filter(|_| self.is_numeric()).unwrap_or_else(|| point.label.clone());
        let is_named =
            self.points.iter().any(|point| !point.label.is_empty() && figure_differs(&x(point), &point.label));
        let cells = |texts: [String; 4]| {
            let shown = texts.into_iter().zip([has_series, is_named, true, true]).filter(|(_, shown)| *shown);
            shown.map(|(text, _)| vec![Span::Text(text)]).collect()
        };
        let row = |point: &Point| Row {
            cells: cells([point.series.clone(), point.label.clone(), x(point), figure(point.y)]),
            claim: point.claim.clone(),
        };
        Block::Table {
            headers: cells(["Series".into(), "Name".into(), self.x_label.clone(), self.y_label.clone()]),
            rows: self.points.iter().map(row).collect(),
        }
    }
}

fn figure_differs(figure: &str, label: &str) -> bool {
    figure.replace('\u{202f}', "") != label.replace('\u{202f}', "")
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = Vec::new();
    for name in names {
        if !seen.contains(&name) {
            seen.push(name);
        }
    }
    seen
}
