//! Draws a chart as SVG. Series differ in shape and dash as well as in colour.

use super::{Element, element};
use crate::report::{Chart, ChartKind, Point, chart_data::figure};

const WIDTH: f64 = 440.0;
const PLOT_TOP: f64 = 30.0;
const PLOT_BOTTOM: f64 = 230.0;
const PLOT_LEFT: f64 = 52.0;
const PLOT_RIGHT: f64 = WIDTH - 26.0;
const BAR: f64 = 16.0;
const LINE: f64 = 20.0;
/// About the width of a Latin letter, for fitting labels.
const LETTER: f64 = 7.0;
/// Outlines drawn from a point's centre: circle, square, triangle, diamond, inverted triangle, cross.
const SHAPES: [&str; 6] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-4-4h8v8h-8z",
    "m0-5l5 9h-10z",
    "m0-5l5 5l-5 5l-5-5z",
    "m0 5l5-9h-10z",
    "m-2-5h4v3h3v4h-3v3h-4v-3h-3v-4h3z",
];

/// `None` if there is nothing finite to draw.
pub fn draw(chart: &Chart) -> Option<Element> {
    chart.points.first()?;
    let (name, (marks, height)) = match chart.kind {
        ChartKind::Bar => ("Bar chart", bars(chart)?),
        ChartKind::Line => ("Line chart", plot(chart)?),
        ChartKind::Scatter => ("Scatter chart", plot(chart)?),
    };
    let label =
        format!("{name}: {}. {} by {}. The values follow in a table.", chart.title, chart.y_label, chart.x_label);
    let svg = element("svg").set("viewBox", &format!("0 0 {WIDTH} {height}")).set("role", "img");
    Some(svg.set("aria-label", &label).children(marks))
}

/// Bars lie flat with their names above them, so that long names fit.
fn bars(chart: &Chart) -> Option<(Vec<Element>, f64)> {
    let (low, high) = extent(chart.points.iter().map(|point| point.y).chain([0.0]))?;
    let scale = Scale { low, high: if high > low { high } else { 1.0 }, from: 1.0, to: WIDTH - 84.0 };
    let series = chart.series();
    let mut marks = vec![text(0.0, 14.0, "start", &chart.y_label, WIDTH).class("axis")];
    let mut y = LINE + 4.0;
    for label in chart.labels() {
        marks.push(text(0.0, y + 14.0, "start", label, WIDTH).class("name"));
        y += LINE;
        for point in chart.points.iter().filter(|point| point.label == label) {
            if series.len() > 1 {
                marks.push(text(0.0, y + 12.0, "start", &point.series, WIDTH).class("axis"));
                y += BAR;
            }
            let (zero, end) = (scale.place(0.0), scale.place(point.y));
            let outline = format!("M{zero:.1} {y}H{end:.1}v{BAR}H{zero:.1}z");
            marks.push(mark(&outline, series.iter().position(|name| *name == point.series)?, point));
            marks.push(text(zero.max(end) + 6.0, y + 13.0, "start", &short(point.y), WIDTH));
            y += BAR + 2.0;
        }
        y += 4.0;
    }
    Some((marks, y))
}

fn plot(chart: &Chart) -> Option<(Vec<Element>, f64)> {
    let (labels, numeric) = (chart.labels(), chart.is_numeric());
    let x_of = |point: &Point| match point.x.filter(|_| numeric) {
        Some(x) => x,
        None => labels.iter().position(|label| *label == point.label).unwrap_or(0) as f64,
    };
    let (up, y_ticks) = Scale::round(extent(chart.points.iter().map(|point| point.y))?, PLOT_BOTTOM, PLOT_TOP)?;
    let (across, x_ticks, room): (_, Vec<(f64, String)>, _) = if numeric {
        let (scale, ticks) = Scale::round(extent(chart.points.iter().map(x_of))?, PLOT_LEFT, PLOT_RIGHT)?;
        (scale, ticks.iter().map(|tick| (*tick, tick_label(*tick, &ticks))).collect(), WIDTH)
    } else {
        let scale = Scale { low: -0.5, high: labels.len() as f64 - 0.5, from: PLOT_LEFT, to: PLOT_RIGHT };
        let every = labels.len().div_ceil(6).max(1);
        let ticks = labels.iter().enumerate().step_by(every).map(|(at, label)| (at as f64, (*label).to_owned()));
        let room = (scale.place(every as f64) - scale.place(0.0)).min(120.0);
        (scale, ticks.collect(), room)
    };

    let mut marks = vec![text(0.0, 14.0, "start", &chart.y_label, WIDTH).class("axis")];
    for tick in &y_ticks {
        let y = up.place(*tick);
        marks.push(element("path").class("grid").set("d", &format!("M{PLOT_LEFT} {y:.1}H{PLOT_RIGHT}")));
        marks.push(text(PLOT_LEFT - 8.0, y + 4.0, "end", &tick_label(*tick, &y_ticks), WIDTH).class("axis"));
    }
    for (tick, label) in x_ticks {
        marks.push(text(across.place(tick), PLOT_BOTTOM + LINE, "middle", &label, room).class("axis"));
    }
    let mut bottom = PLOT_BOTTOM + 2.0 * LINE;
    marks.push(text(WIDTH / 2.0, bottom, "middle", &chart.x_label, WIDTH).class("axis"));

    for ((index, name), shape) in chart.series().into_iter().enumerate().zip(SHAPES.iter().cycle()) {
        let mut points: Vec<&Point> = chart.points.iter().filter(|point| point.series == name).collect();
        points.sort_by(|a, b| x_of(a).total_cmp(&x_of(b)));
        let place = |point: &&Point| format!("{:.1} {:.1}", across.place(x_of(point)), up.place(point.y));
        if chart.kind == ChartKind::Line {
            let route = points.iter().map(place).collect::<Vec<_>>().join("L");
            marks.push(element("path").class(&format!("trend {}", class(index))).set("d", &format!("M{route}")));
        }
        marks.extend(points.iter().map(|point| mark(&format!("M{}{shape}", place(point)), index, point)));
        if !name.is_empty() {
            bottom += LINE;
            marks.push(element("path").class(&class(index)).set("d", &format!("M{PLOT_LEFT} {}{shape}", bottom - 4.0)));
            marks.push(text(PLOT_LEFT + 12.0, bottom, "start", name, PLOT_RIGHT - PLOT_LEFT));
        }
    }
    Some((marks, bottom + 8.0))
}

struct Scale {
    low: f64,
    high: f64,
    from: f64,
    to: f64,
}

impl Scale {
    /// A scale widened to round numbers, and those numbers.
    fn round((low, high): (f64, f64), from: f64, to: f64) -> Option<(Self, Vec<f64>)> {
        let margin = if high > low { 0.0 } else { (high.abs() / 10.0).max(1.0) };
        let (low, high) = (low - margin, high + margin);
        let rough = (high - low) / 5.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0].into_iter().map(|factor| factor * power).find(|step| *step >= rough)?;
        let (first, last) = ((low / step).floor(), (high / step).ceil());
        let ticks: Vec<f64> =
            (0..8).map(|n| first + f64::from(n)).filter(|n| *n <= last).map(|n| n * step + 0.0).collect();
        let scale = Self { low: *ticks.first()?, high: *ticks.last()?, from, to };
        (scale.high - scale.low).is_normal().then_some((scale, ticks))
    }

    fn place(&self, value: f64) -> f64 {
        self.from + (value - self.low) / (self.high - self.low) * (self.to - self.from)
    }
}

fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for value in values {
        (low, high) = (low.min(value.is_finite().then_some(value)?), high.max(value));
    }
    (high - low).is_finite().then_some((low, high))
}

/// A tick in short form, unless that would make two ticks read alike.
fn tick_label(tick: f64, ticks: &[f64]) -> String {
    let alike = ticks.iter().zip(ticks.iter().skip(1)).any(|(a, b)| short(*a) == short(*b));
    if alike { figure(tick) } else { short(tick) }
}

fn short(value: f64) -> String {
    let units = [(1e12, 1e12, "T"), (1e9, 1e9, "B"), (1e6, 1e6, "M"), (1e4, 1e3, "k"), (1.0, 1.0, "")];
    match units.into_iter().find(|(least, ..)| (*least..1e15).contains(&value.abs())) {
        Some((_, unit, suffix)) => figure((value / unit * 100.0).round() / 100.0) + suffix,
        None if value == 0.0 || (1e-4..1.0).contains(&value.abs()) => figure((value * 1e5).round() / 1e5),
        None => format!("{value:.1e}"),
    }
}

fn class(series: usize) -> String {
    format!("series-{}", series % SHAPES.len())
}

fn mark(outline: &str, series: usize, point: &Point) -> Element {
    let name = format!("{} {}: {}", point.series, point.label, figure(point.y));
    element("path").class(&class(series)).set("d", outline).child(element("title").text(name.trim()))
}

fn text(x: f64, y: f64, anchor: &str, words: &str, room: f64) -> Element {
    let mut used = 0.0;
    let fits = |c: &char| {
        used += if *c >= '\u{2e80}' { 2.0 * LETTER } else { LETTER };
        used <= room
    };
    let mut shown: String = words.chars().take_while(fits).collect();
    if shown.len() < words.len() {
        shown.pop();
        shown.push('…');
    }
    element("text").set("x", &format!("{x:.1}")).set("y", &format!("{y:.1}")).set("text-anchor", anchor).text(&shown)
}
